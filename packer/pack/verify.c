/* Checking every byte of a pack, and on request decoding or restoring all of it. */
#include "packer/build/pipeline.h"
#include "packer/input/salvage/salvage.h"
#include "packer/pack/losses.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/cancel.h"
#include "packer/song/base/text.h"
#include "runtime/chart/chart.h"
#include "runtime/media/restore.h"
#include "runtime/pack/pack.h"

#include <inttypes.h>

/* The checksums of the whole pack are one item of work, and the files follow. */
#define CHECKSUM_ITEM 0u
#define FIRST_FILE_ITEM 1u

typedef struct pack_verification {
    const bpk_packer_options *options;
    bpk_pack *pack;
    uint64_t bytes_done, bytes_total;
} pack_verification;

static bpk_result count_bytes(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    (void)user, (void)data;
    return count_work(size, error);
}

static bpk_result decode_file(const bpk_pack *pack, bpk_file_id id, bpk_error *error) {
    const bpk_file_info *info = bpk_file_get_info(pack, id);
    bpk_result result = BPK_OK;
    if (info->kind == BPK_FILE_CHART) {
        bpk_chart *chart;
        result = bpki_chart_load_fixed(pack, info->name, NULL, &chart, error);
        bpk_chart_close(chart);
    }
    bool is_copy = info->content != id;
    if (result != BPK_OK || is_copy) {
        return result;
    }
    bool is_media = info->kind == BPK_FILE_SOUND || info->kind == BPK_FILE_IMAGE;
    return bpk_export_file(pack, id, is_media ? BPK_EXPORT_DECODED : 0, count_bytes, NULL, error);
}

static bpk_result verify_item(void *user, size_t item, bpk_error *error) {
    const pack_verification *job = user;
    const bpk_pack *pack = job->pack;
    if (item == CHECKSUM_ITEM) {
        return bpk_reader_verify(pack->reader, error);
    }
    bpk_file_id id = (bpk_file_id)(item - FIRST_FILE_ITEM);
    bpk_result result = job->options->flags & BPK_PACKER_DECODE ? decode_file(pack, id, error) : BPK_OK;
    if (result == BPK_OK && (job->options->flags & BPK_PACKER_RESTORE) && pack->files[id].info.content == id) {
        result = bpki_file_restore(pack, id, (byte_sink){count_bytes, NULL}, error);
    }
    return result;
}

static uint64_t size_of_item(const bpk_pack *pack, size_t item) {
    return item == CHECKSUM_ITEM ? pack->summary->pack_size : pack->files[item - FIRST_FILE_ITEM].info.size;
}

static bpk_result tell_progress(void *user, bpk_error *error) {
    const pack_verification *job = user;
    return bpki_tell_progress(job->options, "", job->bytes_done, job->bytes_total, error);
}

static bpk_result count_item(void *user, size_t item, bpk_error *error) {
    pack_verification *job = user;
    job->bytes_done += size_of_item(job->pack, item);
    return tell_progress(job, error);
}

static bpk_result verify_open_pack(pack_verification *job, bpk_error *error) {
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
                          .consume = count_item,
                          .heartbeat = tell_progress,
                          .is_watched = true};
    if (job->options->flags & (BPK_PACKER_DECODE | BPK_PACKER_RESTORE)) {
        work.item_count += summary->file_count;
    }
    for (size_t item = 0; item < work.item_count; item++) {
        job->bytes_total += size_of_item(job->pack, item);
    }
    return bpki_pipeline_run(&work, error);
}

/* Reports each file that unpacking would lose, and adds to the error what the damage has cost. */
static bpk_result name_lost_files(const char *path, const bpk_packer_options *options, bpk_error *fault) {
    bpk_pack *pack;
    if (bpki_pack_salvage(path, &pack, &(bpk_error){0}, NULL) != BPK_OK) {
        return fault->result;
    }
    song_reporter reporter = {.listener = listener_of(options), .source = path, .tells_all = true};
    file_losses losses = {0};
    uint32_t count = pack->summary->file_count;
    bpk_result result = BPK_OK;
    for (bpk_file_id id = 0; id < count && result == BPK_OK; id++) {
        bpk_error loss;
        if (bpk_export_file(pack, id, 0, discard_bytes, NULL, &loss) != BPK_OK) {
            result = bpki_note_loss(&losses, &reporter, pack->files[id].info.name, &loss, fault);
        }
        result = result == BPK_OK ? check_for_cancel(&reporter, fault) : result;
    }
    bpk_pack_close(pack);
    if (result != BPK_OK || count == 0) {
        return fault->result;
    }
    bpk_error cause = *fault;
    /* A pack is what it has proved to be, whatever its first bytes. */
    result = cause.result == BPK_ERROR_NOT_A_PACK ? BPK_ERROR_CORRUPT : cause.result;
    bpki_error_set(fault, result, "%.400s; unpacking can save %" PRIu32 " of its %" PRIu32 " file%s",
                   result == cause.result ? cause.message : "the first chunk is damaged", count - losses.count, count,
                   plural(count));
    bpki_error_locate(fault, path, cause.offset);
    fault->hint = BPK_HINT_UNPACK;
    return result;
}

bpk_result bpk_packer_verify(const char *pack, const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, BPK_PACKER_DECODE | BPK_PACKER_RESTORE, error);
    if (result != BPK_OK) {
        return result;
    }
    pack_verification job = {.options = &chosen};
    bpk_error fault;
    result = bpk_pack_open_file(pack, NULL, &job.pack, &fault);
    if (result == BPK_OK) {
        result = verify_open_pack(&job, &fault);
    }
    bpk_pack_close(job.pack);
    if (may_be_damage(blame_pack(result, pack, &fault))) {
        result = name_lost_files(pack, &chosen, &fault);
    }
    if (result != BPK_OK && error) {
        *error = fault;
    }
    return result;
}
