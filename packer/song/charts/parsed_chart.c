#include "packer/song/charts/parsed_chart.h"

#include "chunkspec/format.h"
#include "runtime/chart/build.h"

#include <stdlib.h>

bpk_result bpki_outline_finish(chart_outline *outline, chart_records *records, bpk_error *error) {
    outline->data = records->objects;
    records->objects = (data_records){0};
    for (size_t i = 0; i < records->controls.count; i++) {
        const control_record *control = &records->controls.items[i];
        bool draws = control->op == OP_RANDOM || control->op == OP_SWITCH;
        if (draws && control->value > outline->widest_draw) {
            outline->widest_draw = (uint32_t)control->value;
        }
    }
    bool failed = outline->headers.failed || outline->slots.failed || outline->names.failed;
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

static void free_data(data_records *data) {
    ARRAY_FREE(data->numbers);
    ARRAY_FREE(data->lines);
    ARRAY_FREE(data->objects);
}

void bpki_outline_free(chart_outline *outline) {
    ARRAY_FREE(outline->headers);
    ARRAY_FREE(outline->slots);
    bpki_buffer_free(&outline->names);
    free_data(&outline->data);
}

/* Runs the builder's first stage alone, since a built chart does not keep the answer. */
bpk_result bpki_find_live_branches(const chart_input *input, bool **live, bpk_error *error) {
    bpk_chart scratch = {0};
    chart_builder builder = {.input = input, .chart = &scratch, .error = error};
    bpk_result result = bpki_draw_branches(&builder);
    free(scratch.draws);
    if (result != BPK_OK) {
        free(builder.live);
        builder.live = NULL;
    }
    *live = builder.live;
    return result;
}

void bpki_parsed_free(parsed_chart *parsed) {
    chart_records *records = &parsed->records;
    ARRAY_FREE(records->controls);
    ARRAY_FREE(records->headers);
    ARRAY_FREE(records->slots);
    free_data(&records->bars);
    free_data(&records->timing);
    free_data(&records->objects);
    for (size_t i = 0; i < parsed->owned.count; i++) {
        free(parsed->owned.items[i]);
    }
    ARRAY_FREE(parsed->owned);
    bpki_table_free(&parsed->missing);
}

const char *bpki_parsed_own(parsed_chart *parsed, char *text) {
    parsed->owned.failed |= !text;
    if (!ARRAY_ADD(parsed->owned, text)) {
        free(text);
        return "";
    }
    return text;
}

/* Past the limit it is only counted. */
#define ADD_RECORD(parsed, list, record)                                                                               \
    ((void)(++(parsed)->other_count <= MAX_CHART_OBJECTS && ARRAY_ADD(list, record)))

void bpki_parsed_control(parsed_chart *parsed, control_record control) {
    ADD_RECORD(parsed, parsed->records.controls, control);
}

void bpki_parsed_header(parsed_chart *parsed, uint32_t field, const char *key, const char *value, double number) {
    header_record header = {parsed->branch, field, key, value, number};
    ADD_RECORD(parsed, parsed->records.headers, header);
    if (parsed->outline) {
        ARRAY_ADD(parsed->outline->headers, (written_header){parsed->line, parsed->branch, field});
    }
}

void bpki_parsed_slot(parsed_chart *parsed, slot_record slot, const char *name) {
    slot.branch = parsed->branch;
    ADD_RECORD(parsed, parsed->records.slots, slot);
    if (parsed->outline) {
        written_slot written = {.line = parsed->line,
                                .branch = slot.branch,
                                .kind = slot.kind,
                                .id = slot.id,
                                .file = slot.file,
                                .crop_source = (uint32_t)slot.values[CROP_SOURCE],
                                .name = parsed->outline->names.size};
        ARRAY_ADD(parsed->outline->slots, written);
        put_text(&parsed->outline->names, name);
    }
}

void bpki_parsed_number(parsed_chart *parsed, uint32_t table, uint32_t id, double number) {
    number_record record = {parsed->branch, table, id, number};
    data_records *part = table == TABLE_LENGTH ? &parsed->records.bars : &parsed->records.timing;
    ADD_RECORD(parsed, part->numbers, record);
}

static data_records *part_of_channel(parsed_chart *parsed, uint32_t channel) {
    bool is_timing = channel == CHANNEL_TEMPO || channel == CHANNEL_TEMPO_ID || channel == CHANNEL_STOP ||
                     channel == CHANNEL_PAUSE || channel == CHANNEL_SCROLL || channel == CHANNEL_SPEED;
    return channel == CHANNEL_BAR ? &parsed->records.bars
           : is_timing            ? &parsed->records.timing
                                  : &parsed->records.objects;
}

void bpki_parsed_line(parsed_chart *parsed, uint32_t measure, uint32_t channel, uint32_t slot_count) {
    line_record line = {parsed->branch, parsed->line, measure, channel, slot_count, 0};
    line_records *lines = &part_of_channel(parsed, channel)->lines;
    /* All that a line of rests does is make the chart reach its measure, which this one may do for it. */
    line_record *last = lines->count ? &lines->items[lines->count - 1] : NULL;
    if (last && last->object_count == 0 && last->branch == line.branch && last->measure <= measure &&
        channel != CHANNEL_PAUSE) {
        *last = line;
    } else {
        ADD_RECORD(parsed, *lines, line);
    }
}

void bpki_parsed_object(parsed_chart *parsed, uint32_t channel, object_record object) {
    data_records *part = part_of_channel(parsed, channel);
    if (++parsed->object_count <= MAX_CHART_OBJECTS && part->lines.count > 0) {
        ARRAY_ADD(part->objects, object);
        part->lines.items[part->lines.count - 1].object_count++;
    }
}

bpk_file_id bpki_parsed_file(parsed_chart *parsed, const char *name, uint8_t role) {
    file_reference reference = {parsed->name, parsed->line, name, role, parsed->guessed_encoding};
    return bpki_resolve(parsed->resolver, &reference, &parsed->missing);
}

void bpki_parsed_file_header(parsed_chart *parsed, uint32_t field, const char *key, const char *value, uint8_t role) {
    bpki_parsed_header(parsed, field, key, value, bpki_parsed_file(parsed, value, role));
}

static bool has_data_failed(const data_records *data) {
    return data->numbers.failed || data->lines.failed || data->objects.failed;
}

bpk_result bpki_parsed_check(const parsed_chart *parsed, bpk_error *error) {
    if (parsed->object_count > MAX_CHART_OBJECTS || parsed->other_count > MAX_CHART_OBJECTS) {
        return FAIL(error, BPK_ERROR_LIMIT, "the chart passes the limit of %u %s", MAX_CHART_OBJECTS,
                    parsed->object_count > MAX_CHART_OBJECTS ? "objects" : "commands");
    }
    const chart_records *records = &parsed->records;
    bool failed = parsed->owned.failed || parsed->missing.failed || parsed->resolver->failed ||
                  records->controls.failed || records->headers.failed || records->slots.failed ||
                  has_data_failed(&records->bars) || has_data_failed(&records->timing) ||
                  has_data_failed(&records->objects);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

static void hear_repair(void *user, uint32_t line, const char *what) {
    const parsed_chart *parsed = user;
    bpki_report_repair(parsed->resolver->reporter, parsed->name, line, what);
}

chart_input bpki_parsed_input(const parsed_chart *parsed, const byte_buffer parts[PART_COUNT]) {
    chart_input input = {.name = parsed->name, .file_count = source_count(parsed->resolver->source)};
    for (size_t i = 0; i < PART_COUNT; i++) {
        input.parts[i] = buffer_cursor(&parts[i]);
    }
    return input;
}

static bpk_result build(parsed_chart *parsed, repair_listener listener, byte_buffer parts[PART_COUNT],
                        bpk_chart **chart, bpk_error *error) {
    *chart = NULL;
    bpk_result result = bpki_parsed_check(parsed, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_chart_encode(&parsed->records, parts);
    for (size_t i = 0; i < PART_COUNT && result == BPK_OK; i++) {
        result = buffer_result(&parts[i], error);
    }
    chart_input input = bpki_parsed_input(parsed, parts);
    input.listener = listener;
    return result == BPK_OK ? bpki_chart_build(&input, NULL, chart, error) : result;
}

bpk_result bpki_parsed_build(parsed_chart *parsed, byte_buffer parts[PART_COUNT], bpk_chart **chart, bpk_error *error) {
    return build(parsed, (repair_listener){hear_repair, parsed}, parts, chart, error);
}

bpk_result bpki_parsed_preview(parsed_chart *parsed, bpk_chart **chart, bpk_error *error) {
    byte_buffer parts[PART_COUNT] = {0};
    bpk_result result = build(parsed, (repair_listener){0}, parts, chart, error);
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_buffer_free(&parts[i]);
    }
    return result;
}
