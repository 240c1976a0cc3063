#include "packer/jobs/merge.h"

#include "packer/base/table.h"
#include "packer/build/fingerprint.h"
#include "packer/source/unique_names.h"

static bool is_not_replaced(const source_file *file, uint32_t index, void *new_names) {
    (void)index;
    return file->packed == BPK_NO_FILE || bpki_table_find(new_names, file->name, strlen(file->name)) == NOT_IN_TABLE;
}

const source_file *bpki_find_packed(const song_source *source, const char *name) {
    bpk_file_id id = bpk_file_find(source->pack, name);
    /* The files that have been added since may have sorted in before it. */
    for (uint32_t i = id; i < source_count(source); i++) {
        if (source_at(source, i)->packed == id) {
            return source_at(source, i);
        }
    }
    return NULL;
}

bpk_result bpki_compare_files(const song_source *source, const source_file *old, const source_file *new,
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
    const source_file *old = bpki_find_packed(source, new->name);
    bool are_equal = false, overwrites = source->options->flags & BPK_PACKER_OVERWRITE;
    bpk_result result = old ? bpki_compare_files(source, old, new, reporter, &are_equal, error) : BPK_OK;
    new->is_added = !are_equal || old->is_added;
    if (overwrites) {
        /* Replacing a damaged file is how it is mended. */
        return result == BPK_ERROR_CANCELLED ? result : BPK_OK;
    }
    if (result == BPK_OK && old && !are_equal) {
        return FAIL_AS_TAKEN(error, place_of(new), new->name);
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

bpk_result bpki_merge_new_files(song_source *source, song_reporter *reporter, bpk_error *error) {
    bpk_result result = drop_replaced_files(source, reporter, error);
    return result == BPK_OK ? bpki_make_names_unique(source, reporter, error) : result;
}
