/* Listing the files of a song's folder. */
#ifndef BPKI_FOLDER_H
#define BPKI_FOLDER_H

#include "packer/song/source/file_kinds.h"
#include "packer/song/source/source.h"

/* What lies in a song's folder and yet is no part of it. Zeroed, they take in everything. */
typedef struct song_bounds {
    /* `name` is a path from the song's folder. A folder that is foreign is so with all that is in it. */
    bool (*is_foreign)(const void *user, const char *name);
    const void *user;
} song_bounds;

static inline bool is_foreign(song_bounds bounds, const char *name) {
    return bounds.is_foreign && bounds.is_foreign(bounds.user, name);
}

/* Lists a file, or all that is below a folder, but never `output`, which may be NULL. The files have a disk name, and
 * no name yet. */
bpk_result bpki_list_path(song_source *source, const char *path, const char *output, song_reporter *reporter,
                          bpk_error *error);

/* The same for the folder at the source's label, without what is foreign to it. */
bpk_result bpki_list_folder_within(song_source *source, song_bounds bounds, song_reporter *reporter, bpk_error *error);

/* Whether one of the settings' globs matches the name. They are compared as charts compare names. Fails only for
 * lack of memory. */
bpk_result bpki_match_exclusions(const song_settings *settings, const char *name, bool *is_excluded);

/* For the checks that only save work: without memory the file stays, for bpki_apply_reading_options() to decide. */
static inline bool bpki_excludes(const song_settings *settings, const char *name) {
    bool is_excluded;
    (void)bpki_match_exclusions(settings, name, &is_excluded);
    return is_excluded;
}

#endif
