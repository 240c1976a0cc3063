/* Gathers what a library decodes as floats into 16-bit frames. */
#ifndef BPKI_SNDFILE_H
#define BPKI_SNDFILE_H

#include "packer/song/media/store.h"

/* A good amount to ask a decoder for. */
#define DECODED_PIECE_SAMPLES 8192u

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
