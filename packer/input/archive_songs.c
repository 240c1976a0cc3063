#include "packer/input/archive_songs.h"

#include <stdlib.h>

bpk_result bpki_take_archived_song(song_archive *archive, const char *root, song_bounds bounds, song_source *song,
                                   song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_select_entries(&archive->entries, root, bounds, song, reporter, error);
    if (result == BPK_OK) {
        result = bpki_archive_fetch(archive, song, song->lasting_archive ? bpki_is_chart_name : NULL, reporter, error);
    }
    return result == BPK_OK ? bpki_name_entries(song, root, reporter, error) : result;
}

static bpk_result take_only_song(song_archive *archive, const song_source *target, song_source *song,
                                 song_reporter *reporter, bpk_error *error) {
    char *root;
    bpk_result result = bpki_find_only_song(&archive->entries, target, &root, reporter, error);
    if (result == BPK_OK) {
        result = bpki_take_archived_song(archive, root, (song_bounds){0}, song, reporter, error);
    }
    free(root);
    return result;
}

bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error) {
    /* The song is listed apart from the files that the source may have already, but into the same spool. */
    song_source song = source_like(source, path);
    song.is_addition = source->is_addition;
    song.spool = source->spool;
    song.lasting_archive = source->lasting_archive;
    const char *subject = reporter->source;
    reporter->source = path;
    song_archive passing, *archive = source->lasting_archive ? source->lasting_archive : &passing;
    archive_place place = {.label = path, .is_one_song = true};
    bpk_result result = bpki_archive_open(archive, place, source->options, reporter, error);
    if (result == BPK_OK) {
        result = take_only_song(archive, source, &song, reporter, error);
    }
    if (!source->lasting_archive) {
        bpki_archive_close(archive);
    }
    reporter->source = subject;
    source->has_macos_folder = song.has_macos_folder;
    source->spool = song.spool;
    song.spool = NULL;
    if (result == BPK_OK) {
        result = bpki_source_move_files(source, &song, error);
    }
    bpki_source_close(&song);
    return result;
}
