/* Adding files to a pack. The charts are all compiled again, since a new file may be one that an old chart lacked. */
#include "packer/base/table.h"
#include "packer/build/loudness.h"
#include "packer/build/selection.h"
#include "packer/jobs/options.h"
#include "packer/jobs/write_pack.h"
#include "packer/os/locks.h"
#include "packer/source/archive_kinds.h"
#include "packer/source/archive_songs.h"
#include "packer/source/decode_names.h"
#include "packer/source/folder.h"
#include "packer/source/unique_names.h"

static bool is_not_replaced(const source_file *file, uint32_t index, void *new_names) {
    (void)index;
    return file->packed == BPK_NO_FILE || bpki_table_find(new_names, file->name, strlen(file->name)) == NOT_IN_TABLE;
}

static bpk_result require_same_bytes(const song_source *source, const source_file *added, bpk_file_id old,
                                     bpk_error *error) {
    byte_buffer old_bytes = {0}, new_bytes = {0};
    bpk_result result = bpki_source_read(source, &(source_file){.packed = old}, &old_bytes, error);
    if (result == BPK_OK && old_bytes.size == added->size) {
        result = bpki_source_read(source, added, &new_bytes, error);
    }
    if (result == BPK_OK && (old_bytes.size != added->size ||
                             (added->size > 0 && memcmp(old_bytes.data, new_bytes.data, new_bytes.size) != 0))) {
        result =
            FAIL_IN(error, place_of(added), BPK_ERROR_SOURCE,
                    "the pack has another file called %s: rename this one, or replace that with --force", added->name);
    }
    bpki_buffer_free(&old_bytes);
    bpki_buffer_free(&new_bytes);
    return result;
}

static bpk_result drop_replaced_files(song_source *source, bool overwrite, bpk_error *error) {
    lookup_table new_names = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        const source_file *file = source_at(source, i);
        bpk_file_id old = bpk_file_find(source->pack, file->name);
        if (file->packed == BPK_NO_FILE && !table_add_is_new(&new_names, file->name)) {
            result =
                FAIL_IN(error, place_of(file), BPK_ERROR_SOURCE, "two of the files to add are called %s", file->name);
        } else if (file->packed == BPK_NO_FILE && old != BPK_NO_FILE && !overwrite) {
            result = require_same_bytes(source, file, old, error);
        }
    }
    if (result == BPK_OK) {
        result = new_names.failed ? FAIL_MEMORY(error) : BPK_OK;
        bpki_source_filter(source, is_not_replaced, &new_names);
    }
    bpki_table_free(&new_names);
    return result;
}

static bpk_result list_all(song_source *source, const char *const *paths, size_t path_count, song_reporter *reporter,
                           bpk_error *error) {
    bpk_result result = bpki_list_pack(source, error);
    for (size_t i = 0; i < path_count && result == BPK_OK; i++) {
        bool is_archive = bpki_is_archive(paths[i], kind_at(paths[i]));
        result = is_archive ? bpki_list_archived_song(source, paths[i], reporter, error)
                            : bpki_list_path(source, paths[i], source->label, reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_decode_names(source, error);
    }
    if (result == BPK_OK) {
        result = drop_replaced_files(source, source->options->flags & BPK_PACKER_OVERWRITE, error);
    }
    return result == BPK_OK ? bpki_make_names_unique(source, reporter, error) : result;
}

bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                          const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options_of_any_flags(&chosen, options, error);
    if (result != BPK_OK) {
        return result;
    }
    /* Nothing that is in the pack may be left out of it. */
    chosen.exclude_count = 0;
    chosen.flags &= ~BPK_PACKER_USED_ONLY;
    song_source source = empty_source(pack, &chosen);
    source.is_addition = true;
    song_reporter reporter = {.listener = &chosen, .source = pack};
    /* Two additions at once must not lose one's files. A pack that cannot be opened is for the next step to report. */
    intptr_t lock = bpki_os_lock_path(pack);
    result = list_all(&source, paths, path_count, &reporter, error);
    if (result == BPK_OK) {
        chosen.profile = bpk_pack_summary(source.pack)->profile;
        chosen.layout = bpk_pack_summary(source.pack)->layout;
        if (has_loudness(bpk_pack_summary(source.pack))) {
            chosen.flags |= BPK_PACKER_LOUDNESS & bpk_packer_known_flags();
        }
        result = bpki_select_files(&source, &reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_write_pack(&source, pack, &reporter, error);
    }
    bpki_source_close(&source);
    bpki_os_unlock_path(lock);
    return result;
}
