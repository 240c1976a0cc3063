/* Proving that a library holds every file below a folder. */
#include "packer/build/pipeline.h"
#include "packer/library/compare_file.h"
#include "packer/library/log.h"
#include "packer/library/sources_file.h"
#include "packer/pack/options.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/walk.h"

#include <inttypes.h>
#include <stdlib.h>

/* So many files are compared at a time, on all cores. */
#define BATCH_SIZE 1024u

typedef struct proving {
    bpk_packer_options options;
    const char *root;
    pack_list packs;
    lookup_table real_paths;   /* of the packs */
    uint64_t inner_pack_count; /* that lie below the root */
    proof_progress progress;
    byte_buffer keys;
    file_comparison batch[BATCH_SIZE];
    work_pipeline pipeline; /* over the batch */
    bpk_proof proof;
    bpk_result result;
    bpk_error *error;
} proving;

static void tell_left_out(void *user, const bpk_finding *finding) {
    proving *job = user;
    if (strcmp(finding->message, LEFT_OUT_BY_OPTIONS) == 0) {
        job->proof.excluded_count++;
        return;
    }
    job->proof.missing_count++;
    bpki_tell_finding(&job->options, finding);
}

static bool goes_on(void *job, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    return bpki_pipeline_goes_on(&((proving *)job)->pipeline);
}

static bpk_result compare_one(void *user, size_t item, bpk_error *error) {
    proving *job = user;
    bpk_packer_options options = job->options;
    options.progress = goes_on;
    options.user = job;
    return bpki_compare_file(&job->batch[item], &job->keys, &options, error);
}

static bpk_result tell_of_one(void *user, size_t item, bpk_error *error) {
    proving *job = user;
    job->proof.held_count += job->batch[item].held_count;
    bpki_log_replay(&job->batch[item].log, (log_reader){.hear = tell_left_out, .user = job});
    return advance_proof(&job->progress, job->batch[item].status.size, error);
}

static bpk_result heartbeat(void *job, bpk_error *error) {
    return advance_proof(&((proving *)job)->progress, 0, error);
}

/* Only empties it after a failure. */
static void finish_batch(proving *job) {
    if (job->result == BPK_OK && job->pipeline.item_count > 0) {
        job->result = bpki_pipeline_run(&job->pipeline, job->error);
    }
    for (size_t i = 0; i < job->pipeline.item_count; i++) {
        free(job->batch[i].path);
        bpki_buffer_free(&job->batch[i].log);
    }
    job->pipeline.item_count = 0;
}

static bool wants_all(void *user, const char *name) {
    (void)user;
    (void)name;
    return true;
}

static bool is_of_the_library(const proving *job, const char *path) {
    char *real;
    if (!equals_in_any_case(bpki_extension(path), ".ck") || bpki_os_real_path(path, &real) != 0) {
        return strcmp(bpki_disk_base_name(path), RECORD_NAME) == 0;
    }
    bool is_listed = bpki_table_find(&job->real_paths, real, strlen(real)) != NOT_IN_TABLE;
    free(real);
    return is_listed;
}

static walk_step compare_entry(void *user, const walk_entry *entry) {
    proving *job = user;
    if (*entry->name && entry->status.kind != OS_FOLDER && bpki_is_excluded(&job->options, entry->name)) {
        job->proof.excluded_count++;
    } else if (is_unreadable(entry) || entry->status.kind == OS_DEVICE) {
        const char *reason = entry->failure ? bpki_os_message(entry->failure) : "it is not a regular file";
        bpk_finding finding = left_out_finding(entry->path, "", reason);
        tell_left_out(job, &finding);
    } else if (entry->status.kind == OS_FILE && !is_of_the_library(job, entry->path)) {
        char *path = bpki_copy_text(entry->path);
        job->batch[job->pipeline.item_count++] = (file_comparison){.path = path, .status = entry->status};
        job->result = path ? BPK_OK : FAIL_MEMORY(job->error);
    }
    if (job->pipeline.item_count == BATCH_SIZE) {
        finish_batch(job);
    }
    return job->result == BPK_OK ? WALK_ON : WALK_STOP;
}

static walk_step measure_entry(void *user, const walk_entry *entry) {
    proving *job = user;
    if (entry->status.kind == OS_FILE) {
        job->progress.bytes_total += entry->status.size;
    } else {
        job->result = bpki_tell_progress(&job->options, job->root, 0, 0, job->error);
    }
    return job->result == BPK_OK ? WALK_ON : WALK_STOP;
}

static bpk_result walk_root(proving *job, walk_step (*visit)(void *user, const walk_entry *entry)) {
    bpk_result result = bpki_walk(job->root, (folder_walker){wants_all, visit, job, false}, job->error);
    job->result = result == BPK_OK ? job->result : result;
    finish_batch(job);
    return job->result;
}

static bpk_result locate_packs(proving *job) {
    char *real_root;
    os_error failure = bpki_os_real_path(job->root, &real_root);
    if (failure) {
        return FAIL_TO_OPEN(job->error, job->root, failure);
    }
    for (size_t i = 0; i < pack_count(&job->packs); i++) {
        const char *path = pack_at(&job->packs, i);
        os_status status;
        char *real;
        if (bpki_os_status(path, &status) == 0 && bpki_os_real_path(path, &real) == 0) {
            job->progress.bytes_total += status.size;
            job->inner_pack_count += bpki_lies_below(real, real_root);
            table_add_is_new(&job->real_paths, real);
            free(real);
        }
    }
    free(real_root);
    return job->real_paths.failed ? FAIL_MEMORY(job->error) : BPK_OK;
}

static bpk_result pass_verdict(const proving *job) {
    uint64_t missing = job->proof.missing_count;
    if (missing > 0) {
        return FAIL_IN(job->error, job->root, BPK_ERROR_NOT_FOUND, "%" PRIu64 " file%s in no pack", missing,
                       missing == 1 ? " is" : "s are");
    }
    if (job->packs.fault_count > 0) {
        return FAIL_IN(job->error, job->root, BPK_ERROR_CORRUPT, "part of the library is damaged or cannot be read");
    }
    if (job->inner_pack_count > 0) {
        return FAIL_IN(job->error, job->root, BPK_ERROR_ARGUMENT, "its files are all held, but packs lie inside it");
    }
    return BPK_OK;
}

static bpk_result prove(proving *job, const char *const *libraries, size_t count) {
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < count && result == BPK_OK; i++) {
        result = bpki_list_packs(&job->packs, libraries[i], &job->options, job->error);
    }
    if (result == BPK_OK) {
        result = locate_packs(job);
    }
    if (result == BPK_OK) {
        result = walk_root(job, measure_entry);
    }
    if (result == BPK_OK) {
        result = bpki_restore_holdings(&job->packs, &job->progress, &job->keys, job->error);
    }
    if (result == BPK_OK) {
        result = walk_root(job, compare_entry);
    }
    return result == BPK_OK ? pass_verdict(job) : result;
}

bpk_result bpk_packer_verify_against(const char *const *libraries, size_t library_count, const char *root,
                                     const bpk_packer_options *options, bpk_proof *proof, bpk_error *error) {
    proving *job = bpki_allocate_zeroed(NULL, 1, sizeof *job, error);
    if (!job) {
        return BPK_ERROR_MEMORY;
    }
    bpk_result result = bpki_take_options(&job->options, options, 0, error);
    job->root = root;
    job->error = error;
    job->progress = (proof_progress){.options = &job->options, .subject = root};
    job->pipeline = (work_pipeline){.threads = job->options.threads,
                                    .user = job,
                                    .produce = compare_one,
                                    .consume = tell_of_one,
                                    .heartbeat = heartbeat};
    if (result == BPK_OK) {
        result = prove(job, libraries, library_count);
    }
    if (proof) {
        job->proof.struct_size = proof->struct_size;
        bool is_shorter = proof->struct_size > 0 && proof->struct_size < sizeof *proof;
        memcpy(proof, &job->proof, is_shorter ? proof->struct_size : sizeof *proof);
    }
    bpki_pack_list_free(&job->packs);
    bpki_table_free(&job->real_paths);
    bpki_buffer_free(&job->keys);
    free(job);
    return result;
}
