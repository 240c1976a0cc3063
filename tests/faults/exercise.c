#include "tests/faults/exercise.h"

#include "tests/faults/digest.h"
#include "tests/faults/exercise_chart.h"

/* Like any careful game, the harness declines what is larger than it expects. */
#define MAX_BUFFER_SIZE (1u << 20)
#define STREAM_FRAMES 16u

/* A call under way. */
typedef struct pack_call {
    pack_trial *trial;
    call_outcome outcome;
    bpk_error error;
} pack_call;

static pack_call begin(pack_trial *trial, const char *name, uint64_t subject) {
    return (pack_call){.trial = trial, .outcome = {.call = name, .subject = subject}};
}

/* Returns whether the call succeeded. */
static bool finish(pack_call *call, bpk_result result) {
    if (result != BPK_OK && (call->error.result != result || !call->error.message[0])) {
        fail_msg("%s failed with %d, and its error says %d", call->outcome.call, result, call->error.result);
    }
    call->outcome.result = result;
    put_bytes(&call->trial->outcomes, &call->outcome, sizeof call->outcome);
    return result == BPK_OK;
}

static bool finish_with_data(pack_call *call, bpk_result result, const void *data, uint64_t size) {
    if (result == BPK_OK) {
        digest_data(&call->outcome.digest, data, (size_t)size);
    }
    return finish(call, result);
}

/* Without slack, so that the sanitizers see one byte too many. */
static uint8_t *exact_buffer(uint64_t size) {
    uint8_t *buffer = malloc(size ? (size_t)size : 1);
    require(buffer);
    return buffer;
}

/* A read that fails leaves rubbish behind. */
static bool read_or_fail(void *user, uint64_t offset, void *out, size_t size) {
    pack_trial *trial = user;
    require(offset <= trial->bytes.left && size <= trial->bytes.left - offset);
    if (fails_now(&trial->reads)) {
        memset(out, 0xA5, size);
        return false;
    }
    memcpy(out, trial->bytes.at + offset, size);
    return true;
}

static void digest_summary(const bpk_summary *summary, uint64_t *digest) {
    digest_text(digest, summary->cover);
    digest_text(digest, summary->preview);
    DIGEST_FIELDS(digest, summary, source_size, fingerprint);
    const bpk_chart_summary *chart;
    for (uint32_t i = 0; (chart = bpk_summary_chart(summary, i)); i++) {
        const char *texts[] = {chart->name,      chart->title, chart->subtitle, chart->artist,
                               chart->subartist, chart->genre, chart->level};
        for (size_t text = 0; text < COUNT_OF(texts); text++) {
            digest_text(digest, texts[text]);
        }
        DIGEST_FIELDS(digest, chart, bpm, sha256);
    }
}

static void read_summary(pack_trial *trial) {
    pack_call call = begin(trial, "summary", 0);
    bpk_summary *summary;
    size_t size = trial->bytes.left;
    bpk_result result =
        trial->use_callback
            ? bpk_summary_open_callback(read_or_fail, trial, size, &trial->options, &summary, &call.error)
            : bpk_summary_open_memory(trial->bytes.at, size, &trial->options, &summary, &call.error);
    require((result == BPK_OK) == (summary != NULL));
    if (summary) {
        digest_summary(summary, &call.outcome.digest);
    }
    finish(&call, result);
    bpk_summary_close(summary);
}

static void read_chunks(pack_trial *trial, const bpk_reader *reader, const bpk_chunk *chunk) {
    for (; chunk; chunk = chunk->next_sibling) {
        require(chunk->offset + chunk->stored_size <= trial->bytes.left);
        require(bpk_reader_find(reader, chunk->parent, chunk->type, chunk->name));
        if (chunk->type & BPK_TYPE_CONTAINER) {
            read_chunks(trial, reader, chunk->first_child);
        } else if ((chunk->type & BPK_TYPE_GAME) && chunk->size <= MAX_BUFFER_SIZE) {
            pack_call call = begin(trial, "chunk", bpk_hash32(chunk->name));
            uint8_t *data = exact_buffer(chunk->size);
            finish_with_data(&call, bpk_reader_read(reader, chunk, data, chunk->size, &call.error), data, chunk->size);
            free(data);
        }
    }
}

/* Reads the start, the end and the start again. A read that fails is tried once more. */
static void stream_sound(pack_trial *trial, const bpk_pack *pack, bpk_file_id id, const bpk_file_info *info) {
    pack_call call = begin(trial, "stream open", id);
    bpk_stream *stream;
    if (!finish(&call, bpk_stream_open(pack, id, BPK_SAMPLES_F32, &stream, &call.error))) {
        require(!stream);
        return;
    }
    size_t frame_size = info->channels * sizeof(float);
    uint8_t *frames = exact_buffer(STREAM_FRAMES * frame_size);
    const uint64_t starts[] = {0, info->frame_count > 10 ? info->frame_count - 10 : 0, 0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        bpk_stream_seek(stream, starts[i]);
        size_t done = 0, count;
        bool is_read = false;
        for (int attempt = 0; attempt < 2 && !is_read; attempt++) {
            call = begin(trial, i == 1 ? "stream end" : "stream start", id);
            bpk_result result =
                bpk_stream_read(stream, frames + done * frame_size, STREAM_FRAMES - done, &count, &call.error);
            done += count;
            is_read = finish_with_data(&call, result, frames, done * frame_size);
        }
        require(!is_read || done == STREAM_FRAMES || starts[i] + done == info->frame_count);
    }
    free(frames);
    bpk_stream_close(stream);
}

static void decode_media(pack_trial *trial, const bpk_pack *pack, bpk_file_id id, const bpk_file_info *info) {
    size_t size = (size_t)info->decoded_size;
    uint8_t *decoded = exact_buffer(size);
    pack_call call = begin(trial, "decode", id);
    bpk_result result = info->kind == BPK_FILE_SOUND
                            ? bpk_sound_decode(pack, id, BPK_SAMPLES_S16, decoded, size, &call.error)
                            : bpk_image_decode(pack, id, BPK_IMAGE_BLACK_TRANSPARENT, decoded, size, &call.error);
    finish_with_data(&call, result, decoded, size);
    free(decoded);
    const void *view;
    call = begin(trial, "view", id);
    result = bpk_media_view(pack, id, &view, &call.error);
    if (result != BPK_ERROR_UNSUPPORTED) {
        finish_with_data(&call, result, view, size);
    }
    if (info->kind == BPK_FILE_SOUND) {
        stream_sound(trial, pack, id, info);
    }
}

static void read_file(pack_trial *trial, const bpk_pack *pack, bpk_file_id id) {
    const bpk_file_info *info = bpk_file_get_info(pack, id);
    require(bpk_file_find(pack, info->name) == id && bpk_file_get_info(pack, info->content));
    require(info->offset == 0 || info->offset + info->size <= trial->bytes.left);
    pack_call call = begin(trial, "file info", id);
    digest_text(&call.outcome.digest, info->name);
    DIGEST_FIELDS(&call.outcome.digest, info, decoded_size, content);
    finish(&call, BPK_OK);
    if (info->size <= MAX_BUFFER_SIZE) {
        call = begin(trial, "file", id);
        uint8_t *data = exact_buffer(info->size);
        bpk_result result = bpk_file_read(pack, id, data, info->size, &call.error);
        if (result != BPK_ERROR_UNSUPPORTED) {
            finish_with_data(&call, result, data, info->size);
        }
        free(data);
    }
    if ((info->kind == BPK_FILE_SOUND || info->kind == BPK_FILE_IMAGE) && info->decoded_size <= MAX_BUFFER_SIZE) {
        decode_media(trial, pack, id, info);
    }
}

/* What a loader hands out must be right even if another file failed. */
static void read_loaded(pack_trial *trial, const bpk_pack *pack, const bpk_loader *loader) {
    const bpk_file_info *info;
    for (bpk_file_id id = 0; (info = bpk_file_get_info(pack, id)); id++) {
        uint64_t frames;
        const int16_t *samples = bpk_loader_sound(loader, id, &frames);
        const uint8_t *pixels = bpk_loader_image(loader, id, BPK_IMAGE_BLACK_TRANSPARENT);
        require(frames <= info->frame_count);
        if (pixels || (samples && frames == info->frame_count)) {
            pack_call call = begin(trial, "loaded", id);
            finish_with_data(&call, BPK_OK, pixels ? (const void *)pixels : samples, info->decoded_size);
        }
    }
}

static void mix(pack_trial *trial, const bpk_chart *chart, const bpk_loader *loader, uint64_t subject, bool is_whole) {
    pack_call call = begin(trial, "mixer", subject);
    bpk_mixer_options options = {.struct_size = sizeof options, .sample_rate = 11025, .flags = BPK_MIXER_AUTOPLAY};
    bpk_mixer *mixer;
    bpk_result result = bpk_mixer_open(chart, loader, &options, &mixer, &call.error);
    const int64_t times[] = {-1000, 250000, bpk_chart_get_info(chart)->end_us};
    for (size_t i = 0; i < COUNT_OF(times) && mixer; i++) {
        int16_t samples[2 * 32];
        bpk_mixer_seek(mixer, times[i]);
        require(bpk_mixer_trigger(mixer, (uint32_t)i + 1));
        bpk_mixer_mix(mixer, samples, COUNT_OF(samples) / 2);
        digest_data(&call.outcome.digest, samples, sizeof samples);
        digest_number(&call.outcome.digest, (uint64_t)bpk_mixer_time_us(mixer) + bpk_mixer_ended(mixer));
    }
    if (is_whole || result != BPK_OK) {
        finish(&call, result);
    }
    bpk_mixer_close(mixer);
}

static void draw(pack_trial *trial, const bpk_chart *chart, const bpk_loader *loader, uint64_t subject, bool is_whole) {
    pack_call call = begin(trial, "draw", subject);
    for (uint32_t step = 0; step < 4; step++) {
        uint8_t pixels[7 * 5 * 4];
        int64_t time_us = bpk_chart_get_info(chart)->end_us / 4 * step;
        require(bpk_animation_draw(chart, loader, time_us, step, pixels, 7, 5, NULL) == BPK_OK);
        digest_data(&call.outcome.digest, pixels, sizeof pixels);
    }
    if (is_whole) {
        finish(&call, BPK_OK);
    }
}

static void load_and_mix(pack_trial *trial, const bpk_pack *pack, const bpk_chart *chart, uint64_t subject) {
    pack_call call = begin(trial, "loader start", subject);
    bpk_loader_options options = {
        .struct_size = sizeof options, .memory_limit = 2 * MAX_BUFFER_SIZE, .flags = BPK_LOADER_NO_THREADS};
    bpk_loader *loader;
    if (!finish(&call, bpk_loader_start(pack, chart, &options, &loader, &call.error))) {
        require(!loader);
        return;
    }
    call = begin(trial, "loader wait", subject);
    bool is_whole = finish(&call, bpk_loader_wait(loader, BPK_TIME_ALL, &call.error));
    require(bpk_loader_ready_us(loader) == BPK_TIME_ALL && bpk_loader_progress(loader) == 1);
    read_loaded(trial, pack, loader);
    mix(trial, chart, loader, subject, is_whole);
    draw(trial, chart, loader, subject, is_whole);
    bpk_loader_close(loader);
}

/* Returns whether the chart has other branches. */
static bool play_chart(pack_trial *trial, const bpk_pack *pack, uint32_t number, uint32_t draw) {
    const bpk_summary *summary = bpk_pack_summary(pack);
    uint64_t subject = (uint64_t)number << 32 | draw;
    pack_call call = begin(trial, "chart", subject);
    bpk_chart_options options = {.struct_size = sizeof options, .draws = &draw, .draw_count = 1};
    bpk_chart *chart;
    bpk_result result = bpk_chart_load(pack, bpk_summary_chart(summary, number)->name, &options, &chart, &call.error);
    require((result == BPK_OK) == (chart != NULL));
    if (chart) {
        exercise_chart(chart, summary->file_count, &call.outcome.digest);
    }
    if (!finish(&call, result)) {
        return false;
    }
    call = begin(trial, "cursor", subject);
    finish(&call, exercise_cursor(chart, &call.outcome.digest, &call.error));
    load_and_mix(trial, pack, chart, subject);
    bool has_branches = bpk_chart_get_info(chart)->draw_count > 0;
    bpk_chart_close(chart);
    return has_branches;
}

void exercise_pack(pack_trial *trial) {
    trial->outcomes.size = 0;
    trial->options.struct_size = sizeof trial->options;
    read_summary(trial);
    pack_call call = begin(trial, "open", 0);
    bpk_pack *pack;
    size_t size = trial->bytes.left;
    bpk_result result = trial->use_callback
                            ? bpk_pack_open_callback(read_or_fail, trial, size, &trial->options, &pack, &call.error)
                            : bpk_pack_open_memory(trial->bytes.at, size, &trial->options, &pack, &call.error);
    if (!finish(&call, result)) {
        require(!pack);
        return;
    }
    const bpk_reader *reader = bpk_pack_reader(pack);
    call = begin(trial, "verify", 0);
    finish(&call, bpk_reader_verify(reader, &call.error));
    read_chunks(trial, reader, bpk_reader_first(reader));
    for (bpk_file_id id = 0; id < bpk_pack_summary(pack)->file_count; id++) {
        read_file(trial, pack, id);
    }
    for (uint32_t i = 0; i < bpk_pack_summary(pack)->chart_count; i++) {
        if (play_chart(trial, pack, i, 1)) {
            play_chart(trial, pack, i, 2);
        }
    }
    bpk_pack_close(pack);
}

static const call_outcome *find_outcome(const pack_trial *trial, const char *name, uint64_t subject) {
    const call_outcome *outcomes = ITEMS(trial->outcomes, call_outcome);
    for (size_t i = 0; i < ITEM_COUNT(trial->outcomes, call_outcome); i++) {
        if (outcomes[i].subject == subject && strcmp(outcomes[i].call, name) == 0) {
            return &outcomes[i];
        }
    }
    return NULL;
}

bool trial_verified(const pack_trial *trial) {
    const call_outcome *verify = find_outcome(trial, "verify", 0);
    return verify && verify->result == BPK_OK;
}

size_t trial_failures(const pack_trial *trial, bpk_result result) {
    size_t count = 0;
    for (size_t i = 0; i < ITEM_COUNT(trial->outcomes, call_outcome); i++) {
        bpk_result found = ITEMS(trial->outcomes, call_outcome)[i].result;
        count += found != BPK_OK && (result == BPK_OK || found == result);
    }
    return count;
}

const char *trial_wrong_call(const pack_trial *trial, const pack_trial *undamaged) {
    const call_outcome *right = ITEMS(undamaged->outcomes, call_outcome);
    for (size_t i = 0; i < ITEM_COUNT(trial->outcomes, call_outcome); i++) {
        const call_outcome *outcome = &ITEMS(trial->outcomes, call_outcome)[i];
        bool is_in_step = i < ITEM_COUNT(undamaged->outcomes, call_outcome) && right[i].call == outcome->call &&
                          right[i].subject == outcome->subject;
        const call_outcome *expected =
            is_in_step ? &right[i] : find_outcome(undamaged, outcome->call, outcome->subject);
        if (outcome->result == BPK_OK && (!expected || expected->digest != outcome->digest)) {
            return outcome->call;
        }
    }
    return NULL;
}
