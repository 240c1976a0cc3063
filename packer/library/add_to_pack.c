/* Adding to one pack, which for another pack is merging the two. */
#include <bmspack/packer.h>

#include "packer/library/import/kinship.h"
#include "packer/library/import/merge.h"
#include "packer/pack/edit.h"
#include "packer/pack/options.h"
#include "packer/song/source/names.h"

typedef struct addition {
    ARRAY(const char *) paths;
    ARRAY(song_source) packs; /* they stay open until the pack is written */
} addition;

static bpk_result merge_songs(song_files *held, incoming_song *other, song_reporter *reporter, bpk_error *error) {
    const char *path = other->files.source->label;
    song_kinship kinship;
    bpk_result result = bpki_compare_songs(held, other, false, &kinship, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!kinship.is_same && !kinship.supplies) {
        return FAIL_IN(error, path, BPK_ERROR_SOURCE, "this pack holds another song, so the two are not merged");
    }
    merge_order order = {
        .files = &other->files, .overwrites = held->source->options->flags & BPK_PACKER_OVERWRITE, .brings_back = true};
    merge_outcome outcome;
    result = bpki_merge_song(held, order, reporter, &outcome, error);
    if (result == BPK_OK && outcome.clash != BPK_NO_FILE) {
        return FAIL_HINTING(error, BPK_HINT_OVERWRITE, path, BPK_ERROR_SOURCE, "the two are not merged, since %s",
                            outcome.reason.message);
    }
    return result;
}

static bpk_result merge_pack(song_files *held, song_source *source, song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_list_pack(source, error);
    if (result != BPK_OK) {
        return result;
    }
    incoming_song other;
    result = bpki_size_up(&other, source, reporter->listener, false, error);
    result = result == BPK_OK ? merge_songs(held, &other, reporter, error) : result;
    bpki_song_files_close(&other.files);
    return result;
}

static bpk_result add_to_pack(song_source *source, song_reporter *reporter, void *user, bpk_error *error) {
    const addition *job = user;
    song_files held = {.source = source, .listener = reporter->listener};
    bpk_result result = bpki_add_paths(source, job->paths.items, job->paths.count, reporter, error);
    for (size_t i = 0; i < job->packs.count && result == BPK_OK; i++) {
        result = merge_pack(&held, &job->packs.items[i], reporter, error);
    }
    bpki_song_files_close(&held);
    return result == BPK_OK ? bpki_make_names_unique(source, reporter, error) : result;
}

bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                          const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, BPK_PACKER_OVERWRITE | BPK_PACKER_DRY_RUN, error);
    addition job = {0};
    for (size_t i = 0; i < path_count && result == BPK_OK; i++) {
        bool is_pack = kind_at(paths[i]) == OS_FILE && bpk_packer_detect_pack(paths[i], NULL) == BPK_OK;
        bool is_kept = is_pack ? ARRAY_ADD(job.packs, empty_source(paths[i], &chosen)) : ARRAY_ADD(job.paths, paths[i]);
        result = is_kept ? BPK_OK : FAIL_MEMORY(error);
    }
    result = result == BPK_OK ? bpki_edit_pack(pack, chosen, add_to_pack, &job, error) : result;
    for (size_t i = 0; i < job.packs.count; i++) {
        bpki_source_close(&job.packs.items[i]);
    }
    ARRAY_FREE(job.packs);
    ARRAY_FREE(job.paths);
    return result;
}
