#include "packer/pack/history/contents.h"

#include "packer/build/pipeline.h"
#include "packer/encode/encode.h"
#include "packer/input/packed_file.h"
#include "packer/song/base/blame.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

static uint32_t count_of_files(const pack_contents *contents) {
    return contents->pack ? contents->pack->summary->file_count : 0;
}

bpk_result bpki_contents_open(pack_contents *contents, const bpk_pack *pack, const song_reporter *reporter,
                              uint32_t threads, bpk_error *error) {
    *contents = (pack_contents){.pack = pack, .reporter = reporter, .threads = threads};
    contents->digests = bpki_allocate_zeroed(NULL, count_of_files(contents), sizeof *contents->digests, error);
    return contents->digests ? BPK_OK : BPK_ERROR_MEMORY;
}

void bpki_contents_close(pack_contents *contents) {
    free(contents->digests);
    bpki_table_free(&contents->files);
    *contents = (pack_contents){0};
}

typedef struct digest_job {
    const pack_contents *contents;
    file_digest *digests;
    bool decodes_all;
    work_pipeline pipeline;
} digest_job;

typedef struct file_reading {
    const digest_job *job;
    running_digest running;
} file_reading;

static bpk_result take_piece(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    file_reading *reading = user;
    digest_add(&reading->running, cursor_over(data, size));
    bool may_take_long = size >= PAYLOAD_BLOCK_SIZE;
    if (may_take_long && !bpki_pipeline_goes_on(&reading->job->pipeline)) {
        return FAIL_IN(error, reading->job->contents->reporter->source, BPK_ERROR_CANCELLED, "interrupted");
    }
    return BPK_OK;
}

static bpk_result digest_file(const digest_job *job, bpk_file_id id, bool decodes, file_digest *digest,
                              bpk_error *error) {
    const bpk_pack *pack = job->contents->pack;
    const bpk_file_info *info = &pack->files[id].info;
    file_reading reading = {job, digest_start()};
    byte_sink sink = {take_piece, &reading};
    if (decodes) {
        /* The same samples are another sound at another rate. */
        digest_add_number(&reading.running, (uint64_t)info->sample_rate << 32 | info->channels);
        digest_add_number(&reading.running, (uint64_t)info->width << 32 | info->height);
    }
    bpk_result result = decodes ? bpki_export_decoded(pack, id, sink, error) : bpki_export_file(pack, id, sink, error);
    digest_finish(&reading.running, digest->bytes);
    if (result != BPK_ERROR_VERSION) {
        return result;
    }
    /* What only a later version can read is the same file for as long as it is stored in the same way. */
    stored_file stored;
    result = bpki_stored_load(pack, id, &stored, error);
    if (result == BPK_OK) {
        result = bpki_digest_stored_form(&stored, digest, error);
    }
    bpki_stored_free(&stored);
    return result;
}

static bpk_result digest_item(void *user, size_t item, bpk_error *error) {
    const digest_job *job = user;
    bpk_file_id id = (bpk_file_id)item;
    const bpk_pack *pack = job->contents->pack;
    const bpk_file_info *info = &pack->files[id].info;
    bool has_original = !bpk_export_extension(pack, id);
    bool is_media = info->kind == BPK_FILE_SOUND || info->kind == BPK_FILE_IMAGE;
    if (info->content != id || is_known(&job->digests[id]) || (job->decodes_all && !(is_media && has_original))) {
        return BPK_OK;
    }
    file_digest digest;
    bpk_result result = digest_file(job, id, job->decodes_all || !has_original, &digest, error);
    if (result == BPK_OK) {
        job->digests[id] = digest;
    }
    return if_fatal(result);
}

static bpk_result watch_for_cancel(void *job, bpk_error *error) {
    return check_for_cancel(((const digest_job *)job)->contents->reporter, error);
}

static bpk_result finish_item(void *job, size_t item, bpk_error *error) {
    (void)item;
    return watch_for_cancel(job, error);
}

static bpk_result digest_files(const pack_contents *contents, file_digest *digests, bool decodes_all,
                               bpk_error *error) {
    digest_job job = {.contents = contents, .digests = digests, .decodes_all = decodes_all};
    job.pipeline = (work_pipeline){.item_count = count_of_files(contents),
                                   .threads = contents->threads,
                                   .user = &job,
                                   .produce = digest_item,
                                   .consume = finish_item,
                                   .heartbeat = watch_for_cancel};
    bpk_result result = bpki_pipeline_run(&job.pipeline, error);
    for (bpk_file_id id = 0; id < count_of_files(contents); id++) {
        if (!is_known(&digests[id])) {
            digests[id] = digests[contents->pack->files[id].info.content];
        }
    }
    return result;
}

static bpk_result add_keys(pack_contents *contents, const file_digest *digests, bpk_error *error) {
    for (bpk_file_id id = 0; id < count_of_files(contents); id++) {
        if (is_known(&digests[id])) {
            bpki_table_add(&contents->files, digests[id].bytes, CONTENT_KEY_SIZE, id);
        }
    }
    return contents->files.failed ? FAIL_MEMORY(error) : BPK_OK;
}

bpk_result bpki_contents_read(pack_contents *contents, bpk_error *error) {
    bpki_table_free(&contents->files);
    contents->has_decoded_keys = false;
    bpk_result result = digest_files(contents, contents->digests, false, error);
    return result == BPK_OK ? add_keys(contents, contents->digests, error) : result;
}

static bpk_result add_decoded_keys(pack_contents *contents, bpk_error *error) {
    contents->has_decoded_keys = true;
    file_digest *digests = bpki_allocate_zeroed(NULL, count_of_files(contents), sizeof *digests, error);
    bpk_result result = digests ? digest_files(contents, digests, true, error) : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = add_keys(contents, digests, error);
    }
    free(digests);
    return result;
}

bpk_result bpki_contents_find(pack_contents *contents, const file_digest *key, bool is_decoded, bpk_file_id *file,
                              bpk_error *error) {
    uint32_t found = bpki_table_find(&contents->files, key->bytes, CONTENT_KEY_SIZE);
    bpk_result result = BPK_OK;
    if (found == NOT_IN_TABLE && is_decoded && !contents->has_decoded_keys) {
        result = add_decoded_keys(contents, error);
        found = bpki_table_find(&contents->files, key->bytes, CONTENT_KEY_SIZE);
    }
    *file = found == NOT_IN_TABLE ? BPK_NO_FILE : found;
    return result;
}
