/* song_game PATH [THREADS]: prints all that a game can learn of a song, with digests for what is long, so that its
 * folder, its zip and its pack can be compared. Findings and failures go to standard error. */
#include <bmspack/song.h>

#include "tests/faults/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MIXED_FRAMES 4800u
#define MIXED_STRETCHES 8

static bool has_failed;

static bool succeeds(bpk_result result, const bpk_error *error) {
    if (result != BPK_OK) {
        (void)fprintf(stderr, "error %d: %s: %s\n", (int)result, error->name, error->message);
        has_failed = true;
    }
    return result == BPK_OK;
}

static void hear(void *user, const bpk_finding *finding) {
    (void)user;
    (void)fprintf(stderr, "finding %d: %s: %s\n", (int)finding->kind, finding->file, finding->message);
}

static uint64_t digest_of(const void *data, uint64_t size) {
    uint64_t digest = 0;
    digest_data(&digest, data, data ? (size_t)size : 0);
    return digest;
}

static void print_tables(const bpk_chart *chart) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    uint64_t digest = 0;
    const bpk_object *object;
    for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
        DIGEST_FIELDS(&digest, object, time_us, end_position);
        DIGEST_FIELDS(&digest, object, id, long_mode);
    }
    for (uint32_t id = 0; id < info->sound_slot_count; id++) {
        digest_number(&digest, bpk_chart_sound_slot(chart, id) ? bpk_chart_sound_slot(chart, id)->file : 0);
    }
    for (uint32_t id = 0; id < info->image_slot_count; id++) {
        digest_number(&digest, bpk_chart_image_slot(chart, id) ? bpk_chart_image_slot(chart, id)->file : 0);
    }
    printf("chart %s: %s, %u notes, %" PRId64 " us, %" PRIx64 "\n", info->name, info->title, info->total_notes,
           info->length_us, digest);
}

/* Some stretches of the sound, and a frame of the animation at each. */
static void print_play(const bpk_chart *chart, const bpk_loader *loader) {
    bpk_mixer_options options = {.struct_size = sizeof options, .sample_rate = 48000, .flags = BPK_MIXER_AUTOPLAY};
    bpk_mixer *mixer;
    bpk_error error;
    if (!succeeds(bpk_mixer_open(chart, loader, &options, &mixer, &error), &error)) {
        return;
    }
    static int16_t frames[2 * MIXED_FRAMES];
    static uint8_t pixels[64 * 64 * 4];
    uint64_t heard = 0, seen = 0;
    for (int i = 0; i < MIXED_STRETCHES; i++) {
        uint32_t object = bpk_chart_get_info(chart)->object_count / MIXED_STRETCHES * (uint32_t)i;
        int64_t time_us = bpk_chart_object(chart, object) ? bpk_chart_object(chart, object)->time_us : 0;
        bpk_mixer_seek(mixer, time_us);
        bpk_mixer_mix(mixer, frames, MIXED_FRAMES);
        digest_data(&heard, frames, sizeof frames);
        succeeds(bpk_animation_draw(chart, loader, time_us, 0, pixels, 64, 64, &error), &error);
        digest_data(&seen, pixels, sizeof pixels);
    }
    printf("play %s: %" PRIx64 " %" PRIx64 "\n", bpk_chart_get_info(chart)->name, heard, seen);
    bpk_mixer_close(mixer);
}

static void print_loaded(const bpk_pack *pack, const bpk_loader *loader) {
    for (bpk_file_id id = 0; id < bpk_pack_summary(pack)->file_count; id++) {
        uint64_t frame_count;
        const int16_t *samples = bpk_loader_sound(loader, id, &frame_count);
        const uint8_t *pixels = bpk_loader_image(loader, id, 0);
        const bpk_file_info *info = samples || pixels ? bpk_file_get_info(pack, id) : NULL;
        if (info) {
            printf("loaded %s: %" PRIx64 "\n", info->name,
                   samples ? digest_of(samples, frame_count * info->channels * 2)
                           : digest_of(pixels, info->decoded_size));
        }
    }
}

/* Only the default chart is played, and before anything else has been read. */
static void print_chart(const bpk_pack *pack, const char *name, uint32_t threads) {
    uint64_t seed = 1;
    bpk_chart_options draws = {.struct_size = sizeof draws, .seed = &seed};
    bpk_loader_options options = {
        .struct_size = sizeof options, .threads = threads, .flags = threads ? 0 : BPK_LOADER_NO_THREADS};
    bpk_chart *chart;
    bpk_loader *loader = NULL;
    bpk_error error;
    if (!succeeds(bpk_chart_load(pack, name, &draws, &chart, &error), &error)) {
        return;
    }
    print_tables(chart);
    if (!name && succeeds(bpk_loader_start(pack, chart, &options, &loader, &error), &error)) {
        succeeds(bpk_loader_wait(loader, BPK_TIME_ALL, &error), &error);
        print_play(chart, loader);
        print_loaded(pack, loader);
    }
    bpk_loader_close(loader);
    bpk_chart_close(chart);
}

static void print_file(const bpk_pack *pack, bpk_file_id id) {
    const bpk_file_info *info = bpk_file_get_info(pack, id);
    size_t size = (size_t)(info->size > info->decoded_size ? info->size : info->decoded_size);
    void *bytes = size < 1u << 30 ? malloc(size + 1) : NULL;
    bpk_error error = {.message = "out of memory"};
    uint64_t original = 0, decoded = 0;
    if (succeeds(bytes ? bpk_file_read(pack, id, bytes, size, &error) : BPK_ERROR_MEMORY, &error)) {
        original = digest_of(bytes, info->size);
    }
    if (bytes && info->kind == BPK_FILE_SOUND &&
        succeeds(bpk_sound_decode(pack, id, BPK_SAMPLES_S16, bytes, size, &error), &error)) {
        decoded = digest_of(bytes, info->decoded_size);
    }
    if (bytes && info->kind == BPK_FILE_IMAGE && succeeds(bpk_image_decode(pack, id, 0, bytes, size, &error), &error)) {
        decoded = digest_of(bytes, info->decoded_size);
    }
    printf("file %s: kind %d, %" PRIu64 " bytes %" PRIx64 ", %" PRIu64 " frames at %u x %u, %u x %u, %" PRIx64 "\n",
           info->name, (int)info->kind, info->size, original, info->frame_count, info->sample_rate, info->channels,
           info->width, info->height, decoded);
    free(bytes);
}

int main(int count, char **words) {
    if (count < 2) {
        return 2;
    }
    bpk_song_options options = {.struct_size = sizeof options, .hear = hear};
    bpk_pack *pack;
    bpk_error error;
    if (!succeeds(bpk_song_open(words[1], &options, &pack, &error), &error)) {
        return 1;
    }
    print_chart(pack, NULL, count > 2 ? (uint32_t)strtoul(words[2], NULL, 10) : 2);
    const bpk_summary *summary = bpk_pack_summary(pack);
    printf("song: %u files of %" PRIu64 " bytes, cover %s, preview %s\n", summary->file_count, summary->source_size,
           summary->cover, summary->preview);
    const bpk_chart_summary *listed;
    for (uint32_t i = 0; (listed = bpk_summary_chart(summary, i)); i++) {
        printf("listed %s: %u missing, peak %u, %" PRIx64 " %" PRIx64 "\n", listed->name, listed->missing_files,
               listed->peak_density, digest_of(listed->md5, 16), digest_of(listed->sha256, 32));
        print_chart(pack, listed->name, 0);
    }
    for (bpk_file_id id = 0; id < summary->file_count; id++) {
        print_file(pack, id);
    }
    bpk_pack_close(pack);
    return has_failed;
}
