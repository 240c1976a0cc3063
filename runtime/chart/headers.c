/* The live headers, and what they say about the chart. The later one wins. */
#include "runtime/chart/build.h"

static void apply_text(bpk_chart_info *info, const header_record *header) {
    const char **const texts[] = {
        [FIELD_TITLE] = &info->title,         [FIELD_SUBTITLE] = &info->subtitle, [FIELD_ARTIST] = &info->artist,
        [FIELD_SUBARTIST] = &info->subartist, [FIELD_GENRE] = &info->genre,       [FIELD_LEVEL] = &info->level,
    };
    if (header->field != FIELD_NONE && header->field < COUNT_OF(texts)) {
        *texts[header->field] = header->value;
    }
}

static void apply_number(chart_builder *builder, uint32_t field, double number) {
    bpk_chart_info *info = &builder->chart->info;
    bpk_file_id *const files[] = {&info->stage_image, &info->banner_image, &info->back_image, &info->preview_sound};
    switch (field) {
    case FIELD_BPM:
        info->bpm = number;
        break;
    case FIELD_TOTAL:
        info->total = number;
        break;
    case FIELD_TOTAL_PERCENT:
        builder->total_percent = number;
        break;
    case FIELD_RANK:
        info->rank = (uint32_t)number;
        info->judge_percent = 0;
        break;
    case FIELD_JUDGE_PERCENT:
        info->judge_percent = number;
        break;
    case FIELD_DIFFICULTY:
        info->difficulty = (uint32_t)number;
        break;
    case FIELD_VOLUME:
        info->volume = number / 100;
        break;
    case FIELD_LNTYPE:
        builder->long_notes_are_runs = number == 2;
        break;
    case FIELD_LNOBJ:
        builder->long_end_id = (uint32_t)number;
        break;
    case FIELD_LNMODE:
        info->long_mode = (bpk_long_mode)(uint32_t)number;
        break;
    default:
        if (field - FIELD_STAGE < COUNT_OF(files)) {
            *files[field - FIELD_STAGE] = number < builder->input->file_count ? (bpk_file_id)number : BPK_NO_FILE;
        }
    }
}

static void set_defaults(chart_builder *builder) {
    bpk_chart_info *info = &builder->chart->info;
    info->title = info->subtitle = info->artist = info->subartist = info->genre = info->level = "";
    info->stage_image = info->banner_image = info->back_image = info->preview_sound = BPK_NO_FILE;
    info->rank = 2;
    info->volume = 1;
    builder->total_percent = 100;
}

bpk_result bpki_read_headers(chart_builder *builder) {
    bpk_chart *chart = builder->chart;
    byte_cursor part = builder->input->parts[PART_HEADERS];
    size_t size = part.left, name_size = strlen(builder->input->name) + 1;
    chart->text = builder_allocate(builder, (uint64_t)size + name_size, 1);
    if (!chart->text) {
        return BPK_ERROR_MEMORY;
    }
    take_copy(&part, chart->text, size);
    chart->info.name = memcpy(chart->text + size, builder->input->name, name_size);
    set_defaults(builder);

    byte_cursor in = cursor_over(chart->text, size);
    uint32_t base = chart->info.id_base = take_varint32(&in);
    cursor_require(&in, base == 36 || base == 62 || base == BMSON_ID_BASE);
    builder->is_bmson = base == BMSON_ID_BASE;
    builder->fixed_mode = take_varint32(&in);
    uint32_t count = take_count(&in, 4);
    chart->headers = builder_allocate(builder, count, sizeof *chart->headers);
    if (!chart->headers) {
        return BPK_ERROR_MEMORY;
    }
    header_record header = {0};
    for (uint32_t i = 0; i < count; i++) {
        bpki_header_decode(&in, &header);
        if (!in.failed && branch_is_live(builder, header.branch)) {
            chart->headers[chart->info.header_count++] = (bpk_header){header.key, header.value};
            apply_text(&chart->info, &header);
            apply_number(builder, header.field, header.number);
        }
    }
    return in.failed ? FAIL_RECORDS(builder->error) : BPK_OK;
}

const bpk_chart_info *bpk_chart_get_info(const bpk_chart *chart) {
    return &chart->info;
}

const bpk_header *bpk_chart_header(const bpk_chart *chart, uint32_t index) {
    return index < chart->info.header_count ? &chart->headers[index] : NULL;
}

const char *bpk_chart_find_header(const bpk_chart *chart, const char *key) {
    for (uint32_t i = chart->info.header_count; i > 0; i--) {
        if (strcmp(chart->headers[i - 1].key, key) == 0) {
            return chart->headers[i - 1].value;
        }
    }
    return NULL;
}
