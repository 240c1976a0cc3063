#include "packer/source/archive_songs.h"

#include "packer/base/path.h"
#include "packer/source/archive_fetch.h"
#include "packer/source/decode_names.h"
#include "packer/source/exclusion.h"
#include "packer/source/file_kind.h"
#include "packer/source/unique_names.h"

static bpk_result select_entries(const song_source *entries, const char *root, song_bounds bounds, song_source *song,
                                 const song_reporter *reporter, bpk_error *error) {
    bpk_result result = BPK_OK;
    uint64_t total = 0;
    for (uint32_t i = bpki_source_search(entries, root);
         i < source_count(entries) && lies_in(source_at(entries, i)->name, root) && result == BPK_OK; i++) {
        source_file file = *source_at(entries, i);
        const char *name = file.name + strlen(root);
        if (is_foreign(bounds, name)) {
            continue;
        }
        if (bpki_is_excluded(song->options, name)) {
            put_text(&song->left_out, name);
            bpki_report_left_out(reporter, name, LEFT_OUT_BY_OPTIONS);
            continue;
        }
        total += file.size;
        result = bpki_check_expanded_size(song->label, name, file.size, total, error);
        if (result == BPK_OK) {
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
static bpk_result name_entries(song_source *song, const char *root, song_reporter *reporter, bpk_error *error) {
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
    return bpki_make_names_unique(song, reporter, error);
}

static bool has_macos_folder(const song_source *entries) {
    uint32_t first = bpki_source_search(entries, MACOS_FOLDER);
    const char *name = first < source_count(entries) ? source_at(entries, first)->name : "";
    return lies_in(name, MACOS_FOLDER) && !bpki_is_excluded(entries->options, name);
}

bpk_result bpki_take_archived_song(song_archive *archive, const char *root, song_bounds bounds, song_source *song,
                                   song_reporter *reporter, bpk_error *error) {
    song->has_macos_folder = *root && has_macos_folder(&archive->entries);
    bpk_result result = select_entries(&archive->entries, root, bounds, song, reporter, error);
    if (result == BPK_OK) {
        result = bpki_archive_fetch(archive, song, song->lasting_archive ? bpki_is_chart_name : NULL, reporter, error);
    }
    return result == BPK_OK ? name_entries(song, root, reporter, error) : result;
}

void bpki_report_outside_songs(const song_archive *archive, const char *name, song_reporter *reporter) {
    if (!bpki_is_sidecar(name) && !bpki_is_excluded(archive->entries.options, name)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, name, 0, "lies outside the song's folder, so it is left out");
    }
    bpki_report_left_out(reporter, name, OUTSIDE_SONGS);
}
