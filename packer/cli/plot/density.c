#include "packer/cli/plot/density.h"

#include "packer/cli/plot/colors.h"
#include "packer/cli/plot/layout.h"

#include <stdio.h>

enum {
    GRAPH_LEFT = PLOT_NUMBER_WIDTH,
    GRAPH_FOOT = PLOT_GRAPH_TOP + PLOT_GRAPH_HEIGHT,
    CAPTION_WIDTH = 110,
    MAX_BAR_PITCH = 8,
    MIN_TICK_SPACING = 48,
    SCALE_STEP = 10 /* notes in a second */
};

typedef struct density_graph {
    const bpk_chart_summary *summary;
    int seconds_per_bar, bar_count, pitch;
    int top_value;
} density_graph;

static density_graph fit_graph(const bpk_chart_summary *summary, int room) {
    int seconds = (int)summary->density_count,
        peak = summary->peak_density < UINT8_MAX ? (int)summary->peak_density : UINT8_MAX;
    density_graph graph = {.summary = summary, .seconds_per_bar = (seconds + room - 1) / room};
    graph.bar_count = (seconds + graph.seconds_per_bar - 1) / graph.seconds_per_bar;
    graph.pitch = room / graph.bar_count < MAX_BAR_PITCH ? room / graph.bar_count : MAX_BAR_PITCH;
    graph.top_value = (peak + SCALE_STEP - 1) / SCALE_STEP * SCALE_STEP;
    return graph;
}

/* Of several seconds the busiest, so that no peak is lost. */
static int value_of_bar(const density_graph *graph, int bar) {
    int most = 0, end = (bar + 1) * graph->seconds_per_bar;
    for (int second = bar * graph->seconds_per_bar; second < end && second < (int)graph->summary->density_count;
         second++) {
        most = graph->summary->density[second] > most ? graph->summary->density[second] : most;
    }
    return most;
}

static void draw_bars(canvas *target, const density_graph *graph) {
    int width = graph->pitch > 2 ? graph->pitch - 1 : graph->pitch;
    for (int bar = 0; bar < graph->bar_count; bar++) {
        int value = value_of_bar(graph, bar);
        int height = (value * PLOT_GRAPH_HEIGHT + graph->top_value - 1) / graph->top_value;
        bool is_peak = value == (int)graph->summary->peak_density || value == UINT8_MAX;
        canvas_fill(target, GRAPH_LEFT + bar * graph->pitch, GRAPH_FOOT - height, width, height,
                    is_peak ? PLOT_PEAK : PLOT_DENSITY);
    }
}

static void draw_scale(canvas *target, const density_graph *graph) {
    int width = graph->bar_count * graph->pitch;
    canvas_fill(target, GRAPH_LEFT, PLOT_GRAPH_TOP, width, PLOT_GRAPH_HEIGHT, PLOT_DARK_LANE);
    for (int half = 0; half <= 2; half++) {
        char text[16];
        int y = GRAPH_FOOT - half * PLOT_GRAPH_HEIGHT / 2;
        snprintf(text, sizeof text, "%d", half * graph->top_value / 2);
        canvas_text(target, GRAPH_LEFT - 4 - canvas_text_width(text), y - CANVAS_DIGIT_HEIGHT / 2, 1, PLOT_CAPTION,
                    text);
        canvas_fill(target, GRAPH_LEFT, y, width, 1, PLOT_BEAT_LINE);
    }
}

static void draw_times(canvas *target, const density_graph *graph) {
    int step = 15;
    while (step * graph->pitch / graph->seconds_per_bar < MIN_TICK_SPACING) {
        step *= 2;
    }
    for (int second = 0; second <= (int)graph->summary->density_count; second += step) {
        char text[32];
        int x = GRAPH_LEFT + second * graph->pitch / graph->seconds_per_bar;
        snprintf(text, sizeof text, "%d:%02d", second / 60, second % 60);
        canvas_fill(target, x, GRAPH_FOOT, 1, 4, PLOT_BAR_LINE);
        canvas_text(target, x + 3, GRAPH_FOOT + 4, 1, PLOT_CAPTION, text);
    }
}

void plot_density(canvas *target, const bpk_chart_summary *summary) {
    if (summary->density_count == 0 || summary->peak_density == 0) {
        return;
    }
    density_graph graph = fit_graph(summary, target->width - GRAPH_LEFT - CAPTION_WIDTH);
    draw_scale(target, &graph);
    draw_bars(target, &graph);
    draw_times(target, &graph);
    char peak[32];
    int x = GRAPH_LEFT + graph.bar_count * graph.pitch + PLOT_MARGIN;
    snprintf(peak, sizeof peak, "peak %u", (unsigned)summary->peak_density);
    canvas_text(target, x, PLOT_GRAPH_TOP, 1, PLOT_CAPTION, "notes a second");
    canvas_text(target, x, PLOT_GRAPH_TOP + CANVAS_LINE_HEIGHT + 2, 1, PLOT_PEAK, peak);
}
