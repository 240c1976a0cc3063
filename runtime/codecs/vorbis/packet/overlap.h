/* Windowing two blocks and adding them where they overlap. */
#ifndef BPKI_VORBIS_OVERLAP_H
#define BPKI_VORBIS_OVERLAP_H

#include "runtime/codecs/vorbis/packet/lanes.h"

/* Writes the samples from the middle of the earlier block to the middle of the later one, from what inverse_mdct() gave
 * of each. Both blocks are mirrored around the place where they meet, so the work runs outward from there: first
 * through the slope of the smaller block's window, and then through what only the larger block reaches. */
static void overlap_blocks(const transform_tables *earlier, const float *restrict tail, const transform_tables *later,
                           const float *restrict head, float *restrict out) {
    const transform_tables *smaller = earlier->point_count < later->point_count ? earlier : later;
    const float *upper_slope = smaller->upper_slope, *lower_slope = smaller->lower_slope;
    size_t slope_size = smaller->point_count, tail_size = earlier->point_count, head_size = later->point_count;
    float *meeting = out + tail_size;
    for (size_t i = 0; i < slope_size; i += LANES) {
        float_lanes fading = load(tail + i), rising = load(head + i);
        float_lanes upper = load(upper_slope + i), lower = load(lower_slope + i);
        store(meeting - i - LANES, reversed(fading * upper - rising * lower));
        store(meeting + i, fading * lower + rising * upper);
    }
    for (size_t i = slope_size; i < tail_size; i += LANES) {
        store(meeting - i - LANES, reversed(load(tail + i)));
    }
    memcpy(meeting + slope_size, head + slope_size, (head_size - slope_size) * sizeof *head);
}

#endif
