/* Reads and writes the chunks of a pack, whatever they hold. This is all that a game needs for chunks of its own:
 *
 *     bpk_writer_open(write_to_file, file, NULL, &writer, &error);
 *     bpk_writer_add(writer, BPK_GAME_LEAF(1), "stage1", data, size, BPK_WRITE_DEFLATE, &error);
 *     bpk_writer_finish(writer, &error);
 *     bpk_writer_close(writer);
 *
 *     bpk_reader_open_memory(bytes, byte_count, NULL, &reader, &error);
 *     const bpk_chunk *stage = bpk_reader_find(reader, NULL, BPK_GAME_LEAF(1), "stage1");
 *     bpk_reader_read(reader, stage, buffer, stage->size, &error); */
#ifndef BMSPACK_CHUNKS_H
#define BMSPACK_CHUNKS_H

#include <bmspack/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The flag bits of a chunk type. */
#define BPK_TYPE_CONTAINER 0x8000u       /* holds only chunks */
#define BPK_TYPE_MUST_UNDERSTAND 0x4000u /* on a game's chunk, what this means is up to the game */
#define BPK_TYPE_GAME 0x2000u

/* A game's own types; `number` is 0 to 8191. */
#define BPK_GAME_LEAF(number) ((uint16_t)(BPK_TYPE_GAME | (number)))
#define BPK_GAME_CONTAINER(number) ((uint16_t)(BPK_TYPE_CONTAINER | BPK_TYPE_GAME | (number)))

/* The hash that a chunk's header holds of its name. */
BPK_API uint32_t bpk_hash32(const char *name);

/* ---- Reading. An open reader is immutable: any number of threads may use it at once. */

typedef struct bpk_reader bpk_reader;

typedef struct bpk_chunk {
    const char *name;
    const struct bpk_chunk *parent;       /* NULL at the top level */
    const struct bpk_chunk *first_child;  /* NULL for a leaf or an empty container */
    const struct bpk_chunk *next_sibling; /* NULL for the last */
    uint64_t offset;                      /* of its header, from the start of the pack */
    uint64_t stored_size;                 /* what it takes in the pack, header and children included */
    uint64_t size;                        /* what bpk_reader_read() gives; 0 for a container */
    uint16_t type;
} bpk_chunk;

/* Both read the first chunk and the index, and nothing else. `data` or `user` must outlive the reader; `size` is how
 * many bytes there are to read. They fail with BPK_ERROR_NOT_A_PACK, _CORRUPT, _VERSION, _IO or _MEMORY. */
BPK_API bpk_result bpk_reader_open_memory(const void *data, size_t size, const bpk_open_options *options,
                                          bpk_reader **reader, bpk_error *error);
BPK_API bpk_result bpk_reader_open_callback(bpk_read_fn read, void *user, uint64_t size,
                                            const bpk_open_options *options, bpk_reader **reader, bpk_error *error);
BPK_API void bpk_reader_close(bpk_reader *reader);

/* The first top-level chunk, or NULL in an empty pack. The head and the index are not listed. */
BPK_API const bpk_chunk *bpk_reader_first(const bpk_reader *reader);

/* The first chunk of this type and name among the children of `parent`, or at any depth if `parent` is NULL. Returns
 * NULL if there is none. */
BPK_API const bpk_chunk *bpk_reader_find(const bpk_reader *reader, const bpk_chunk *parent, uint16_t type,
                                         const char *name);

/* Checks, inflates and copies a leaf's chunk->size bytes. On failure the buffer's contents are unspecified. */
BPK_API bpk_result bpk_reader_read(const bpk_reader *reader, const bpk_chunk *chunk, void *buffer, size_t capacity,
                                   bpk_error *error);

/* Reads the whole pack and checks every byte of it, even under BPK_OPEN_SKIP_CHECKSUMS. */
BPK_API bpk_result bpk_reader_verify(const bpk_reader *reader, bpk_error *error);

/* ---- Writing. A writer belongs to one thread at a time. After a failure, all that is left to do is to close it. */

typedef struct bpk_writer bpk_writer;

/* Stores exactly `size` bytes at `offset`, or returns false. The writer appends, and goes back to fill in headers. */
typedef bool (*bpk_write_fn)(void *user, uint64_t offset, const void *data, size_t size);

typedef struct bpk_writer_options {
    size_t struct_size;
    const bpk_allocator *allocator; /* copied; default: malloc and free */
} bpk_writer_options;

/* Deflates a leaf where that makes it smaller. */
#define BPK_WRITE_DEFLATE 1u

BPK_API bpk_result bpk_writer_open(bpk_write_fn write, void *user, const bpk_writer_options *options,
                                   bpk_writer **writer, bpk_error *error);

/* Adds a BPK_GAME_LEAF to the open container, or to the top level. Names need not be unique. A chunk, with its
 * children, must stay under 4 GiB (BPK_ERROR_LIMIT). */
BPK_API bpk_result bpk_writer_add(bpk_writer *writer, uint16_t type, const char *name, const void *data, size_t size,
                                  uint32_t flags, bpk_error *error);

/* Opens and ends a BPK_GAME_CONTAINER. Chunks nest at most 32 deep (BPK_ERROR_LIMIT). */
BPK_API bpk_result bpk_writer_begin(bpk_writer *writer, uint16_t type, const char *name, bpk_error *error);
BPK_API bpk_result bpk_writer_end(bpk_writer *writer, bpk_error *error);

/* Copies a chunk of another pack with its children, as stored. A NULL `chunk` copies the whole pack, which is how a
 * song gets in: do that before adding anything else, since a song's summary has to come first. */
BPK_API bpk_result bpk_writer_copy(bpk_writer *writer, const bpk_reader *reader, const bpk_chunk *chunk,
                                   bpk_error *error);

/* Writes the index and the first chunk. Until this succeeds, the output is not a pack. */
BPK_API bpk_result bpk_writer_finish(bpk_writer *writer, bpk_error *error);
BPK_API void bpk_writer_close(bpk_writer *writer);

#ifdef __cplusplus
}
#endif
#endif
