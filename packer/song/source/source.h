/* The files of a song, wherever they lie: in a folder, in an archive or in a pack. */
#ifndef BPKI_SOURCE_H
#define BPKI_SOURCE_H

#include <bmspack/pack.h>

#include "chunkspec/base/array.h"
#include "chunkspec/base/sink.h"
#include "chunkspec/records/summary.h"
#include "packer/song/os/files.h"
#include "packer/song/report/reporter.h"
#include "packer/song/source/file_kinds.h"

#include <assert.h>

/* How a song is to be read. */
typedef struct song_settings {
    const char *encoding;       /* of the charts and of names that are not UTF-8; NULL to detect it */
    const char *const *exclude; /* globs of the files to leave out */
    size_t exclude_count;
    bool takes_hidden;               /* files, even if no chart names them */
    bool is_lazy;                    /* listing opens no file only to see that it can be read */
    const struct media_hooks *hooks; /* or NULL */
} song_settings;

/* Where a file's bytes go: into `whole`, which is empty; or if that is NULL, to the sink in pieces of a bounded size.
 */
typedef struct file_target {
    byte_buffer *whole;
    byte_sink sink;
} file_target;

typedef struct song_source song_source;
typedef struct source_file source_file;

/* Safe from many threads. Fails if the file is not as it was listed, which may show only once all of it is sent. */
typedef bpk_result (*file_reader)(const song_source *source, const source_file *file, file_target target,
                                  bpk_error *error);

struct source_file {
    char *name;           /* in the song: UTF-8, NFC */
    char *disk_name;      /* the bytes that unpacking gives it */
    const char *encoding; /* of a chart, if it was given; else "" */
    uint64_t size;
    bool is_added;  /* to the song's pack, at some time after that was made */
    bool is_hidden; /* it goes once the listing is settled, unless a chart names it */
    file_reader read;
    /* Where `read` finds it. */
    char *path; /* a file on disk, which had this stamp when it was listed; or NULL */
    uint64_t change_stamp;
    bpk_file_id packed;       /* a file of the source's pack, or BPK_NO_FILE */
    uint32_t entry;           /* an archive's entry, */
    const os_file *container; /* which can be read from this open file: a zip, or what it was expanded into, */
    uint64_t offset;          /* where it starts in the second */
};

/* Where a zip that macOS has made keeps the "._" files. */
#define MACOS_FOLDER "__MACOSX/"

struct song_source {
    const char *label;
    song_settings settings;
    const struct bpk_packer_options *options; /* how it is to be packed, which only the packer looks into */
    uint32_t hidden_count; /* of those that have been added, which the limit on files does not count */
    ARRAY(source_file) files;
    os_file *spool; /* owned, if it has expanded an archive itself */
    /* If set before the source is opened, an archive stays open in it and only its charts are expanded. Not owned. */
    struct song_archive *lasting_archive;
    bpk_pack *pack;
    bool is_tree;          /* it may hold many songs, so no one song's limit holds for it */
    bool is_addition;      /* files are being added to `pack`, whose own faults are old news */
    bool is_only_checked;  /* its files are decoded, even a pack's, and no pack is kept */
    bool takes_any_depth;  /* of folders, so that a pack from before that limit still unpacks */
    bool has_macos_folder; /* its archive has MACOS_FOLDER beside it */
    /* Of a song with added files: its fingerprint without them, and whether any lack their mark. */
    bool has_origin, has_unmarked_additions;
    uint8_t origin[FINGERPRINT_SIZE];
    byte_buffer removed;       /* as in a summary */
    byte_buffer unread_hidden; /* as a text, the name of each hidden entry that could not be listed */
    byte_buffer left_out;      /* as a text, the name of each file that has been filtered out */
};

/* An empty source that is read in the same way as another. */
static inline song_source source_like(const song_source *model, const char *label) {
    return (song_source){.label = label, .settings = model->settings, .options = model->options};
}

static inline uint32_t source_count(const song_source *source) {
    return (uint32_t)source->files.count;
}

static inline source_file *source_at(const song_source *source, uint32_t index) {
    assert(index < source->files.count);
    return &source->files.items[index];
}

/* `name` is a path from the top of a song or a library. */
static inline bool is_hidden(const song_settings *settings, const char *name) {
    return !settings->takes_hidden && bpki_is_hidden_name(name);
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

/* The index of the first file whose name is `name` or sorts after it, in a source that is sorted. */
uint32_t bpki_source_search(const song_source *source, const char *name);

/* Removes the files for which `keep` is false. */
void bpki_source_filter(song_source *source, bool (*keep)(const source_file *file, uint32_t index, void *user),
                        void *user);

/* By name, with the files that have none yet at the end. No two files tie, so the order of listing decides nothing. */
void bpki_source_sort(song_source *source);

/* Fills an empty buffer with a file's bytes. */
static inline bpk_result bpki_source_read(const song_source *source, const source_file *file, byte_buffer *out,
                                          bpk_error *error) {
    assert(file->read && out->size == 0);
    return file->read(source, file, (file_target){.whole = out}, error);
}

static inline bpk_result bpki_source_send(const song_source *source, const source_file *file, byte_sink sink,
                                          bpk_error *error) {
    assert(file->read);
    return file->read(source, file, (file_target){.sink = sink}, error);
}

/* What a file's kind is told by. */
#define FIRST_PIECE_SIZE 4096u

/* Fills an empty buffer with that much of a file, or with all of a shorter one. */
bpk_result bpki_source_read_start(const song_source *source, const source_file *file, byte_buffer *start,
                                  bpk_error *error);

#define FILE_HAS_CHANGED "the file changed while the song was open"

/* Fills the error, with the file's path or its place in its archive. */
bpk_result bpki_fail_on_file(const song_source *source, const source_file *file, bpk_result result, const char *cause,
                             bpk_error *error);

/* A file on disk that has no names yet. It takes over `path` if it is added to a source. */
source_file bpki_disk_file(char *path, const os_status *status);

/* The reader of an archive's entry. It fails for one that has no container yet. */
bpk_result bpki_read_entry(const song_source *source, const source_file *file, file_target target, bpk_error *error);

/* Leaves the source empty, so it may be closed again. */
void bpki_source_close(song_source *source);

#endif
