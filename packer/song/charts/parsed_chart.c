#include "packer/song/charts/parsed_chart.h"

#include "chunkspec/format.h"
#include "runtime/chart/build.h"

#include <stdlib.h>

bpk_result bpki_outline_finish(chart_outline *outline, chart_records *records, bpk_error *error) {
    outline->data = records->objects;
    records->objects = (data_records){0};
    for (size_t i = 0; i < ITEM_COUNT(records->controls, control_record); i++) {
        const control_record *control = &ITEMS(records->controls, control_record)[i];
        bool draws = control->op == OP_RANDOM || control->op == OP_SWITCH;
        if (draws && control->value > outline->widest_draw) {
            outline->widest_draw = (uint32_t)control->value;
        }
    }
    bool failed = outline->headers.failed || outline->slots.failed || outline->names.failed;
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_outline_free(chart_outline *outline) {
    byte_buffer *arrays[] = {&outline->headers,      &outline->slots,      &outline->names,
                             &outline->data.numbers, &outline->data.lines, &outline->data.objects};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        bpki_buffer_free(arrays[i]);
    }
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

#define ARRAYS_OF(records)                                                                                             \
    {                                                                                                                  \
        &(records).controls, &(records).headers, &(records).slots, &(records).bars.numbers, &(records).bars.lines,     \
            &(records).bars.objects, &(records).timing.numbers, &(records).timing.lines, &(records).timing.objects,    \
            &(records).objects.numbers, &(records).objects.lines, &(records).objects.objects                           \
    }

void bpki_draft_free(chart_draft *draft) {
    byte_buffer *arrays[] = ARRAYS_OF(draft->records);
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        bpki_buffer_free(arrays[i]);
    }
    for (size_t i = 0; i < ITEM_COUNT(draft->owned, char *); i++) {
        free(ITEMS(draft->owned, char *)[i]);
    }
    bpki_buffer_free(&draft->owned);
    bpki_table_free(&draft->missing);
}

const char *bpki_draft_own(chart_draft *draft, char *text) {
    draft->owned.failed |= !text;
    put_bytes(&draft->owned, &text, sizeof text);
    if (draft->owned.failed) {
        free(text);
        return "";
    }
    return text;
}

void bpki_draft_add(chart_draft *draft, byte_buffer *records, const void *record, size_t size) {
    if (++draft->other_count <= MAX_CHART_OBJECTS) {
        put_bytes(records, record, size);
    }
}

void bpki_draft_header(chart_draft *draft, uint32_t field, const char *key, const char *value, double number) {
    header_record header = {draft->branch, field, key, value, number};
    bpki_draft_add(draft, &draft->records.headers, &header, sizeof header);
    if (draft->outline) {
        put_bytes(&draft->outline->headers, &(written_header){draft->line, draft->branch, field},
                  sizeof(written_header));
    }
}

void bpki_draft_slot(chart_draft *draft, slot_record slot, const char *name) {
    slot.branch = draft->branch;
    bpki_draft_add(draft, &draft->records.slots, &slot, sizeof slot);
    if (draft->outline) {
        written_slot written = {.line = draft->line,
                                .branch = slot.branch,
                                .kind = slot.kind,
                                .id = slot.id,
                                .file = slot.file,
                                .crop_source = (uint32_t)slot.values[CROP_SOURCE],
                                .name = draft->outline->names.size};
        put_bytes(&draft->outline->slots, &written, sizeof written);
        put_text(&draft->outline->names, name);
    }
}

void bpki_draft_number(chart_draft *draft, uint32_t table, uint32_t id, double number) {
    number_record record = {draft->branch, table, id, number};
    data_records *part = table == TABLE_LENGTH ? &draft->records.bars : &draft->records.timing;
    bpki_draft_add(draft, &part->numbers, &record, sizeof record);
}

static data_records *part_of_channel(chart_draft *draft, uint32_t channel) {
    bool is_timing = channel == CHANNEL_TEMPO || channel == CHANNEL_TEMPO_ID || channel == CHANNEL_STOP ||
                     channel == CHANNEL_PAUSE || channel == CHANNEL_SCROLL || channel == CHANNEL_SPEED;
    return channel == CHANNEL_BAR ? &draft->records.bars : is_timing ? &draft->records.timing : &draft->records.objects;
}

void bpki_draft_line(chart_draft *draft, uint32_t measure, uint32_t channel, uint32_t slot_count) {
    line_record line = {draft->branch, draft->line, measure, channel, slot_count, 0};
    byte_buffer *lines = &part_of_channel(draft, channel)->lines;
    /* All that a line of rests does is make the chart reach its measure, which this one may do for it. */
    line_record *last = lines->size ? &ITEMS(*lines, line_record)[ITEM_COUNT(*lines, line_record) - 1] : NULL;
    if (last && last->object_count == 0 && last->branch == line.branch && last->measure <= measure &&
        channel != CHANNEL_PAUSE) {
        *last = line;
    } else {
        bpki_draft_add(draft, lines, &line, sizeof line);
    }
}

void bpki_draft_object(chart_draft *draft, uint32_t channel, object_record object) {
    data_records *part = part_of_channel(draft, channel);
    if (++draft->object_count <= MAX_CHART_OBJECTS && part->lines.size > 0) {
        put_bytes(&part->objects, &object, sizeof object);
        ITEMS(part->lines, line_record)[ITEM_COUNT(part->lines, line_record) - 1].object_count++;
    }
}

bpk_file_id bpki_draft_file(chart_draft *draft, const char *name, uint8_t role) {
    file_reference reference = {draft->name, draft->line, name, role, draft->guessed_encoding};
    return bpki_resolve(draft->resolver, &reference, &draft->missing);
}

void bpki_draft_file_header(chart_draft *draft, uint32_t field, const char *key, const char *value, uint8_t role) {
    bpki_draft_header(draft, field, key, value, bpki_draft_file(draft, value, role));
}

bpk_result bpki_draft_check(const chart_draft *draft, bpk_error *error) {
    if (draft->object_count > MAX_CHART_OBJECTS || draft->other_count > MAX_CHART_OBJECTS) {
        return FAIL(error, BPK_ERROR_LIMIT, "the chart passes the limit of %u %s", MAX_CHART_OBJECTS,
                    draft->object_count > MAX_CHART_OBJECTS ? "objects" : "commands");
    }
    bool failed = draft->owned.failed || draft->missing.failed || draft->resolver->failed;
    const byte_buffer *arrays[] = ARRAYS_OF(draft->records);
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        failed |= arrays[i]->failed;
    }
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

static void hear_repair(void *user, uint32_t line, const char *what) {
    const chart_draft *draft = user;
    bpki_report_repair(draft->resolver->reporter, draft->name, line, what);
}

chart_input bpki_draft_input(const chart_draft *draft, const byte_buffer parts[PART_COUNT]) {
    chart_input input = {.name = draft->name, .file_count = source_count(draft->resolver->source)};
    for (size_t i = 0; i < PART_COUNT; i++) {
        input.parts[i] = buffer_cursor(&parts[i]);
    }
    return input;
}

static bpk_result build(chart_draft *draft, repair_listener listener, byte_buffer parts[PART_COUNT], bpk_chart **chart,
                        bpk_error *error) {
    *chart = NULL;
    bpk_result result = bpki_draft_check(draft, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_chart_encode(&draft->records, parts);
    for (size_t i = 0; i < PART_COUNT && result == BPK_OK; i++) {
        result = buffer_result(&parts[i], error);
    }
    chart_input input = bpki_draft_input(draft, parts);
    input.listener = listener;
    return result == BPK_OK ? bpki_chart_build(&input, NULL, chart, error) : result;
}

bpk_result bpki_draft_build(chart_draft *draft, byte_buffer parts[PART_COUNT], bpk_chart **chart, bpk_error *error) {
    return build(draft, (repair_listener){hear_repair, draft}, parts, chart, error);
}

bpk_result bpki_draft_preview(chart_draft *draft, bpk_chart **chart, bpk_error *error) {
    byte_buffer parts[PART_COUNT] = {0};
    bpk_result result = build(draft, (repair_listener){0}, parts, chart, error);
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_buffer_free(&parts[i]);
    }
    return result;
}
