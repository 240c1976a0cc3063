/* An open pack from the inside. */
#ifndef BPKI_PACK_H
#define BPKI_PACK_H

#include <bmspack/pack.h>

#include "chunkspec/base/sink.h"
#include "chunkspec/reader.h"
#include "chunkspec/records/chart.h"
#include "chunkspec/records/file.h"
#include "runtime/os/os.h"

#include <stdatomic.h>

typedef struct pack_file {
    bpk_file_info info;
    const index_entry *entry;
    file_record record; /* checked against the entry's blocks */
    /* Only behind a supplier. While this is set, `info` has no more than the name, size, place and content. */
    _Atomic bool is_unread;
    uint64_t likely_size; /* until then: a generous guess at what it would decode to as a sound */
} pack_file;

/* What stands behind a pack that is really a song's folder or zip, and reads each file when it is first needed. Such a
 * pack has no chunks, and its `summary` only counts the files. Any number of threads may make these calls at once. */
typedef struct file_supplier {
    /* Clears the file's `is_unread`, or fails. */
    bpk_result (*read)(const bpk_pack *pack, bpk_file_id file, bpk_error *error);
    /* For a caller who cannot be told of a failure. */
    const bpk_file_info *(*describe)(const bpk_pack *pack, bpk_file_id file);
    const bpk_summary *(*summarise)(const bpk_pack *pack);
    /* Gives a sound or an image that has been read as the only file of a pack, which is the caller's to close. */
    bpk_result (*open_media)(const bpk_pack *pack, bpk_file_id file, bpk_pack **single, bpk_error *error);
    bpk_result (*send_original)(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error);
    /* As bpki_pack_next_chart(). */
    bpk_result (*next_chart)(const bpk_pack *pack, uint32_t *place, const char **name, bpk_error *error);
    /* They last as long as the pack. Fails with BPK_ERROR_NOT_FOUND if the file is no chart. */
    bpk_result (*chart_parts)(const bpk_pack *pack, bpk_file_id file, byte_cursor parts[PART_COUNT], bpk_error *error);
} file_supplier;

/* A Vorbis header or a model. */
typedef struct shared_chunk {
    const index_entry *entry;
    /* What the codec has made of it, which goes when the pack closes. Guarded by the pack's lock. */
    void *parsed;
    void (*free_parsed)(void *parsed);
} shared_chunk;

typedef struct shared_chunks {
    shared_chunk *items;
    uint32_t count, parsed_count;
} shared_chunks;

struct bpk_pack {
    memory_heap heap;
    bpk_reader *reader;
    bpk_summary *summary;
    pack_file *files;
    shared_chunks shared[SHARED_KINDS];
    os_file file;
    bool owns_file;
    os_mutex lock; /* guards what is parsed of the shared chunks */
    /* Only in a pack that was put together by other code than the runtime's. */
    const file_supplier *supplier;
    void (*close)(bpk_pack *pack);
};

/* Gives a pack's `reader` and `summary`. `input` is configured. */
typedef bpk_result (*table_reader)(const pack_input *input, bpk_reader **reader, bpk_summary **summary,
                                   bpk_error *error);

/* As bpk_pack_open_file(), with another way to come by those two. The file is never mapped. */
bpk_result bpki_pack_open_file_with(const char *path, table_reader read_tables, bpk_pack **pack, bpk_error *error);

/* Builds `files` and `shared` from the index. */
bpk_result bpki_pack_list_files(bpk_pack *pack, bpk_error *error);

/* Finds the file that holds the data of `id`. */
bpk_result bpki_pack_content(const bpk_pack *pack, bpk_file_id id, const pack_file **file, bpk_error *error);

/* Of a file that holds its own data: the one that has its media blocks, which is another only if it borrows them. */
static inline const pack_file *media_holder(const bpk_pack *pack, const pack_file *file) {
    return borrows_media(&file->record) ? &pack->files[file->record.parameters.vorbis.lender - 1] : file;
}

/* As bpk_file_get_info(), but it never reads, locks or allocates, and so gives NULL for a file that is unread too. */
static inline const bpk_file_info *known_info(const bpk_pack *pack, bpk_file_id id) {
    return id < pack->summary->file_count && !pack->files[id].is_unread ? &pack->files[id].info : NULL;
}

/* A sound or an image, ready for its codec. */
typedef struct open_media {
    const bpk_pack *pack;
    const pack_file *file; /* in that pack: the one that has the media blocks */
    bpk_pack *single;      /* the same pack if a supplier has made it, to be closed after use; else NULL */
} open_media;

/* The file has to be of this kind. */
bpk_result bpki_media_open(const bpk_pack *pack, bpk_file_id id, bpk_file_kind kind, open_media *media,
                           bpk_error *error);

#define FAIL_NO_SUCH_CHART(error, name) FAIL_IN(error, name, BPK_ERROR_NOT_FOUND, "the song has no chart of this name")

/* Steps through the charts in the summary's order, from a `place` of 0. The name is NULL past the last. */
bpk_result bpki_pack_next_chart(const bpk_pack *pack, uint32_t *place, const char **name, bpk_error *error);

#endif
