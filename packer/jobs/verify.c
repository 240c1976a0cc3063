/* Checking every byte of a pack, and on request decoding all of it. */
#include "packer/base/blame.h"
#include "packer/base/text.h"
#include "packer/build/pipeline.h"
#include "packer/export/file.h"
#include "packer/jobs/options.h"
#include "runtime/pack/pack.h"

#include <inttypes.h>

/* The checksums of the whole pack are one item of work, and the files follow. */
#define CHECKSUM_ITEM 0u
#define FIRST_FILE_ITEM 1u

typedef struct verification {
    const bpk_packer_options *options;
    bpk_pack *pack;
    uint64_t bytes_done, bytes_total;
} verification;

static bpk_result discard(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    (void)user;
    (void)data;
    (void)size;
    (void)error;
    return BPK_OK;
}

static bpk_result decode_file(const bpk_pack *pack, bpk_file_id id, bpk_error *error) {
    const bpk_file_info *info = bpk_file_get_info(pack, id);
    bpk_result result = BPK_OK;
    if (info->kind == BPK_FILE_CHART) {
        bpk_chart *chart;
        result = bpk_chart_load(pack, info->name, NULL, &chart, error);
        bpk_chart_close(chart);
    }
    bool is_copy = info->content != id;
    if (result != BPK_OK || is_copy) {
        return result;
    }
    bool is_media = info->kind == BPK_FILE_SOUND || info->kind == BPK_FILE_IMAGE;
    return bpk_export_file(pack, id, is_media ? BPK_EXPORT_DECODED : 0, discard, NULL, error);
}

static bpk_result verify_item(void *user, size_t item, bpk_error *error) {
    const bpk_pack *pack = ((const verification *)user)->pack;
    if (item == CHECKSUM_ITEM) {
        return bpk_reader_verify(pack->reader, error);
    }
    return decode_file(pack, (bpk_file_id)(item - FIRST_FILE_ITEM), error);
}

static uint64_t size_of_item(const bpk_pack *pack, size_t item) {
    return item == CHECKSUM_ITEM ? pack->summary->pack_size : pack->files[item - FIRST_FILE_ITEM].info.size;
}

static bpk_result count_item(void *user, size_t item, bpk_error *error) {
    verification *job = user;
    job->bytes_done += size_of_item(job->pack, item);
    return bpki_tell_progress(job->options, "", job->bytes_done, job->bytes_total, error);
}

static bpk_result verify_open_pack(verification *job, bpk_error *error) {
    const bpk_summary *summary = job->pack->summary;
    uint64_t extra = job->pack->file.size - summary->pack_size;
    if (extra) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the file has %" PRIu64 " stray byte%s after the end of the pack", extra,
                    plural(extra));
    }
    work_pipeline work = {.item_count = FIRST_FILE_ITEM,
                          .threads = job->options->threads,
                          .user = job,
                          .produce = verify_item,
                          .consume = count_item};
    if (job->options->flags & BPK_PACKER_DECODE) {
        work.item_count += summary->file_count;
    }
    for (size_t item = 0; item < work.item_count; item++) {
        job->bytes_total += size_of_item(job->pack, item);
    }
    return bpki_pipeline_run(&work, error);
}

bpk_result bpk_packer_verify(const char *pack, const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, error);
    if (result != BPK_OK) {
        return result;
    }
    verification job = {.options = &chosen};
    result = bpk_pack_open_file(pack, NULL, &job.pack, error);
    if (result == BPK_OK) {
        result = verify_open_pack(&job, error);
    }
    bpk_pack_close(job.pack);
    return blame_pack(result, pack, error);
}
