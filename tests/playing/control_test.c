/* What the game's thread can ask of a mixer while it plays. These also run under ThreadSanitizer. */
#include "tests/playing/rig.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#define FADE (RATE / 200)

/* Constants of 1/8 in the background, 1/4 on the turntable and 1/2 on a key, each from time 0 for 3 seconds. */
static void open_constants(mixer_rig *rig, uint64_t flags) {
    rig_create(rig, "#WAV01 a.wav\n#WAV02 b.wav\n#WAV03 c.wav\n#00001:01\n#00016:02\n#00011:03");
    rig_add_tone(rig, "a.wav", 0, 0.125, RATE, 3);
    rig_add_tone(rig, "b.wav", 0, 0.25, RATE, 3);
    rig_add_tone(rig, "c.wav", 0, 0.5, RATE, 3);
    rig_open(rig, (bpk_mixer_options){.flags = flags});
}

static double level_after(mixer_rig *rig, size_t frame_count) {
    rig_mix(rig, frame_count);
    return last_sample(rig, 0);
}

static void each_volume_moves_its_own_sounds_in_a_straight_line(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, BPK_MIXER_AUTOPLAY | BPK_MIXER_NO_LIMIT);
    assert_true(bpk_mixer_set_volume(rig.mixer, BPK_VOLUME_KEYS, 0.5, 0));
    assert_near(level_after(&rig, FADE + 1), 0.125 + 0.75 / 2, 1e-6);
    assert_true(bpk_mixer_set_volume(rig.mixer, BPK_VOLUME_BACKGROUND, 2, 0));
    assert_near(level_after(&rig, FADE + 1), 0.25 + 0.75 / 2, 1e-6);
    assert_true(bpk_mixer_set_volume(rig.mixer, BPK_VOLUME_ALL, 0, 1000000));
    assert_near(level_after(&rig, RATE / 4 + 1), 0.625 * 0.75, 1e-6);
    assert_true(level_after(&rig, RATE) == 0);
    assert_false(bpk_mixer_set_volume(rig.mixer, BPK_VOLUME_ALL, -1, 0));
    assert_false(bpk_mixer_set_volume(rig.mixer, BPK_VOLUME_ALL, NAN, 0));
    assert_false(bpk_mixer_set_volume(rig.mixer, (bpk_volume)3, 1, 0));
    rig_close(&rig);
}

static void autoplay_goes_by_lane(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, BPK_MIXER_NO_LIMIT);
    assert_true(bpk_mixer_set_autoplay(rig.mixer, bpk_chart_get_info(rig.chart)->scratch_lanes));
    assert_true(level_after(&rig, 10) == 0.375);
    assert_true(bpk_mixer_set_autoplay(rig.mixer, UINT64_MAX) && bpk_mixer_jump(rig.mixer, 1000000));
    assert_true(level_after(&rig, FADE + 1) == 0.875);
    assert_true(bpk_mixer_stop_slot(rig.mixer, 2) && bpk_mixer_stop_slot(rig.mixer, 9999));
    assert_true(level_after(&rig, FADE + 1) == 0.625);
    rig_close(&rig);
}

static void pausing_holds_the_time_and_the_sound_goes_on_from_there(void **state) {
    (void)state;
    mixer_rig rig;
    rig_create(&rig, "#WAV01 a.wav\n#00001:01");
    rig_add_tone(&rig, "a.wav", 7, 0.5, RATE, 2);
    rig_open(&rig, (bpk_mixer_options){.flags = BPK_MIXER_NO_LIMIT});
    rig_mix(&rig, RATE / 2);
    assert_true(bpk_mixer_set_paused(rig.mixer, true));
    assert_true(level_after(&rig, 12345) == 0 && bpk_mixer_time_us(rig.mixer) == 500000);
    assert_true(bpk_mixer_set_paused(rig.mixer, false));
    assert_near(level_after(&rig, RATE / 10 + 1), 0.5 * cos(2 * M_PI * 7 * 0.6), 1e-4);
    rig_close(&rig);
}

static void the_rate_scales_the_time_and_when_sounds_come(void **state) {
    (void)state;
    static const double rates[] = {0.5, 0.8, 1.25, 2};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        mixer_rig rig;
        rig_create(&rig, "#WAV01 a.wav\n#00001:0001");
        rig_add_tone(&rig, "a.wav", 0, 0.5, RATE, 0.5);
        rig_open(&rig, (bpk_mixer_options){.flags = BPK_MIXER_NO_LIMIT});
        rig_mix(&rig, RATE / 2);
        assert_true(bpk_mixer_set_rate(rig.mixer, rates[i]));
        size_t half_a_second = (size_t)lround(RATE / 2.0 / rates[i]);
        assert_true(level_after(&rig, half_a_second - 1) == 0 && level_after(&rig, 3) > 0.2);
        assert_near(level_after(&rig, half_a_second - 100), 0.5, 1e-4);
        assert_true(level_after(&rig, 100) == 0);
        assert_near((double)bpk_mixer_time_us(rig.mixer), 1500000 + 2 * rates[i] * 1e6 / RATE, 1);
        assert_false(bpk_mixer_set_rate(rig.mixer, 0.49) || bpk_mixer_set_rate(rig.mixer, 2.01));
        rig_close(&rig);
    }
}

static void a_trigger_has_its_own_gain_pan_and_time(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, BPK_MIXER_NO_LIMIT);
    const int64_t later_us = 500000, sooner_us = 250000, past_us = -5;
    assert_true(bpk_mixer_trigger_with(
        rig.mixer, 3,
        &(bpk_trigger_options){.struct_size = sizeof(bpk_trigger_options), .pan = -1, .time_us = &later_us}));
    assert_true(bpk_mixer_trigger_with(
        rig.mixer, 2,
        &(bpk_trigger_options){
            .struct_size = sizeof(bpk_trigger_options), .gain = 2, .pan = 0.5, .time_us = &sooner_us}));
    assert_true(level_after(&rig, RATE / 4) == 0.125);
    assert_true(level_after(&rig, 1) == 0.375 && last_sample(&rig, 1) == 0.625);
    assert_true(level_after(&rig, RATE / 4 - 1) == 0.375);
    assert_true(level_after(&rig, 1) == 0.875 && last_sample(&rig, 1) == 0.625);
    assert_true(bpk_mixer_trigger_with(
        rig.mixer, 3,
        &(bpk_trigger_options){.struct_size = sizeof(bpk_trigger_options), .gain = 0.5, .time_us = &past_us}));
    assert_true(level_after(&rig, FADE + 1) == 0.625);
    assert_false(bpk_mixer_trigger_with(
        rig.mixer, 3, &(bpk_trigger_options){.struct_size = sizeof(bpk_trigger_options), .pan = 1.5}));
    rig_close(&rig);
}

static void timed_triggers_are_bounded_and_a_seek_drops_them(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, BPK_MIXER_NO_LIMIT);
    bpk_trigger_options timed = {.struct_size = sizeof timed, .time_us = &(int64_t){1000000}};
    for (int round = 0; round < 2; round++) {
        for (int waiting = 0; waiting <= 256; waiting++) {
            assert_int_equal(bpk_mixer_trigger_with(rig.mixer, 3, &timed), waiting < 256);
            rig_mix(&rig, 1);
        }
        assert_true(bpk_mixer_jump(rig.mixer, 900000));
        rig_mix(&rig, 1);
    }
    assert_true(bpk_mixer_jump(rig.mixer, 900000));
    assert_true(level_after(&rig, RATE / 2) == 0.125);
    rig_close(&rig);
}

static void minus_infinite_decibels_are_silence_everywhere(void **state) {
    (void)state;
    mixer_rig rig;
    rig_create(&rig, "#WAV01 a.wav\n#00001:01");
    rig_add_tone(&rig, "a.wav", 0, 0.5, RATE, 3);
    rig_open(&rig, (bpk_mixer_options){.gain_db = 20 * log10(0)});
    assert_true(level_after(&rig, 1000) == 0);
    rig_close(&rig);

    open_constants(&rig, BPK_MIXER_NO_LIMIT);
    bpk_trigger_options trigger = {.struct_size = sizeof trigger, .gain_db = -INFINITY};
    static const int16_t loud[] = {30000};
    bpk_own_sound own = {sizeof own, loud, 1, RATE, 1, .flags = BPK_SOUND_LOOP, .gain_db = -INFINITY};
    assert_true(bpk_mixer_trigger_with(rig.mixer, 3, &trigger) && bpk_mixer_play(rig.mixer, &own));
    assert_true(level_after(&rig, 10) == 0.125);
    trigger.gain = 2;
    trigger.gain_db = -20;
    assert_true(bpk_mixer_trigger_with(rig.mixer, 3, &trigger));
    assert_near(level_after(&rig, 10), 0.125 + 0.1, 1e-6);
    trigger.gain_db = NAN;
    assert_false(bpk_mixer_trigger_with(rig.mixer, 3, &trigger));
    rig_close(&rig);
}

static void a_note_sounds_with_all_its_layers_or_not_at_all(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, BPK_MIXER_NO_LIMIT);
    const bpk_object layer = {.id = 3}, note = {.id = 2, .layered = &layer};
    for (int waiting = 0; waiting < 255; waiting++) {
        assert_true(bpk_mixer_stop_slot(rig.mixer, 9));
    }
    assert_false(bpk_mixer_trigger_note(rig.mixer, &note, NULL));
    assert_true(bpk_mixer_trigger_note(rig.mixer, NULL, NULL));
    assert_true(level_after(&rig, 10) == 0.125);
    /* A slot that starts twice in one frame has nothing to fade. */
    assert_true(bpk_mixer_trigger_note(rig.mixer, &note, NULL) && bpk_mixer_trigger_note(rig.mixer, &note, NULL));
    assert_true(level_after(&rig, 1) == 0.875);
    rig_close(&rig);
}

static void waiting_jumps_merge_and_keep_their_place_among_the_requests(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, BPK_MIXER_NO_LIMIT);
    rig_mix(&rig, 7 * RATE);
    assert_true(bpk_mixer_ended(rig.mixer) && bpk_mixer_trigger(rig.mixer, 3));
    for (int64_t time_us = 1000; time_us <= 1000000; time_us += 1000) {
        assert_true(bpk_mixer_jump(rig.mixer, time_us));
        assert_int_equal(bpk_mixer_time_us(rig.mixer), time_us);
    }
    assert_true(!bpk_mixer_ended(rig.mixer) && bpk_mixer_trigger(rig.mixer, 2));
    assert_true(level_after(&rig, RATE / 10) == 0.375);
    assert_int_equal(bpk_mixer_time_us(rig.mixer), 1100000);
    bpk_mixer_jump(rig.mixer, 5);
    bpk_mixer_seek(rig.mixer, 2000000);
    rig_mix(&rig, RATE / 10);
    assert_int_equal(bpk_mixer_time_us(rig.mixer), 2100000);
    rig_close(&rig);
}

static bpk_own_sound sound_of(const byte_buffer *samples, uint32_t sample_rate) {
    return (bpk_own_sound){.struct_size = sizeof(bpk_own_sound),
                           .samples = ITEMS(*samples, int16_t),
                           .frame_count = ITEM_COUNT(*samples, int16_t),
                           .sample_rate = sample_rate,
                           .channels = 1};
}

static void an_own_sound_plays_beside_a_paused_chart_and_is_given_back(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, BPK_MIXER_NO_LIMIT);
    byte_buffer click = make_tone(0, 0.5, RATE, 1, 0.1);
    bpk_own_sound sound = sound_of(&click, RATE);
    sound.pan = -0.5;
    assert_true(bpk_mixer_set_paused(rig.mixer, true) && bpk_mixer_set_rate(rig.mixer, 2));
    uint32_t playing = bpk_mixer_play(rig.mixer, &sound);
    assert_true(bpk_mixer_is_playing(rig.mixer, playing));
    assert_true(level_after(&rig, RATE / 10 - 1) == 0.5 && last_sample(&rig, 1) == 0.25);
    assert_true(bpk_mixer_is_playing(rig.mixer, playing));
    assert_true(level_after(&rig, 2) == 0 && !bpk_mixer_is_playing(rig.mixer, playing));

    for (int count = 0; count <= 32; count++) {
        assert_int_equal(bpk_mixer_play(rig.mixer, &sound) != 0, count < 32);
    }
    assert_true(bpk_mixer_stop(rig.mixer, playing, 0)); /* Its number stands for none of the new ones. */
    assert_true(level_after(&rig, 2 * FADE) == 32 * 0.5);
    rig_mix(&rig, RATE / 10);
    sound.channels = 0;
    assert_int_equal(bpk_mixer_play(rig.mixer, &sound), 0);
    assert_int_equal(bpk_mixer_play(rig.mixer, NULL), 0);
    bpki_buffer_free(&click);
    rig_close(&rig);
}

static void a_preview_fades_and_loops_on_a_mixer_without_a_chart(void **state) {
    (void)state;
    mixer_rig rig = {0};
    bpk_mixer_options options = {
        .struct_size = sizeof options, .sample_rate = RATE, .format = BPK_SAMPLES_F32, .flags = BPK_MIXER_NO_LIMIT};
    assert_ok(bpk_mixer_open(NULL, NULL, &options, &rig.mixer, &error));
    byte_buffer preview = make_tone(0, 0.5, 44100, 1, 1);
    bpk_own_sound sound = sound_of(&preview, 44100);
    sound.fade_in_us = 200000;
    sound.fade_out_us = 400000;
    sound.flags = BPK_SOUND_LOOP;
    uint32_t playing = bpk_mixer_play(rig.mixer, &sound);
    rig_mix(&rig, RATE * 22 / 10);
    for (size_t frame = 0; frame < frames_mixed(&rig); frame++) {
        double seconds = fmod((double)frame / RATE, 1);
        assert_near(sample_at(&rig, frame, 0), 0.5 * fmin(1, fmin(seconds / 0.2, (1 - seconds) / 0.4)), 1e-4);
    }
    assert_true(bpk_mixer_stop(rig.mixer, playing, 200000));
    assert_near(level_after(&rig, RATE / 10 + 1), 0.25, 1e-4);
    assert_true(level_after(&rig, RATE / 10) == 0 && !bpk_mixer_is_playing(rig.mixer, playing));
    bpk_mixer_close(rig.mixer);
    bpki_buffer_free(&preview);
    bpki_buffer_free(&rig.out);
}

static void a_loop_has_no_seam_at_any_sample_rate(void **state) {
    (void)state;
    static const uint32_t sample_rates[] = {22050, RATE, 96000};
    for (size_t i = 0; i < COUNT_OF(sample_rates); i++) {
        mixer_rig rig = {0};
        assert_ok(bpk_mixer_open(NULL, NULL,
                                 &(bpk_mixer_options){.struct_size = sizeof(bpk_mixer_options),
                                                      .sample_rate = RATE,
                                                      .format = BPK_SAMPLES_F32,
                                                      .flags = BPK_MIXER_NO_LIMIT},
                                 &rig.mixer, &error));
        byte_buffer waves = make_tone(1500, 0.5, sample_rates[i], 1, 0.02);
        bpk_own_sound sound = sound_of(&waves, sample_rates[i]);
        sound.flags = BPK_SOUND_LOOP;
        assert_int_not_equal(bpk_mixer_play(rig.mixer, &sound), 0);
        rig_mix(&rig, RATE / 4);
        for (size_t frame = 50; frame < frames_mixed(&rig); frame++) {
            assert_near(sample_at(&rig, frame, 1), 0.5 * cos(2 * M_PI * 1500 * (double)frame / RATE), 1e-4);
        }
        bpk_mixer_close(rig.mixer);
        bpki_buffer_free(&waves);
        bpki_buffer_free(&rig.out);
    }
}

typedef struct audio_thread {
    bpk_mixer *mixer;
    _Atomic int64_t now_us;
    _Atomic bool stops, has_clipped;
} audio_thread;

static void *run_audio(void *argument) {
    audio_thread *audio = argument;
    for (float frames[2 * 48]; !audio->stops; audio->now_us += 1000) {
        bpk_mixer_stamp(audio->mixer, audio->now_us, 5000);
        bpk_mixer_mix(audio->mixer, frames, 48);
        audio->has_clipped |= !(fabsf(frames[0]) < 1);
    }
    return NULL;
}

static void ask_at_random(bpk_mixer *mixer, uint64_t *seed) {
    int64_t time_us = bpk_mixer_time_us(mixer) + random_below(seed, 9000);
    bpk_mixer_trigger_with(mixer, random_below(seed, 5),
                           &(bpk_trigger_options){.struct_size = sizeof(bpk_trigger_options), .time_us = &time_us});
    bpk_mixer_stop_slot(mixer, random_below(seed, 20));
    bpk_mixer_set_volume(mixer, (bpk_volume)random_below(seed, 3), 1.5, 1000);
    bpk_mixer_set_paused(mixer, random_below(seed, 5) == 0);
    bpk_mixer_set_rate(mixer, 0.5 + random_below(seed, 151) / 100.0);
    bpk_mixer_set_autoplay(mixer, random_below(seed, 256));
}

/* Each own sound is freed as soon as the mixer says that it may be, which a sanitizer would see if it were too soon. */
static void the_game_can_ask_anything_while_the_audio_runs(void **state) {
    (void)state;
    mixer_rig rig;
    open_constants(&rig, 0);
    audio_thread audio = {.mixer = rig.mixer};
    pthread_t thread;
    require(pthread_create(&thread, NULL, run_audio, &audio) == 0);
    uint64_t seed = 1;
    int64_t last_us = INT64_MIN;
    for (int round = 0; round < 100; round++) {
        byte_buffer click = make_tone(900, 0.5, 44100, 1, 0.003);
        bpk_own_sound sound = sound_of(&click, 44100);
        uint32_t playing = bpk_mixer_play(rig.mixer, &sound);
        ask_at_random(rig.mixer, &seed);
        while (bpk_mixer_is_playing(rig.mixer, playing)) {
            sched_yield();
        }
        bpki_buffer_free(&click);
        int64_t time_us = bpk_mixer_clock_us(rig.mixer, audio.now_us);
        assert_true(round < 2 || time_us >= last_us);
        last_us = time_us;
    }
    /* A jump shows at once, wherever the audio thread is. Places lie further apart than it can get meanwhile. */
    for (int64_t place_us = INT64_C(2000) << 40; place_us > 0; place_us -= INT64_C(1) << 40) {
        bpk_mixer_jump(rig.mixer, place_us);
        assert_in_range(bpk_mixer_clock_us(rig.mixer, audio.now_us) - place_us, 0, INT64_C(1) << 39);
        assert_in_range(bpk_mixer_time_us(rig.mixer) - place_us, 0, INT64_C(1) << 39);
    }
    audio.stops = true;
    pthread_join(thread, NULL);
    assert_false(audio.has_clipped);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_volume_moves_its_own_sounds_in_a_straight_line),
        cmocka_unit_test(autoplay_goes_by_lane),
        cmocka_unit_test(pausing_holds_the_time_and_the_sound_goes_on_from_there),
        cmocka_unit_test(the_rate_scales_the_time_and_when_sounds_come),
        cmocka_unit_test(a_trigger_has_its_own_gain_pan_and_time),
        cmocka_unit_test(timed_triggers_are_bounded_and_a_seek_drops_them),
        cmocka_unit_test(minus_infinite_decibels_are_silence_everywhere),
        cmocka_unit_test(a_note_sounds_with_all_its_layers_or_not_at_all),
        cmocka_unit_test(waiting_jumps_merge_and_keep_their_place_among_the_requests),
        cmocka_unit_test(an_own_sound_plays_beside_a_paused_chart_and_is_given_back),
        cmocka_unit_test(a_preview_fades_and_loops_on_a_mixer_without_a_chart),
        cmocka_unit_test(a_loop_has_no_seam_at_any_sample_rate),
        cmocka_unit_test(the_game_can_ask_anything_while_the_audio_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
