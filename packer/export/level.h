/* Measuring a mix, to choose the gain that it is written at. */
#ifndef BPKI_LEVEL_H
#define BPKI_LEVEL_H

#include "chunkspec/base/error.h"

typedef struct level_meter {
    float peak;
    void *loudness; /* libebur128's meter, if there is one */
    bool failed;    /* for lack of memory */
} level_meter;

/* Measuring loudness takes time, so it is done only on request. A zeroed meter measures the peak alone. */
void bpki_level_measure_loudness(level_meter *meter, uint32_t sample_rate);
void bpki_level_add(level_meter *meter, const float *stereo_frames, size_t frame_count);
void bpki_level_close(level_meter *meter);

/* At most 1: just enough not to clip. `is_lossy` leaves room for the peaks that an encoder adds. */
float bpki_gain_against_clipping(const level_meter *meter, bool is_lossy);

/* Up or down to the loudness of a preview, as far as the peak allows. Without a loudness, up or down to that peak. */
float bpki_gain_for_preview(const level_meter *meter);

#endif
