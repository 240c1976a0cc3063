#include "packer/cli/plot/layout.h"

#include "packer/cli/plot/canvas.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum {
    MIN_WIDTH = 720,                       /* room for the title */
    HEADROOM = 3 * CANVAS_LINE_HEIGHT + 2, /* for the labels of a change at the very top of a column */
    ROW_HEIGHT = HEADROOM + PLOT_COLUMN_HEIGHT,
    MAX_ROWS = (PLOT_MAX_HEIGHT - PLOT_HEADING_HEIGHT - PLOT_MARGIN) / ROW_HEIGHT,
    MIN_MEASURE_HEIGHT = CANVAS_LINE_HEIGHT + 2, /* room for its number */
    MIN_NOTE_SPACING = 6,
    MAX_NOTE_SPACING = 24,
    MAX_EMPTY_RUN = 4 /* measures; the rest of a longer silence is folded up */
};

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

static void arrange_lanes(const bpk_chart_info *info, plot_lanes *lanes) {
    controller style = controller_of(info->mode);
    uint32_t side_lanes = info->lane_count / style.sides;
    assert(info->lane_count <= sizeof lanes->lane / sizeof *lanes->lane);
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

bool plot_shows(const bpk_object *object) {
    return object->lane >= 0 &&
           (object->kind == BPK_OBJECT_NOTE || object->kind == BPK_OBJECT_LONG || object->kind == BPK_OBJECT_MINE);
}

static void add_measure(plot_layout *layout, uint32_t bar, double from, double to) {
    if (to > from) {
        layout->measures[layout->measure_count++] = (plot_measure){.count = from, .length = to - from, .bar = bar};
    }
}

static void list_measures(const bpk_chart *chart, plot_layout *layout) {
    uint32_t open_bar = PLOT_NO_BAR;
    double start = 0;
    const bpk_bar *bar;
    for (uint32_t i = 0; (bar = bpk_chart_bar(chart, i)); i++) {
        add_measure(layout, open_bar, start, bar->count);
        open_bar = i;
        start = bar->count;
    }
    if (layout->measure_count == 0) {
        add_measure(layout, PLOT_NO_BAR, 0, BPK_COUNTS_PER_MEASURE);
    }
}

/* The last measure that starts at or before `count`. */
static plot_measure *measure_at(const plot_layout *layout, double count) {
    size_t low = 0, high = layout->measure_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (layout->measures[middle].count <= count) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &layout->measures[low];
}

static void count_note_rows(const bpk_chart *chart, plot_layout *layout) {
    double last_count = -1;
    const bpk_object *object;
    for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
        if (plot_shows(object) && object->count > last_count) {
            measure_at(layout, object->count)->note_rows++;
            last_count = object->count;
        }
    }
}

/* Ordinary measures are to scale. Gimmick charts pair extreme lengths with extreme tempos, so there the notes decide:
 * a measure is stretched until they come apart, or shrunk until it is not mostly blank. */
static double readable_height(const plot_measure *measure) {
    double to_scale = measure->length * PLOT_MEASURE_HEIGHT / BPK_COUNTS_PER_MEASURE;
    double least = fmin((double)measure->note_rows * MIN_NOTE_SPACING, PLOT_MEASURE_HEIGHT);
    double most = fmax((double)measure->note_rows * MAX_NOTE_SPACING, 2 * PLOT_MEASURE_HEIGHT);
    return fmin(fmax(to_scale, fmax(least, MIN_MEASURE_HEIGHT)), most);
}

/* Returns the length of the strip. */
static double place_measures(plot_layout *layout, double zoom) {
    double offset = 0;
    size_t empty_run = 0;
    for (size_t i = 0; i < layout->measure_count; i++) {
        plot_measure *measure = &layout->measures[i];
        empty_run = measure->note_rows ? 0 : empty_run + 1;
        measure->height = zoom * (empty_run > MAX_EMPTY_RUN ? MIN_MEASURE_HEIGHT : readable_height(measure));
        double column_end = ceil(offset / PLOT_COLUMN_HEIGHT) * PLOT_COLUMN_HEIGHT;
        measure->offset = offset + measure->height > column_end ? column_end : offset;
        offset = measure->offset + measure->height;
    }
    return offset;
}

static int column_width(const plot_layout *layout) {
    return PLOT_NUMBER_WIDTH + layout->lanes.width + PLOT_LABEL_WIDTH;
}

static void fit_to_picture(plot_layout *layout) {
    int max_per_row = (PLOT_MAX_WIDTH - PLOT_MARGIN) / column_width(layout);
    double room = (double)max_per_row * MAX_ROWS * PLOT_COLUMN_HEIGHT;
    double zoom = 1, length;
    while ((length = place_measures(layout, zoom)) > room) {
        zoom *= fmin(room / length, 0.9);
    }
    layout->column_count = (int)ceil(length / PLOT_COLUMN_HEIGHT);
    int rows = (layout->column_count + max_per_row - 1) / max_per_row;
    layout->columns_per_row = (layout->column_count + rows - 1) / rows;
    int width = layout->columns_per_row * column_width(layout) + PLOT_MARGIN;
    layout->width = width > MIN_WIDTH ? width : MIN_WIDTH;
    layout->height = PLOT_HEADING_HEIGHT + rows * ROW_HEIGHT + PLOT_MARGIN;
}

static void measure_columns(plot_layout *layout) {
    for (size_t i = 0; i < layout->measure_count; i++) {
        const plot_measure *measure = &layout->measures[i];
        int end = (int)lround(measure->offset + measure->height);
        for (int column = (int)measure->offset / PLOT_COLUMN_HEIGHT; column * PLOT_COLUMN_HEIGHT < end; column++) {
            int height = end - column * PLOT_COLUMN_HEIGHT;
            layout->column_heights[column] = height < PLOT_COLUMN_HEIGHT ? height : PLOT_COLUMN_HEIGHT;
        }
    }
}

bool plot_layout_create(const bpk_chart *chart, plot_layout *layout) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    *layout = (plot_layout){.measures = calloc((size_t)info->bar_count + 1, sizeof(plot_measure))};
    if (!layout->measures) {
        return false;
    }
    arrange_lanes(info, &layout->lanes);
    list_measures(chart, layout);
    count_note_rows(chart, layout);
    fit_to_picture(layout);
    layout->column_heights = calloc((size_t)layout->column_count, sizeof(int));
    if (!layout->column_heights) {
        return false;
    }
    measure_columns(layout);
    return true;
}

void plot_layout_destroy(plot_layout *layout) {
    free(layout->measures);
    free(layout->column_heights);
}

plot_point plot_column_point(const plot_layout *layout, int column, int rise) {
    return (plot_point){
        .column = column,
        .rise = rise,
        .x = column % layout->columns_per_row * column_width(layout) + PLOT_NUMBER_WIDTH,
        .y = PLOT_HEADING_HEIGHT + (column / layout->columns_per_row + 1) * ROW_HEIGHT - rise,
    };
}

plot_point plot_offset_point(const plot_layout *layout, double offset) {
    int pixel = (int)lround(offset);
    int column = pixel / PLOT_COLUMN_HEIGHT;
    /* The end of the chart belongs at the top of a full last column. */
    column = column < layout->column_count ? column : layout->column_count - 1;
    return plot_column_point(layout, column, pixel - column * PLOT_COLUMN_HEIGHT);
}

plot_point plot_count_point(const plot_layout *layout, double count) {
    const plot_measure *measure = measure_at(layout, count);
    double fraction = fmin(fmax((count - measure->count) / measure->length, 0), 1);
    return plot_offset_point(layout, measure->offset + fraction * measure->height);
}
