#include "packer/charts/compile.h"

#include "packer/base/chart_summary.h"
#include "packer/base/digest.h"
#include "packer/base/path.h"
#include "packer/charts/draft.h"
#include "packer/charts/other_draws.h"
#include "packer/charts/statistics.h"
#include "packer/text/encoding.h"

static bpk_result parse(chart_draft *draft, const source_file *file, byte_cursor bytes, byte_buffer *text,
                        bpk_error *error) {
    static const char *const json_extensions[] = {".bmson", NULL};
    bool is_json = bpki_has_extension(file->name, json_extensions);
    bool clean;
    bpk_result result = bpki_decode_text(text, bytes, is_json ? NULL : file->encoding, &clean, error);
    put_u8(text, 0);
    if (result != BPK_OK || text->failed) {
        return result != BPK_OK ? result : FAIL_MEMORY(error);
    }
    for (size_t i = 0; i + 1 < text->size; i++) {
        text->data[i] = text->data[i] ? text->data[i] : ' ';
    }
    result =
        is_json ? bpki_parse_bmson(draft, (char *)text->data, error) : bpki_parse_bms(draft, (char *)text->data, error);
    if (result == BPK_OK && !clean) {
        bpki_report_repair(
            draft->resolver->reporter, file->name, 0,
            "some bytes are no characters in the chart's encoding, and are read as U+FFFD: try --encoding");
    }
    return result;
}

static bpk_result summarise(const bpk_chart *chart, const chart_draft *draft, byte_cursor bytes,
                            compiled_chart *compiled, bpk_error *error) {
    bpk_chart_summary *summary = &compiled->summary;
    summarise_chart(&chart->info, summary);
    summary->missing_files = (uint32_t)draft->missing.count;
    const char **texts[] = {&summary->name,      &summary->title, &summary->subtitle, &summary->artist,
                            &summary->subartist, &summary->genre, &summary->level};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text(&compiled->texts, *texts[i]);
    }
    byte_cursor copies = buffer_cursor(&compiled->texts);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = take_text(&copies);
    }
    md5_of_bytes(bytes, summary->md5);
    digest_bytes(bytes, summary->sha256);
    return compiled->texts.failed ? FAIL_MEMORY(error)
                                  : bpki_count_statistics(chart, summary, &compiled->density, error);
}

bpk_result bpki_compile_chart(file_resolver *resolver, const source_file *file, byte_cursor bytes,
                              compiled_chart *compiled, bpk_chart **chart, bpk_error *error) {
    *chart = NULL;
    chart_draft draft = {.name = file->name, .resolver = resolver};
    byte_buffer text = {0};
    bpk_result result = parse(&draft, file, bytes, &text, error);
    if (result == BPK_OK) {
        result = bpki_draft_build(&draft, compiled->parts, chart, error);
    }
    if (result == BPK_OK) {
        result = summarise(*chart, &draft, bytes, compiled, error);
    }
    if (result == BPK_OK) {
        result = bpki_try_other_draws(&draft, compiled->parts, error);
    }
    bpki_report_repeats(resolver->reporter, file->name);
    bpki_draft_free(&draft);
    bpki_buffer_free(&text);
    return result;
}

void bpki_compiled_chart_free(compiled_chart *compiled) {
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_buffer_free(&compiled->parts[i]);
    }
    bpki_buffer_free(&compiled->texts);
    bpki_buffer_free(&compiled->density);
}
