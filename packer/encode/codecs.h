/* The codecs that the packer lends to song/. Each is as media_hooks describes it. */
#ifndef BPKI_CODECS_H
#define BPKI_CODECS_H

#include "packer/song/media/store.h"

/* The first takes 1 or 2 channels of 8 or 16 bits. Both take at least one frame. */
bpk_result bpki_store_lanes(const pcm_sound *sound, stored_file *file, bpk_error *error);
bpk_result bpki_store_flac(const pcm_sound *sound, stored_file *file, bpk_error *error);

/* Also takes layers I and II. */
bpk_result bpki_decode_mp3(const store_job *job, byte_cursor stream, byte_buffer *samples, pcm_sound *sound);

/* What a library decodes as floats, gathered into 16-bit frames. */
typedef struct decoded_sound {
    byte_buffer *samples;
    size_t source_size;
    uint32_t sample_rate, channels;
} decoded_sound;

/* Fails with BPK_ERROR_LIMIT once the sound is longer than a pack takes from a source of that size. */
bpk_result bpki_decoded_append(decoded_sound *decoded, const float *frames, size_t frame_count, bpk_error *error);

static inline pcm_sound decoded_pcm(const decoded_sound *decoded) {
    return (pcm_sound){buffer_cursor(decoded->samples), PCM_S16, decoded->sample_rate, decoded->channels};
}

#endif
