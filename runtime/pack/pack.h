/* An open pack from the inside. */
#ifndef BPKI_PACK_H
#define BPKI_PACK_H

#include <bmspack/pack.h>

#include "chunkspec/reader.h"
#include "chunkspec/records/file.h"
#include "runtime/os/os.h"

typedef struct pack_file {
    bpk_file_info info;
    const index_entry *entry;
    file_record record; /* checked against the entry's blocks */
} pack_file;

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
    /* What is parsed of the shared chunks is all that changes in an open pack. */
    os_mutex lock;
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

/* Finds the file that has the media blocks of `id`, which has to be of this kind. */
bpk_result bpki_pack_media(const bpk_pack *pack, bpk_file_id id, bpk_file_kind kind, const pack_file **file,
                           bpk_error *error);

#endif
