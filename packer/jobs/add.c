/* Adding files to a pack. */
#include "packer/base/table.h"
#include "packer/build/fingerprint.h"
#include "packer/jobs/edit_pack.h"
#include "packer/jobs/options.h"
#include "packer/source/archive_kinds.h"
#include "packer/source/decode_names.h"
#include "packer/source/folder.h"
#include "packer/source/only_song.h"
#include "packer/source/unique_names.h"

typedef struct path_list {
    const char *const *paths;
    size_t count;
} path_list;

static bool is_not_replaced(const source_file *file, uint32_t index, void *new_names) {
    (void)index;
    return file->packed == BPK_NO_FILE || bpki_table_find(new_names, file->name, strlen(file->name)) == NOT_IN_TABLE;
}

static const source_file *find_packed(const song_source *source, const char *name) {
    bpk_file_id id = bpk_file_find(source->pack, name);
    /* The files that have been added since may have sorted in before it. */
    for (uint32_t i = id; i < source_count(source); i++) {
        if (source_at(source, i)->packed == id) {
            return source_at(source, i);
        }
    }
    return NULL;
}

static bpk_result compare_files(const song_source *source, const source_file *old, const source_file *new,
                                const song_reporter *reporter, bool *are_equal, bpk_error *error) {
    *are_equal = false;
    if (old->size != new->size) {
        return BPK_OK;
    }
    file_digest of_old, of_new;
    bpk_result result = bpki_digest_file(source, old, reporter, &of_old, error);
    if (result == BPK_OK) {
        result = bpki_digest_file(source, new, reporter, &of_new, error);
        *are_equal = result == BPK_OK && digests_are_equal(&of_old, &of_new);
    }
    return result;
}

/* A file that the pack has already is no addition, or it would hide later changes to the source's. */
static bpk_result mark_new_file(const song_source *source, source_file *new, const song_reporter *reporter,
                                bpk_error *error) {
    const source_file *old = find_packed(source, new->name);
    bool are_equal = false, overwrites = source->options->flags & BPK_PACKER_OVERWRITE;
    bpk_result result = old ? compare_files(source, old, new, reporter, &are_equal, error) : BPK_OK;
    new->is_added = !are_equal || old->is_added;
    if (overwrites) {
        /* Replacing a damaged file is how it is mended. */
        return result == BPK_ERROR_CANCELLED ? result : BPK_OK;
    }
    if (result == BPK_OK && old && !are_equal) {
        return FAIL_IN(error, place_of(new), BPK_ERROR_SOURCE,
                       "the pack has another file called %s: rename this one, or replace that with --force", new->name);
    }
    return result;
}

static bpk_result drop_replaced_files(song_source *source, const song_reporter *reporter, bpk_error *error) {
    lookup_table new_names = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        source_file *file = source_at(source, i);
        if (file->packed != BPK_NO_FILE) {
            continue;
        }
        if (table_add_is_new(&new_names, file->name)) {
            result = mark_new_file(source, file, reporter, error);
        } else {
            result =
                FAIL_IN(error, place_of(file), BPK_ERROR_SOURCE, "two of the files to add are called %s", file->name);
        }
    }
    if (result == BPK_OK) {
        result = new_names.failed ? FAIL_MEMORY(error) : BPK_OK;
        bpki_source_filter(source, is_not_replaced, &new_names);
    }
    bpki_table_free(&new_names);
    return result;
}

static bpk_result add_paths(song_source *source, song_reporter *reporter, void *user, bpk_error *error) {
    const path_list *list = user;
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < list->count && result == BPK_OK; i++) {
        const char *path = list->paths[i];
        result = is_archive(path, kind_at(path)) ? bpki_list_archived_song(source, path, reporter, error)
                                                 : bpki_list_path(source, path, source->label, reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_decode_names(source, error);
    }
    if (result == BPK_OK) {
        result = drop_replaced_files(source, reporter, error);
    }
    return result == BPK_OK ? bpki_make_names_unique(source, reporter, error) : result;
}

bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                          const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options_of_any_flags(&chosen, options, error);
    return result == BPK_OK ? bpki_edit_pack(pack, chosen, add_paths, &(path_list){paths, path_count}, error) : result;
}
