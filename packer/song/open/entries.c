#include "packer/song/open/entries.h"

#include "chunkspec/format.h"
#include "packer/song/base/path.h"
#include "packer/song/open/listing.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/source/names.h"

#include <stdio.h>

#define MAX_EXPANDED_SIZE ((uint64_t)32 << 30)

bpk_result bpki_check_expanded_size(const char *label, const char *name, uint64_t size, uint64_t total,
                                    bpk_error *error) {
    if (size > MAX_FILE_SIZE) {
        return FAIL_HINTING(error, BPK_HINT_EXCLUDE, label, BPK_ERROR_LIMIT,
                            "%s passes the limit of 4 GiB for one file", name);
    }
    if (total > MAX_EXPANDED_SIZE) {
        return FAIL_HINTING(error, BPK_HINT_MANY_SONGS, label, BPK_ERROR_LIMIT,
                            "it passes the limit of 32 GiB for one song when expanded");
    }
    return BPK_OK;
}

/* Only now that the name is decoded is a backslash surely a separator. */
static bool keep_if_inside(const source_file *file, uint32_t index, void *reporter) {
    (void)index;
    char shown[256];
    (void)snprintf(shown, sizeof shown, "%s", file->name);
    bpki_turn_backslashes(file->name);
    bool is_folder = *file->name && file->name[strlen(file->name) - 1] == '/';
    if (*file->name == '/' || has_drive_letter(file->name) || !bpki_path_tidy(file->name)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0, "the entry %s points outside the song, so it is left out",
                    shown);
        bpki_report_left_out(reporter, shown, "its name points outside the archive");
        return false;
    }
    return *file->name && !is_folder;
}

bpk_result bpki_settle_entries(song_source *entries, song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_decode_names(entries, error);
    if (result == BPK_OK) {
        bpki_source_filter(entries, keep_if_inside, reporter);
        bpki_source_sort(entries);
    }
    return result;
}

/* ---- Finding the song. */

void bpki_report_outside_songs(const song_source *entries, const char *name, song_reporter *reporter) {
    if (!bpki_is_sidecar(name) && !bpki_excludes(&entries->settings, name)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, name, 0, "lies outside the song's folder, so it is left out");
    }
    bpki_report_left_out(reporter, name, OUTSIDE_SONGS);
}

typedef struct song_census {
    char *first_root;                   /* malloc's */
    uint32_t song_count, archive_count; /* the second, of those that lie in no song */
} song_census;

static bpk_result count_songs(const song_source *entries, song_census *census, bpk_error *error) {
    song_finder finder = bpki_songs_open(entries);
    /* The files are sorted, so those of one song stand together. */
    const char *latest = NULL;
    size_t root_length = 0;
    for (uint32_t i = 0; i < source_count(entries); i++) {
        const char *name = source_at(entries, i)->name;
        if (latest && strncmp(name, latest, root_length) == 0) {
            continue;
        }
        latest = bpki_topmost_chart_folder(&finder, name, &root_length) != NOT_IN_TABLE ? name : NULL;
        if (latest && census->song_count++ == 0) {
            census->first_root = bpki_copy_start(name, root_length);
        }
        census->archive_count += !latest && bpki_is_archive_name(name);
    }
    return bpki_songs_close(&finder, error);
}

/* The folders that wrap all of an archive with no chart. Gives malloc's memory, or NULL. */
static char *find_wrapping(const song_source *entries) {
    const char *first = NULL;
    size_t length = 0;
    for (uint32_t i = 0; i < source_count(entries); i++) {
        const char *name = source_at(entries, i)->name;
        if (bpki_is_sidecar(name) || (*name == '.' && is_hidden(&entries->settings, name))) {
            continue;
        }
        if (!first) {
            first = name;
            length = folder_length_of(name);
        }
        while (length > 0 && (first[length - 1] != '/' || strncmp(name, first, length) != 0)) {
            length--;
        }
    }
    return bpki_copy_start(first ? first : "", length);
}

static bool is_named_as_folder(const char *text, const char *folder, size_t length) {
    char *name = bpki_copy_start(folder, length);
    bool is_named = false;
    for (; name && *text && !is_named; text++) {
        const char *rest = after_word(text + 1, name);
        is_named = (*text == ' ' || *text == '"') && rest && (*rest == '/' || *rest == '\\');
    }
    free(name);
    return is_named;
}

/* A folder that the song's charts name, as in "#BMP01 bga/film.mpg", is no mere wrapping. */
static bpk_result keep_named_folder(const song_source *song, char *wrapping, bpk_error *error) {
    byte_buffer charts = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(song) && *wrapping && result == BPK_OK; i++) {
        result = bpki_read_chart_text(song, source_at(song, i), &charts, error);
    }
    char *text = bpki_finish_text(&charts);
    for (char *folder = wrapping; text && *folder; folder = strchr(folder, '/') + 1) {
        if (is_named_as_folder(text, folder, strcspn(folder, "/"))) {
            *folder = '\0';
            break;
        }
    }
    result = text ? result : FAIL_MEMORY(error);
    free(text);
    return result;
}

static bpk_result find_root(const song_source *entries, const song_source *target, char **root, bpk_error *error) {
    bool is_addition = target->is_addition;
    song_census census = {0};
    bpk_result result = count_songs(entries, &census, error);
    *root = census.first_root;
    if (result != BPK_OK) {
        return result;
    }
    const char *advice = is_addition ? ": extract it first" : "";
    bpk_hint hint = is_addition ? BPK_HINT_NONE : BPK_HINT_MANY_SONGS;
    if (census.song_count > 1) {
        return FAIL_HINTING(error, hint, entries->label, BPK_ERROR_SOURCE, "the archive holds %u songs%s",
                            census.song_count, advice);
    }
    if (census.song_count == 0 && census.archive_count > 0) {
        return FAIL_HINTING(error, hint, entries->label, BPK_ERROR_SOURCE,
                            "the archive holds no chart, but other archives%s", advice);
    }
    if (census.song_count == 0 && (!is_addition || source_count(entries) == 0)) {
        return FAIL_IN(error, entries->label, BPK_ERROR_SOURCE, "the archive holds " NO_CHART);
    }
    if (census.song_count == 0) {
        *root = find_wrapping(entries);
    }
    if (!*root) {
        return FAIL_MEMORY(error);
    }
    return census.song_count == 0 ? keep_named_folder(target, *root, error) : BPK_OK;
}

bpk_result bpki_find_only_song(const song_source *entries, const song_source *target, char **root,
                               song_reporter *reporter, bpk_error *error) {
    bpk_result result = find_root(entries, target, root, error);
    for (uint32_t i = 0; i < source_count(entries) && result == BPK_OK; i++) {
        if (!lies_in(source_at(entries, i)->name, *root)) {
            bpki_report_outside_songs(entries, source_at(entries, i)->name, reporter);
        }
    }
    return result;
}

/* ---- Taking its files. */

static bool has_macos_folder(const song_source *entries) {
    uint32_t first = bpki_source_search(entries, MACOS_FOLDER);
    const char *name = first < source_count(entries) ? source_at(entries, first)->name : "";
    return lies_in(name, MACOS_FOLDER) && !bpki_excludes(&entries->settings, name);
}

bpk_result bpki_select_entries(const song_source *entries, const char *root, song_bounds bounds, song_source *song,
                               const song_reporter *reporter, bpk_error *error) {
    song->has_macos_folder = *root && has_macos_folder(entries);
    bpk_result result = BPK_OK;
    uint64_t total = 0;
    for (uint32_t i = bpki_source_search(entries, root);
         i < source_count(entries) && lies_in(source_at(entries, i)->name, root) && result == BPK_OK; i++) {
        source_file file = *source_at(entries, i);
        const char *name = file.name + strlen(root);
        if (is_foreign(bounds, name)) {
            continue;
        }
        if (bpki_is_own_name(name)) {
            bpki_report_left_out(reporter, name, LEFT_OUT_AS_OURS);
            continue;
        }
        if (bpki_excludes(&song->settings, name)) {
            put_text(&song->left_out, name);
            bpki_report_left_out(reporter, name, LEFT_OUT_BY_OPTIONS);
            continue;
        }
        total += file.size;
        result = bpki_check_expanded_size(song->label, name, file.size, total, error);
        if (result == BPK_OK) {
            file.is_hidden = is_hidden(&song->settings, name);
            file.name = NULL;
            file.disk_name = bpki_copy_text(file.disk_name);
            result = bpki_source_add(song, file, error);
        }
    }
    return result;
}

static bool keep_if_named(const source_file *file, uint32_t index, void *reporter) {
    (void)index;
    if (!bpki_path_stays_inside(file->name) || !bpki_path_stays_inside(file->disk_name)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, file->name, 0, "has no name inside the song, so it is left out");
        bpki_report_left_out(reporter, file->name, "its name points outside the song");
        return false;
    }
    return true;
}

/* Each song's names are decoded anew: its charts can now be asked, and its neighbours may have another encoding. */
bpk_result bpki_name_entries(song_source *song, const char *root, song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_decode_names(song, error);
    if (result != BPK_OK) {
        return result;
    }
    for (uint32_t i = 0; i < source_count(song); i++) {
        source_file *file = source_at(song, i);
        bpki_turn_backslashes(file->name);
        if (bpki_path_tidy(file->name)) {
            bpki_drop_folders(file->name, root, strlen(root));
            bpki_drop_folders(file->disk_name, root, strlen(root));
        }
    }
    bpki_source_filter(song, keep_if_named, reporter);
    /* The charts of the pack that it is added to may name its hidden files too. */
    result = song->is_addition ? BPK_OK : bpki_leave_out_private_files(song, reporter, error);
    return result == BPK_OK ? bpki_make_names_unique(song, reporter, error) : result;
}
