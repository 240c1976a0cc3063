#include "chunkspec/records/chart.h"

#include <float.h>
#include <math.h>

bool bpki_header_number_is_valid(uint32_t field, double number) {
    static const struct {
        double min, max;
    } ranges[FIELD_COUNT] = {
        [FIELD_BPM] = {DBL_MIN, DBL_MAX},
        [FIELD_TOTAL] = {DBL_MIN, DBL_MAX},
        [FIELD_TOTAL_PERCENT] = {DBL_MIN, 1e9},
        [FIELD_RANK] = {0, 4},
        [FIELD_JUDGE_PERCENT] = {1, DBL_MAX},
        [FIELD_DIFFICULTY] = {0, 5},
        [FIELD_VOLUME] = {0, 1e6},
        [FIELD_LNTYPE] = {1, 2},
        [FIELD_LNOBJ] = {1, MAX_BMS_ID},
        [FIELD_LNMODE] = {0, 3},
        [FIELD_STAGE] = {0, UINT32_MAX},
        [FIELD_BANNER] = {0, UINT32_MAX},
        [FIELD_BACK] = {0, UINT32_MAX},
        [FIELD_PREVIEW] = {0, UINT32_MAX},
    };
    return field >= FIELD_COUNT || (number >= ranges[field].min && number <= ranges[field].max);
}

static void encode_controls(byte_buffer *out, const control_records *controls) {
    put_varint(out, controls->count);
    uint32_t line = 0;
    for (size_t i = 0; i < controls->count; i++) {
        const control_record *control = &controls->items[i];
        put_varint(out, control->op);
        put_change(out, control->line, line);
        put_signed(out, control->value);
        line = control->line;
    }
}

void bpki_control_decode(byte_cursor *in, control_record *control) {
    control->op = take_varint_to(in, OP_COUNT - 1);
    control->line = take_change(in, control->line);
    control->value = take_signed(in);
    cursor_require(in, control->value >= INT32_MIN && control->value <= INT32_MAX);
}

static void encode_headers(byte_buffer *out, const chart_records *chart) {
    put_varint(out, chart->id_base);
    put_varint(out, chart->mode);
    put_varint(out, chart->headers.count);
    uint32_t branch = 0;
    for (size_t i = 0; i < chart->headers.count; i++) {
        const header_record *header = &chart->headers.items[i];
        put_varint(out, header->branch - branch);
        put_varint(out, header->field);
        put_text(out, header->key);
        put_text(out, header->value);
        if (header->field >= FIELD_BPM) {
            put_f64(out, header->number);
        }
        branch = header->branch;
    }
}

void bpki_header_decode(byte_cursor *in, header_record *header) {
    header->branch += take_varint32(in);
    header->field = take_varint32(in);
    header->key = take_text(in);
    header->value = take_text(in);
    header->number = header->field >= FIELD_BPM ? take_f64(in) : 0;
    cursor_require(in, bpki_header_number_is_valid(header->field, header->number));
}

static void encode_slots(byte_buffer *out, const slot_records *slots) {
    put_varint(out, slots->count);
    slot_record previous = {0};
    for (size_t i = 0; i < slots->count; i++) {
        const slot_record *slot = &slots->items[i];
        put_varint(out, slot->branch - previous.branch);
        put_varint(out, slot->kind + 4 * slot->value_count);
        put_change(out, slot->id, previous.id);
        put_change(out, slot->file, previous.file);
        for (uint32_t value = 0; value < slot->value_count; value++) {
            put_signed(out, slot->values[value]);
        }
        previous = *slot;
    }
}

void bpki_slot_decode(byte_cursor *in, slot_record *slot) {
    if (slot->value_count) {
        memset(slot->values, 0, sizeof slot->values);
    }
    slot->branch += take_varint32(in);
    uint32_t shape = take_varint32(in);
    slot->kind = shape % 4;
    slot->value_count = shape / 4;
    slot->id = take_change(in, slot->id);
    slot->file = take_change(in, slot->file);
    for (uint32_t i = 0; i < slot->value_count && !in->failed; i++) {
        int64_t value = take_signed(in);
        if (i < COUNT_OF(slot->values)) {
            slot->values[i] = value;
        }
    }
}

static void encode_numbers(byte_buffer *out, const number_records *numbers) {
    number_record previous = {0};
    for (size_t i = 0; i < numbers->count; i++) {
        const number_record *number = &numbers->items[i];
        put_varint(out, number->branch - previous.branch);
        put_varint(out, number->table);
        put_change(out, number->id, previous.id);
        put_f64(out, number->number);
        previous = *number;
    }
}

void bpki_number_decode(byte_cursor *in, number_record *number) {
    number->branch += take_varint32(in);
    number->table = take_varint_to(in, TABLE_COUNT - 1);
    number->id = take_change(in, number->id);
    double value = number->number = take_f64(in);
    bool in_range = number->table == TABLE_BPM ? value > 0 : number->table >= TABLE_SCROLL || value >= 0;
    cursor_require(in, isfinite(value) && in_range && (number->table != TABLE_LENGTH || number->id < MEASURE_COUNT));
}

static void encode_data(byte_buffer *out, const data_records *data, bool with_extras) {
    byte_buffer numbers = {0}, lines = {0}, slots = {0}, ids = {0}, extras = {0};
    encode_numbers(&numbers, &data->numbers);
    line_record previous = {0};
    const object_record *object = data->objects.items;
    for (size_t i = 0; i < data->lines.count; i++) {
        const line_record *line = &data->lines.items[i];
        put_varint(&lines, line->branch - previous.branch);
        put_change(&lines, line->line, previous.line);
        put_change(&lines, line->measure, previous.measure);
        put_varint(&lines, line->channel);
        put_varint(&lines, line->slot_count);
        put_varint(&lines, line->object_count);
        object_record before = {0};
        for (uint32_t left = line->object_count; left > 0; left--, before = *object++) {
            put_varint(&slots, object->slot - before.slot);
            put_change(&ids, object->id, before.id);
            if (with_extras) {
                put_varint(&extras, object->extra);
            }
        }
        previous = *line;
    }
    put_varint(out, data->numbers.count);
    put_varint(out, data->lines.count);
    put_varint(out, data->objects.count);
    move_blob(out, &numbers);
    move_blob(out, &lines);
    move_blob(out, &slots);
    move_blob(out, &ids);
    move_blob(out, &extras);
}

bool bpki_data_reader_open(byte_cursor part, data_reader *data) {
    data->number_count = take_varint32(&part);
    data->line_count = take_varint32(&part);
    data->object_count = take_varint32(&part);
    data->numbers = take_blob(&part);
    data->lines = take_blob(&part);
    data->slots = take_blob(&part);
    data->ids = take_blob(&part);
    data->extras = take_blob(&part);
    return !part.failed && data->number_count <= data->numbers.left / 11 && data->line_count <= data->lines.left / 6 &&
           data->object_count <= data->slots.left && data->object_count <= data->ids.left;
}

void bpki_chart_encode(const chart_records *chart, byte_buffer parts[PART_COUNT]) {
    encode_controls(&parts[PART_BRANCHES], &chart->controls);
    encode_headers(&parts[PART_HEADERS], chart);
    encode_slots(&parts[PART_SLOTS], &chart->slots);
    encode_data(&parts[PART_BARS], &chart->bars, false);
    encode_data(&parts[PART_TIMING], &chart->timing, false);
    encode_data(&parts[PART_OBJECTS], &chart->objects, chart->id_base == BMSON_ID_BASE);
}
