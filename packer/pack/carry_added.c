#include "packer/pack/carry_added.h"

#include <bmspack/export.h>

#include "packer/build/provenance.h"
#include "packer/input/packed_file.h"
#include "packer/input/salvage/salvage.h"
#include "packer/pack/comparison.h"
#include "packer/song/source/names.h"

#include <stdlib.h>

typedef struct carrying {
    song_source *source;
    bpk_pack *pack;
    song_reporter *reporter;
    pack_comparison comparison;
    bool *is_carried; /* for each file of the pack */
    bool source_is_unchanged;
    bpk_error *error;
} carrying;

/* Without a mark, a file was added if the source never had it. If the source has changed, there is no telling that from
 * a file that it has lost, which is then carried over too; nor a replacement from an edit, for which the old pack is
 * kept. */
static bpk_result guess_if_added(carrying *job, bpk_file_id id, bool *was_added) {
    if (bpki_namesake_of(&job->comparison, id)) {
        *was_added = job->source_is_unchanged && !bpk_export_extension(job->pack, id);
        return BPK_OK;
    }
    if (job->source_is_unchanged || bpki_source_has_name(&job->comparison, id)) {
        *was_added = job->source_is_unchanged;
        return BPK_OK;
    }
    bool is_renamed;
    bpk_result result = bpki_source_has_bytes(&job->comparison, id, &is_renamed, job->error);
    *was_added = !is_renamed;
    return result;
}

static bpk_result decide_on_file(carrying *job, bpk_file_id id) {
    bool *is_carried = &job->is_carried[id], is_in_source = false;
    bpk_result result = BPK_OK;
    if (!*is_carried && has_unmarked_additions(job->pack)) {
        result = guess_if_added(job, id, is_carried);
    }
    if (result == BPK_OK && *is_carried) {
        result = bpki_namesake_is_equal(&job->comparison, id, &is_in_source, job->error);
    }
    /* A damaged one stays behind in the old pack, which is then kept. */
    bool is_whole = *is_carried && bpk_export_file(job->pack, id, 0, discard_bytes, NULL, NULL) == BPK_OK;
    *is_carried = is_whole && !is_in_source;
    return result;
}

static bool is_not_replaced(const source_file *file, uint32_t index, void *user) {
    (void)index;
    carrying *job = user;
    bpk_file_id id = bpk_file_find(job->pack, file->name);
    if (id == BPK_NO_FILE || !job->is_carried[id]) {
        return true;
    }
    bpki_report(job->reporter, BPK_FINDING_KEPT, file->name, 0,
                "the pack keeps the file of this name that was added to it, and not this one");
    return false;
}

static bpk_result list_carried(carrying *job) {
    song_source *source = job->source;
    bpki_source_filter(source, is_not_replaced, job);
    bpk_result result = BPK_OK;
    for (bpk_file_id id = 0; id < bpk_pack_summary(job->pack)->file_count && result == BPK_OK; id++) {
        if (job->is_carried[id]) {
            result = bpki_list_packed_file(source, id, job->error);
            source_at(source, source_count(source) - 1)->is_added = true;
            source->has_origin = true;
        }
    }
    return result == BPK_OK ? bpki_make_names_unique(source, job->reporter, job->error) : result;
}

static bpk_result carry(carrying *job, const char *path) {
    song_source *source = job->source;
    bpk_result result = bpki_read_fingerprint(source, job->reporter, source->origin, job->error);
    job->source_is_unchanged = fingerprints_are_equal(source->origin, whole_summary(job->pack)->origin);
    source->pack = job->pack;
    if (result == BPK_OK) {
        result = bpki_comparison_open(&job->comparison, source, job->pack, path, job->reporter, job->error);
    }
    for (bpk_file_id id = 0; id < bpk_pack_summary(job->pack)->file_count && result == BPK_OK; id++) {
        result = decide_on_file(job, id);
    }
    bpki_comparison_close(&job->comparison);
    return result == BPK_OK ? list_carried(job) : result;
}

bpk_result bpki_carry_additions(song_source *source, const char *path, song_reporter *reporter, bpk_error *error) {
    carrying job = {.source = source, .reporter = reporter, .error = error};
    if (bpki_pack_salvage(path, &job.pack, &(bpk_error){0}, NULL) != BPK_OK) {
        return BPK_OK;
    }
    if (!has_additions(job.pack)) {
        bpk_pack_close(job.pack);
        return BPK_OK;
    }
    job.is_carried = bpki_decode_added_runs(job.pack, error);
    if (!job.is_carried) {
        bpk_pack_close(job.pack);
        return BPK_ERROR_MEMORY;
    }
    bpk_result result = carry(&job, path);
    free(job.is_carried);
    return result;
}
