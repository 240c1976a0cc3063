/* Makes packs from a program, as `bmspack pack`, `add` and `unpack` do. Calls on different outputs may run at once.
 *
 * A pack is written under a temporary name and renamed when whole, so after a failure the output is as it was. */
#ifndef BMSPACK_PACKER_H
#define BMSPACK_PACKER_H

#include <bmspack/pack.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bpk_packer_options {
    size_t struct_size;
    bpk_profile profile;
    bpk_layout layout;
    uint32_t threads;           /* default: one for each core */
    uint32_t flags;             /* BPK_PACKER_... */
    const char *encoding;       /* of the charts and of names that are not UTF-8, as iconv calls it; default: detect */
    const char *const *exclude; /* globs of the files to leave out */
    size_t exclude_count;
    /* Both are called on the calling thread only. `line` is 0 where none applies. */
    void (*warn)(void *user, const char *file, uint32_t line, const char *message);
    bool (*progress)(void *user, uint64_t bytes_done, uint64_t bytes_total); /* return false to cancel */
    void *user;
} bpk_packer_options;

#define BPK_PACKER_STRICT 1u    /* a warning fails the call with BPK_ERROR_SOURCE, and no pack is written */
#define BPK_PACKER_USED_ONLY 2u /* leaves out the files that no chart names */
#define BPK_PACKER_OVERWRITE 4u /* lets bpk_packer_add() and _unpack() replace files */

/* Packs the song in `source`, which is a folder, a zip, 7z or rar archive, or a pack. Replaces a pack at `output`, but
 * no other kind of file. Fails with BPK_ERROR_SOURCE if there is no readable chart, or more than one song. */
BPK_API bpk_result bpk_packer_pack(const char *source, const char *output, const bpk_packer_options *options,
                                   bpk_error *error);

/* Adds files, or the contents of folders and archives, to the top of a pack's song without encoding its media again.
 * The pack keeps its profile and layout. */
BPK_API bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                                  const bpk_packer_options *options, bpk_error *error);

/* Writes a pack's files into `folder`, and never outside it. If a file is in the way, it writes nothing. The sounds
 * and images of an instant pack come out as WAV and PNG. */
BPK_API bpk_result bpk_packer_unpack(const char *pack, const char *folder, const bpk_packer_options *options,
                                     bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
