#include "packer/cli/plot/heading.h"

#include "packer/cli/plot/layout.h"
#include "packer/song/base/text.h"

#include <stdio.h>

/* ---- The graph of the notes in each second. */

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

static void draw_density(canvas *target, const bpk_chart_summary *summary) {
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

/* ---- The text. */

enum { TITLE_SIZE = 22, TEXT_SIZE = 14, TITLE_BASELINE = 32, FIRST_BASELINE = 54, LINE_SPACING = 19, GAP = 18 };

static void start_line(text_pen *pen, int line) {
    pen->x = PLOT_MARGIN;
    pen->baseline = FIRST_BASELINE + line * LINE_SPACING;
    pen->size = TEXT_SIZE;
}

static void write_item(text_pen *pen, uint32_t color, const char *text) {
    if (*text) {
        pen_write(pen, color, text);
        pen->x += GAP;
    }
}

static void write_count(text_pen *pen, uint32_t count, const char *thing) {
    char text[64];
    snprintf(text, sizeof text, "%u %s%s", (unsigned)count, thing, plural(count));
    write_item(pen, PLOT_NUMBER, text);
}

static void write_tempo(text_pen *pen, const bpk_chart_summary *summary) {
    char text[96];
    if (summary->min_bpm == summary->max_bpm) {
        snprintf(text, sizeof text, "%.7g BPM", summary->min_bpm);
    } else {
        snprintf(text, sizeof text, "%.7g BPM (%.7g to %.7g)", summary->main_bpm, summary->min_bpm, summary->max_bpm);
    }
    write_item(pen, PLOT_CAPTION, text);
}

static void write_facts(text_pen *pen, const bpk_chart_summary *summary) {
    char text[64];
    snprintf(text, sizeof text, "%dK", (int)summary->mode);
    write_item(pen, PLOT_CAPTION, text);
    if (*summary->level) {
        pen_write(pen, PLOT_CAPTION, "level ");
        write_item(pen, PLOT_CAPTION, summary->level);
    }
    write_tempo(pen, summary);
    long long seconds = (summary->length_us + 500000) / 1000000;
    snprintf(text, sizeof text, "%lld:%02lld", seconds / 60, seconds % 60);
    write_item(pen, PLOT_CAPTION, text);
    write_item(pen, PLOT_CAPTION, summary->name);
}

static void write_counts(text_pen *pen, const bpk_chart_info *info, const bpk_chart_summary *summary) {
    write_count(pen, summary->total_notes, "note");
    write_count(pen, summary->long_notes, "long note");
    if (info->scratch_lanes) {
        write_count(pen, summary->scratch_notes, "scratch note");
    }
    write_count(pen, summary->mines, "mine");
    char text[64];
    snprintf(text, sizeof text, "total %.6g", info->total);
    write_item(pen, PLOT_NUMBER, text);
}

static void draw_legend(canvas *target) {
    static const struct {
        uint32_t color;
        const char *text;
    } entries[] = {
        {PLOT_METER, "meter"},   {PLOT_TEMPO, "tempo"}, {PLOT_STOP, "stop"},
        {PLOT_SCROLL, "scroll"}, {PLOT_MINE, "mine"},   {PLOT_CAPTION, "* several: the last value, or the stops' sum"},
    };
    int x = PLOT_MARGIN;
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        x = canvas_text(target, x, PLOT_LEGEND_TOP, 1, entries[i].color, entries[i].text) + 16;
    }
}

int32_t plot_heading(canvas *target, os_fonts *fonts, const bpk_chart_info *info, const bpk_chart_summary *summary) {
    text_pen pen = {.target = target,
                    .fonts = fonts,
                    .x = PLOT_MARGIN,
                    .baseline = TITLE_BASELINE,
                    .size = TITLE_SIZE,
                    .right = target->width - PLOT_MARGIN};
    write_item(&pen, PLOT_TITLE, info->title);
    write_item(&pen, PLOT_TITLE, info->subtitle);
    start_line(&pen, 0);
    write_item(&pen, PLOT_NUMBER, info->artist);
    write_item(&pen, PLOT_CAPTION, info->subartist);
    write_item(&pen, PLOT_CAPTION, info->genre);
    start_line(&pen, 1);
    write_facts(&pen, summary);
    start_line(&pen, 2);
    write_counts(&pen, info, summary);
    draw_legend(target);
    draw_density(target, summary);
    return pen.first_undrawn;
}
