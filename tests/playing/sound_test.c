/* How the mixer sounds: resampling, the limiter, and fades in place of clicks. */
#include "tests/playing/rig.h"

#include <math.h>
#include <sndfile.h>

#define ONE_SOUND "#WAV01 a.wav\n#00001:01\n"
#define LIMITER_DELAY 72u /* 1.5 ms */

/* How far below a tone of amplitude 0.9 the output's departure from `amplitude` * cos(2 pi hertz t) lies, in decibels,
 * away from the sound's two ends. A wrong level or phase counts as noise. */
static double signal_to_noise(const mixer_rig *rig, uint32_t sample_rate, double hertz, double amplitude) {
    double noise = 0, signal = 0;
    for (size_t frame = 100; frame + 100 < frames_mixed(rig); frame++) {
        double expected = amplitude * cos(2 * M_PI * hertz * (double)frame / sample_rate);
        for (size_t side = 0; side < 2; side++) {
            noise += pow(sample_at(rig, frame, side) - expected, 2);
            signal += 0.9 * 0.9 / 2;
        }
    }
    return 10 * log10(signal / noise);
}

static double play_tone(uint32_t from_rate, uint32_t to_rate, double rate, double hertz, double heard_amplitude) {
    mixer_rig rig;
    rig_create(&rig, ONE_SOUND);
    rig_add_tone(&rig, "a.wav", hertz, 0.9, from_rate, 0.4);
    rig_open(&rig, (bpk_mixer_options){.sample_rate = to_rate, .flags = BPK_MIXER_NO_LIMIT});
    assert_true(bpk_mixer_set_rate(rig.mixer, rate));
    rig_mix(&rig, to_rate / 5);
    double decibels = signal_to_noise(&rig, to_rate, hertz * rate, heard_amplitude);
    rig_close(&rig);
    return decibels;
}

static void resampling_keeps_80_decibels_to_three_quarters_of_nyquist(void **state) {
    (void)state;
    static const struct {
        uint32_t from, to;
        double rate;
    } cases[] = {{44100, 48000, 1},  {48000, 44100, 1},   {22050, 48000, 1},    {8000, 96000, 1},
                 {192000, 44100, 1}, {48000, 8000, 1},    {44100, 44101, 1},    {44100, 44099, 1},
                 {48000, 48000, 2},  {48000, 48000, 0.5}, {44100, 48000, 1.37}, {48000, 44100, 0.77}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double nyquist = fmin(cases[i].from, cases[i].to / cases[i].rate) / 2;
        static const double shares[] = {0.01, 0.23, 0.41, 0.62, 0.75};
        for (size_t share = 0; share < COUNT_OF(shares); share++) {
            double decibels = play_tone(cases[i].from, cases[i].to, cases[i].rate, nyquist * shares[share], 0.9);
            if (!(decibels >= 80)) {
                fail_msg("case %zu has %.1f dB at %g of Nyquist", i, decibels, shares[share]);
            }
        }
    }
}

static void what_the_output_cannot_hold_does_not_alias(void **state) {
    (void)state;
    assert_true(play_tone(96000, 44100, 1, 28000, 0) >= 80);
    assert_true(play_tone(96000, 44100, 1, 43000, 0) >= 80);
    assert_true(play_tone(48000, 48000, 2, 16000, 0) >= 80);
}

static void the_sizes_of_the_buffers_make_no_difference(void **state) {
    (void)state;
    mixer_rig rig;
    rig_create(&rig, "#WAV01 a.wav\n#WAV02 b.wav\n#WAV03 a.wav\n#00001:01010101010101\n#00001:000202\n#00001:0303");
    rig_add_tone(&rig, "a.wav", 1000, 0.9, 44100, 1);
    rig_add_tone(&rig, "b.wav", 700, 0.9, 96000, 1);
    rig_open(&rig, (bpk_mixer_options){.flags = BPK_MIXER_NO_LIMIT});
    static float whole[2 * 2 * RATE];
    bpk_mixer_mix(rig.mixer, whole, 2 * RATE);
    bpk_mixer_seek(rig.mixer, 0);
    rig_mix(&rig, 2 * RATE);
    for (size_t frame = RATE / 200; frame < 2 * RATE; frame++) { /* after the fade of the seek */
        assert_near(sample_at(&rig, frame, 0), whole[2 * frame], 1e-6);
    }
    rig_close(&rig);
}

/* Each starts half a second after the last, which is a whole number of frames at both rates. */
static void voices_that_are_resampled_together_keep_their_own_times_and_gains(void **state) {
    (void)state;
    mixer_rig rig;
    rig_create(&rig, "#WAV01 a.wav\n#EXWAV02 v -2000 b.wav\n#WAV03 c.wav\n#00001:01020300");
    static const double hertz[] = {9001, 303, 15007}, amplitudes[] = {0.5, 0.05, 0.5};
    rig_add_tone(&rig, "a.wav", hertz[0], 0.5, 44100, 3);
    rig_add_tone(&rig, "b.wav", hertz[1], 0.5, 44100, 3);
    rig_add_tone(&rig, "c.wav", hertz[2], 0.5, 44100, 3);
    rig_open(&rig, (bpk_mixer_options){.flags = BPK_MIXER_NO_LIMIT});
    rig_mix(&rig, RATE * 3 / 2);
    for (size_t frame = RATE + 100; frame < frames_mixed(&rig); frame++) {
        double expected = 0;
        for (size_t i = 0; i < COUNT_OF(hertz); i++) {
            expected += amplitudes[i] * cos(2 * M_PI * hertz[i] * ((double)frame / RATE - 0.5 * (double)i));
        }
        assert_near(sample_at(&rig, frame, 1), expected, 1e-4);
    }
    rig_close(&rig);
}

static void the_limiter_only_delays_a_quiet_mix(void **state) {
    (void)state;
    mixer_rig rig;
    rig_create(&rig, ONE_SOUND);
    rig_add_tone(&rig, "a.wav", 440, 0.99, RATE, 0.5);
    rig_open(&rig, (bpk_mixer_options){0});
    assert_int_equal(bpk_mixer_time_us(rig.mixer), 0);
    rig_mix(&rig, LIMITER_DELAY);
    assert_int_equal(bpk_mixer_time_us(rig.mixer), 0);
    rig_mix(&rig, RATE / 2);
    byte_buffer tone = make_tone(440, 0.99, RATE, 1, 0.5);
    assert_true(sample_at(&rig, LIMITER_DELAY - 1, 0) == 0);
    for (size_t frame = 0; frame < RATE / 2; frame++) {
        require(sample_at(&rig, LIMITER_DELAY + frame, 1) * 32768 == ITEMS(tone, int16_t)[frame]);
    }
    bpki_buffer_free(&tone);
    rig_close(&rig);
}

static void the_limiter_holds_any_mix_within_full_scale(void **state) {
    (void)state;
    static const uint32_t sample_rates[] = {100, 8000, RATE, 1000000};
    for (size_t i = 0; i < COUNT_OF(sample_rates); i++) {
        mixer_rig rig;
        rig_create(&rig, "#WAV01 a.wav\n#WAV02 b.wav\n#WAV03 c.wav\n#00001:01000001\n#00001:00020202020202\n"
                         "#00001:0303030303030303030303");
        rig_add_tone(&rig, "a.wav", 30, 0.9, 44100, 0.7);
        rig_add_tone(&rig, "b.wav", 3333, 0.5, RATE, 0.05);
        rig_add_tone(&rig, "c.wav", 0, -0.99, RATE, 1.0 / RATE);
        rig_open(&rig, (bpk_mixer_options){.gain = 1 + 50 * (double)i, .sample_rate = sample_rates[i]});
        rig_mix(&rig, 2 * (size_t)sample_rates[i]);
        double peak = 0;
        for (size_t frame = 0; frame < frames_mixed(&rig); frame++) {
            peak = fmax(peak, fabs(sample_at(&rig, frame, 0)));
        }
        assert_true(peak > 0.85 && peak < 1);
        rig_close(&rig);
    }
}

static void a_limited_tone_stays_loud_and_clean(void **state) {
    (void)state;
    mixer_rig rig;
    rig_create(&rig, ONE_SOUND);
    rig_add_tone(&rig, "a.wav", 50, 0.9, RATE, 3);
    rig_open(&rig, (bpk_mixer_options){.gain = 4});
    rig_mix(&rig, 3 * RATE);
    for (size_t frame = 0; frame < 3 * RATE - LIMITER_DELAY; frame++) {
        /* The level gives way under the gain, which takes a second or so to settle. */
        assert_near(sample_at(&rig, LIMITER_DELAY + frame, 0), cos(2 * M_PI * 50 * (double)frame / RATE),
                    frame < 2 * RATE ? 0.15 : 0.005);
    }
    rig_close(&rig);
}

/* A constant of 1/8 at a gain of 2 shows what the limiter does, between bangs that pass full scale by 6 dB. */
static void open_with_bangs(mixer_rig *rig, const char *bangs) {
    rig_create(rig, bangs);
    rig_add_tone(rig, "a.wav", 0, 0.125, RATE, 10);
    rig_add_tone(rig, "b.wav", 200, 0.875, RATE, 0.05);
    rig_open(rig, (bpk_mixer_options){.gain = 2});
    rig_mix(rig, 8 * RATE);
}

static double decibels_at(const mixer_rig *rig, double seconds) {
    return 20 * log10(sample_at(rig, (size_t)(seconds * RATE), 0) / 0.25);
}

static void a_mix_that_is_too_loud_on_every_beat_does_not_pump(void **state) {
    (void)state;
    mixer_rig rig;
    open_with_bangs(&rig, ONE_SOUND "#WAV02 b.wav\n#00001:02020202\n#00101:02020202\n#00201:02020202\n#00301:02020202");
    /* Right after a bang, and right before the next. A fast release alone would swing by 6 dB. */
    assert_near(decibels_at(&rig, 7.055), -6, 0.2);
    assert_near(decibels_at(&rig, 7.49), decibels_at(&rig, 7.055), 1.5);
    rig_close(&rig);
}

static void one_bang_hardly_turns_the_song_down(void **state) {
    (void)state;
    mixer_rig rig;
    open_with_bangs(&rig, ONE_SOUND "#WAV02 b.wav\n#00001:0002");
    assert_true(decibels_at(&rig, 0.99) == 0);
    assert_near(decibels_at(&rig, 1.5), 0, 1);
    assert_true(decibels_at(&rig, 7.9) > decibels_at(&rig, 1.5));
    rig_close(&rig);
}

/* A sine starts without a step, but this one is at its peak after 0.505 s, where each test interrupts it. */
static void open_slow_sine(mixer_rig *rig, const char *chart, uint64_t flags) {
    rig_create(rig, chart);
    byte_buffer cosine = make_tone(50, 0.8, RATE, 1, 3), sine = {0};
    const size_t three_quarters_of_a_wave = RATE / 50 * 3 / 4 * sizeof(int16_t);
    put_bytes(&sine, cosine.data + three_quarters_of_a_wave, cosine.size - three_quarters_of_a_wave);
    song_add_file(&rig->song, "a.wav", make_sound_file(&sine, RATE, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    bpki_buffer_free(&cosine);
    bpki_buffer_free(&sine);
    rig_open(rig, (bpk_mixer_options){.flags = flags | BPK_MIXER_NO_LIMIT});
    rig_mix(rig, RATE * 505 / 1000);
    assert_near(last_sample(rig, 0), 0.8, 0.001);
}

enum interruption { RESTART, STOP, PAUSE, JUMP, SEEK, MUTE, INTERRUPTION_COUNT };

static void interrupt(mixer_rig *rig, enum interruption kind) {
    const int64_t trough_us = 1015000;
    if (kind == RESTART) {
        bpk_mixer_trigger(rig->mixer, 1);
    } else if (kind == STOP) {
        bpk_mixer_stop_slot(rig->mixer, 1);
    } else if (kind == PAUSE) {
        bpk_mixer_set_paused(rig->mixer, true);
        rig_mix(rig, 1000);
        bpk_mixer_set_paused(rig->mixer, false);
    } else if (kind == JUMP) {
        bpk_mixer_jump(rig->mixer, trough_us);
    } else if (kind == SEEK) {
        bpk_mixer_seek(rig->mixer, trough_us);
    } else {
        bpk_mixer_set_volume(rig->mixer, BPK_VOLUME_BACKGROUND, 0, 0);
    }
    rig_mix(rig, 2000);
}

static void no_interruption_clicks(void **state) {
    (void)state;
    /* Twice what the wave itself moves in a frame, and a fade of twice its height over 5 ms. */
    const double smooth = 2 * 0.8 * 2 * M_PI * 50 / RATE + 2 * 0.8 / (0.005 * RATE);
    for (int i = 0; i < 2 * INTERRUPTION_COUNT; i++) {
        enum interruption kind = (enum interruption)(i / 2);
        bool declicks = i % 2;
        mixer_rig rig;
        open_slow_sine(&rig, ONE_SOUND, declicks ? 0 : BPK_MIXER_NO_DECLICK);
        interrupt(&rig, kind);
        bool obeys_the_flag = kind == RESTART || kind == SEEK;
        assert_true(declicks || !obeys_the_flag ? largest_step(&rig, 0) < smooth : largest_step(&rig, 0) > 0.79);
        rig_close(&rig);
    }
}

static void a_slot_that_the_chart_restarts_fades_under_its_new_start(void **state) {
    (void)state;
    mixer_rig rig;
    rig_create(&rig, "#WAV01 a.wav\n#00001:0101");
    rig_add_tone(&rig, "a.wav", 0, 0.25, RATE, 3);
    rig_open(&rig, (bpk_mixer_options){.flags = BPK_MIXER_NO_LIMIT});
    rig_mix(&rig, 2 * RATE);
    for (size_t frame = 0; frame < 300; frame++) {
        assert_near(sample_at(&rig, RATE + frame, 0), 0.25 + 0.25 * fmax(0, 1 - (double)frame / 240), 1e-6);
    }
    bpk_mixer_seek(rig.mixer, -1000000);
    rig_mix(&rig, RATE / 2);
    bpk_mixer_seek(rig.mixer, 0);
    rig_mix(&rig, 1);
    assert_true(last_sample(&rig, 0) == 0.25); /* What begins at the place sought keeps its attack. */
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resampling_keeps_80_decibels_to_three_quarters_of_nyquist),
        cmocka_unit_test(what_the_output_cannot_hold_does_not_alias),
        cmocka_unit_test(the_sizes_of_the_buffers_make_no_difference),
        cmocka_unit_test(voices_that_are_resampled_together_keep_their_own_times_and_gains),
        cmocka_unit_test(the_limiter_only_delays_a_quiet_mix),
        cmocka_unit_test(the_limiter_holds_any_mix_within_full_scale),
        cmocka_unit_test(a_limited_tone_stays_loud_and_clean),
        cmocka_unit_test(a_mix_that_is_too_loud_on_every_beat_does_not_pump),
        cmocka_unit_test(one_bang_hardly_turns_the_song_down),
        cmocka_unit_test(no_interruption_clicks),
        cmocka_unit_test(a_slot_that_the_chart_restarts_fades_under_its_new_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
