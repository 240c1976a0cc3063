#include "packer/pack/edit.h"

#include "packer/build/fingerprint.h"
#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/input/archive_songs.h"
#include "packer/pack/create.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/charts/compile.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"
#include "packer/song/text/name_key.h"
#include "runtime/pack/pack.h"

#include <inttypes.h>
#include <stdlib.h>

void bpki_keep_settings(bpk_packer_options *options, const bpk_summary *pack) {
    options->profile = options->profile == BPK_PROFILE_COMPACT ? pack->profile : options->profile;
    options->layout = options->layout == BPK_LAYOUT_NESTED ? pack->layout : options->layout;
    options->flags |= flag_to_keep_loudness(has_loudness(pack));
}

static bool has_changed(const song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (source_at(source, i)->packed == BPK_NO_FILE) {
            return true;
        }
    }
    return source_count(source) != bpk_pack_summary(source->pack)->file_count;
}

/* Lists the pack at the source's label, under its lock unless nothing is to be written. */
static bpk_result open_for_change(song_source *source, bpk_packer_options *options, pack_lock *lock,
                                  song_reporter *reporter, bpk_error *error) {
    bpk_result result =
        options->flags & BPK_PACKER_DRY_RUN ? BPK_OK : bpki_lock_pack(lock, source->label, reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_list_with_provenance(source, error);
    if (result != BPK_OK) {
        return result;
    }
    if (lock->failure) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0,
                    "the pack cannot be locked (%s), so let nothing else change it meanwhile",
                    bpki_os_message(lock->failure));
    }
    bpki_keep_settings(options, bpk_pack_summary(source->pack));
    return BPK_OK;
}

static bpk_result edit_and_write(song_source *source, const pack_lock *lock, song_reporter *reporter, pack_editor edit,
                                 void *user, bpk_error *error) {
    bpk_result result = edit(source, reporter, user, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_select_files(source, reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    bool writes = !(source->options->flags & BPK_PACKER_DRY_RUN) && has_changed(source);
    return writes ? bpki_rewrite_pack(source, source->pack, lock, reporter, error)
                  : bpki_require_no_warnings(source->options, reporter, error);
}

bpk_result bpki_edit_pack(const char *pack, bpk_packer_options options, pack_editor edit, void *user,
                          bpk_error *error) {
    /* Nothing that is in the pack may be left out of it, or stored otherwise. */
    options.exclude_count = 0;
    options.flags &= ~BPK_PACKER_USED_ONLY;
    options.profile = BPK_PROFILE_COMPACT;
    options.layout = BPK_LAYOUT_NESTED;
    song_source source = empty_source(pack, &options);
    source.is_addition = true;
    song_reporter reporter = {.listener = listener_of(&options), .source = pack};
    pack_lock lock = no_pack_lock();
    bpk_result result = open_for_change(&source, &options, &lock, &reporter, error);
    if (result == BPK_OK) {
        result = edit_and_write(&source, &lock, &reporter, edit, user, error);
    }
    bpki_source_close(&source);
    bpki_unlock_pack(&lock);
    return result;
}

/* ---- Bringing a pack up to date. */

static bool is_as_wanted(const song_source *source) {
    const bpk_packer_options *options = source->options;
    const bpk_summary *pack = bpk_pack_summary(source->pack);
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        if (strcmp(file->encoding, source->pack->files[file->packed].record.encoding) != 0) {
            return false;
        }
    }
    return !(options->flags & BPK_PACKER_REPACK) && !has_changed(source) && pack->profile == options->profile &&
           pack->layout == options->layout &&
           (pack->file_count == 0 || bpki_is_current(source->pack, bpki_revision_to_write(source), options));
}

static bpk_result renew(song_source *source, const pack_lock *lock, song_reporter *reporter, bool *is_unchanged,
                        bpk_error *error) {
    bpk_result result = bpki_select_files(source, reporter, error);
    *is_unchanged = result == BPK_OK && is_as_wanted(source);
    if (*is_unchanged) {
        return blame_pack(bpk_reader_verify(bpk_pack_reader(source->pack), error), source->label, error);
    }
    return result == BPK_OK ? bpki_rewrite_pack(source, source->pack, lock, reporter, error) : result;
}

bpk_result bpki_renew_pack(const char *pack, bpk_packer_options options, song_reporter *reporter, bool *is_unchanged,
                           bpk_error *error) {
    song_source source = empty_source(pack, &options);
    pack_lock lock = no_pack_lock();
    bpk_result result = open_for_change(&source, &options, &lock, reporter, error);
    result = result == BPK_OK ? renew(&source, &lock, reporter, is_unchanged, error) : result;
    bpki_source_close(&source);
    bpki_unlock_pack(&lock);
    return result;
}

/* ---- Adding files to a pack. The source lists the pack's files, and the new ones too. */

static bool is_not_replaced(const source_file *file, uint32_t index, void *new_names) {
    (void)index;
    return file->packed == BPK_NO_FILE || bpki_table_find(new_names, file->name, strlen(file->name)) == NOT_IN_TABLE;
}

/* The pack's own file of this name, or NULL. */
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
        return FAIL_HINTING(error, BPK_HINT_RENAME, place_of(new), BPK_ERROR_SOURCE,
                            "the pack has another file called %s", new->name);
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

bpk_result bpki_add_paths(song_source *source, const char *const *paths, size_t path_count, song_reporter *reporter,
                          bpk_error *error) {
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < path_count && result == BPK_OK; i++) {
        result = is_archive(paths[i], kind_at(paths[i]))
                     ? bpki_list_archived_song(source, paths[i], reporter, error)
                     : bpki_list_path(source, paths[i], source->label, reporter, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_decode_names(source, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_leave_out_private_files(source, reporter, error);
    return result == BPK_OK ? drop_replaced_files(source, reporter, error) : result;
}

/* ---- Taking files out of a pack. */

#define NAMES_SHOWN 3u

typedef struct removal {
    const char *const *names;
    size_t name_count;
} removal;

#define SEVERAL_FILES (BPK_NO_FILE - 1)

/* Names are typed in any case, and a folder's with or without a separator at its end. */
typedef struct typed_names {
    lookup_table by_key, by_disk_name;    /* to the file, or SEVERAL_FILES */
    lookup_table folders, chosen_folders; /* by key */
    ARRAY(char *) keys;                   /* of each file */
} typed_names;

static bool index_names(const song_source *source, typed_names *names) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        char *key = bpki_name_key(file->name);
        if (!key || !ARRAY_ADD(names->keys, key)) {
            free(key);
            return false;
        }
        if (bpki_table_add(&names->by_key, key, strlen(key), i) != i) {
            bpki_table_set(&names->by_key, key, strlen(key), SEVERAL_FILES);
        }
        bpki_table_add(&names->by_disk_name, file->disk_name, strlen(file->disk_name), i);
        bpki_table_add_folders(&names->folders, key, 0);
    }
    return !names->by_key.failed && !names->by_disk_name.failed && !names->folders.failed;
}

/* As bpk_export_find(), which would go through all the files for each name. */
static bpk_file_id find_typed(const song_source *source, const typed_names *names, const char *typed, const char *key) {
    bpk_file_id exact = bpk_file_find(source->pack, typed);
    if (exact != BPK_NO_FILE) {
        return exact;
    }
    bpk_file_id by_key = bpki_table_find(&names->by_key, key, strlen(key));
    bpk_file_id on_disk = bpki_table_find(&names->by_disk_name, typed, strlen(typed));
    if (by_key == NOT_IN_TABLE) {
        return on_disk;
    }
    return by_key != SEVERAL_FILES && (on_disk == NOT_IN_TABLE || on_disk == by_key) ? by_key : BPK_NO_FILE;
}

static bpk_result choose_typed(const song_source *source, typed_names *names, const char *typed, bool *goes,
                               bpk_error *error) {
    char *key = bpki_name_key(typed);
    if (!key) {
        return FAIL_MEMORY(error);
    }
    bpk_result result = BPK_OK;
    bpk_file_id file = find_typed(source, names, typed, key);
    if (file != BPK_NO_FILE) {
        goes[file] = true;
    } else if (bpki_path_tidy(key) && *key && bpki_table_find(&names->folders, key, strlen(key)) != NOT_IN_TABLE) {
        table_add_is_new(&names->chosen_folders, key);
        result = names->chosen_folders.failed ? FAIL_MEMORY(error) : BPK_OK;
    } else {
        result = FAIL_HINTING(error, BPK_HINT_LIST, source->label, BPK_ERROR_NOT_FOUND,
                              "there is no file called %s, so nothing was removed", typed);
    }
    free(key);
    return result;
}

static bpk_result mark_named_files(const song_source *source, const removal *job, bool *goes, bpk_error *error) {
    typed_names names = {0};
    bpk_result result = index_names(source, &names) ? BPK_OK : FAIL_MEMORY(error);
    for (size_t i = 0; i < job->name_count && result == BPK_OK; i++) {
        result = choose_typed(source, &names, job->names[i], goes, error);
    }
    for (size_t i = 0; i < names.keys.count; i++) {
        char *key = names.keys.items[i];
        for (const char *slash = strchr(key, '/'); slash && !goes[i]; slash = strchr(slash + 1, '/')) {
            goes[i] = bpki_table_find(&names.chosen_folders, key, (size_t)(slash - key)) != NOT_IN_TABLE;
        }
        free(key);
    }
    ARRAY_FREE(names.keys);
    bpki_table_free(&names.by_key);
    bpki_table_free(&names.by_disk_name);
    bpki_table_free(&names.folders);
    bpki_table_free(&names.chosen_folders);
    return result;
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

/* A damaged file is known by its name alone. */
static bpk_result note_removed(song_source *source, const bool *goes, const song_reporter *reporter, bpk_error *error) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        file_digest digest;
        bpk_result result = goes[i] ? bpki_digest_file(source, source_at(source, i), reporter, &digest, error) : BPK_OK;
        if (is_fatal(result)) {
            return result;
        }
        if (goes[i]) {
            bpki_note_removed(&source->removed, source_at(source, i), &digest);
        }
    }
    bpki_sort_removed(&source->removed);
    return BPK_OK;
}

/* Takes them out of the source, and names each chart that loses by it, however many there are. */
static bpk_result drop_files(song_source *source, bool *goes, song_reporter *reporter, bpk_error *error) {
    bpki_source_filter(source, stays, goes);
    bpk_result result = require_a_chart(source, error);
    if (result != BPK_OK) {
        return result;
    }
    song_source whole = source_like(source, source->label);
    whole.pack = source->pack;
    result = bpki_list_pack(&whole, error);
    if (result == BPK_OK) {
        reporter->tells_all = true;
        result = report_losers(&whole, source, reporter, error);
        reporter->tells_all = false;
    }
    /* It was only borrowed. */
    whole.pack = NULL;
    bpki_source_close(&whole);
    return result;
}

static bpk_result remove_files(song_source *source, song_reporter *reporter, void *job, bpk_error *error) {
    bool *goes = bpki_allocate_zeroed(NULL, source_count(source), sizeof *goes, error);
    bpk_result result = goes ? mark_named_files(source, job, goes, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        goto done;
    }
    result = note_removed(source, goes, reporter, error);
    if (result != BPK_OK) {
        goto done;
    }
    result = drop_files(source, goes, reporter, error);
done:
    free(goes);
    return result;
}

bpk_result bpk_packer_remove(const char *pack, const char *const *names, size_t name_count,
                             const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, BPK_PACKER_DRY_RUN, error);
    return result == BPK_OK ? bpki_edit_pack(pack, chosen, remove_files, &(removal){names, name_count}, error) : result;
}
