/* Floor 1: reading the heights of its posts, and multiplying a spectrum by the lines between them. */
#ifndef BPKI_VORBIS_FLOOR1_H
#define BPKI_VORBIS_FLOOR1_H

#include "runtime/codecs/vorbis/packet/lanes.h"

#include <stdlib.h>

/* Only a crafted stream leaves a floor's range. Its heights wrap at this, and are cut to the range when drawn. */
#define HEIGHT_MASK 0x7FFF

/* Leaves in `heights` how each post departs from its prediction. Returns false if the packet does not have them all. */
static ALWAYS_INLINE bool read_departures(bit_reader *in, const floor1_setup *floor, int32_t *heights) {
    *heights++ = (int32_t)read_bits(in, floor->height_bits);
    *heights++ = (int32_t)read_bits(in, floor->height_bits);
    for (uint32_t partition = 0; partition < floor->partition_count; partition++) {
        const floor1_class *kind = &floor->classes[floor->class_of_partition[partition]];
        uint32_t choices = read_word(in, &kind->chooser), choice_bits = kind->choice_bits;
        if (choices == NO_ENTRY) {
            return false;
        }
        for (uint32_t left = kind->post_count; left > 0; left--) {
            uint32_t departure = read_word(in, &kind->choices[choices & ((1u << choice_bits) - 1)]);
            if (departure == NO_ENTRY) {
                return false;
            }
            *heights++ = (int32_t)departure;
            choices >>= choice_bits;
        }
    }
    return !has_overrun(in);
}

/* `value` if `sign` is 0, and its negative if `sign` is -1. Signs are as good as random here, so no branch asks. */
static ALWAYS_INLINE int32_t with_sign(int32_t value, int32_t sign) {
    return (value ^ sign) - sign;
}

static ALWAYS_INLINE int32_t predict_height(const floor1_post *post, const int32_t *heights) {
    int32_t rise = heights[post->right] - heights[post->left], sign = -(rise < 0);
    uint64_t part = (uint64_t)(uint32_t)with_sign(rise, sign) * post->share >> 32;
    return heights[post->left] + with_sign((int32_t)part, sign);
}

/* Departures count 0, -1, 1, -2, 2 and so on, until one side runs out of room and the rest count on into the other. */
static ALWAYS_INLINE int32_t depart_from(int32_t predicted, int32_t departure, int32_t range) {
    int32_t room_above = range - predicted;
    int32_t room = room_above < predicted ? room_above : predicted;
    if (UNLIKELY(departure >= 2 * room && departure > 0)) {
        return room_above > predicted ? departure : range - 1 - departure;
    }
    return predicted + with_sign((departure + 1) >> 1, -(departure & 1));
}

/* Returns whether the channel has a floor in this packet. */
static ALWAYS_INLINE bool read_floor1(bit_reader *in, const floor1_setup *floor, channel_floor *out) {
    int32_t *restrict heights = out->floor1.heights;
    uint8_t *restrict is_drawn = out->floor1.is_drawn;
    if (!read_flag(in) || !read_departures(in, floor, heights)) {
        return false;
    }
    is_drawn[0] = is_drawn[1] = true;
    int32_t range = (int32_t)floor->height_range;
    for (uint32_t i = 2, count = floor->post_count; i < count; i++) {
        floor1_post post = floor->posts[i];
        uint8_t departs = heights[i] != 0;
        heights[i] = depart_from(predict_height(&post, heights), heights[i], range) & HEIGHT_MASK;
        is_drawn[i] = departs;
        is_drawn[post.left] |= departs;
        is_drawn[post.right] |= departs;
    }
    return true;
}

typedef struct floor1_corner {
    int32_t bin, level;
} floor1_corner;

/* Writes the levels of `count` bins of a line, and up to a vector's worth of rubbish after them.
 *
 * The specification wants level + rise * bin / width, rounded toward the start. Half a bin's worth of one level is
 * added, which is less than any two such quotients differ by, and more than the floats can be out. */
static ALWAYS_INLINE void draw_line(floor1_corner from, floor1_corner to, int32_t count, int32_t *levels) {
    int32_t rise = to.level - from.level;
    float per_bin = 1 / (float)(to.bin - from.bin);
    float_lanes risen = lane_numbers() * (float)rise + (float)(1 - 2 * (rise < 0)) * 0.5f;
    float step = (float)(rise * (int32_t)LANES);
    for (int32_t bin = 0; bin < count; bin += (int32_t)LANES) {
        int_lanes drawn = to_ints(risen * per_bin) + from.level;
        memcpy(levels + bin, &drawn, sizeof drawn);
        risen += step;
    }
}

static ALWAYS_INLINE uint32_t list_corners(const floor1_setup *floor, const channel_floor *posts,
                                           floor1_corner *corners) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < floor->post_count; i++) {
        uint32_t post = floor->posts_by_bin[i];
        uint32_t level = (uint32_t)posts->floor1.heights[post] * floor->levels_per_height;
        corners[count].bin = floor->posts[post].bin;
        corners[count].level = (int32_t)(level < FLOOR1_LEVELS ? level : FLOOR1_LEVELS - 1);
        count += posts->floor1.is_drawn[post];
    }
    return count;
}

static void apply_floor1(const vorbis_decoder *decoder, const floor1_setup *floor, const channel_floor *posts,
                         float *restrict spectrum, uint32_t bin_count) {
    floor1_corner corners[MAX_FLOOR1_POSTS + 1];
    uint32_t count = list_corners(floor, posts, corners);
    corners[count] = (floor1_corner){INT32_MAX, corners[count - 1].level}; /* The last level holds to the end. */

    int32_t *levels = decoder->scratch, end = (int32_t)bin_count;
    for (const floor1_corner *corner = corners; corner->bin < end; corner++) {
        int32_t line_end = corner[1].bin < end ? corner[1].bin : end;
        draw_line(corner[0], corner[1], line_end - corner->bin, levels + corner->bin);
    }
    const floor1_gains *gains = &decoder->setup->gains;
    for (size_t bin = 0; bin < bin_count; bin += LANES) {
        store(spectrum + bin, load(spectrum + bin) * gains_of(gains, levels + bin));
    }
}

#endif
