/* Calls the functions of docs/runtime.md on the sample song. manual_test.py compiles the two together. */
#include <bmspack/bmspack.h>

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-assert-side-effect)
bpk_result open_with_log(const char *path, FILE *log, bpk_pack **pack, bpk_error *error);
void fill(bpk_mixer *mixer, int16_t *frames, size_t frame_count, int64_t now_us, int64_t output_delay_us);
double scroll_position(const bpk_chart *chart, bpk_mixer *mixer, int64_t now_us);
void press(bpk_mixer *mixer, const bpk_chart *chart, uint32_t lane, int64_t pressed_us);
void draw_animation(const bpk_chart *chart, const bpk_loader *loader, int64_t time_us, bool just_missed,
                    uint8_t rgba[256 * 256 * 4]);
void set_up_practice(bpk_mixer *mixer, const bpk_chart *chart, bpk_cursor *cursor, int64_t from_us);
void hit(bpk_mixer *mixer, const bpk_object *note, double pan);
void drop_long_note(bpk_mixer *mixer, const bpk_object *note);
uint32_t loop_preview(bpk_mixer *mixer, const int16_t *samples, const bpk_file_info *info);
bpk_result load_from(const bpk_pack *pack, const bpk_chart *chart, int64_t from_us, bpk_loader **loader);
void follow_play(bpk_loader *loader, int64_t time_us);
bpk_result change_chart(bpk_loader *loader, const bpk_chart *chart);
bpk_result try_again(bpk_loader *loader);
bpk_result fetch_until(const bpk_chart *chart, bpk_loader *loader, int64_t time_us,
                       void (*download)(uint64_t offset, uint64_t size));
void print_row(const bpk_chart_summary *chart);
double gain_for(const bpk_chart_summary *chart, double target_lufs);
bpk_result load_preview(const bpk_pack *pack, const bpk_chart *chart, const bpk_chart_summary *listed,
                        bpk_loader **loader);

#define SECOND_US INT64_C(1000000)
#define BUFFER_US 10000
#define DELAY_US 30000

typedef struct game {
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
    bpk_mixer *mixer;
    int64_t now_us;
} game;

/* Lets time pass, and returns the peak of one side. */
static int play_for(game *state, int64_t time_us, int side) {
    int peak = 0;
    for (; time_us > 0; time_us -= BUFFER_US, state->now_us += BUFFER_US) {
        int16_t samples[2 * 441];
        fill(state->mixer, samples, 441, state->now_us, DELAY_US);
        for (int i = side; i < 2 * 441; i += 2) {
            peak = abs(samples[i]) > peak ? abs(samples[i]) : peak;
        }
    }
    return peak;
}

static void check_practice(game *state) {
    bpk_cursor *cursor = NULL;
    assert(bpk_cursor_open(state->chart, NULL, &cursor, NULL) == BPK_OK);
    play_for(state, 30 * SECOND_US, 0);
    double heard_seconds = 30 - 0.03 - 0.0015;
    assert(fabs(scroll_position(state->chart, state->mixer, state->now_us) -
                bpk_chart_position_at(state->chart, (int64_t)(heard_seconds * 1e6))) < 0.001);
    set_up_practice(state->mixer, state->chart, cursor, 15 * SECOND_US);
    int due_count = 0;
    for (int frame = 0; frame < 200; frame++, play_for(state, BUFFER_US, 0)) {
        int64_t time_us = bpk_mixer_clock_us(state->mixer, state->now_us);
        assert(time_us >= 15 * SECOND_US && time_us <= 15 * SECOND_US + (int64_t)frame * BUFFER_US * 3 / 4);
        for (const bpk_object *due; (due = bpk_cursor_next(cursor, time_us)); due_count++) {
            assert(time_us - due->time_us < BUFFER_US);
        }
    }
    assert(due_count > 5);
    bpk_cursor_close(cursor);
}

static void check_keys(game *state) {
    const bpk_object *note = bpk_chart_lane_note(state->chart, 0, 0);
    bpk_mixer_set_rate(state->mixer, 1);
    bpk_mixer_set_autoplay(state->mixer, 0);
    bpk_mixer_set_volume(state->mixer, BPK_VOLUME_BACKGROUND, 0, 0);
    bpk_mixer_jump(state->mixer, note->time_us - SECOND_US);
    play_for(state, 100000, 0);
    assert(play_for(state, 100000, 0) == 0);
    press(state->mixer, state->chart, 0, state->now_us);
    assert(play_for(state, BUFFER_US, 0) > 1000);
    drop_long_note(state->mixer, note);
    play_for(state, BUFFER_US, 0);
    hit(state->mixer, note, -1);
    assert(play_for(state, 780000, 0) == 0);
    assert(play_for(state, BUFFER_US, 0) > 1000 && play_for(state, BUFFER_US, 1) == 0);
}

static void check_preview_sound(const bpk_pack *pack) {
    game menu = {0};
    bpk_file_id kick = bpk_file_find(pack, "kick.wav");
    static int16_t samples[20000];
    assert(bpk_mixer_open(NULL, NULL, NULL, &menu.mixer, NULL) == BPK_OK);
    assert(bpk_sound_decode(pack, kick, BPK_SAMPLES_S16, samples, sizeof samples, NULL) == BPK_OK);
    uint32_t playing = loop_preview(menu.mixer, samples, bpk_file_get_info(pack, kick));
    play_for(&menu, 2 * SECOND_US, 0);
    assert(play_for(&menu, SECOND_US, 0) > 100 && bpk_mixer_is_playing(menu.mixer, playing));
    bpk_mixer_close(menu.mixer);
}

static void check_animation(const game *state) {
    static uint8_t usual[256 * 256 * 4], missed[sizeof usual], blank[sizeof usual];
    draw_animation(state->chart, state->loader, -1, false, blank);
    follow_play(state->loader, 20 * SECOND_US);
    assert(try_again(state->loader) == BPK_OK);
    draw_animation(state->chart, state->loader, 20 * SECOND_US, false, usual);
    draw_animation(state->chart, state->loader, 20 * SECOND_US, true, missed);
    assert(memcmp(usual, blank, sizeof usual) != 0 && memcmp(missed, blank, sizeof usual) != 0);
    assert(memcmp(usual, missed, sizeof usual) != 0);
}

static uint64_t downloaded;

static void count_download(uint64_t offset, uint64_t size) {
    (void)offset;
    downloaded += size;
}

static void check_song_list(const game *state) {
    const bpk_summary *summary = bpk_pack_summary(state->pack);
    const bpk_chart_summary *listed = bpk_summary_chart(summary, 0);
    print_row(listed);
    assert(gain_for(listed, -16) == BPK_DEFAULT_GAIN);
    assert(fabs(gain_for(&(bpk_chart_summary){.has_loudness = true, .loudness_lufs = 4}, -16) - 0.1) < 1e-9);
    bpk_loader *loader = NULL;
    assert(load_preview(state->pack, state->chart, listed, &loader) == BPK_OK);
    assert(fetch_until(state->chart, loader, 5 * SECOND_US, count_download) == BPK_OK);
    assert(summary->pack_size ? downloaded > 0 && downloaded < summary->pack_size : downloaded == 0);
    bpk_loader_close(loader);
}

int main(int argc, char **argv) {
    game state = {0};
    assert(argc == 2 && open_with_log(argv[1], stdout, &state.pack, NULL) == BPK_OK);
    assert(bpk_chart_load(state.pack, NULL, NULL, &state.chart, NULL) == BPK_OK);
    assert(load_from(state.pack, state.chart, 15 * SECOND_US, &state.loader) == BPK_OK);
    assert(bpk_loader_ready_us(state.loader) > 18 * SECOND_US);
    check_animation(&state);
    assert(bpk_mixer_open(state.chart, state.loader, NULL, &state.mixer, NULL) == BPK_OK);
    check_practice(&state);
    check_keys(&state);
    check_preview_sound(state.pack);
    check_song_list(&state);
    bpk_mixer_close(state.mixer);

    bpk_chart_close(state.chart);
    assert(bpk_chart_load(state.pack, "normal.bms", NULL, &state.chart, NULL) == BPK_OK);
    assert(change_chart(state.loader, state.chart) == BPK_OK);
    assert(bpk_mixer_open(state.chart, state.loader, NULL, &state.mixer, NULL) == BPK_OK);
    return 0;
}
// NOLINTEND(bugprone-assert-side-effect)
