/* The files of a song, wherever they lie: in a folder, in an archive or in a pack. */
#ifndef BPKI_SOURCE_H
#define BPKI_SOURCE_H

#include "chunkspec/base/sink.h"
#include "chunkspec/records/summary.h"
#include "packer/song/os/files.h"
#include "packer/song/report/reporter.h"

typedef struct source_file {
    char *name;           /* in the song: UTF-8, NFC */
    char *disk_name;      /* the bytes that unpacking gives it */
    const char *encoding; /* of a chart, if it was given; else "" */
    uint64_t size;
    bool is_added; /* to the song's pack, at some time after that was made */
    /* It is one of three things. */
    char *path; /* a file on disk, which had this stamp when it was listed */
    uint64_t change_stamp;
    bpk_file_id packed;   /* else a file of the source's pack, unless BPK_NO_FILE */
    const os_file *spool; /* else an archive's entry, at this offset of the file that it was expanded into */
    uint64_t spool_offset;
    uint32_t entry; /* its number in the archive. It cannot be read until it has a spool. */
} source_file;

/* Where a zip that macOS has made keeps the "._" files. */
#define MACOS_FOLDER "__MACOSX/"

typedef struct song_source {
    const char *label;
    const bpk_packer_options *options; /* how it is to be read and packed */
    byte_buffer files;                 /* of source_file */
    os_file *spool;                    /* owned, if it has expanded an archive itself */
    /* If set before the source is opened, an archive stays open in it and only its charts are expanded. Not owned. */
    struct song_archive *lasting_archive;
    bpk_pack *pack;
    bool is_tree;          /* it may hold many songs, so no one song's limit holds for it */
    bool is_addition;      /* files are being added to `pack`, whose own faults are old news */
    bool has_macos_folder; /* its archive has MACOS_FOLDER beside it */
    /* Of a song with added files: its fingerprint without them, and whether any lack their mark. */
    bool has_origin, has_unmarked_additions;
    uint8_t origin[FINGERPRINT_SIZE];
    byte_buffer left_out; /* as a text, the name of each file that has been filtered out */
} song_source;

static inline song_source empty_source(const char *label, const bpk_packer_options *options) {
    return (song_source){.label = label, .options = options};
}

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

/* Whether findings about this file are worth reporting. */
static inline bool is_news(const song_source *source, const source_file *file) {
    return !source->is_addition || file->packed == BPK_NO_FILE;
}

/* Takes over the file's strings, after a failure too. Refuses what passes the limits. */
bpk_result bpki_source_add(song_source *source, source_file file, bpk_error *error);

/* Takes all the files of another source, whose spool and pack stay its own. */
bpk_result bpki_source_move_files(song_source *source, song_source *from, bpk_error *error);

/* Lists the files of the source's pack. If it has none yet, opens the one at its label. */
bpk_result bpki_list_pack(song_source *source, bpk_error *error);

/* Lists one file of the source's pack, which is open. */
bpk_result bpki_list_packed_file(song_source *source, bpk_file_id id, bpk_error *error);

/* The index of the first file whose name is `name` or sorts after it, in a source that is sorted. */
uint32_t bpki_source_search(const song_source *source, const char *name);

/* Removes the files for which `keep` is false. */
void bpki_source_filter(song_source *source, bool (*keep)(const source_file *file, uint32_t index, void *user),
                        void *user);

/* By name, with the files that have none yet at the end. No two files tie, so the order of listing decides nothing. */
void bpki_source_sort(song_source *source);

/* Fills an empty buffer with a file's bytes. Safe from many threads. Fails if the file is not as it was listed. */
bpk_result bpki_source_read(const song_source *source, const source_file *file, byte_buffer *out, bpk_error *error);

/* The same, in pieces of a bounded size. The file may prove to have changed only once all of it has been sent. */
bpk_result bpki_source_send(const song_source *source, const source_file *file, byte_sink sink, bpk_error *error);

/* Leaves the source empty, so it may be closed again. */
void bpki_source_close(song_source *source);

#endif
