#include "packer/song/charts/compile.h"

#include "chunkspec/format.h"
#include "packer/song/base/chart_summary.h"
#include "packer/song/base/digest.h"
#include "packer/song/base/path.h"
#include "packer/song/charts/other_draws.h"
#include "packer/song/charts/parsed_chart.h"
#include "packer/song/charts/statistics.h"
#include "packer/song/text/encoding.h"

static bool is_bmson(const char *name) {
    static const char *const extensions[] = {".bmson", NULL};
    return bpki_has_extension(name, extensions);
}

static bpk_result parse(chart_draft *draft, byte_cursor bytes, const char *encoding, byte_buffer *text,
                        bpk_error *error) {
    bool clean;
    bpk_result result = bpki_decode_text(text, bytes, encoding, &clean, error);
    put_u8(text, 0);
    if (result != BPK_OK || text->failed) {
        return result != BPK_OK ? result : FAIL_MEMORY(error);
    }
    for (size_t i = 0; i + 1 < text->size; i++) {
        text->data[i] = text->data[i] ? text->data[i] : ' ';
    }
    result = (is_bmson(draft->name) ? bpki_parse_bmson : bpki_parse_bms)(draft, (char *)text->data, error);
    if (result == BPK_OK && !clean) {
        bpki_report_hinting(draft->resolver->reporter, BPK_HINT_ENCODING, BPK_FINDING_REPAIR, draft->name, 0,
                            "some bytes are no characters in the chart's encoding, and are read as U+FFFD");
    }
    return result;
}

/* Reads the chart in silence, only to see how many of its names find a file. Fails only for lack of memory. */
static bpk_result count_found_files(file_resolver *resolver, const char *name, byte_cursor bytes, const char *encoding,
                                    uint64_t *count, bpk_error *error) {
    bool was_muted = resolver->reporter->muted;
    resolver->reporter->muted = resolver->only_counts = true;
    uint64_t found_before = resolver->found_count;
    chart_draft draft = {.name = name, .resolver = resolver};
    byte_buffer text = {0};
    bpk_error fault;
    bpk_result result = parse(&draft, bytes, encoding, &text, &fault);
    bpki_draft_free(&draft);
    bpki_buffer_free(&text);
    *count = resolver->found_count - found_before;
    resolver->found_count = found_before;
    resolver->only_counts = false;
    resolver->reporter->muted = was_muted;
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

/* Much text is valid as both Japanese and Korean. The reading that names more of the song's files is the right one. */
static bpk_result guess_encoding(file_resolver *resolver, const char *name, byte_cursor bytes, const char **encoding,
                                 bpk_error *error) {
    bpk_result result = bpki_encoding_detect(bytes, encoding, error);
    if (result != BPK_OK || resolver->names.has_only_ascii) {
        return result;
    }
    const char *rival = bpki_encoding_rival(bytes, *encoding);
    if (!rival) {
        return BPK_OK;
    }
    uint64_t found = 0, found_by_rival = 0;
    result = count_found_files(resolver, name, bytes, *encoding, &found, error);
    if (result == BPK_OK) {
        result = count_found_files(resolver, name, bytes, rival, &found_by_rival, error);
    }
    if (found_by_rival > found) {
        *encoding = rival;
    }
    return result;
}

static bpk_result decode_and_parse(chart_draft *draft, const source_file *file, byte_cursor bytes, byte_buffer *text,
                                   bpk_error *error) {
    /* --encoding is not for bmson, which should be UTF-8 whatever the charts beside it are. */
    const char *encoding = is_bmson(file->name) ? "" : file->encoding;
    if (!*encoding && bpki_encoding_needs_guess(bytes)) {
        bpk_result result = guess_encoding(draft->resolver, file->name, bytes, &encoding, error);
        if (result != BPK_OK) {
            return result;
        }
        draft->guessed_encoding = is_bmson(file->name) ? NULL : encoding;
    }
    return parse(draft, bytes, encoding, text, error);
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
    draft.outline = compiled->wants_outline ? &compiled->outline : NULL;
    byte_buffer text = {0};
    bpk_result result = decode_and_parse(&draft, file, bytes, &text, error);
    if (result == BPK_OK) {
        result = bpki_draft_build(&draft, compiled->parts, chart, error);
    }
    if (result == BPK_OK) {
        result = summarise(*chart, &draft, bytes, compiled, error);
    }
    if (result == BPK_OK) {
        result = bpki_try_other_draws(&draft, compiled->parts, error);
    }
    if (result == BPK_OK && draft.outline) {
        result = bpki_outline_finish(draft.outline, &draft.records, error);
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
    bpki_outline_free(&compiled->outline);
}

bpk_result bpki_read_and_compile(file_resolver *resolver, const source_file *file, compiled_chart *compiled,
                                 bpk_chart **chart, bpk_error *error) {
    *chart = NULL;
    if (file->size > MAX_CHART_TEXT) {
        return FAIL(error, BPK_ERROR_LIMIT, "it passes the limit of 64 MiB of chart text");
    }
    byte_buffer bytes = {0};
    bpk_result result = bpki_source_read(resolver->source, file, &bytes, error);
    if (result == BPK_OK) {
        result = bpki_compile_chart(resolver, file, buffer_cursor(&bytes), compiled, chart, error);
    }
    bpki_buffer_free(&bytes);
    return result;
}

bpk_result bpki_rehearse_chart(file_resolver *resolver, const song_source *source, const source_file *file,
                               uint32_t *missing_count, bpk_error *error) {
    song_reporter silent = {.listener = source->options, .source = source->label, .muted = true};
    compiled_chart compiled = {0};
    bpk_chart *chart = NULL;
    bpk_result result = bpki_resolver_open(resolver, source, &silent, error);
    resolver->trusts_names = true;
    if (result == BPK_OK) {
        result = bpki_read_and_compile(resolver, file, &compiled, &chart, error);
    }
    resolver->reporter = NULL;
    *missing_count = compiled.summary.missing_files;
    bpk_chart_close(chart);
    bpki_compiled_chart_free(&compiled);
    return result;
}

chart_input bpki_compiled_input(const compiled_chart *compiled, uint32_t file_count, bpk_chart_options draws) {
    chart_input input = {.name = compiled->summary.name, .file_count = file_count, .options = draws};
    for (size_t i = 0; i < PART_COUNT; i++) {
        input.parts[i] = buffer_cursor(&compiled->parts[i]);
    }
    return input;
}
