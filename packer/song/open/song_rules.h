/* What is a song. Whatever tells songs apart, on a disk or in an archive, asks here.
 *
 * - A song is the topmost folder that directly holds a chart, with all that lies below it.
 * - In a library, a folder whose charts find most of their sounds in it is a song of its own wherever it lies, and
 *   add-on charts hide nothing below them.
 * - The song of a chart that is given by itself is the folder in which it misses the fewest files.
 * - Nothing hidden makes a song, unless the settings take hidden files, or an archive has no other chart. */
#ifndef BPKI_SONG_RULES_H
#define BPKI_SONG_RULES_H

#include "packer/song/base/table.h"
#include "packer/song/charts/compile.h"
#include "packer/song/source/source.h"
#include "packer/song/source/walk.h"

/* ---- On a disk. */

/* Whether a chart lies directly in the folder that the walk has come to. */
bool bpki_holds_a_chart(const song_settings *settings, const walk_entry *folder);

/* Fills an empty source with the song in the folder at its label, sorted by name, but never with `output`, which may be
 * NULL. Fails, saying what to do instead, unless the folder is a song's. */
bpk_result bpki_list_song_folder(song_source *source, const char *output, song_reporter *reporter, bpk_error *error);

/* ---- In a tree that has been listed, such as an archive. Names are paths from its top. */

/* Whether a hidden chart or archive in it makes no song. */
bool bpki_ignores_hidden(const song_source *tree);

typedef struct song_finder {
    lookup_table chart_folders; /* numbered from 0, in the order of the tree's files */
} song_finder;

/* Closing it fails if memory ran out. */
song_finder bpki_songs_open(const song_source *tree);
bpk_result bpki_songs_close(song_finder *finder, bpk_error *error);

/* Gives the number of the topmost folder above the name that holds a chart, or NOT_IN_TABLE. That folder is the name's
 * first `length` bytes, which are none or end in '/'. */
uint32_t bpki_topmost_chart_folder(const song_finder *finder, const char *name, size_t *length);

/* ---- Whether the charts that lie directly in a folder find their sounds in it. */

typedef struct chart_reach {
    uint32_t sound_count, found_count; /* the sounds that it names, and those of them that are there */
    byte_cursor names;                 /* all that it gives, in the reading that finds the most */
} chart_reach;

/* With fewer of its sounds than this, a chart is an add-on, and no song that has lost some. */
static inline bool stands_alone(chart_reach reach) {
    return reach.found_count > 0 && 3 * (uint64_t)reach.found_count >= reach.sound_count;
}

static inline bool finds_most(chart_reach reach) {
    return 2 * reach.found_count > reach.sound_count;
}

/* By the better of the chart's readings. Unless `is_named` is NULL, each file that a name may mean is marked in it.
 * Lack of memory sticks in the index. */
chart_reach bpki_reach_in(name_index *index, const char *chart, const named_files *named, bool *is_named);

/* The chart that fares best speaks for the folder, since players drop other songs' charts into it. */
typedef struct folder_verdict {
    bool finds_any, stands_alone, finds_most;
    lookup_table named_folders; /* the keys of the subfolders that the charts name files in; to be freed */
    bool names_foreign_folder;  /* one of them is not ASCII */
} folder_verdict;

/* Adds to the verdict. `folder` lists the files by their names in it. A chart that cannot be read finds nothing. */
bpk_result bpki_judge_folder(const song_source *folder, folder_verdict *verdict, bpk_error *error);

/* Whether the charts may name a file in the subfolder with the first `length` bytes of `name` for its name. */
bool bpki_names_files_in(const folder_verdict *verdict, const char *name, size_t length);

/* ---- Around a chart file. */

bool bpki_is_chart_file(const char *path);

typedef struct chart_song {
    char *folder; /* malloc's, and the source's label */
    song_source source;
    bpk_file_id chart; /* in the source */
} chart_song;

/* The chart may lie in a home folder or on top of a library, so no more is listed than its names call for: the files
 * beside it, then the folders below, and then those above that hold a chart. The song is read as `model` would be, in
 * silence. Close its source and free its folder after a failure too. */
bpk_result bpki_find_song_of_chart(const char *path, const song_source *model, chart_song *song, bpk_error *error);

/* The index of the source's chart that is the file at `path`, or BPK_NO_FILE. */
bpk_file_id bpki_find_chart_on_disk(const song_source *source, const char *path);

#endif
