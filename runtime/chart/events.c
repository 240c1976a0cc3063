/* Turns the live lines into events, in file order. */
#include "chunkspec/format.h"
#include "runtime/chart/build.h"

#include <math.h>

static uint8_t role_of_channel(uint32_t channel) {
    static const uint8_t of_first_channels[36] = {
        [CHANNEL_BGM] = BPK_OBJECT_BGM,    [CHANNEL_BAR] = BPK_OBJECT_BAR,    [CHANNEL_TEMPO] = ROLE_TEMPO,
        [CHANNEL_BASE] = BPK_OBJECT_IMAGE, [CHANNEL_MISS] = BPK_OBJECT_IMAGE, [CHANNEL_LAYER] = BPK_OBJECT_IMAGE,
        [CHANNEL_TEMPO_ID] = ROLE_TEMPO,   [CHANNEL_STOP] = ROLE_STOP,        [CHANNEL_LAYER_2] = BPK_OBJECT_IMAGE,
    };
    if (channel < COUNT_OF(of_first_channels)) {
        return of_first_channels[channel] ? of_first_channels[channel] : BPK_OBJECT_OTHER;
    }
    return channel_in_group(channel, GROUP_NOTE)        ? BPK_OBJECT_NOTE
           : channel_in_group(channel, GROUP_LONG)      ? ROLE_LONG_MARK
           : channel_in_group(channel, GROUP_INVISIBLE) ? BPK_OBJECT_INVISIBLE
           : channel_in_group(channel, GROUP_MINE)      ? BPK_OBJECT_MINE
           : channel == CHANNEL_SCROLL                  ? ROLE_SCROLL
           : channel == CHANNEL_SPEED                   ? ROLE_SPEED
           : channel == CHANNEL_PAUSE                   ? ROLE_PAUSE
                                                        : BPK_OBJECT_OTHER;
}

static bool is_on_a_key(uint8_t role) {
    return role == BPK_OBJECT_NOTE || role == ROLE_LONG_MARK || role == BPK_OBJECT_INVISIBLE || role == BPK_OBJECT_MINE;
}

static bool define_number(chart_builder *builder, const number_record *record, uint32_t id_count) {
    if (record->table == TABLE_LENGTH) {
        builder->scales[record->id] = record->number;
        builder->last_measure = record->id > builder->last_measure ? record->id : builder->last_measure;
        return true;
    }
    number_list *table = &builder->tables[record->table];
    if (!table->numbers) {
        table->numbers = builder_allocate(builder, id_count, sizeof(double));
    }
    for (; table->numbers && table->count <= record->id; table->count++) {
        table->numbers[table->count] = NAN;
    }
    if (table->numbers) {
        table->numbers[record->id] = record->number;
    }
    return table->numbers != NULL;
}

static bpk_result read_numbers(chart_builder *builder, data_reader *data, uint32_t id_count) {
    number_record record = {0};
    for (uint32_t i = 0; i < data->number_count; i++) {
        bpki_number_decode(&data->numbers, &record);
        if (!cursor_require(&data->numbers,
                            record.id < id_count && !(builder->is_bmson && record.table == TABLE_LENGTH))) {
            return FAIL_RECORDS(builder->error);
        }
        if (branch_is_live(builder, record.branch) && !define_number(builder, &record, id_count)) {
            return BPK_ERROR_MEMORY;
        }
    }
    return BPK_OK;
}

/* Takes back the line's events whose id has no number, since they must not replace anything. */
static void drop_undefined(chart_builder *builder, const line_record *line, uint8_t role, uint32_t first) {
    static const char *const repairs[TABLE_COUNT] = {
        [TABLE_BPM] = "a tempo change with no valid #BPMxx is skipped",
        [TABLE_STOP] = "a stop with no valid #STOPxx is skipped",
        [TABLE_PAUSE] = "a #STP with no length is skipped",
        [TABLE_SCROLL] = "a scroll change with no valid #SCROLLxx is skipped",
        [TABLE_SPEED] = "a speed change with no valid #SPEEDxx is skipped",
    };
    uint32_t number = TABLE_BPM + (uint32_t)(role - ROLE_TEMPO), kept = first;
    const number_list *table = &builder->tables[number];
    for (uint32_t i = first; i < builder->event_count; i++) {
        uint32_t id = builder->events[i].id;
        if (line->channel == CHANNEL_TEMPO ? id > 0 : id < table->count && !isnan(table->numbers[id])) {
            builder->events[kept++] = builder->events[i];
        } else {
            report_repair(builder, line->line, repairs[number]);
        }
    }
    builder->event_count = kept;
}

static bool read_bms_objects(const chart_builder *builder, data_reader *data, const line_record *line,
                             chart_event event) {

    double counts = event.measure == line->measure ? BPK_COUNTS_PER_MEASURE : 0;
    uint32_t slot_count = line->slot_count;
    chart_event *out = builder->events + builder->event_count, *end = out + line->object_count;
    object_record object = {0};
    event.extra = line->slot_count;
    for (; out < end; out++) {
        take_object(data, &object);
        if (object.slot >= slot_count) {
            return false;
        }
        *out = event;
        out->offset = counts * object.slot / slot_count;
        out->id = object.id;
    }

    return event.role != BPK_OBJECT_BAR || line->object_count == 0;
}

static bool read_bmson_objects(chart_builder *builder, data_reader *data, const line_record *line, chart_event event) {
    uint8_t role = event.role;
    object_record object = {0};
    for (uint32_t i = 0; i < line->object_count; i++) {
        uint32_t previous_slot = object.slot;
        take_object_with_extra(data, &object);
        bool is_layered = i > 0 && object.slot == previous_slot && (role == BPK_OBJECT_NOTE || role == ROLE_LONG_MARK);
        event.offset = (double)BPK_COUNTS_PER_MEASURE * object.slot / line->slot_count;
        event.id = object.id;
        event.extra = object.extra;
        event.role = is_layered ? ROLE_LAYERED : role;
        builder->events[builder->event_count + i] = event;
        builder->role_counts[ROLE_LAYERED] += is_layered;
        builder->highest_offset = event.offset > builder->highest_offset ? event.offset : builder->highest_offset;
    }
    return line->measure == 0;
}

static bool read_objects(chart_builder *builder, data_reader *data, const line_record *line, uint8_t role) {
    chart_event event = {.line = line->line,
                         .measure = builder->moved_to[line->measure],
                         .written_measure = (uint16_t)line->measure,
                         .channel = (uint16_t)line->channel,
                         .role = role};
    return builder->is_bmson ? read_bmson_objects(builder, data, line, event)
                             : read_bms_objects(builder, data, line, event);
}

static void keep_line(chart_builder *builder, const line_record *line, uint8_t role) {
    uint32_t first = builder->event_count;
    builder->event_count += line->object_count;
    builder->role_counts[role] += line->object_count;
    builder->channel_counts[line->channel] += line->object_count;
    builder->measure_counts[builder->moved_to[line->measure]] += line->object_count;
    uint16_t *next_measure = &builder->next_measure_of[merging_channel(line->channel)];
    builder->lines_may_overlap |=
        (role != BPK_OBJECT_BGM && line->measure < *next_measure) || builder->moved_to[line->measure] != line->measure;
    *next_measure = (uint16_t)(line->measure + 1);
    if (role != ROLE_PAUSE && line->measure > builder->last_measure) {
        builder->last_measure = line->measure;
    }
    if (is_on_a_key(role) && line->object_count > 0) {
        builder->keys_used[column_of(line->channel) / 36] |= (uint64_t)1 << line->channel % 36;
    } else if (role >= ROLE_TEMPO && role <= ROLE_SPEED) {
        drop_undefined(builder, line, role, first);
    }
}

static bpk_result read_lines(chart_builder *builder, data_reader data) {
    line_record line = {0};
    for (uint32_t i = 0; i < data.line_count; i++) {
        take_line(&data, &line);
        uint8_t role = role_of_channel(line.channel);
        if (data.lines.failed || line.object_count > data.object_count || !read_objects(builder, &data, &line, role)) {
            return FAIL_RECORDS(builder->error);
        }
        data.object_count -= line.object_count;
        if (branch_is_live(builder, line.branch)) {
            keep_line(builder, &line, role);
        }
    }
    return data.slots.failed || data.ids.failed || data.extras.failed ? FAIL_RECORDS(builder->error) : BPK_OK;
}

static void add_bar_lines(chart_builder *builder) {
    for (uint32_t measure = 0; measure <= builder->last_measure + 1; measure++) {
        builder->events[builder->event_count++] = (chart_event){.measure = builder->moved_to[measure],
                                                                .written_measure = (uint16_t)measure,
                                                                .channel = CHANNEL_BAR,
                                                                .role = BPK_OBJECT_BAR};
        builder->role_counts[BPK_OBJECT_BAR]++;
    }
}

bpk_result bpki_read_events(chart_builder *builder) {
    data_reader parts[PART_COUNT - PART_BARS];
    uint64_t object_count = 0, id_count = MAX_BMS_ID + 1;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!bpki_data_reader_open(builder->input->parts[PART_BARS + i], &parts[i])) {
            return FAIL_RECORDS(builder->error);
        }
        object_count += parts[i].object_count;
        id_count += parts[i].number_count;
    }
    if (object_count > MAX_CHART_OBJECTS || id_count > 2 * MAX_CHART_OBJECTS) {
        return FAIL(builder->error, BPK_ERROR_LIMIT, "the chart passes the limit of %u objects", MAX_CHART_OBJECTS);
    }
    for (size_t measure = 0; measure <= MEASURE_COUNT; measure++) {
        builder->scales[measure] = 1;
    }
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < COUNT_OF(parts) && result == BPK_OK; i++) {
        result = read_numbers(builder, &parts[i], (uint32_t)id_count);
    }
    if (result != BPK_OK) {
        return result;
    }
    for (uint16_t measure = MEASURE_COUNT + 1; measure-- > 0;) {
        builder->moved_to[measure] = builder->scales[measure] > 0 ? measure : builder->moved_to[measure + 1];
    }
    builder->highest_offset = BPK_COUNTS_PER_MEASURE;
    /* Each run of #LNTYPE 2 adds an event for its end. */
    uint64_t capacity = object_count * (builder->long_notes_are_runs ? 2 : 1) + MEASURE_COUNT + 2;
    builder->chart->objects = builder_allocate(builder, capacity, sizeof(bpk_object));
    builder->events = (chart_event *)(void *)builder->chart->objects;
    result = builder->events ? BPK_OK : BPK_ERROR_MEMORY;
    for (size_t i = 0; i < COUNT_OF(parts) && result == BPK_OK; i++) {
        result = read_lines(builder, parts[i]);
    }
    if (result == BPK_OK && !builder->is_bmson) {
        add_bar_lines(builder);
    }
    return result;
}
