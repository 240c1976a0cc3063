/* Sounds as the mixer reads them: two sides of floats, from any frame on. */
#ifndef BPKI_MIXER_SOURCE_H
#define BPKI_MIXER_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One sound, or a list of sounds with the same sample rate that are read as their sum. */
typedef struct mixer_source {
    const int16_t *samples;
    uint32_t channels;
    int64_t first, end; /* the frames that can be read; all others are silence */
    float gains[2];     /* by side, for full scale at 1 */
    int64_t lead;       /* how far it has come at frame 0 of the list */
    const struct mixer_source *next;
    /* Only for a sound by itself. */
    bool loops; /* then frame `end` is frame 0 again */
    int64_t fade_in_frames, fade_out_frames;
} mixer_source;

/* Mono goes to both sides. Beyond stereo, each side is the mean of every other channel. */
void bpki_mixer_source_read(const mixer_source *source, int64_t first, size_t count, float *left, float *right);

/* Narrows a run of frames to where the source is not silent. */
void bpki_mixer_source_trim(const mixer_source *source, double *first, double *end);

#endif
