#include "packer/cli/plot/timing.h"

#include "packer/cli/plot/colors.h"

#include <stdio.h>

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

void plot_timing(canvas *target, const plot_layout *layout, const bpk_chart *chart) {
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
