/* The smooth clock, against a simulated sound card. No real time passes here. */
#include "tests/playing/rig.h"

#include <math.h>

#define BOOT_US 987654321000.0 /* the caller's clock does not start at 0 */
#define DELAY_US 30000
#define FRAME_US 1000 /* the game draws this often */

typedef struct sound_card {
    bpk_mixer *mixer;
    uint32_t buffer_frames, most_lateness_us;
    double speed; /* of its crystal */
    double start_us, now_us, next_callback_us;
    int64_t frames_written;
    uint64_t seed;
} sound_card;

static sound_card open_card(uint32_t buffer_frames, uint32_t most_lateness_us, double speed, uint64_t flags) {
    sound_card card = {NULL, buffer_frames, most_lateness_us, speed, BOOT_US, BOOT_US, BOOT_US, 0, 1};
    assert_ok(bpk_mixer_open(
        NULL, NULL, &(bpk_mixer_options){.struct_size = sizeof(bpk_mixer_options), .sample_rate = RATE, .flags = flags},
        &card.mixer, &error));
    return card;
}

/* Lets one of the game's frames pass, and returns what the clock says then. */
static double next_reading(sound_card *card) {
    card->now_us += FRAME_US;
    while (card->next_callback_us <= card->now_us) {
        static int16_t frames[2 * 2048];
        bpk_mixer_stamp(card->mixer, llround(card->next_callback_us), DELAY_US);
        bpk_mixer_mix(card->mixer, frames, card->buffer_frames);
        card->frames_written += card->buffer_frames;
        double punctual_us = card->start_us + (double)card->frames_written * 1e6 / RATE / card->speed;
        card->next_callback_us = punctual_us + random_below(&card->seed, card->most_lateness_us + 1);
    }
    return (double)bpk_mixer_clock_us(card->mixer, llround(card->now_us));
}

/* How much of the output has come out of the speaker. */
static double heard_us(const sound_card *card) {
    return (card->now_us - card->start_us - DELAY_US) * card->speed;
}

static double written_us(const sound_card *card) {
    return (double)card->frames_written * 1e6 / RATE;
}

static void run_for(sound_card *card, int frames) {
    for (; frames > 0; frames--) {
        next_reading(card);
    }
}

static void the_clock_is_smooth_and_within_a_millisecond_under_jitter_and_drift(void **state) {
    (void)state;
    static const struct {
        uint32_t buffer_frames, most_lateness_us;
        double speed;
    } cards[] = {{512, 0, 1},         {128, 2500, 1.0002}, {512, 8000, 0.9998},
                 {480, 9000, 1.0001}, {1024, 8000, 1},     {2048, 4000, 0.9999}};
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        bool limits = i % 2;
        sound_card card = open_card(cards[i].buffer_frames, cards[i].most_lateness_us, cards[i].speed,
                                    limits ? 0 : BPK_MIXER_NO_LIMIT);
        run_for(&card, DELAY_US / FRAME_US + 10);
        double last_us = next_reading(&card);
        for (int frame = 0; frame < 60000; frame++) {
            double time_us = next_reading(&card);
            assert_near(time_us, heard_us(&card) - (limits ? 1500 : 0), 1000);
            assert_near(time_us - last_us, FRAME_US, FRAME_US / 2.0);
            last_us = time_us;
        }
        bpk_mixer_close(card.mixer);
    }
}

static void a_pause_and_a_rate_show_when_they_are_heard_and_a_jump_at_once(void **state) {
    (void)state;
    sound_card card = open_card(512, 0, 1, BPK_MIXER_NO_LIMIT);
    run_for(&card, 1000);
    double paused_us = written_us(&card);
    bpk_mixer_set_paused(card.mixer, true);
    for (int frame = 0; frame < 200; frame++) {
        double time_us = next_reading(&card);
        assert_near(time_us, fmin(heard_us(&card), paused_us), 2);
    }
    double resumed_us = written_us(&card);
    bpk_mixer_set_paused(card.mixer, false);
    bpk_mixer_set_rate(card.mixer, 1.5);
    for (int frame = 0; frame < 200; frame++) {
        double time_us = next_reading(&card);
        assert_near(time_us, paused_us + 1.5 * fmax(0, heard_us(&card) - resumed_us), 3);
    }
    double jumped_us = written_us(&card);
    bpk_mixer_jump(card.mixer, 250000);
    assert_int_equal(bpk_mixer_clock_us(card.mixer, llround(card.now_us)), 250000);
    for (int frame = 0; frame < 200; frame++) {
        double time_us = next_reading(&card), since_us = heard_us(&card) - jumped_us;
        assert_near(time_us, 250000 + 1.5 * fmax(0, since_us), 3);
    }
    bpk_mixer_close(card.mixer);
}

static void a_past_instant_gives_the_time_that_was_heard_then(void **state) {
    (void)state;
    sound_card card = open_card(512, 0, 1, BPK_MIXER_NO_LIMIT);
    run_for(&card, 1000);
    double readings[100];
    for (int frame = 0; frame < 100; frame++) {
        if (frame == 20) {
            bpk_mixer_set_rate(card.mixer, 2);
        }
        readings[frame] = next_reading(&card);
    }
    for (int ago = 0; ago < 100; ago++) {
        assert_near((double)bpk_mixer_clock_us(card.mixer, llround(card.now_us) - ago * FRAME_US), readings[99 - ago],
                    2);
    }
    assert_near(next_reading(&card), readings[99] + 2 * FRAME_US, 3);
    bpk_mixer_jump(card.mixer, 5000);
    run_for(&card, 100);
    assert_int_equal(bpk_mixer_clock_us(card.mixer, llround(card.now_us) - 150 * FRAME_US), 5000);
    bpk_mixer_close(card.mixer);
}

static void after_a_gap_in_the_sound_the_clock_waits_and_never_goes_back(void **state) {
    (void)state;
    sound_card card = open_card(512, 3000, 1, BPK_MIXER_NO_LIMIT);
    run_for(&card, 1500);
    card.start_us += 400000;
    card.next_callback_us += 400000;
    double last_us = next_reading(&card);
    for (int frame = 0; frame < 5000; frame++) {
        double time_us = next_reading(&card);
        assert_true(time_us >= last_us && time_us <= written_us(&card) + 100001);
        if (frame > 3000) {
            assert_near(time_us, heard_us(&card), 1000);
        }
        last_us = time_us;
    }
    bpk_mixer_close(card.mixer);
}

static void without_stamps_it_is_the_plain_time(void **state) {
    (void)state;
    sound_card card = open_card(480, 0, 1, BPK_MIXER_NO_LIMIT);
    int16_t frames[2 * 480];
    bpk_mixer_mix(card.mixer, frames, 480);
    assert_int_equal(bpk_mixer_clock_us(card.mixer, 123456789), 10000);
    bpk_mixer_close(card.mixer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_is_smooth_and_within_a_millisecond_under_jitter_and_drift),
        cmocka_unit_test(a_pause_and_a_rate_show_when_they_are_heard_and_a_jump_at_once),
        cmocka_unit_test(a_past_instant_gives_the_time_that_was_heard_then),
        cmocka_unit_test(after_a_gap_in_the_sound_the_clock_waits_and_never_goes_back),
        cmocka_unit_test(without_stamps_it_is_the_plain_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
