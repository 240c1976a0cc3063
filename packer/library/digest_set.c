#include "packer/library/digest_set.h"

#include <bmspack/export.h>

#include "packer/build/pipeline.h"
#include "packer/song/base/blame.h"
#include "packer/song/os/files.h"
#include "runtime/media/restore.h"

#include <stdlib.h>

typedef struct restored_pack {
    byte_buffer keys;
    bpk_error *fault; /* the first, in malloc's memory; or NULL */
} restored_pack;

typedef struct restoring {
    pack_list *packs;
    proof_progress *progress;
    restored_pack *results;
    byte_buffer *keys;
    work_pipeline pipeline;
} restoring;

static void note_fault(restored_pack *restored, const char *path, bpk_error *fault) {
    if (!restored->fault) {
        bpki_error_move_to_pack(fault, path);
        restored->fault = malloc(sizeof *fault);
        restored->keys.failed |= !restored->fault;
        if (restored->fault) {
            *restored->fault = *fault;
        }
    }
}

static void restore_file(const bpk_pack *pack, bpk_file_id id, const char *path, restored_pack *restored) {
    /* A copy adds nothing, and an instant pack's sounds and images are not the originals. */
    if (bpk_file_get_info(pack, id)->content != id || bpk_export_extension(pack, id)) {
        return;
    }
    running_digest running = digest_start();
    bpk_error fault;
    if (bpki_file_restore(pack, id, digest_sink(&running), &fault) == BPK_OK) {
        content_key key = finish_key(&running);
        put_bytes(&restored->keys, &key, sizeof key);
    } else {
        note_fault(restored, path, &fault);
    }
}

static bpk_result restore_pack(void *user, size_t item, bpk_error *error) {
    const restoring *job = user;
    const char *path = pack_at(job->packs, item);
    restored_pack *restored = &job->results[item];
    bpk_pack *pack;
    bpk_error fault;
    if (bpk_pack_open_file(path, NULL, &pack, &fault) != BPK_OK ||
        bpk_reader_verify(bpk_pack_reader(pack), &fault) != BPK_OK) {
        note_fault(restored, path, &fault);
    }
    bool goes_on = true;
    for (bpk_file_id id = 0; pack && id < bpk_pack_summary(pack)->file_count && goes_on; id++) {
        restore_file(pack, id, path, restored);
        goes_on = bpki_pipeline_goes_on(&job->pipeline);
    }
    bpk_pack_close(pack);
    return goes_on ? buffer_result(&restored->keys, error) : FAIL_IN(error, path, BPK_ERROR_CANCELLED, "interrupted");
}

static bpk_result gather_keys(void *user, size_t item, bpk_error *error) {
    const restoring *job = user;
    restored_pack *restored = &job->results[item];
    put_buffer(job->keys, &restored->keys);
    bpki_buffer_free(&restored->keys);
    if (restored->fault) {
        song_reporter reporter = {.listener = listener_of(job->progress->options), .source = pack_at(job->packs, item)};
        bpki_report(&reporter, BPK_FINDING_LOST, "", 0, "%s", restored->fault->message);
        job->packs->fault_count++;
    }
    os_status status;
    (void)bpki_os_status(pack_at(job->packs, item), &status);
    return advance_proof(job->progress, status.size, error);
}

static bpk_result heartbeat(void *job, bpk_error *error) {
    return advance_proof(((restoring *)job)->progress, 0, error);
}

static int compare_keys(const void *left, const void *right) {
    return memcmp(left, right, sizeof(content_key));
}

bpk_result bpki_restore_holdings(pack_list *packs, proof_progress *progress, byte_buffer *keys, bpk_error *error) {
    restoring job = {.packs = packs, .progress = progress, .keys = keys};
    job.results = bpki_allocate_zeroed(NULL, pack_count(packs), sizeof *job.results, error);
    if (!job.results) {
        return BPK_ERROR_MEMORY;
    }
    job.pipeline = (work_pipeline){.item_count = pack_count(packs),
                                   .threads = progress->options->threads,
                                   .user = &job,
                                   .produce = restore_pack,
                                   .consume = gather_keys,
                                   .heartbeat = heartbeat};
    bpk_result result = bpki_pipeline_run(&job.pipeline, error);
    for (size_t i = 0; i < pack_count(packs); i++) {
        bpki_buffer_free(&job.results[i].keys);
        free(job.results[i].fault);
    }
    free(job.results);
    if (result == BPK_OK && keys->size > 0) {
        qsort(keys->data, ITEM_COUNT(*keys, content_key), sizeof(content_key), compare_keys);
    }
    return result == BPK_OK ? buffer_result(keys, error) : result;
}

bool bpki_is_held(const byte_buffer *keys, content_key key) {
    return keys->size > 0 && bsearch(&key, keys->data, ITEM_COUNT(*keys, content_key), sizeof key, compare_keys);
}
