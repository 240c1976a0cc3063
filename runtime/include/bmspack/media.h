/* Sounds and images, one at a time. bpk_file_get_info() gives their sizes beforehand.
 *
 * Any number of threads may decode from one pack at once. These calls fail with BPK_ERROR_NOT_FOUND for BPK_NO_FILE,
 * _ARGUMENT for a file of another kind or a buffer that is too small, _CORRUPT for damaged data, and _UNSUPPORTED for a
 * codec that the build left out. After a failure the buffer's contents are unspecified. */
#ifndef BMSPACK_MEDIA_H
#define BMSPACK_MEDIA_H

#include <bmspack/pack.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Frames are interleaved, in the sound's own rate and channel count. */
typedef enum bpk_sample_format {
    BPK_SAMPLES_S16 = 0, /* int16_t, rounded and clamped */
    BPK_SAMPLES_F32 = 1  /* float, with full scale at 1; loud Vorbis and float WAV may go past it */
} bpk_sample_format;

/* Decodes a whole sound. `capacity` is in bytes: decoded_size for S16, and twice that for F32. */
BPK_API bpk_result bpk_sound_decode(const bpk_pack *pack, bpk_file_id sound, bpk_sample_format format, void *samples,
                                    size_t capacity, bpk_error *error);

/* Makes pure black transparent, as BMS wants for its layers. */
#define BPK_IMAGE_BLACK_TRANSPARENT 1u

/* Decodes an image to decoded_size bytes of RGBA8: top row first, no padding, alpha not premultiplied. */
BPK_API bpk_result bpk_image_decode(const bpk_pack *pack, bpk_file_id image, uint32_t flags, void *pixels,
                                    size_t capacity, bpk_error *error);

/* Checks a sound or image of an instant pack and points at its S16 frames or RGBA8 pixels, which are aligned to 64
 * bytes from the pack's start and live as long as the pack. Fails with BPK_ERROR_UNSUPPORTED where that cannot be
 * done (a compact pack, a read callback, a pack at an odd address): decode instead. */
BPK_API bpk_result bpk_media_view(const bpk_pack *pack, bpk_file_id file, const void **data, bpk_error *error);

/* Plays a long sound while reading only the blocks that it passes. A stream belongs to one thread at a time. It reads
 * and allocates, so keep it off the audio thread. */
typedef struct bpk_stream bpk_stream;

BPK_API bpk_result bpk_stream_open(const bpk_pack *pack, bpk_file_id sound, bpk_sample_format format,
                                   bpk_stream **stream, bpk_error *error);

/* Decodes up to `frame_count` frames, exactly those that bpk_sound_decode() gives. `frames_read` is smaller only at
 * the end of the sound or on failure, after which the next read tries again from the same frame. */
BPK_API bpk_result bpk_stream_read(bpk_stream *stream, void *samples, size_t frame_count, size_t *frames_read,
                                   bpk_error *error);

/* Sets the frame that the next read starts at. A frame past the end means the end. */
BPK_API void bpk_stream_seek(bpk_stream *stream, uint64_t frame);
BPK_API void bpk_stream_close(bpk_stream *stream);

#ifdef __cplusplus
}
#endif
#endif
