/* The files of a song, wherever they lie: in a folder, in an archive or in a pack. */
#ifndef BPKI_SOURCE_H
#define BPKI_SOURCE_H

#include "chunkspec/base/buffer.h"
#include "packer/report/reporter.h"

#include <sys/stat.h>

typedef struct source_file {
    char *name;           /* in the song: UTF-8, NFC */
    char *disk_name;      /* the bytes that unpacking gives it */
    const char *encoding; /* of a chart, if it was given; else "" */
    uint64_t size;
    /* It is one of three things. */
    char *path; /* a file on disk, which had this time stamp when it was listed */
    struct timespec modified;
    bpk_file_id packed;    /* else a file of the source's pack, unless BPK_NO_FILE */
    uint64_t spool_offset; /* else an archive's entry */
} source_file;

typedef struct song_source {
    const char *label;
    byte_buffer files; /* of source_file */
    int spool;         /* an unnamed file that holds an archive's entries, or -1 */
    bpk_pack *pack;
    bool is_addition; /* files are being added to `pack`, whose own faults are old news */
} song_source;

static inline uint32_t source_count(const song_source *source) {
    return (uint32_t)ITEM_COUNT(source->files, source_file);
}

static inline source_file *source_at(const song_source *source, uint32_t index) {
    return &ITEMS(source->files, source_file)[index];
}

/* What an error calls the file. */
static inline const char *place_of(const source_file *file) {
    return file->path ? file->path : file->name;
}

static inline song_source source_labelled(const char *label) {
    return (song_source){.label = label, .spool = -1};
}

/* Lists the one song at the source's label, sorted by name. `output`, which may be NULL, is never taken for one of its
 * files. Close the source after a failure too. */
bpk_result bpki_source_open(song_source *source, const char *output, song_reporter *reporter, bpk_error *error);
void bpki_source_close(song_source *source);

/* Fills an empty buffer with a file's bytes. Safe from many threads. Fails if the file is not as it was listed. */
bpk_result bpki_source_read(const song_source *source, const source_file *file, byte_buffer *out, bpk_error *error);

/* ---- For those that list files. */

/* Takes over the file's strings, after a failure too. Refuses what passes the limits. */
bpk_result bpki_source_add(song_source *source, source_file file, bpk_error *error);
void bpki_source_file_free(source_file *file);

/* Removes the files for which `keep` is false. */
void bpki_source_filter(song_source *source, bool (*keep)(const source_file *file, uint32_t index, void *user),
                        void *user);

/* Lists a file, or all that is below a folder. They have a disk name, and no name yet. */
bpk_result bpki_list_path(song_source *source, const char *path, const char *output, song_reporter *reporter,
                          bpk_error *error);
bpk_result bpki_list_pack(song_source *source, bpk_error *error);

/* Expands the archive at the source's label, and lists all of it under its entries' full names. */
bpk_result bpki_list_archive(song_source *source, song_reporter *reporter, bpk_error *error);

/* Fills `roots` with the folders of an archive's songs, each a text that is "" or ends in '/'. Returns how many. */
uint32_t bpki_archive_songs(const song_source *archive, byte_buffer *roots);

/* Warns of the archive's files that belong to none of those songs. */
void bpki_report_outside_songs(const song_source *archive, byte_cursor roots, song_reporter *reporter);

/* Lists one of those songs in `song`. */
bpk_result bpki_archive_select(const song_source *archive, const char *root, song_source *song, bpk_error *error);

/* Adds to the source the files of the one song in the archive at `path`. */
bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error);

/* Gives a name to each file that has none, by decoding its disk name. */
bpk_result bpki_name_files(song_source *source, const char *encoding, bpk_error *error);

/* Sorts by name, and makes the names unique, among the folders too. */
bpk_result bpki_sort_files(song_source *source, song_reporter *reporter, bpk_error *error);

#endif
