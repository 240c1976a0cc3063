/* Floor 1: reading the heights of its posts, and multiplying a spectrum by the lines between them. */
#ifndef BPKI_VORBIS_FLOOR1_H
#define BPKI_VORBIS_FLOOR1_H

#include "runtime/codecs/vorbis/packet/lanes.h"

/* Only a crafted stream leaves a floor's range. Its heights wrap at this, and are cut to the range when drawn. */
#define HEIGHT_MASK 0x7FFF

/* Leaves in `heights` how each post departs from its prediction. Returns false if the packet does not have them all. */
static ALWAYS_INLINE bool read_departures(bit_reader *in, const floor1_setup *floor, int32_t *heights) {
    *heights++ = (int32_t)read_bits(in, floor->height_bits);
    *heights++ = (int32_t)read_bits(in, floor->height_bits);
    for (uint32_t partition = 0; partition < floor->partition_count; partition++) {
        const floor1_class *kind = &floor->classes[floor->class_of_partition[partition]];
        uint32_t choices = read_word(in, &kind->chooser);
        if (choices == NO_ENTRY) {
            return false;
        }
        uint32_t choice_bits = kind->choice_bits, choice_mask = (1u << choice_bits) - 1;
        for (const int32_t *end = heights + kind->post_count; heights < end; choices >>= choice_bits) {
            uint32_t departure = read_word(in, &kind->choices[choices & choice_mask]);
            if (departure == NO_ENTRY) {
                return false;
            }
            *heights++ = (int32_t)departure;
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

/* Turns the departures into heights, and finds the corners. */
static ALWAYS_INLINE void settle_heights(const floor1_setup *floor, channel_floor *out) {
    int32_t *restrict heights = out->floor1.heights;
    uint64_t corners = floor->posts[1].corners;
    int32_t range = (int32_t)floor->height_range;
    for (size_t i = 2, count = floor->post_count; i < count; i++) {
        const floor1_post *post = &floor->posts[i];
        corners |= post->corners & (0 - (uint64_t)(heights[i] != 0));
        heights[i] = depart_from(predict_height(post, heights), heights[i], range) & HEIGHT_MASK;
    }
    out->floor1.corners = corners;
}

/* Returns whether the channel has a floor in this packet. */
static ALWAYS_INLINE bool read_floor1(bit_reader *in, const floor1_setup *floor, channel_floor *out) {
    if (!read_flag(in) || !read_departures(in, floor, out->floor1.heights)) {
        return false;
    }
    settle_heights(floor, out);
    return true;
}

typedef struct floor1_corner {
    int32_t bin, level;
} floor1_corner;

/* Writes the levels of `count` bins of a line, and up to two vectors' worth of rubbish after them.
 *
 * The specification wants level + rise * bin / width, rounded toward the start. Half a bin's worth of one level is
 * added, which is less than any two such quotients differ by, and more than the floats can be out. */
static ALWAYS_INLINE void draw_line(floor1_corner from, floor1_corner to, int32_t count, int32_t *levels) {
    int32_t rise = to.level - from.level;
    float per_bin = 1 / (float)(to.bin - from.bin);
    float_lanes risen = lane_numbers() * (float)rise + (float)(1 - 2 * (rise < 0)) * 0.5f;
    float step = (float)(rise * (int32_t)LANES);
    const int32_t *end = levels + count;
    do {
        for (int i = 0; i < 2; i++, levels += LANES) {
            int_lanes drawn = to_ints(risen * per_bin) + from.level;
            memcpy(levels, &drawn, sizeof drawn);
            risen += step;
        }
    } while (levels < end);
}

static ALWAYS_INLINE floor1_corner corner_at(const floor1_setup *floor, const channel_floor *posts, size_t post) {
    uint32_t level = (uint32_t)posts->floor1.heights[post] * floor->levels_per_height;
    return (floor1_corner){floor->posts[post].bin, (int32_t)(level < FLOOR1_LEVELS ? level : FLOOR1_LEVELS - 1)};
}

static ALWAYS_INLINE void draw_floor(const floor1_setup *floor, const channel_floor *posts, int32_t bin_count,
                                     int32_t *restrict levels) {
    floor1_corner from = corner_at(floor, posts, 0);
    for (uint64_t corners = posts->floor1.corners; from.bin < bin_count; corners &= corners - 1) {
        floor1_corner to = {bin_count, from.level}; /* The last level holds to the end. */
        if (corners) {
            to = corner_at(floor, posts, floor->posts_by_bin[1 + lowest_set_bit(corners)]);
        }
        draw_line(from, to, (to.bin < bin_count ? to.bin : bin_count) - from.bin, levels + from.bin);
        from = to;
    }
}

static void apply_floor1(const vorbis_decoder *decoder, const floor1_setup *floor, const channel_floor *posts,
                         float *restrict spectrum, uint32_t bin_count) {
    int32_t *levels = decoder->scratch;
    draw_floor(floor, posts, (int32_t)bin_count, levels);
    const floor1_gains *gains = &decoder->setup->gains;
    for (size_t bin = 0; bin < bin_count; bin += LANES) {
        store(spectrum + bin, load(spectrum + bin) * gains_of(gains, levels + bin));
    }
}

#endif
