/* An open pack and the files of its song. Any number of threads may use a pack at once. song.h opens a song's folder or
 * zip as one. */
#ifndef BMSPACK_PACK_H
#define BMSPACK_PACK_H

#include <bmspack/chunks.h>
#include <bmspack/summary.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As bpk_summary_open_memory(), for a song list: it does not open the pack. */
BPK_API bpk_result bpk_summary_open_file(const char *path, const bpk_open_options *options, bpk_summary **summary,
                                         bpk_error *error);

typedef struct bpk_pack bpk_pack;

/* Each reads the first two chunks and the index; the rest is read when asked for. `data` or `user` must outlive the
 * pack. They fail with BPK_ERROR_IO, _NOT_A_PACK, _CORRUPT, _VERSION, _LIMIT or _MEMORY. */
BPK_API bpk_result bpk_pack_open_file(const char *path, const bpk_open_options *options, bpk_pack **pack,
                                      bpk_error *error);
BPK_API bpk_result bpk_pack_open_memory(const void *data, size_t size, const bpk_open_options *options, bpk_pack **pack,
                                        bpk_error *error);
BPK_API bpk_result bpk_pack_open_callback(bpk_read_fn read, void *user, uint64_t size, const bpk_open_options *options,
                                          bpk_pack **pack, bpk_error *error);

/* Close the pack's streams and loaders first. Its charts may stay open. */
BPK_API void bpk_pack_close(bpk_pack *pack);

/* Both belong to the pack. The reader is for a game's own chunks, and for bpk_reader_verify(). */
BPK_API const bpk_summary *bpk_pack_summary(const bpk_pack *pack);
BPK_API const bpk_reader *bpk_pack_reader(const bpk_pack *pack);

/* Files are numbered from 0 to the summary's file_count - 1, in the byte order of their names. */
typedef uint32_t bpk_file_id;
#define BPK_NO_FILE UINT32_MAX

/* Decided by the file's contents. A sound, image or chart that the packer could not read is BPK_FILE_OTHER. */
typedef enum bpk_file_kind {
    BPK_FILE_OTHER = 0,
    BPK_FILE_CHART = 1,
    BPK_FILE_SOUND = 2,
    BPK_FILE_IMAGE = 3,
    BPK_FILE_VIDEO = 4
} bpk_file_kind;

typedef struct bpk_file_info {
    const char *name; /* its path in the song, in NFC with '/'; from a stranger's pack, do not trust it as a path */
    uint64_t size;    /* of the original file */
    uint64_t offset;  /* where the original's `size` bytes lie as they are, from the pack's start; else 0. A video
                         in a pack always has one, to hand to a decoder. Reading there bypasses the checksums. */
    uint64_t decoded_size; /* in bytes: a sound as 16-bit frames, an image as RGBA8; else 0 */
    uint64_t frame_count;  /* of a sound, like the next two */
    uint32_t sample_rate, channels;
    uint32_t width, height; /* of an image */
    bpk_file_kind kind;
    bpk_file_id content; /* equal files are stored once and share this id, which suits a cache key */
    const char *path;    /* NULL in a pack. Of a song that is not packed: the file on disk in which the original lies as
                            it is, from `offset` on; or NULL if a zip has compressed it. */
} bpk_file_info;

/* Takes the exact name. Returns BPK_NO_FILE if there is none. */
BPK_API bpk_file_id bpk_file_find(const bpk_pack *pack, const char *name);

/* NULL if there is no such file. */
BPK_API const bpk_file_info *bpk_file_get_info(const bpk_pack *pack, bpk_file_id file);

/* Copies the original file, `size` bytes. On failure the buffer's contents are unspecified. Fails with
 * BPK_ERROR_UNSUPPORTED for the sounds and images of an instant pack, whatever the capacity: with a stranger's pack,
 * ask with a capacity of 0 before you allocate `size`. */
BPK_API bpk_result bpk_file_read(const bpk_pack *pack, bpk_file_id file, void *buffer, size_t capacity,
                                 bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
