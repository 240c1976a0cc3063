#include "packer/cli/plot/lanes.h"

#include "packer/cli/plot/colors.h"

enum { SCRATCH_WIDTH = 22, SIDE_GAP = 8 };

typedef struct controller {
    uint32_t sides;
    uint32_t keys; /* on each side; the lanes after them are its turntable or its wheel */
    int key_width;
    uint32_t pattern_length;
    const uint32_t *pattern; /* of the keys' colours, which repeats */
} controller;

static controller controller_of(bpk_mode mode) {
    enum { W = PLOT_WHITE_NOTE, B = PLOT_BLUE_NOTE, Y = PLOT_YELLOW_NOTE, G = PLOT_GREEN_NOTE, R = PLOT_RED_NOTE };
    static const uint32_t beat[] = {W, B};
    static const uint32_t buttons[] = {W, Y, G, B, R, B, G, Y, W};
    static const uint32_t octave[] = {W, B, W, B, W, W, B, W, B, W, B, W};
    switch (mode) {
    case BPK_MODE_9K:
        return (controller){1, 9, 12, 9, buttons};
    case BPK_MODE_24K:
    case BPK_MODE_48K:
        return (controller){(uint32_t)mode / 24, 24, 7, 12, octave};
    case BPK_MODE_10K:
    case BPK_MODE_14K:
        return (controller){2, (uint32_t)mode / 2, 12, 2, beat};
    default:
        return (controller){1, (uint32_t)mode, 12, 2, beat};
    }
}

void plot_lanes_arrange(const bpk_chart_info *info, plot_lanes *lanes) {
    controller style = controller_of(info->mode);
    uint32_t side_lanes = info->lane_count / style.sides;
    *lanes = (plot_lanes){.count = info->lane_count, .width = 1};
    for (uint32_t side = 0; side < style.sides; side++) {
        lanes->width += side > 0 ? SIDE_GAP : 0;
        for (uint32_t place = 0; place < side_lanes; place++) {
            /* The scratch is a side's last lane, but the left side has it on its left. */
            uint32_t key = side == 0 ? (place + style.keys) % side_lanes : place;
            bool is_scratch = key >= style.keys;
            plot_lane *lane = &lanes->lane[side * side_lanes + key];
            lane->left = lanes->width;
            lane->width = is_scratch ? SCRATCH_WIDTH / (int)(side_lanes - style.keys) : style.key_width;
            lane->note_color = is_scratch ? PLOT_RED_NOTE : style.pattern[key % style.pattern_length];
            lane->background = lane->note_color == PLOT_WHITE_NOTE ? PLOT_LIGHT_LANE : PLOT_DARK_LANE;
            lanes->width += lane->width + 1;
        }
    }
}
