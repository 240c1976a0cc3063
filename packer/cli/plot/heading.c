#include "packer/cli/plot/heading.h"

#include "packer/cli/plot/colors.h"
#include "packer/cli/plot/layout.h"
#include "packer/cli/plot/lettering.h"
#include "packer/song/base/text.h"

#include <stdio.h>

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
    return pen.first_undrawn;
}
