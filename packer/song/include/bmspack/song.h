/* Opens any song: a pack, a folder, a chart file or a zip. The library is libbmspack-song, and has all of the runtime.
 *
 * A song that is not packed is read by the packer's own code, so it gives the same charts, samples and pixels as its
 * pack would. Nothing is written, nothing outside the song is read, and each file is read when it is first needed. */
#ifndef BMSPACK_SONG_H
#define BMSPACK_SONG_H

#include <bmspack/bmspack.h>
#include <bmspack/finding.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bpk_song_options {
    size_t struct_size;
    /* As for a pack. Of another song, its charts, streams and loaders take this allocator, and reading takes malloc. */
    const bpk_open_options *open;
    const char *encoding; /* of the charts and of names that are not UTF-8, as iconv calls it; default: detect */
    /* Hears what is wrong with the song's files as each is read, until the pack is closed: from one thread at a time,
     * which may be a loader's. It must make no call on the pack. */
    void (*hear)(void *user, const bpk_finding *finding);
    void *user;
} bpk_song_options;

/* Gives an ordinary pack, to be closed with bpk_pack_close(). Unless `path` is one, it lists the song and reads its
 * first chart. For a chart file, the song is the files around it, and that chart is the default and the summary's only
 * one.
 *
 * Fails as bpk_pack_open_file() does; with BPK_ERROR_SOURCE if there is no song, or more than one, or no chart can be
 * read; and with BPK_ERROR_UNSUPPORTED for another kind of archive, which has to be packed or extracted.
 *
 * Of a song that is not packed:
 * - bpk_file_get_info() reads the file the first time, and bpk_pack_summary() reads the other charts, so keep both off
 *   the audio thread. Neither can fail: what they cannot read is a finding, and is BPK_FILE_OTHER or is left out.
 * - A file that changes or vanishes fails the calls that need it with BPK_ERROR_IO, and no others. So does a damaged
 *   entry of a zip with BPK_ERROR_CORRUPT, and a sound or image file of over 512 MiB with BPK_ERROR_LIMIT.
 * - The summary's pack_size and decoded_size are 0, and its sounds and images are counted by their names and uses. Its
 *   fingerprint stands for the files' names, sizes and dates. There are no chunks and no ranges. */
BPK_API bpk_result bpk_song_open(const char *path, const bpk_song_options *options, bpk_pack **pack, bpk_error *error);

/* For a song list: that pack's summary, to be closed with bpk_summary_close(). It reads the charts, and no sound or
 * image, so the cover and the preview may prove undecodable. For a chart file, it counts only the files that this
 * names. */
BPK_API bpk_result bpk_song_summary(const char *path, const bpk_song_options *options, bpk_summary **summary,
                                    bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
