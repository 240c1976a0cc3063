/* One sound slot as the mixer plays it. Where it is in its sound follows from the output frame alone, so seeking the
 * mixer needs no rendering. */
#ifndef BPKI_VOICE_H
#define BPKI_VOICE_H

#include <bmspack/chart.h>

typedef struct mixer_voice {
    const bpk_sound_slot *slot;
    const bpk_file_info *sound; /* NULL if the slot is silent */
    double step;                /* source frames to each output frame */
    float gain[2];
    int64_t origin; /* the output frame at which the file's first frame plays, or would if this were no slice */
    int64_t end;
    bool is_key, is_playing;
} mixer_voice;

/* Adds `count` stereo frames, from output frame `first` on, to `mix`. Source frames past `frames_ready` are silence. */
void bpki_voice_render(const mixer_voice *voice, const int16_t *samples, uint64_t frames_ready, float gain,
                       int64_t first, size_t count, float *mix);

#endif
