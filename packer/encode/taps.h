/* Fitting the taps that predict a lane's samples from those before. */
#ifndef BPKI_TAPS_H
#define BPKI_TAPS_H

#include "runtime/codecs/lanes/block.h"

/* About what one takes in a lane's head. */
#define BITS_PER_TAP 10

typedef struct tap_set {
    uint16_t count;
    int16_t taps[MAX_TAPS]; /* from the latest sample back; 0 past `count` */
} tap_set;

typedef struct lane_taps {
    tap_set sides[2];
} lane_taps;

/* The lanes lie `lane_size` samples apart, and each has `real` samples that matter. Neighbours get the same taps where
 * that should be smaller. The result is the same on every processor. */
void bpki_fit_taps(const int16_t *samples, size_t lane_size, const size_t real[LANE_COUNT], lane_taps taps[LANE_COUNT]);

#endif
