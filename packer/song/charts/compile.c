#include "packer/song/charts/compile.h"

#include "chunkspec/format.h"
#include "packer/song/base/path.h"
#include "packer/song/charts/parsed_chart.h"
#include "packer/song/charts/statistics.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/encoding.h"

#include <md5.h>
#include <sha2.h>
#include <stdio.h>

static bool is_bmson(const char *name) {
    static const char *const extensions[] = {".bmson", NULL};
    return bpki_has_extension(name, extensions);
}

static bpk_result parse(parsed_chart *parsed, byte_cursor bytes, const char *encoding, byte_buffer *text,
                        bpk_error *error) {
    bool is_clean;
    bpk_result result = bpki_decode_text(text, bytes, encoding, &is_clean, error);
    put_u8(text, 0);
    if (result != BPK_OK || text->failed) {
        return result != BPK_OK ? result : FAIL_MEMORY(error);
    }
    for (size_t i = 0; i + 1 < text->size; i++) {
        text->data[i] = text->data[i] ? text->data[i] : ' ';
    }
    result = (is_bmson(parsed->name) ? bpki_parse_bmson : bpki_parse_bms)(parsed, (char *)text->data, error);
    if (result == BPK_OK && !is_clean) {
        bpki_report_hinting(parsed->resolver->reporter, BPK_HINT_ENCODING, BPK_FINDING_REPAIR, parsed->name, 0,
                            "some bytes are no characters in the chart's encoding, and are read as U+FFFD");
    }
    return result;
}

typedef struct reading_score {
    uint64_t found_count;
    /* Of the names that it finds only garbled. Any Japanese chart whose files a Chinese unzip has named finds them as
     * they are if it is read as Chinese, so such names count in favour of text that reads naturally. */
    int64_t doubt;
    bool is_flawless;
} reading_score;

static bool is_natural(byte_cursor bytes, const char *encoding, bool *failed) {
    byte_buffer text = {0};
    bool is_clean;
    *failed = bpki_decode_text(&text, bytes, encoding, &is_clean, NULL) != BPK_OK;
    bool reads_naturally = !*failed && is_clean && bpki_reads_naturally(buffer_cursor(&text), encoding);
    bpki_buffer_free(&text);
    return reads_naturally;
}

/* Reads the chart in silence, only to see how its names find files. Fails only for lack of memory. */
static bpk_result score_reading(file_resolver *resolver, const char *name, byte_cursor bytes, const char *encoding,
                                reading_score *score, bpk_error *error) {
    song_reporter *reporter = resolver->reporter, silent = silent_reporter(reporter);
    resolver->reporter = &silent;
    resolver->only_counts = true;
    uint64_t found_before = resolver->found_count;
    resolver->garbled_count = 0;
    resolver->misses_a_name = false;
    parsed_chart parsed = {.name = name, .resolver = resolver};
    byte_buffer text = {0};
    bpk_error fault;
    bool failed = parse(&parsed, bytes, encoding, &text, &fault) == BPK_ERROR_MEMORY;
    bpki_parsed_free(&parsed);
    bpki_buffer_free(&text);
    *score = (reading_score){resolver->found_count - found_before, (int64_t)resolver->garbled_count,
                             !resolver->misses_a_name && resolver->garbled_count == 0};
    if (!failed && score->doubt > 0 && is_natural(bytes, encoding, &failed)) {
        score->doubt = -1;
    }
    resolver->found_count = found_before;
    resolver->only_counts = false;
    resolver->reporter = reporter;
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

/* Of the encodings that fit, the one that names more of the song's files is the right one. */
static bpk_result guess_encoding(file_resolver *resolver, const char *name, byte_cursor bytes, const char **encoding,
                                 bpk_error *error) {
    bpk_result result = bpki_encoding_detect(bytes, encoding, error);
    if (result != BPK_OK || resolver->names.has_only_ascii) {
        return result;
    }
    bool failed = false;
    const char *readings[READING_COUNT] = {*encoding};
    size_t count = bpki_list_readings(bytes, readings, &failed);
    reading_score best = {0};
    for (size_t i = 0; count > 1 && i < count && !best.is_flawless && result == BPK_OK; i++) {
        reading_score score;
        result = score_reading(resolver, name, bytes, readings[i], &score, error);
        if (i == 0 || score.found_count > best.found_count ||
            (score.found_count == best.found_count && score.doubt < best.doubt)) {
            best = score;
            *encoding = readings[i];
        }
    }
    return failed ? FAIL_MEMORY(error) : result;
}

static bpk_result decode_and_parse(parsed_chart *parsed, const source_file *file, byte_cursor bytes, byte_buffer *text,
                                   bpk_error *error) {
    /* --encoding is not for bmson, which should be UTF-8 whatever the charts beside it are. */
    const char *encoding = is_bmson(file->name) ? "" : file->encoding;
    if (!*encoding && bpki_encoding_needs_guess(bytes)) {
        bpk_result result = guess_encoding(parsed->resolver, file->name, bytes, &encoding, error);
        if (result != BPK_OK) {
            return result;
        }
        parsed->guessed_encoding = is_bmson(file->name) ? NULL : encoding;
    }
    return parse(parsed, bytes, encoding, text, error);
}

/* Scores and difficulty tables know a chart by these. They come from libmd, which unlike Nettle any game may link. */
static void hash_chart(byte_cursor bytes, bpk_chart_summary *summary) {
    MD5_CTX md5;
    MD5Init(&md5);
    MD5Update(&md5, bytes.at, bytes.left);
    MD5Final(summary->md5, &md5);
    SHA2_CTX sha256;
    SHA256Init(&sha256);
    SHA256Update(&sha256, bytes.at, bytes.left);
    SHA256Final(summary->sha256, &sha256);
}

static bpk_result summarise(const bpk_chart *chart, const parsed_chart *parsed, byte_cursor bytes,
                            compiled_chart *compiled, bpk_error *error) {
    bpk_chart_summary *summary = &compiled->summary;
    summarise_chart(&chart->info, summary);
    summary->missing_files = (uint32_t)parsed->missing.count;
    const char **texts[] = {&summary->name,      &summary->title, &summary->subtitle, &summary->artist,
                            &summary->subartist, &summary->genre, &summary->level};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text(&compiled->texts, *texts[i]);
    }
    byte_cursor copies = buffer_cursor(&compiled->texts);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = take_text(&copies);
    }
    hash_chart(bytes, summary);
    return compiled->texts.failed ? FAIL_MEMORY(error)
                                  : bpki_count_statistics(chart, summary, &compiled->density, error);
}

static bpk_result build(parsed_chart *parsed, byte_cursor bytes, compiled_chart *compiled, bpk_chart **chart,
                        bpk_error *error) {
    bpk_result result = bpki_parsed_build(parsed, compiled->parts, chart, error);
    if (result != BPK_OK) {
        return result;
    }
    result = summarise(*chart, parsed, bytes, compiled, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_try_other_draws(parsed, compiled->parts, error);
    return result == BPK_OK && parsed->outline ? bpki_outline_finish(parsed->outline, &parsed->records, error) : result;
}

bpk_result bpki_compile_chart(file_resolver *resolver, const source_file *file, byte_cursor bytes,
                              compiled_chart *compiled, bpk_chart **chart, bpk_error *error) {
    *chart = NULL;
    parsed_chart parsed = {.name = file->name, .resolver = resolver};
    parsed.outline = compiled->wants_outline ? &compiled->outline : NULL;
    byte_buffer text = {0};
    bpk_result result = decode_and_parse(&parsed, file, bytes, &text, error);
    result = result == BPK_OK ? build(&parsed, bytes, compiled, chart, error) : result;
    bpki_report_repeats(resolver->reporter, file->name);
    bpki_parsed_free(&parsed);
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

bpk_result bpki_blame_chart(const song_source *source, const source_file *file, const bpk_error *fault,
                            bpk_error *error) {
    if (*fault->name) {
        return FAIL_IN(error, fault->name, fault->result, "%s", fault->message);
    }
    char cause[sizeof fault->message + 32];
    (void)snprintf(cause, sizeof cause, "the chart cannot be read: %s", fault->message);
    return bpki_fail_on_file(source, file, fault->result, cause, error);
}

bpk_result bpki_rehearse_chart(file_resolver *resolver, const song_source *source, const source_file *file,
                               uint32_t *missing_count, bpk_error *error) {
    song_reporter silent = {.source = source->label, .muted = true};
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

/* In a song without files, every name is a missing one. A chart that is no chart names none. */
static bpk_result read_as(const source_file *chart, byte_cursor bytes, const char *encoding, byte_buffer *names,
                          bpk_error *error) {
    song_source nothing = {.label = ""};
    song_reporter silent = {.source = "", .muted = true};
    file_resolver resolver;
    parsed_chart parsed = {.name = chart->name, .resolver = &resolver};
    byte_buffer text = {0};
    bpk_result result = bpki_resolver_open(&resolver, &nothing, &silent, error);
    result = result == BPK_OK ? parse(&parsed, bytes, encoding, &text, error) : result;
    if (result == BPK_OK) {
        bpki_table_list_keys(&parsed.missing, names);
    }
    bpki_parsed_free(&parsed);
    bpki_resolver_close(&resolver);
    bpki_buffer_free(&text);
    return result == BPK_ERROR_MEMORY || result == BPK_ERROR_UNSUPPORTED ? result : buffer_result(names, error);
}

static bool has_only_ascii(const byte_buffer *names) {
    for (size_t i = 0; i < names->size; i++) {
        if (names->data[i] >= 0x80) {
            return false;
        }
    }
    return true;
}

static bpk_result read_in_each_way(const source_file *chart, byte_cursor bytes, const char *encoding,
                                   named_files *named, bpk_error *error) {
    bool is_guessed = !encoding && bpki_encoding_needs_guess(bytes);
    bpk_result result = is_guessed ? bpki_encoding_detect(bytes, &encoding, error) : BPK_OK;
    result = result == BPK_OK ? read_as(chart, bytes, encoding, &named->readings[0], error) : result;
    if (result != BPK_OK || !is_guessed || has_only_ascii(&named->readings[0])) {
        return result;
    }
    bool failed = false;
    const char *readings[READING_COUNT] = {encoding};
    size_t count = bpki_list_readings(bytes, readings, &failed);
    for (size_t i = 1; i < count && result == BPK_OK; i++) {
        result = read_as(chart, bytes, readings[i], &named->readings[i], error);
    }
    return failed ? FAIL_MEMORY(error) : result;
}

bpk_result bpki_list_named_files(const song_source *source, const source_file *chart, named_files *named,
                                 bpk_error *error) {
    if (chart->size > MAX_CHART_TEXT) {
        return BPK_OK;
    }
    byte_buffer bytes = {0};
    bpk_result result = bpki_source_read(source, chart, &bytes, error);
    if (result == BPK_OK) {
        const char *encoding = *chart->encoding ? chart->encoding : source->settings.encoding;
        result = read_in_each_way(chart, buffer_cursor(&bytes), is_bmson(chart->name) ? NULL : encoding, named, error);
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
    candidate_list candidates = {0};
    bpki_list_candidates(index, &reference, name, &candidates);
    bpk_file_id file = candidates.count > 0 ? candidates.items[0].file : BPK_NO_FILE;
    ARRAY_FREE(candidates);
    return file;
}
