#include "packer/library/compare_file.h"

#include "packer/build/fingerprint.h"
#include "packer/encode/encode.h"
#include "packer/input/archive.h"
#include "packer/input/archive_reader.h"
#include "packer/library/log.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/folder.h"

#include <stdlib.h>

#define NOT_HELD "no pack holds it"

typedef struct comparer {
    file_comparison *comparison;
    const byte_buffer *keys;
    const bpk_packer_options *given;
    bpk_packer_options options; /* the same, but what is left out goes to the log */
    bpk_error *error;
} comparer;

static bpk_result compare_whole(comparer *job, const song_source *source, const source_file *file, const char *path,
                                uint32_t depth);

static void log_if_left_out(void *job, const bpk_finding *finding) {
    if (finding->kind == BPK_FINDING_LEFT_OUT) {
        bpki_log_finding(&((comparer *)job)->comparison->log, finding);
    }
}

static bool goes_on(void *job, uint64_t done, uint64_t total) {
    const bpk_packer_options *given = ((comparer *)job)->given;
    return given->progress(given->user, done, total);
}

/* Passes on only what ends the whole proof. */
static bpk_result note_fault(comparer *job, const char *path, const bpk_error *fault) {
    if (fault->result == BPK_ERROR_CANCELLED || fault->result == BPK_ERROR_MEMORY) {
        return FAIL_IN(job->error, path, fault->result, "%s", fault->message);
    }
    bpk_finding finding = left_out_finding(path, "", fault->message);
    finding.hint = fault->hint;
    bpki_log_finding(&job->comparison->log, &finding);
    return BPK_OK;
}

static void note_verdict(comparer *job, const char *path, bool is_held) {
    if (is_held) {
        job->comparison->held_count++;
    } else {
        bpki_log_left_out(&job->comparison->log, path, NOT_HELD);
    }
}

static bpk_result compare_inner_archive(comparer *job, song_archive *archive, uint32_t index, const char *path,
                                        const song_reporter *reporter, uint32_t depth) {
    song_source holder = empty_source(path, &job->options);
    bpk_error fault;
    bpk_result result = bpki_archive_fetch_one(archive, index, &holder, reporter, &fault) == BPK_OK
                            ? compare_whole(job, &holder, source_at(&holder, 0), path, depth + 1)
                            : note_fault(job, path, &fault);
    bpki_source_close(&holder);
    return result;
}

static bpk_result compare_entry(comparer *job, song_archive *archive, uint32_t index, const char *path,
                                const song_reporter *reporter, uint32_t depth) {
    const source_file *file = source_at(&archive->entries, index);
    if (bpki_is_excluded(&job->options, file->name)) {
        bpki_log_left_out(&job->comparison->log, path, LEFT_OUT_BY_OPTIONS);
        return BPK_OK;
    }
    if (bpki_is_archive_name(file->name)) {
        return compare_inner_archive(job, archive, index, path, reporter, depth);
    }
    running_digest running = digest_start();
    bpk_error fault;
    if (bpki_archive_send(archive, file, digest_sink(&running), reporter, &fault) != BPK_OK) {
        return note_fault(job, path, &fault);
    }
    note_verdict(job, path, bpki_is_held(job->keys, finish_key(&running)));
    return BPK_OK;
}

static bpk_result compare_entries(comparer *job, song_archive *archive, const song_reporter *reporter, uint32_t depth) {
    const song_source *entries = &archive->entries;
    uint32_t *order = bpki_order_by_entry(entries, job->error);
    bpk_result result = order ? BPK_OK : BPK_ERROR_MEMORY;
    bool was_held = false;
    for (uint32_t i = 0; i < source_count(entries) && result == BPK_OK; i++) {
        const source_file *file = source_at(entries, order[i]);
        /* A copy has the bytes of the file before it, which would have to be read again. */
        if (was_held && file->entry == source_at(entries, order[i - 1])->entry) {
            job->comparison->held_count++;
            continue;
        }
        char *path = bpki_disk_join(entries->label, file->name);
        size_t logged = job->comparison->log.size;
        result = path ? compare_entry(job, archive, order[i], path, reporter, depth) : FAIL_MEMORY(job->error);
        was_held = job->comparison->log.size == logged;
        free(path);
    }
    free(order);
    return result;
}

static bpk_result compare_archive(comparer *job, const source_file *file, const char *path, uint32_t depth) {
    bpk_error fault;
    if (depth > MAX_ARCHIVE_DEPTH) {
        (void)FAIL_TOO_DEEP(&fault, path);
        return note_fault(job, path, &fault);
    }
    song_reporter reporter = {.listener = listener_of(&job->options), .source = path, .muted = true, .accounts = true};
    song_archive archive;
    archive_place place = {.label = path, .entry = file->path ? NULL : file};
    bpk_result result = bpki_archive_open(&archive, place, &job->options, &reporter, &fault) == BPK_OK
                            ? compare_entries(job, &archive, &reporter, depth)
                            : note_fault(job, path, &fault);
    bpki_archive_close(&archive);
    return result;
}

static bpk_result compare_whole(comparer *job, const song_source *source, const source_file *file, const char *path,
                                uint32_t depth) {
    song_reporter reporter = {.listener = listener_of(&job->options), .source = path};
    file_digest digest;
    bpk_error fault;
    if (bpki_digest_file(source, file, &reporter, &digest, &fault) != BPK_OK) {
        return note_fault(job, path, &fault);
    }
    content_key key;
    memcpy(key.bytes, digest.bytes, sizeof key.bytes);
    bool is_held = bpki_is_held(job->keys, key);
    if (!is_held && bpki_is_archive_name(path)) {
        return compare_archive(job, file, path, depth);
    }
    note_verdict(job, path, is_held);
    return BPK_OK;
}

bpk_result bpki_compare_file(file_comparison *comparison, const byte_buffer *keys, const bpk_packer_options *options,
                             bpk_error *error) {
    comparer job = {comparison, keys, options, *options, error};
    job.options.hear = log_if_left_out;
    job.options.progress = goes_on;
    job.options.user = &job;
    song_source source = empty_source(comparison->path, &job.options);
    source_file file = bpki_disk_file(comparison->path, &comparison->status);
    bpk_result result = compare_whole(&job, &source, &file, comparison->path, 1);
    return result == BPK_OK ? buffer_result(&comparison->log, error) : result;
}
