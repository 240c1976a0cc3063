#include "packer/cli/plot/plot.h"

#include "chunkspec/base/error.h"
#include "packer/cli/plot/heading.h"
#include "packer/cli/plot/layout.h"

#include <math.h>
#include <stdio.h>

enum { NOTE_HEIGHT = 4, MINE_SIZE = 5, MIN_BEAT_SPACING = 16, COUNTS_PER_BEAT = BPK_COUNTS_PER_MEASURE / 4 };

static void draw_line(canvas *target, const plot_layout *layout, plot_point point, uint32_t color) {
    canvas_fill(target, point.x, point.y, layout->lanes.width, 1, color);
}

static void draw_columns(canvas *target, const plot_layout *layout) {
    for (int column = 0; column < layout->column_count; column++) {
        plot_point top = plot_column_point(layout, column, layout->column_heights[column]);
        canvas_fill(target, top.x, top.y, layout->lanes.width, top.rise + 1, PLOT_LANE_EDGE);
        for (uint32_t i = 0; i < layout->lanes.count; i++) {
            const plot_lane *lane = &layout->lanes.lane[i];
            canvas_fill(target, top.x + lane->left, top.y, lane->width, top.rise + 1, lane->background);
        }
    }
}

static void draw_grid(canvas *target, const plot_layout *layout, const plot_measure *measure) {
    double beat_height = measure->height * COUNTS_PER_BEAT / measure->length;
    for (int beat = 1; beat_height >= MIN_BEAT_SPACING && beat * beat_height < measure->height - 1; beat++) {
        draw_line(target, layout, plot_offset_point(layout, measure->offset + beat * beat_height), PLOT_BEAT_LINE);
    }
    if (measure->bar != PLOT_NO_BAR) {
        draw_line(target, layout, plot_offset_point(layout, measure->offset), PLOT_BAR_LINE);
    }
    /* Its end is the next one's start, unless that is in the next column. */
    plot_point below_end = plot_offset_point(layout, fmax(measure->offset + measure->height - 1, 0));
    draw_line(target, layout, plot_column_point(layout, below_end.column, below_end.rise + 1), PLOT_BAR_LINE);
}

/* As a time signature where it is one, and else as a multiple of 4/4. */
static void format_meter(char *text, size_t size, double scale) {
    for (int unit = 4; unit <= 16; unit *= 2) {
        double beats = scale * unit;
        if (beats < 100 && beats == floor(beats)) {
            snprintf(text, size, "%d/%d", (int)beats, unit);
            return;
        }
    }
    int digits = 3;
    do {
        snprintf(text, size, "x%.*g", digits, scale);
    } while (canvas_text_width(text) > PLOT_NUMBER_WIDTH - 2 && --digits > 0);
}

static void draw_left_label(canvas *target, plot_point point, int line, uint32_t color, const char *text) {
    int top = point.y - CANVAS_DIGIT_HEIGHT + 1 - line * CANVAS_LINE_HEIGHT;
    canvas_text(target, point.x - 2 - canvas_text_width(text), top, 1, color, text);
}

static void draw_measures(canvas *target, const plot_layout *layout, const bpk_chart *chart) {
    plot_point last_number = {.column = -1};
    for (size_t i = 0; i < layout->measure_count; i++) {
        const plot_measure *measure = &layout->measures[i];
        draw_grid(target, layout, measure);
        plot_point foot = plot_offset_point(layout, measure->offset);
        bool has_room = foot.column != last_number.column || foot.rise >= last_number.rise + CANVAS_LINE_HEIGHT;
        if (measure->bar == PLOT_NO_BAR || !has_room) {
            continue;
        }
        char text[32];
        snprintf(text, sizeof text, "%u", (unsigned)measure->bar);
        draw_left_label(target, foot, 0, PLOT_NUMBER, text);
        last_number = foot;
        double scale = bpk_chart_bar(chart, measure->bar)->scale;
        if (scale != 1 && measure->height >= 2 * CANVAS_LINE_HEIGHT) {
            format_meter(text, sizeof text, scale);
            draw_left_label(target, foot, 1, PLOT_METER, text);
        }
    }
}

/* A note stands on its line, so that a bar line or a change stays in sight below it. */
static void draw_note(canvas *target, const plot_lane *lane, plot_point point) {
    canvas_fill(target, point.x + lane->left, point.y - NOTE_HEIGHT, lane->width, NOTE_HEIGHT, lane->note_color);
}

static void draw_mine(canvas *target, const plot_lane *lane, plot_point point) {
    int left = point.x + lane->left + (lane->width - MINE_SIZE - 1) / 2;
    for (int i = 0; i < MINE_SIZE; i++) {
        canvas_fill(target, left + i, point.y - 1 - i, 2, 1, PLOT_MINE);
        canvas_fill(target, left + i, point.y - MINE_SIZE + i, 2, 1, PLOT_MINE);
    }
}

static void draw_long_note(canvas *target, const plot_layout *layout, const plot_lane *lane, plot_point head,
                           plot_point tail) {
    for (int column = head.column; column <= tail.column; column++) {
        int from = column == head.column ? head.rise : 0;
        int to = column == tail.column ? tail.rise : layout->column_heights[column];
        plot_point top = plot_column_point(layout, column, to);
        canvas_fill(target, top.x + lane->left + 1, top.y, lane->width - 2, to - from,
                    PLOT_LONG_BODY(lane->note_color));
    }
    draw_note(target, lane, head);
    draw_note(target, lane, tail);
}

static void draw_objects(canvas *target, const plot_layout *layout, const bpk_chart *chart) {
    const bpk_object *object;
    for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
        if (!plot_shows(object)) {
            continue;
        }
        const plot_lane *lane = &layout->lanes.lane[object->lane];
        plot_point point = plot_count_point(layout, object->count);
        if (object->kind == BPK_OBJECT_LONG) {
            draw_long_note(target, layout, lane, point, plot_count_point(layout, object->end_count));
        } else if (object->kind == BPK_OBJECT_MINE) {
            draw_mine(target, lane, point);
        } else {
            draw_note(target, lane, point);
        }
    }
}

/* ---- Tempo changes, stops and scroll changes. Those too close for a label each share one, marked '*': the last tempo
 * or scroll factor, or the stops' sum. */

enum { TICK_WIDTH = 3, LABEL_INDENT = TICK_WIDTH + 2 };

typedef enum change_kind { TEMPO, STOP, SCROLL, KIND_COUNT } change_kind;

static const struct {
    uint32_t color;
    const char *prefix, *unit;
} STYLES[KIND_COUNT] = {
    [TEMPO] = {PLOT_TEMPO, "", ""},
    [STOP] = {PLOT_STOP, "", "s"},
    [SCROLL] = {PLOT_SCROLL, "x", ""},
};

/* The changes that share one stack of labels, a line to each kind. */
typedef struct change_group {
    plot_point foot;
    uint32_t counts[KIND_COUNT];
    double values[KIND_COUNT];
    int line_count;
} change_group;

static void draw_labels(canvas *target, const plot_layout *layout, const change_group *group) {
    int top = group->foot.y - CANVAS_DIGIT_HEIGHT + 1;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (group->counts[kind] == 0) {
            continue;
        }
        char text[40];
        int digits = kind == TEMPO ? 7 : 3;
        do {
            snprintf(text, sizeof text, "%s%.*g%s%s", STYLES[kind].prefix, digits, group->values[kind],
                     STYLES[kind].unit, group->counts[kind] > 1 ? "*" : "");
        } while (canvas_text_width(text) > PLOT_LABEL_WIDTH - LABEL_INDENT && --digits > 0);
        canvas_text(target, group->foot.x + layout->lanes.width + LABEL_INDENT, top, 1, STYLES[kind].color, text);
        top -= CANVAS_LINE_HEIGHT;
    }
}

static void add_change(canvas *target, const plot_layout *layout, change_group *group, plot_point point,
                       change_kind kind, double value) {
    if (point.column != group->foot.column || point.rise >= group->foot.rise + group->line_count * CANVAS_LINE_HEIGHT) {
        draw_labels(target, layout, group);
        *group = (change_group){.foot = point};
    }
    /* Only what starts a label crosses the lanes, or thousands of stops would paint them over. */
    if (group->counts[kind]++ == 0) {
        group->line_count++;
        canvas_fill(target, point.x, point.y, layout->lanes.width, 1, STYLES[kind].color);
    }
    canvas_fill(target, point.x + layout->lanes.width, point.y, TICK_WIDTH, 1, STYLES[kind].color);
    group->values[kind] = kind == STOP ? group->values[kind] + value : value;
}

static void draw_timing(canvas *target, const plot_layout *layout, const bpk_chart *chart) {
    change_group group = {0};
    bpk_timing before = {.scroll = 1};
    const bpk_timing *timing;
    for (uint32_t i = 0; (timing = bpk_chart_timing(chart, i)); i++) {
        plot_point point = plot_count_point(layout, timing->count);
        if (timing->bpm != before.bpm) {
            add_change(target, layout, &group, point, TEMPO, timing->bpm);
        }
        if (timing->stop_us > 0) {
            add_change(target, layout, &group, point, STOP, (double)timing->stop_us / 1e6);
        }
        if (timing->scroll != before.scroll) {
            add_change(target, layout, &group, point, SCROLL, timing->scroll);
        }
        before = *timing;
    }
    draw_labels(target, layout, &group);
}

bpk_result plot_chart(const bpk_chart *chart, const bpk_chart_summary *summary, os_fonts *fonts, plot_picture *picture,
                      bpk_error *error) {
    *picture = (plot_picture){0};
    plot_layout layout;
    canvas target;
    bool has_memory =
        plot_layout_create(chart, &layout) && canvas_create(&target, layout.width, layout.height, PLOT_PAGE);
    if (has_memory) {
        int32_t undrawn = plot_heading(&target, fonts, bpk_chart_get_info(chart), summary);
        draw_columns(&target, &layout);
        draw_measures(&target, &layout, chart);
        draw_timing(&target, &layout, chart);
        draw_objects(&target, &layout, chart);
        *picture = (plot_picture){target.rgba, (uint32_t)target.width, (uint32_t)target.height, undrawn};
    }
    plot_layout_destroy(&layout);
    return has_memory ? BPK_OK : FAIL_MEMORY(error);
}
