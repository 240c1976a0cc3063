/* Gets things out of an open pack, as `bmspack list`, `extract` and `render` do. It is part of the packing library.
 *
 * Any number of threads may use one pack at once. Callbacks are called on the calling thread only. Flags that the
 * library does not know fail a call with BPK_ERROR_ARGUMENT. */
#ifndef BMSPACK_EXPORT_H
#define BMSPACK_EXPORT_H

#include <bmspack/chart.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It lasts until the callback returns. */
typedef struct bpk_listed_chunk {
    const bpk_chunk *chunk;
    const char *type_name; /* NULL unless bmspack defines the chunk */
    const char *codec;     /* of a sound or image: pcm, flac, vorbis, rgba, raster, image-file or unknown; else NULL */
    bpk_file_id file;      /* that the chunk is, or BPK_NO_FILE */
    uint32_t depth;        /* 0 at the top level */
} bpk_listed_chunk;

/* Calls `visit` for each chunk in the order of the file, from the head to the index. */
BPK_API void bpk_export_list(const bpk_pack *pack, void (*visit)(void *user, const bpk_listed_chunk *listed),
                             void *user);

/* As bpk_file_find(), for a name that a person typed: it may be in another case or Unicode form, if only one file
 * fits. */
BPK_API bpk_file_id bpk_export_find(const bpk_pack *pack, const char *name);

/* Takes the next bytes of an output. Any result but BPK_OK ends the call with that result; the callback then fills
 * `error`, unless that is NULL. */
typedef bpk_result (*bpk_send_fn)(void *user, const uint8_t *data, size_t size, bpk_error *error);

/* NULL if the pack has the file's original bytes, or no such file. Else ".wav" or ".png", which it is exported as. */
BPK_API const char *bpk_export_extension(const bpk_pack *pack, bpk_file_id file);

/* Sends a sound's 16-bit frames or an image's RGBA8 pixels, with no header. */
#define BPK_EXPORT_DECODED 1u

/* Sends a file piece by piece: the original, or where the pack has not kept that, a WAV or PNG file. Fails as
 * bpk_file_read() or bpk_sound_decode() would, perhaps after a part has been sent. */
BPK_API bpk_result bpk_export_file(const bpk_pack *pack, bpk_file_id file, uint32_t flags, bpk_send_fn send, void *user,
                                   bpk_error *error);

typedef struct bpk_render_options {
    size_t struct_size;
    int64_t start_us;
    int64_t length_us;    /* default: until the last sound has played out */
    uint32_t sample_rate; /* default 44100 */
    uint32_t threads;     /* for decoding; default: one for each core */
    uint64_t flags;       /* BPK_RENDER_... */
} bpk_render_options;

/* Plays only the background track, without the notes. */
#define BPK_RENDER_BACKGROUND_ONLY 1u
/* Writes Ogg Vorbis in place of WAV, with the chart's title and artist as tags. It is sent in one piece at the end. The
 * sample rate has to be from 8000 to 192000. */
#define BPK_RENDER_OGG 2u
/* The excerpt for a song list, faded at both ends and brought to -16 LUFS as far as its peak allows. It starts at the
 * chart's preview_start_us and lasts BPK_PREVIEW_US, unless start_us or length_us say otherwise. */
#define BPK_RENDER_PREVIEW 4u

/* You set `struct_size`, and the library fills in the rest. */
typedef struct bpk_render_report {
    size_t struct_size;
    int64_t length_us;
    double gain;      /* 1, or less if the sound had to be turned down; a preview's may be more */
    int64_t start_us; /* in the chart */
} bpk_render_report;

/* Plays a chart of the pack into a 16-bit stereo WAV file, turned down just enough not to clip. An excerpt fades at the
 * ends that are cut. `report` may be NULL. Fails as the loader does, with BPK_ERROR_ARGUMENT for a start after the
 * chart's end, and with BPK_ERROR_LIMIT for over 4 GiB; in those cases nothing has been sent. */
BPK_API bpk_result bpk_export_render(const bpk_pack *pack, const bpk_chart *chart, const bpk_render_options *options,
                                     bpk_send_fn send, void *user, bpk_render_report *report, bpk_error *error);

/* Whether the file at `path` is a render or a plot, exactly as bmspack wrote it. Those carry a mark with a checksum in
 * their metadata, so one that has been edited since does not count. Ask before you write over a file. */
BPK_API bool bpk_export_is_output(const char *path);

#ifdef __cplusplus
}
#endif
#endif
