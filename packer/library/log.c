/* An entry is its kind, its struct, and then whatever the struct pointed to. */
#include "packer/library/log.h"

#include "packer/build/pipeline.h"
#include "packer/input/settings.h"

#include <stdlib.h>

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

/* ---- Work with logs. */

typedef struct logged_run {
    const logged_work *work;
    byte_buffer *logs;
    work_pipeline pipeline;
    uint32_t threads_per_item;
} logged_run;

typedef struct log_writer {
    const logged_run *run;
    byte_buffer *log;
} log_writer;

static void write_finding(void *writer, const bpk_finding *finding) {
    bpki_log_finding(((log_writer *)writer)->log, finding);
}

static bool goes_on(void *writer, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    return bpki_pipeline_goes_on(&((log_writer *)writer)->run->pipeline);
}

static bpk_result produce(void *user, size_t item, bpk_error *error) {
    const logged_run *run = user;
    log_writer writer = {run, &run->logs[item]};
    bpk_packer_options options = *run->work->options;
    options.threads = run->threads_per_item;
    options.hear = write_finding;
    options.progress = goes_on;
    options.user = &writer;
    bpk_result result = run->work->work_on(run->work->user, item, &options, writer.log, error);
    if (result == BPK_ERROR_CANCELLED) {
        return FAIL_IN(error, run->work->subject, result, "interrupted");
    }
    return result == BPK_OK ? buffer_result(writer.log, error) : result;
}

static void tell_finding(void *run, const bpk_finding *finding) {
    const logged_work *work = ((const logged_run *)run)->work;
    if (work->hear) {
        work->hear(work->user, finding);
    } else {
        bpki_tell_finding(work->options, finding);
    }
}

static void tell_ending(void *run, const song_ending *ending) {
    const logged_work *work = ((const logged_run *)run)->work;
    work->ended(work->user, ending);
}

static bpk_result consume(void *user, size_t item, bpk_error *error) {
    const logged_run *run = user;
    const logged_work *work = run->work;
    if (work->turn_to) {
        work->turn_to(work->user, item);
    }
    bpki_log_replay(&run->logs[item], (log_reader){tell_finding, tell_ending, user});
    bpki_buffer_free(&run->logs[item]);
    return bpki_tell_progress(work->options, work->subject, work->count_before + item + 1,
                              work->count_before + work->count + work->count_after, error);
}

static bpk_result heartbeat(void *run, bpk_error *error) {
    const logged_work *work = ((const logged_run *)run)->work;
    return bpki_tell_progress(work->options, work->subject, 0, 0, error);
}

bpk_result bpki_work_with_logs(const logged_work *work, bpk_error *error) {
    logged_run run = {.work = work, .logs = bpki_allocate_zeroed(NULL, work->count, sizeof(byte_buffer), error)};
    if (!run.logs) {
        return BPK_ERROR_MEMORY;
    }
    /* Threads that would have no item of their own help with another's. */
    uint32_t threads = bpki_os_thread_count(work->options->threads);
    run.threads_per_item = work->count > 0 ? (uint32_t)((threads + work->count - 1) / work->count) : 1;
    run.pipeline = (work_pipeline){.item_count = work->count,
                                   .threads = threads,
                                   .user = &run,
                                   .produce = produce,
                                   .consume = consume,
                                   .heartbeat = heartbeat};
    bpk_result result = bpki_pipeline_run(&run.pipeline, error);
    for (size_t i = 0; i < work->count; i++) {
        bpki_buffer_free(&run.logs[i]);
    }
    free(run.logs);
    return result;
}
