/* An entry is its kind, its struct, and then whatever the struct pointed to. */
#include "packer/report/log.h"

#include "packer/report/listener.h"

enum entry_kind { ENTRY_FINDING, ENTRY_OUTCOME };

void bpki_log_finding(byte_buffer *log, const bpk_finding *finding) {
    put_u8(log, ENTRY_FINDING);
    put_bytes(log, finding, sizeof *finding);
    put_text(log, finding->source);
    put_text(log, finding->file);
    put_text(log, finding->message);
}

static void replay_finding(byte_cursor *log, const bpk_packer_options *listener) {
    bpk_finding finding;
    take_copy(log, &finding, sizeof finding);
    finding.source = take_text(log);
    finding.file = take_text(log);
    finding.message = take_text(log);
    bpki_tell_finding(listener, &finding);
}

void bpki_log_outcome(byte_buffer *log, const bpk_song_outcome *outcome) {
    put_u8(log, ENTRY_OUTCOME);
    put_bytes(log, outcome, sizeof *outcome);
    put_text(log, outcome->source);
    put_text(log, outcome->pack);
    if (outcome->error) {
        put_bytes(log, outcome->error, sizeof *outcome->error);
    }
}

static void replay_outcome(byte_cursor *log, bpk_song_fn done, void *user) {
    bpk_song_outcome outcome;
    bpk_error failure;
    take_copy(log, &outcome, sizeof outcome);
    outcome.source = take_text(log);
    outcome.pack = take_text(log);
    if (outcome.status == BPK_SONG_FAILED) {
        take_copy(log, &failure, sizeof failure);
        outcome.error = &failure;
    }
    if (done) {
        done(user, &outcome);
    }
}

void bpki_log_replay(const byte_buffer *log, const bpk_packer_options *listener, bpk_song_fn done) {
    for (byte_cursor rest = buffer_cursor(log); rest.left > 0;) {
        if (take_u8(&rest) == ENTRY_FINDING) {
            replay_finding(&rest, listener);
        } else {
            replay_outcome(&rest, done, listener->user);
        }
    }
}
