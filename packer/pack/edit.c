#include "packer/pack/edit.h"

#include <bmspack/export.h>

#include "packer/build/fingerprint.h"
#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/build/selection.h"
#include "packer/input/archive_reader.h"
#include "packer/input/archive_songs.h"
#include "packer/pack/create.h"
#include "packer/pack/options.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/charts/compile.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"
#include "packer/song/text/name_key.h"

#include <inttypes.h>
#include <stdlib.h>

static bpk_result list_with_provenance(song_source *source, bpk_error *error) {
    bpk_result result = bpki_list_pack(source, error);
    if (result != BPK_OK) {
        return result;
    }
    bool *is_added = bpki_decode_added_runs(source->pack, error);
    if (!is_added) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < source_count(source); i++) {
        source_at(source, i)->is_added = is_added[i];
    }
    free(is_added);
    source->has_origin = true;
    source->has_unmarked_additions = has_unmarked_additions(source->pack);
    memcpy(source->origin, whole_summary(source->pack)->origin, FINGERPRINT_SIZE);
    return BPK_OK;
}

static void keep_settings(bpk_packer_options *options, const bpk_summary *pack) {
    options->profile = pack->profile;
    options->layout = pack->layout;
    if (has_loudness(pack) && bpki_require_loudness(NULL) == BPK_OK) {
        options->flags |= BPK_PACKER_LOUDNESS;
    }
}

static bool has_changed(const song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (source_at(source, i)->packed == BPK_NO_FILE) {
            return true;
        }
    }
    return source_count(source) != bpk_pack_summary(source->pack)->file_count;
}

bpk_result bpki_edit_pack(const char *pack, bpk_packer_options options, pack_editor edit, void *user,
                          bpk_error *error) {
    /* Nothing that is in the pack may be left out of it. */
    options.exclude_count = 0;
    options.flags &= ~BPK_PACKER_USED_ONLY;
    song_source source = empty_source(pack, &options);
    source.is_addition = true;
    song_reporter reporter = {.listener = listener_of(&options), .source = pack};
    bool writes = !(options.flags & BPK_PACKER_DRY_RUN);
    pack_lock lock = no_pack_lock();
    bpk_result result = writes ? bpki_lock_pack(&lock, pack, &reporter, error) : BPK_OK;
    if (result == BPK_OK) {
        result = list_with_provenance(&source, error);
    }
    if (result == BPK_OK && lock.failure) {
        bpki_report(&reporter, BPK_FINDING_ODD_FILE, "", 0,
                    "the pack cannot be locked (%s), so let nothing else change it meanwhile",
                    bpki_os_message(lock.failure));
    }
    if (result == BPK_OK) {
        keep_settings(&options, bpk_pack_summary(source.pack));
        result = edit(&source, &reporter, user, error);
    }
    if (result == BPK_OK) {
        result = bpki_select_files(&source, &reporter, error);
    }
    if (result == BPK_OK) {
        result = writes && has_changed(&source) ? bpki_rewrite_pack(&source, &lock, &reporter, error)
                                                : bpki_require_no_warnings(&options, &reporter, error);
    }
    bpki_source_close(&source);
    bpki_unlock_pack(&lock);
    return result;
}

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

/* ---- Adding files to a pack. */

typedef struct path_list {
    const char *const *paths;
    size_t count;
} path_list;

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
        result = bpki_leave_out_private_files(source, reporter, error);
    }
    return result == BPK_OK ? bpki_merge_new_files(source, reporter, error) : result;
}

bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                          const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, BPK_PACKER_OVERWRITE | BPK_PACKER_DRY_RUN, error);
    return result == BPK_OK ? bpki_edit_pack(pack, chosen, add_paths, &(path_list){paths, path_count}, error) : result;
}

/* ---- Taking files out of a pack. */

#define NAMES_SHOWN 3u

typedef struct removal {
    const char *const *names;
    size_t name_count;
} removal;

/* Returns how many files lie in the folder, which is typed in any case, and with or without a separator at its end. */
static uint32_t mark_folder(const song_source *source, const char *typed, bool *goes) {
    char *key = bpki_name_key(typed);
    char *folder = key && bpki_path_tidy(key) && *key ? bpki_format("%s/", key) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; folder && i < source_count(source); i++) {
        char *name = bpki_name_key(source_at(source, i)->name);
        if (name && lies_in(name, folder)) {
            goes[i] = true;
            count++;
        }
        free(name);
    }
    free(folder);
    free(key);
    return count;
}

static bpk_result mark_named_files(const song_source *source, const removal *job, bool *goes, bpk_error *error) {
    for (size_t i = 0; i < job->name_count; i++) {
        bpk_file_id file = bpk_export_find(source->pack, job->names[i]);
        if (file != BPK_NO_FILE) {
            goes[file] = true;
        } else if (mark_folder(source, job->names[i], goes) == 0) {
            return FAIL_HINTING(error, BPK_HINT_LIST, source->label, BPK_ERROR_NOT_FOUND,
                                "there is no file called %s, so nothing was removed", job->names[i]);
        }
    }
    return BPK_OK;
}

static bool is_chart(const song_source *source, const source_file *file) {
    return bpk_file_get_info(source->pack, file->packed)->kind == BPK_FILE_CHART;
}

static bpk_result require_a_chart(const song_source *rest, bpk_error *error) {
    for (uint32_t i = 0; i < source_count(rest); i++) {
        if (is_chart(rest, source_at(rest, i))) {
            return BPK_OK;
        }
    }
    return FAIL_IN(error, rest->label, BPK_ERROR_SOURCE,
                   "no chart would be left, so nothing was removed: to be rid of the song, delete the pack");
}

/* The song's files by their names, with and without those that go. */
typedef struct name_change {
    name_index before, after;
} name_change;

/* A name that still finds another file, as kick.wav finds kick.ogg, loses nothing. */
static void report_lost_names(name_change *change, const char *chart, const named_files *named, bool of_sounds,
                              song_reporter *reporter) {
    lookup_table lost = {0};
    byte_buffer shown = {0};
    for (size_t reading = 0; reading < READING_COUNT; reading++) {
        for (byte_cursor names = buffer_cursor(&named->readings[reading]); names.left > 0;) {
            const char *name = take_text(&names);
            bpk_file_id file = bpki_find_named_file(&change->before, chart, name);
            if (bpki_names_a_sound(name) != of_sounds || file == BPK_NO_FILE ||
                bpki_find_named_file(&change->after, chart, name) != BPK_NO_FILE) {
                continue;
            }
            const char *held_as = source_at(change->before.source, file)->name;
            if (table_add_is_new(&lost, held_as) && lost.count <= NAMES_SHOWN) {
                put_bytes(&shown, ", ", shown.size > 0 ? 2 : 0);
                put_bytes(&shown, held_as, strlen(held_as));
            }
        }
    }
    char *text = bpki_finish_text(&shown);
    change->after.failed |= !text || lost.failed;
    if (text && lost.count > 0) {
        bpki_report(reporter, BPK_FINDING_MISSING, chart, 0, "loses %" PRIu64 " %s%s: %s%s", (uint64_t)lost.count,
                    of_sounds ? "sound" : "picture", plural(lost.count), text, lost.count > NAMES_SHOWN ? ", ..." : "");
    }
    free(text);
    bpki_table_free(&lost);
}

static bpk_result report_losers(const song_source *whole, const song_source *rest, song_reporter *reporter,
                                bpk_error *error) {
    name_change change;
    bpki_name_index_open(&change.before, whole);
    bpki_name_index_open(&change.after, rest);
    bpk_result result = change.before.failed || change.after.failed ? FAIL_MEMORY(error) : BPK_OK;
    for (uint32_t i = 0; i < source_count(rest) && result == BPK_OK; i++) {
        const source_file *file = source_at(rest, i);
        named_files named = {0};
        if (is_chart(rest, file)) {
            result = bpki_list_named_files(rest, file, &named, error);
            report_lost_names(&change, file->name, &named, true, reporter);
            report_lost_names(&change, file->name, &named, false, reporter);
        }
        bpki_named_files_free(&named);
    }
    if (change.before.failed || change.after.failed) {
        result = FAIL_MEMORY(error);
    }
    bpki_name_index_close(&change.before);
    bpki_name_index_close(&change.after);
    return result;
}

static bool stays(const source_file *file, uint32_t index, void *goes) {
    (void)index;
    return !((const bool *)goes)[file->packed];
}

static bpk_result remove_files(song_source *source, song_reporter *reporter, void *job, bpk_error *error) {
    bool *goes = bpki_allocate_zeroed(NULL, source_count(source), sizeof *goes, error);
    bpk_result result = goes ? mark_named_files(source, job, goes, error) : BPK_ERROR_MEMORY;
    song_source whole = empty_source(source->label, source->options);
    whole.pack = source->pack;
    if (result == BPK_OK) {
        result = bpki_list_pack(&whole, error);
    }
    if (result == BPK_OK) {
        bpki_source_filter(source, stays, goes);
        result = require_a_chart(source, error);
    }
    if (result == BPK_OK) {
        /* Every chart is named, however many there are. */
        reporter->tells_all = true;
        result = report_losers(&whole, source, reporter, error);
        reporter->tells_all = false;
    }
    /* It was only borrowed. */
    whole.pack = NULL;
    bpki_source_close(&whole);
    free(goes);
    return result;
}

bpk_result bpk_packer_remove(const char *pack, const char *const *names, size_t name_count,
                             const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, BPK_PACKER_DRY_RUN, error);
    return result == BPK_OK ? bpki_edit_pack(pack, chosen, remove_files, &(removal){names, name_count}, error) : result;
}
