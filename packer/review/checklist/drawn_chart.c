#include "packer/review/checklist/drawn_chart.h"

#include <stdio.h>
#include <stdlib.h>

/* -1 for a line that has no playable notes. */
static int lane_of_line(const bpk_chart_info *info, uint32_t channel) {
    if (channel_in_group(channel, GROUP_LONG)) {
        channel -= (GROUP_LONG - GROUP_NOTE) * 36;
    }
    for (uint32_t lane = 0; lane < info->lane_count; lane++) {
        if (info->lane_channels[lane] == channel) {
            return (int)lane;
        }
    }
    return -1;
}

static void add_notes(drawn_chart *chart, const line_record *line, const object_record *objects) {
    int lane = lane_of_line(&chart->built->info, line->channel);
    const bpk_bar *bar = bpk_chart_bar(chart->built, line->measure);
    for (uint32_t i = 0; i < line->object_count && lane >= 0 && bar; i++) {
        /* Equal fractions give equal doubles, so they are divided first. */
        double fraction = (double)objects[i].slot / line->slot_count;
        written_note note = {.count = bar->count + fraction * bar->length,
                             .line = line->line,
                             .measure = line->measure,
                             .id = objects[i].id,
                             .lane = (int8_t)lane,
                             .is_long_mark = channel_in_group(line->channel, GROUP_LONG)};
        ARRAY_ADD(chart->notes, note);
    }
}

static int by_place(const void *left, const void *right) {
    const written_note *a = left, *b = right;
    if (a->lane != b->lane) {
        return a->lane < b->lane ? -1 : 1;
    }
    if (a->count != b->count) {
        return a->count < b->count ? -1 : 1;
    }
    return (a->line > b->line) - (a->line < b->line);
}

static void list_written_notes(drawn_chart *chart) {
    const data_records *data = &chart->outline->data;
    size_t first_object = 0;
    for (size_t i = 0; i < data->lines.count; i++) {
        const line_record *line = &data->lines.items[i];
        if (line->object_count > 0 && chart->live[line->branch]) {
            add_notes(chart, line, &data->objects.items[first_object]);
        }
        first_object += line->object_count;
    }
    ARRAY_SORT(chart->notes, by_place);
}

bpk_result bpki_draw_chart(drawn_chart *chart, const compiled_chart *compiled, uint32_t file_count, uint32_t draw) {
    *chart = (drawn_chart){.name = compiled->summary.name, .outline = &compiled->outline};
    if (draw > 1) {
        (void)snprintf(chart->when, sizeof chart->when, " when #RANDOM draws %u", (unsigned)draw);
    }
    chart_input input = bpki_compiled_input(compiled, file_count, (bpk_chart_options){.draws = &draw, .draw_count = 1});
    bpk_result result = bpki_chart_build(&input, NULL, &chart->built, NULL);
    if (result == BPK_OK) {
        result = bpki_find_live_branches(&input, &chart->live, NULL);
    }
    if (result != BPK_OK) {
        return result;
    }
    chart->is_bmson = chart->built->info.id_base == BMSON_ID_BASE;
    if (!chart->is_bmson) {
        list_written_notes(chart);
    }
    return chart->notes.failed ? BPK_ERROR_MEMORY : BPK_OK;
}

void bpki_drawn_chart_free(drawn_chart *chart) {
    bpk_chart_close(chart->built);
    free(chart->live);
    ARRAY_FREE(chart->notes);
}

uint32_t bpki_line_of_note(const drawn_chart *chart, const bpk_object *note) {
    uint32_t line = 0;
    for (size_t i = 0; i < chart->notes.count; i++) {
        const written_note *written = &chart->notes.items[i];
        if (written->lane == note->lane && written->id == note->id && written->count <= note->count + SAME_COUNT) {
            line = written->line;
        }
    }
    return line;
}

uint32_t bpki_line_of_header(const chart_outline *outline, uint32_t field) {
    uint32_t line = 0;
    for (size_t i = 0; i < outline->headers.count; i++) {
        const written_header *header = &outline->headers.items[i];
        line = header->field == field ? header->line : line;
    }
    return line;
}

id_text bpki_id_text(uint32_t id, uint32_t base) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    return (id_text){{digits[id / base % base], digits[id % base]}};
}
