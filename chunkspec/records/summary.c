#include "chunkspec/records/summary.h"

#include "chunkspec/base/deflate.h"
#include "chunkspec/format.h"

#include <math.h>

#define MIN_CHART_SIZE 80u
#define MAX_DIFFICULTY 5u
#define FAIL_SUMMARY(error) FAIL(error, BPK_ERROR_CORRUPT, "the song summary makes no sense")

static void encode_statistics(byte_buffer *out, const bpk_chart_summary *chart) {
    put_varint(out, chart->long_notes);
    put_varint(out, chart->scratch_notes);
    put_varint(out, chart->mines);
    put_f64(out, chart->main_bpm);
    put_varint(out, chart->peak_density);
    put_varint(out, chart->density_count);
    put_bytes(out, chart->density, chart->density_count);
    put_varint(out, (uint64_t)chart->preview_start_us);
    put_u8(out, chart->has_loudness);
    put_f64(out, chart->loudness_lufs);
}

static void decode_statistics(byte_cursor *in, bpk_chart_summary *chart) {
    chart->has_statistics = true;
    chart->long_notes = take_varint32(in);
    chart->scratch_notes = take_varint32(in);
    chart->mines = take_varint32(in);
    chart->main_bpm = take_f64(in);
    chart->peak_density = take_varint32(in);
    byte_cursor density = take_blob(in);
    chart->density = density.at;
    chart->density_count = (uint32_t)density.left;
    chart->preview_start_us = (int64_t)(take_varint(in) & INT64_MAX);
    chart->has_loudness = take_u8(in) != 0;
    chart->loudness_lufs = take_f64(in);
}

static bool are_statistics_valid(const bpk_chart_summary *chart) {
    return isfinite(chart->main_bpm) && chart->density_count <= MAX_DENSITY_SECONDS &&
           chart->preview_start_us <= chart->length_us && chart->preview_start_us <= INT64_MAX - BPK_PREVIEW_US &&
           chart->loudness_lufs < INFINITY;
}

static void encode_chart(byte_buffer *out, const bpk_chart_summary *chart) {
    const char *texts[] = {chart->name,      chart->title, chart->subtitle, chart->artist,
                           chart->subartist, chart->genre, chart->level};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text(out, texts[i]);
    }
    put_f64(out, chart->bpm);
    put_f64(out, chart->min_bpm);
    put_f64(out, chart->max_bpm);
    put_varint(out, (uint64_t)chart->length_us);
    put_varint(out, chart->mode);
    put_varint(out, chart->difficulty);
    put_varint(out, chart->total_notes);
    put_varint(out, chart->missing_files);
    put_varint(out, chart->draw_count);
    put_bytes(out, chart->md5, sizeof chart->md5);
    put_bytes(out, chart->sha256, sizeof chart->sha256);
    if (chart->has_statistics) {
        encode_statistics(out, chart);
    }
}

static bool decode_chart(byte_cursor in, bpk_chart_summary *chart) {
    *chart = (bpk_chart_summary){0};
    const char **texts[] = {&chart->name,      &chart->title, &chart->subtitle, &chart->artist,
                            &chart->subartist, &chart->genre, &chart->level};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = take_text(&in);
    }
    chart->bpm = take_f64(&in);
    chart->min_bpm = take_f64(&in);
    chart->max_bpm = take_f64(&in);
    chart->length_us = (int64_t)(take_varint(&in) & INT64_MAX);
    chart->mode = (bpk_mode)take_varint_to(&in, UINT8_MAX);
    chart->difficulty = take_varint32(&in);
    chart->total_notes = take_varint32(&in);
    chart->missing_files = take_varint32(&in);
    chart->draw_count = take_varint32(&in);
    take_copy(&in, chart->md5, sizeof chart->md5);
    take_copy(&in, chart->sha256, sizeof chart->sha256);
    if (in.left > 0) {
        /* Any trailing bytes were valid in version 1.0, so ones that make no sense as statistics are passed over. */
        byte_cursor trailing = in;
        bpk_chart_summary longer = *chart;
        decode_statistics(&trailing, &longer);
        if (!trailing.failed && are_statistics_valid(&longer)) {
            *chart = longer;
        }
    }
    return !in.failed;
}

/* A game may set the decoded size aside, and no byte stands for more than MAX_MEDIA_RATIO pixels. */
static uint64_t bytes_to_back(uint64_t decoded_size) {
    return decoded_size / (4 * (uint64_t)MAX_MEDIA_RATIO);
}

bool bpki_summary_is_valid(const song_summary *summary, uint64_t pack_size) {
    for (uint32_t i = 0; i < summary->song.chart_count; i++) {
        const bpk_chart_summary *chart = &summary->charts[i];
        if (!isfinite(chart->bpm) || !isfinite(chart->min_bpm) || !isfinite(chart->max_bpm) ||
            chart->difficulty > MAX_DIFFICULTY) {
            return false;
        }
    }
    return bytes_to_back(summary->song.decoded_size) <= pack_size;
}

/* Version 1.0 counted in the overdense images of file_check.h. Their packs open, but are believed no further. */
static void discount_overdense_images(bpk_summary *song) {
    uint64_t needed = bytes_to_back(song->decoded_size);
    if (song->image_count > 0 && needed > song->pack_size && needed / MAX_INFLATE_RATIO <= song->pack_size) {
        song->decoded_size = song->pack_size * 4 * MAX_MEDIA_RATIO;
    }
}

void bpki_summary_encode(byte_buffer *out, const song_summary *summary) {
    const bpk_summary *song = &summary->song;
    put_bytes(out, song->fingerprint, FINGERPRINT_SIZE);
    put_bytes(out, summary->origin, FINGERPRINT_SIZE);
    put_u64(out, song->source_size);
    put_u64(out, song->decoded_size);
    put_u32(out, song->file_count);
    put_u32(out, song->sound_count);
    put_u32(out, song->image_count);
    put_u8(out, (uint8_t)song->profile);
    put_u8(out, (uint8_t)song->layout);
    put_text(out, song->cover);
    put_text(out, song->preview);
    put_varint(out, song->chart_count);
    for (uint32_t i = 0; i < song->chart_count; i++) {
        byte_buffer chart = {.heap = out->heap};
        encode_chart(&chart, &summary->charts[i]);
        move_blob(out, &chart);
    }
    put_varint(out, summary->reading_revision);
    put_u8(out, summary->lists_additions);
    put_blob(out, summary->added_runs.at, summary->added_runs.left);
    if (summary->removed.left > 0) {
        put_blob(out, summary->removed.at, summary->removed.left);
    }
}

static void decode_provenance(byte_cursor in, song_summary *summary) {
    uint32_t reading_revision = take_varint32(&in);
    bool lists_additions = take_u8(&in) == 1;
    byte_cursor added_runs = take_blob(&in);
    if (!in.failed) {
        summary->reading_revision = reading_revision;
        summary->lists_additions = lists_additions;
        summary->added_runs = added_runs;
    }
    byte_cursor removed = take_blob(&in);
    if (!in.failed) {
        summary->removed = removed;
    }
}

static bpk_result decode_summary(byte_cursor in, song_summary *summary, bpk_error *error) {
    bpk_summary *song = &summary->song;
    take_copy(&in, song->fingerprint, FINGERPRINT_SIZE);
    take_copy(&in, summary->origin, FINGERPRINT_SIZE);
    song->source_size = take_u64(&in);
    song->decoded_size = take_u64(&in);
    song->file_count = take_u32(&in);
    song->sound_count = take_u32(&in);
    song->image_count = take_u32(&in);
    song->profile = (bpk_profile)take_u8(&in);
    song->layout = (bpk_layout)take_u8(&in);
    song->cover = take_text(&in);
    song->preview = take_text(&in);
    song->chart_count = take_count(&in, MIN_CHART_SIZE);
    summary->charts = bpki_allocate(&summary->heap, song->chart_count, sizeof *summary->charts, error);
    if (!summary->charts) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < song->chart_count; i++) {
        cursor_require(&in, decode_chart(take_blob(&in), &summary->charts[i]));
    }
    decode_provenance(in, summary);
    return in.failed ? FAIL_SUMMARY(error) : BPK_OK;
}

/* `chunk` has room for the whole chunk, which the summary's text then points into. */
static bpk_result read_chunk(const pack_input *input, const pack_head *head, uint8_t *chunk, song_summary *summary,
                             bpk_error *error) {
    size_t size = CHUNK_HEADER_SIZE + (size_t)head->summary_size;
    bpk_result result = bpki_input_read(input, head->size, chunk, size, error);
    if (result != BPK_OK) {
        return result;
    }
    uint8_t header[CHUNK_HEADER_SIZE];
    bpki_chunk_header(header, size, CHUNK_SUMMARY, "");
    if (memcmp(header, chunk, sizeof header) != 0 ||
        bpki_crc32(0, chunk + sizeof header, head->summary_size) != head->summary_crc) {
        return FAIL_AT(error, "", head->size, BPK_ERROR_CORRUPT, "the song summary does not match its checksum");
    }
    result = decode_summary(cursor_over(chunk + sizeof header, head->summary_size), summary, error);
    discount_overdense_images(&summary->song);
    if (result == BPK_OK && !bpki_summary_is_valid(summary, head->pack_size)) {
        return FAIL_SUMMARY(error);
    }
    return result;
}

bpk_result bpki_summary_copy(const song_summary *summary, bpk_summary **copy, bpk_error *error) {
    *copy = NULL;
    /* As in a summary that was read, the encoded bytes follow the struct, and its texts point into them. */
    byte_buffer whole = {0};
    put_bytes(&whole, &(song_summary){0}, sizeof(song_summary));
    bpki_summary_encode(&whole, summary);
    if (whole.failed) {
        bpki_buffer_free(&whole);
        return FAIL_MEMORY(error);
    }
    song_summary *opened = ITEMS(whole, song_summary);
    bpk_result result = decode_summary(cursor_over(opened + 1, whole.size - sizeof *opened), opened, error);
    if (result != BPK_OK) {
        bpk_summary_close(&opened->song);
        return result;
    }
    *copy = &opened->song;
    return BPK_OK;
}

bpk_result bpki_summary_read(const pack_input *input, const pack_head *head, bpk_summary **summary, bpk_error *error) {
    *summary = NULL;
    uint64_t size = sizeof(song_summary) + CHUNK_HEADER_SIZE + (uint64_t)head->summary_size;
    song_summary *opened = bpki_allocate(&input->heap, size, 1, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    *opened = (song_summary){.song = {.cover = "", .preview = "", .pack_size = head->pack_size}, .heap = input->heap};
    bpk_result result = head->summary_size ? read_chunk(input, head, (uint8_t *)(opened + 1), opened, error) : BPK_OK;
    if (result != BPK_OK) {
        bpk_summary_close(&opened->song);
        return result;
    }
    *summary = &opened->song;
    return BPK_OK;
}

bpk_result bpki_summary_open(pack_input input, const bpk_open_options *options, bpk_summary **summary,
                             bpk_error *error) {
    *summary = NULL;
    pack_head head;
    bpk_result result = bpki_input_configure(&input, options, error);
    if (result == BPK_OK) {
        result = bpki_head_read(&input, &head, error);
    }
    return result == BPK_OK ? bpki_summary_read(&input, &head, summary, error) : result;
}

bpk_result bpk_summary_open_memory(const void *data, size_t size, const bpk_open_options *options,
                                   bpk_summary **summary, bpk_error *error) {
    return bpki_summary_open((pack_input){.memory = data, .size = size}, options, summary, error);
}

bpk_result bpk_summary_open_callback(bpk_read_fn read, void *user, uint64_t size, const bpk_open_options *options,
                                     bpk_summary **summary, bpk_error *error) {
    return bpki_summary_open((pack_input){.read = read, .user = user, .is_callers = true, .size = size}, options,
                             summary, error);
}

void bpk_summary_close(bpk_summary *summary) {
    song_summary *whole = (song_summary *)summary;
    if (whole) {
        bpki_release(&whole->heap, whole->charts);
        bpki_release(&whole->heap, whole);
    }
}

const bpk_chart_summary *bpk_summary_chart(const bpk_summary *summary, uint32_t index) {
    return index < summary->chart_count ? &((const song_summary *)summary)->charts[index] : NULL;
}
