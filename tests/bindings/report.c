/* Usage: binding_report PACK. Prints all that the C runtime makes of a pack, as rows of values between tabs. Each
 * binding's tests make the same rows through that binding. */
#include <bmspack/bmspack.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A corpus song has up to a dozen, which differ in nothing that a binding sees. */
#define MOST_CHARTS 2u
#define PLAYBACK_STEPS 40
#define WINDOW_CAPACITY 4096u
#define PICTURE_WIDTH 160u
#define PICTURE_HEIGHT 120u
#define BUFFER_FRAMES 1000u
#define BUFFERS_PER_STEP 15

static bpk_error error;

static void check(bpk_result result) {
    if (result != BPK_OK) {
        (void)fprintf(stderr, "%s: %s\n", error.name, error.message);
        exit(1);
    }
}

#define NUMBERS(...) print_numbers((const double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))
#define TEXTS(...) print_texts((const char *[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))

static void start_row(const char *label) {
    printf("\n%s", label);
}

static void print_numbers(const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        printf("\t%.17g", numbers[i]);
    }
}

static void print_texts(const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        putchar('\t');
        for (const char *at = texts[i]; *at; at++) {
            putchar(strchr("\t\r\n", *at) ? ' ' : *at);
        }
    }
}

/* FNV-1a. */
static uint32_t hash_of(const void *data, size_t size) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619u;
    }
    return hash;
}

static void print_summary(const bpk_summary *song) {
    start_row("summary");
    TEXTS(song->cover, song->preview);
    NUMBERS(song->pack_size, song->source_size, song->decoded_size, song->file_count, song->sound_count,
            song->image_count, song->profile, song->layout, hash_of(song->fingerprint, sizeof song->fingerprint));
    for (uint32_t i = 0; i < song->chart_count; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(song, i);
        start_row("listed");
        TEXTS(chart->name, chart->title, chart->subtitle, chart->artist, chart->subartist, chart->genre, chart->level);
        NUMBERS(chart->bpm, chart->min_bpm, chart->max_bpm, chart->length_us, chart->mode, chart->difficulty,
                chart->total_notes, chart->missing_files, chart->draw_count, hash_of(chart->md5, sizeof chart->md5),
                hash_of(chart->sha256, sizeof chart->sha256), chart->has_statistics, chart->long_notes,
                chart->scratch_notes, chart->mines, chart->main_bpm, hash_of(chart->density, chart->density_count),
                chart->peak_density, chart->preview_start_us, chart->has_loudness, chart->loudness_lufs);
    }
}

static void print_contents(const bpk_pack *pack, bpk_file_id id, const bpk_file_info *file) {
    size_t capacity = 2 * file->decoded_size + file->size + 1;
    void *buffer = malloc(capacity);
    if (file->kind == BPK_FILE_SOUND) {
        check(bpk_sound_decode(pack, id, BPK_SAMPLES_S16, buffer, capacity, &error));
        NUMBERS(hash_of(buffer, file->decoded_size));
        check(bpk_sound_decode(pack, id, BPK_SAMPLES_F32, buffer, capacity, &error));
        NUMBERS(hash_of(buffer, 2 * file->decoded_size));
    } else if (file->kind != BPK_FILE_IMAGE) {
        check(bpk_file_read(pack, id, buffer, capacity, &error));
        NUMBERS(hash_of(buffer, file->size));
    } else if (!strstr(file->name, ".jpg")) { /* The bindings decode JPEG with stb_image, which rounds otherwise. */
        check(bpk_image_decode(pack, id, BPK_IMAGE_BLACK_TRANSPARENT, buffer, capacity, &error));
        NUMBERS(hash_of(buffer, file->decoded_size));
    }
    free(buffer);
}

static void print_files(const bpk_pack *pack) {
    const bpk_file_info *file;
    for (bpk_file_id id = 0; (file = bpk_file_get_info(pack, id)); id++) {
        start_row("file");
        TEXTS(file->name);
        NUMBERS(file->size, file->offset, file->decoded_size, file->frame_count, file->sample_rate, file->channels,
                file->width, file->height, file->kind, file->content);
        print_contents(pack, id, file);
    }
}

static void print_info(const bpk_chart_info *info) {
    start_row("chart");
    TEXTS(info->name, info->title, info->subtitle, info->artist, info->subartist, info->genre, info->level);
    NUMBERS(info->bpm, info->min_bpm, info->max_bpm, info->total, info->judge_percent, info->volume, info->length_us,
            info->end_us, info->mode, info->long_mode, info->difficulty, info->rank, info->total_notes, info->id_base,
            info->stage_image, info->banner_image, info->back_image, info->preview_sound);
    for (uint32_t i = 0; i < info->draw_count; i++) {
        NUMBERS(info->draws[i]);
    }
    for (uint32_t lane = 0; lane < info->lane_count; lane++) {
        NUMBERS(info->lane_channels[lane], info->scratch_lanes >> lane & 1);
    }
}

static void print_tables(const bpk_chart *chart) {
    const bpk_header *header;
    for (uint32_t i = 0; (header = bpk_chart_header(chart, i)); i++) {
        start_row("header");
        TEXTS(header->key, header->value);
    }
    const bpk_bar *bar;
    for (uint32_t i = 0; (bar = bpk_chart_bar(chart, i)); i++) {
        start_row("bar");
        NUMBERS(bar->time_us, bar->count, bar->length, bar->scale);
    }
    const bpk_timing *timing;
    for (uint32_t i = 0; (timing = bpk_chart_timing(chart, i)); i++) {
        start_row("timing");
        NUMBERS(timing->time_us, timing->stop_us, timing->count, timing->position, timing->bpm, timing->scroll);
    }
    const bpk_object *object;
    for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
        start_row("object");
        NUMBERS(object->time_us, object->end_us, object->count, object->end_count, object->position,
                object->end_position, object->id, object->end_id, object->value, object->channel, object->lane,
                object->kind, object->long_mode);
        for (const bpk_object *layer = object->layered; layer; layer = layer->layered) {
            NUMBERS(layer->id);
        }
    }
}

static void print_slots(const bpk_chart *chart) {
    for (uint32_t id = 0; id < bpk_chart_get_info(chart)->sound_slot_count; id++) {
        const bpk_sound_slot *slot = bpk_chart_sound_slot(chart, id);
        if (slot) {
            start_row("sound");
            NUMBERS(id, slot->start_us, slot->length_us, slot->file, slot->volume, slot->pan, slot->sample_rate);
        }
    }
    for (uint32_t id = 0; id < bpk_chart_get_info(chart)->image_slot_count; id++) {
        const bpk_image_slot *slot = bpk_chart_image_slot(chart, id);
        if (slot) {
            start_row("image");
            NUMBERS(id, slot->file, slot->keyed ? slot->color_key : -1.0);
        }
        if (slot && slot->cropped) {
            NUMBERS(slot->crop_x, slot->crop_y, slot->crop_width, slot->crop_height, slot->draw_x, slot->draw_y);
        }
    }
}

static void print_frame(const bpk_chart *chart, bpk_cursor *cursor, int64_t time_us) {
    double count = bpk_chart_count_at(chart, time_us), position = bpk_chart_position_at(chart, time_us);
    const bpk_object *note = bpk_chart_lane_sound(chart, 0, time_us);
    start_row("frame");
    NUMBERS(count, position, bpk_chart_bpm_at(chart, time_us), bpk_chart_speed_at(chart, time_us),
            bpk_chart_bar_at(chart, time_us), bpk_chart_time_at(chart, count), note ? note->id : -1.0);
    for (bpk_layer layer = BPK_LAYER_BASE; layer <= BPK_LAYER_MISS; layer++) {
        int64_t since_us = 0;
        const bpk_image_slot *slot = bpk_chart_image_at(chart, layer, time_us, &since_us);
        NUMBERS(bpk_chart_opacity_at(chart, layer, time_us), slot ? slot->file : -1.0, slot ? since_us : -1.0);
    }
    start_row("window");
    static const bpk_object *shown[WINDOW_CAPACITY];
    size_t shown_count = bpk_chart_window(chart, position, position + 4, shown, WINDOW_CAPACITY);
    for (size_t i = 0; i < shown_count; i++) {
        NUMBERS(shown[i]->count, shown[i]->channel);
    }
    start_row("due");
    for (const bpk_object *due; (due = bpk_cursor_next(cursor, time_us));) {
        NUMBERS(due->count, due->channel);
    }
    NUMBERS(bpk_cursor_ended(cursor));
}

static void print_playback(const bpk_chart *chart) {
    bpk_cursor *cursor;
    check(bpk_cursor_open(chart, NULL, &cursor, &error));
    for (int64_t step = -1; step <= PLAYBACK_STEPS + 1; step++) {
        print_frame(chart, cursor, bpk_chart_get_info(chart)->end_us / PLAYBACK_STEPS * step);
    }
    bpk_cursor_close(cursor);
}

static void print_presses_and_pictures(const bpk_chart *chart, const bpk_loader *loader) {
    for (uint32_t step = 0; step <= PLAYBACK_STEPS; step++) {
        int64_t time_us = bpk_chart_get_info(chart)->end_us / PLAYBACK_STEPS * step;
        const bpk_object *note = bpk_chart_pressed_note(chart, 0, time_us);
        static uint8_t pixels[PICTURE_WIDTH * PICTURE_HEIGHT * 4];
        /* The steps go through every set of flags. */
        check(bpk_animation_draw(chart, loader, time_us, step % 4, pixels, PICTURE_WIDTH, PICTURE_HEIGHT, &error));
        start_row("moment");
        NUMBERS(note ? note->count : -1.0, hash_of(pixels, sizeof pixels));
    }
}

static void print_mix(bpk_mixer *mixer, size_t sample_size) {
    static float samples[2 * BUFFER_FRAMES];
    start_row("mix");
    for (int i = 0; i < BUFFERS_PER_STEP; i++) {
        bpk_mixer_mix(mixer, samples, BUFFER_FRAMES);
        NUMBERS(hash_of(samples, sample_size * 2 * BUFFER_FRAMES));
    }
    NUMBERS(bpk_mixer_time_us(mixer), bpk_mixer_ended(mixer));
}

/* The whole chart on autoplay, with the defaults. */
static void print_autoplay(const bpk_chart *chart, const bpk_loader *loader) {
    bpk_mixer *mixer;
    const bpk_mixer_options options = {.struct_size = sizeof options, .flags = BPK_MIXER_AUTOPLAY};
    check(bpk_mixer_open(chart, loader, &options, &mixer, &error));
    while (!bpk_mixer_ended(mixer)) {
        print_mix(mixer, sizeof(int16_t));
    }
    bpk_mixer_close(mixer);
}

/* Each option, and each call that a game makes while the audio runs. */
static void print_controlled_play(const bpk_chart *chart, const bpk_loader *loader) {
    static const int16_t beep[] = {0, 9000, 12000, 9000, 0, -9000, -12000, -9000};
    const bpk_mixer_options options = {
        sizeof options, 0.75, 48000, BPK_SAMPLES_F32, BPK_MIXER_NO_LIMIT | BPK_MIXER_NO_DECLICK, 0};
    bpk_mixer *mixer;
    check(bpk_mixer_open(chart, loader, &options, &mixer, &error));
    bpk_mixer_trigger(mixer, 1);
    bpk_mixer_trigger_with(mixer, 2,
                           &(bpk_trigger_options){sizeof(bpk_trigger_options), 0.5, -0.25, &(int64_t){90000}, 0});
    print_mix(mixer, sizeof(float));
    bpk_mixer_stop_slot(mixer, 1);
    bpk_mixer_set_volume(mixer, BPK_VOLUME_BACKGROUND, 0.5, 100000);
    bpk_mixer_set_autoplay(mixer, 1u << 0 | 1u << 2);
    print_mix(mixer, sizeof(float));
    bpk_mixer_set_rate(mixer, 1.5);
    bpk_mixer_jump(mixer, 1500000);
    print_mix(mixer, sizeof(float));
    const bpk_own_sound sound = {sizeof sound, beep, 8, 8000, 1, 0.5, 0.75, 200, 300, BPK_SOUND_LOOP, 0};
    uint32_t playing = bpk_mixer_play(mixer, &sound);
    bpk_mixer_set_paused(mixer, true);
    print_mix(mixer, sizeof(float));
    NUMBERS(bpk_mixer_is_playing(mixer, playing));
    bpk_mixer_stop(mixer, playing, 20000);
    bpk_mixer_set_paused(mixer, false);
    print_mix(mixer, sizeof(float));
    NUMBERS(bpk_mixer_is_playing(mixer, playing));
    bpk_mixer_close(mixer);
}

static void print_chart(const bpk_pack *pack, const char *name) {
    const bpk_chart_options options = {.struct_size = sizeof options, .seed = &(uint64_t){7}};
    bpk_chart *chart;
    check(bpk_chart_load(pack, name, &options, &chart, &error));
    print_info(bpk_chart_get_info(chart));
    print_tables(chart);
    print_slots(chart);
    print_playback(chart);
    bpk_loader *loader;
    check(bpk_loader_start(pack, chart, NULL, &loader, &error));
    check(bpk_loader_wait(loader, BPK_TIME_ALL, &error));
    print_presses_and_pictures(chart, loader);
    print_autoplay(chart, loader);
    print_controlled_play(chart, loader);
    bpk_loader_close(loader);
    bpk_chart_close(chart);
}

int main(int argc, char **argv) {
    bpk_pack *pack;
    check(bpk_pack_open_file(argc == 2 ? argv[1] : "", NULL, &pack, &error));
    const bpk_summary *song = bpk_pack_summary(pack);
    print_summary(song);
    print_files(pack);
    for (uint32_t i = 0; i < song->chart_count && i < MOST_CHARTS; i++) {
        print_chart(pack, bpk_summary_chart(song, i)->name);
    }
    putchar('\n');
    bpk_pack_close(pack);
    return 0;
}
