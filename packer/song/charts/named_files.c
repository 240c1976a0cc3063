#include "packer/song/charts/named_files.h"

#include "chunkspec/format.h"
#include "packer/song/base/path.h"
#include "packer/song/charts/parsed_chart.h"
#include "packer/song/source/song_rules.h"
#include "packer/song/text/encoding.h"

static bool is_bmson(const source_file *chart) {
    return equals_in_any_case(bpki_extension(chart->name), ".bmson");
}

/* In a song without files, every name is a missing one. */
static bpk_result parse_alone(const source_file *chart, char *text, byte_buffer *names, bpk_error *error) {
    const bpk_packer_options options = {0};
    song_source nothing = empty_source("", &options);
    song_reporter silent = {.listener = &options, .source = "", .muted = true};
    file_resolver resolver;
    chart_draft draft = {.name = chart->name, .resolver = &resolver};
    bpk_error fault;
    bpk_result result = bpki_resolver_open(&resolver, &nothing, &silent, &fault);
    if (result == BPK_OK) {
        result = is_bmson(chart) ? bpki_parse_bmson(&draft, text, &fault) : bpki_parse_bms(&draft, text, &fault);
    }
    if (result == BPK_OK) {
        bpki_table_list_keys(&draft.missing, names);
    }
    bpki_draft_free(&draft);
    bpki_resolver_close(&resolver);
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : buffer_result(names, error);
}

static bpk_result read_as(const source_file *chart, byte_cursor bytes, const char *encoding, byte_buffer *names,
                          bpk_error *error) {
    byte_buffer text = {0};
    bool is_clean;
    bpk_result result = bpki_decode_text(&text, bytes, encoding, &is_clean, error);
    for (size_t i = 0; i < text.size; i++) {
        text.data[i] = text.data[i] ? text.data[i] : ' ';
    }
    put_u8(&text, 0);
    if (result == BPK_OK) {
        result = text.failed ? FAIL_MEMORY(error) : parse_alone(chart, (char *)text.data, names, error);
    }
    bpki_buffer_free(&text);
    return result;
}

static bpk_result read_both_ways(const source_file *chart, byte_cursor bytes, const char *encoding, named_files *named,
                                 bpk_error *error) {
    const char *rival = NULL;
    bpk_result result = BPK_OK;
    if (!encoding && bpki_encoding_needs_guess(bytes)) {
        result = bpki_encoding_detect(bytes, &encoding, error);
        rival = result == BPK_OK ? bpki_encoding_rival(bytes, encoding) : NULL;
    }
    if (result == BPK_OK) {
        result = read_as(chart, bytes, encoding, &named->readings[0], error);
    }
    return result == BPK_OK && rival ? read_as(chart, bytes, rival, &named->readings[1], error) : result;
}

bpk_result bpki_list_named_files(const song_source *source, const source_file *chart, named_files *named,
                                 bpk_error *error) {
    if (chart->size > MAX_CHART_TEXT) {
        return BPK_OK;
    }
    byte_buffer bytes = {0};
    bpk_result result = bpki_source_read(source, chart, &bytes, error);
    if (result == BPK_OK) {
        const char *encoding = *chart->encoding ? chart->encoding : source->options->encoding;
        result = read_both_ways(chart, buffer_cursor(&bytes), is_bmson(chart) ? NULL : encoding, named, error);
    }
    bpki_buffer_free(&bytes);
    return result;
}

void bpki_named_files_free(named_files *named) {
    for (size_t i = 0; i < READING_COUNT; i++) {
        bpki_buffer_free(&named->readings[i]);
    }
}

bool bpki_names_a_sound(const char *name) {
    return !bpki_has_extension(name, bpki_image_extensions) && !bpki_has_extension(name, bpki_video_extensions);
}

bpk_file_id bpki_find_named_file(name_index *index, const char *chart, const char *name) {
    file_reference reference = {
        .chart = chart, .name = name, .role = bpki_names_a_sound(name) ? ROLE_SOUND : ROLE_VISUAL};
    byte_buffer candidates = {0};
    bpki_list_candidates(index, &reference, name, &candidates);
    bpk_file_id file = candidates.size > 0 ? ITEMS(candidates, file_candidate)[0].file : BPK_NO_FILE;
    bpki_buffer_free(&candidates);
    return file;
}
