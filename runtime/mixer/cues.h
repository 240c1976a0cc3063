/* All that a chart does to the mix, listed in order when the mixer opens. */
#ifndef BPKI_CUES_H
#define BPKI_CUES_H

#include "runtime/chart/chart.h"

/* For notes outside the mode's lanes, which sound only if every lane is on autoplay. */
#define NO_LANE 63u

typedef struct mixer_cue {
    int64_t time_us;
    uint32_t order; /* among cues of one time */
    uint32_t value; /* a sound slot, or a volume from 1 to 255 */
    uint8_t lane;
    bool is_key, is_volume;
} mixer_cue;

/* Appends mixer_cue items. A lack of memory fails the buffer. */
void bpki_cues_list(const bpk_chart *chart, byte_buffer *cues);

#endif
