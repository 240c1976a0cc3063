/* Key modes and their lanes. */
#include "runtime/chart/build.h"

#define KEYBOARD_KEYS "123456789ABCDEFGHIJKLMNOPQ"

/* For each side, the second character of each lane's channel. */
typedef struct mode_layout {
    uint32_t mode;
    bool has_scratch; /* the last lane of each side */
    const char *keys[2];
} mode_layout;

static const mode_layout layouts[] = {
    {BPK_MODE_5K, true, {"123456", ""}},
    {BPK_MODE_7K, true, {"12345896", ""}},
    {BPK_MODE_9K, false, {"12345", "2345"}},
    {BPK_MODE_10K, true, {"123456", "123456"}},
    {BPK_MODE_14K, true, {"12345896", "12345896"}},
    {BPK_MODE_24K, false, {KEYBOARD_KEYS, ""}},
    {BPK_MODE_48K, false, {KEYBOARD_KEYS, KEYBOARD_KEYS}},
};

static const mode_layout one_sided_9k = {BPK_MODE_9K, false, {"123458967", ""}};

static const mode_layout *find_layout(uint32_t mode) {
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (layouts[i].mode == mode) {
            return &layouts[i];
        }
    }
    return NULL;
}

static uint32_t list_channels(const mode_layout *layout, uint16_t channels[MAX_LANES]) {
    uint32_t count = 0;
    for (int side = 0; side < 2 && layout; side++) {
        for (const char *key = layout->keys[side]; *key; key++) {
            channels[count++] = BPK_CHANNEL('1' + side, *key);
        }
    }
    return count;
}

uint32_t bpki_mode_channels(uint32_t mode, uint16_t channels[MAX_LANES]) {
    return list_channels(find_layout(mode), channels);
}

static bool uses_keys(uint64_t used, unsigned first, unsigned last) {
    return (used >> first & (((uint64_t)2 << (last - first)) - 1)) != 0;
}

static const mode_layout *choose_layout(const chart_builder *builder) {
    const uint64_t *used = builder->keys_used;
    if (builder->fixed_mode == BPK_MODE_9K && !uses_keys(used[1], 2, 5) && uses_keys(used[0], 6, 9)) {
        return &one_sided_9k;
    }
    if (builder->fixed_mode) {
        return find_layout(builder->fixed_mode);
    }
    uint32_t keys = uses_keys(used[0] | used[1], 8, 9) ? 7 : 5;
    return find_layout(uses_keys(used[1], 1, 9) ? 2 * keys : keys);
}

bpk_result bpki_choose_lanes(chart_builder *builder) {
    const mode_layout *layout = choose_layout(builder);
    if (!layout) {
        return FAIL(builder->error, BPK_ERROR_VERSION, "the chart's key mode needs a newer version of bmspack");
    }
    bpk_chart *chart = builder->chart;
    chart->info.mode = (bpk_mode)layout->mode;
    chart->info.lane_channels = chart->lane_channels;
    chart->info.lane_count = list_channels(layout, chart->lane_channels);
    memset(builder->lane_of_column, -1, sizeof builder->lane_of_column);
    for (uint32_t lane = 0; lane < chart->info.lane_count; lane++) {
        builder->lane_of_column[column_of(chart->lane_channels[lane])] = (int8_t)lane;
        chart->info.scratch_lanes |= (uint64_t)(layout->has_scratch && chart->lane_channels[lane] % 36 == 6) << lane;
    }
    return BPK_OK;
}
