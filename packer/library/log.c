/* An entry is its kind, its struct, and then whatever the struct pointed to. */
#include "packer/library/log.h"

#include "packer/song/report/reporter.h"

enum entry_kind { ENTRY_FINDING, ENTRY_ENDING };

void bpki_log_finding(byte_buffer *log, const bpk_finding *finding) {
    put_u8(log, ENTRY_FINDING);
    put_bytes(log, finding, sizeof *finding);
    put_text(log, finding->source);
    put_text(log, finding->file);
    put_text(log, finding->message);
}

static void replay_finding(byte_cursor *log, log_reader reader) {
    bpk_finding finding;
    take_copy(log, &finding, sizeof finding);
    finding.source = take_text(log);
    finding.file = take_text(log);
    finding.message = take_text(log);
    reader.hear(reader.user, &finding);
}

void bpki_log_left_out(byte_buffer *log, const char *path, const char *reason) {
    bpk_finding finding = left_out_finding(path, "", reason);
    bpki_log_finding(log, &finding);
}

void bpki_log_ending(byte_buffer *log, const song_ending *ending) {
    put_u8(log, ENTRY_ENDING);
    put_text(log, ending->source);
    put_blob(log, ending->result.at, ending->result.left);
    put_u8(log, ending->failure != NULL);
    if (ending->failure) {
        put_bytes(log, ending->failure, sizeof *ending->failure);
    }
}

static void replay_ending(byte_cursor *log, log_reader reader) {
    song_ending ending = {.source = take_text(log)};
    ending.result = take_blob(log);
    bpk_error failure;
    if (take_u8(log)) {
        take_copy(log, &failure, sizeof failure);
        ending.failure = &failure;
    }
    reader.ended(reader.user, &ending);
}

void bpki_log_replay(const byte_buffer *log, log_reader reader) {
    for (byte_cursor rest = buffer_cursor(log); rest.left > 0;) {
        if (take_u8(&rest) == ENTRY_FINDING) {
            replay_finding(&rest, reader);
        } else {
            replay_ending(&rest, reader);
        }
    }
}
