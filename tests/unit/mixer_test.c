#include "tests/support/support.h"

#include <math.h>
#include <sndfile.h>

#define RATE 48000
#define SECONDS 12

static test_song song;
static bpk_pack *pack;
static bpk_chart *chart;
static bpk_loader *loader;
static bpk_mixer *mixer;
static float out[2 * RATE * SECONDS];
static size_t allocations;

static void *count_allocation(void *user, size_t size) {
    (void)user;
    allocations++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

/* Frame i of channel c is first + i * slope, less 100 c. */
static void add_ramp(const char *name, uint32_t rate, uint32_t channels, uint32_t frames, int first, int slope) {
    byte_buffer samples = {0};
    for (uint32_t i = 0; i < frames * channels; i++) {
        put_u16(&samples, (uint16_t)(first + (int)(i / channels) * slope - 100 * (int)(i % channels)));
    }
    song_add_file(&song, name, make_sound_file(&samples, rate, channels, SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    bpki_buffer_free(&samples);
}

static void open_mixer(const char *name, const char *text, bpk_mixer_options options) {
    song = song_create();
    song_add_text(&song, name, text);
    add_ramp("click.wav", RATE, 1, 1, 8000, 0);
    add_ramp("slow.wav", 22050, 2, 1, 8000, 0);
    add_ramp("fast.wav", 96000, 4, 1, 8000, 0);
    add_ramp("flat.wav", RATE, 1, 2 * RATE, 1000, 0);
    add_ramp("ramp.wav", RATE, 1, 60000, -30000, 1);
    add_ramp("half.wav", RATE / 2, 1, 1000, 0, 20);
    bpk_pack_close(song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED));
    bpk_allocator allocator = {.struct_size = sizeof allocator, .allocate = count_allocation, .release = release};
    assert_ok(bpk_pack_open_file(song.pack_path,
                                 &(bpk_open_options){.struct_size = sizeof(bpk_open_options), .allocator = &allocator},
                                 &pack, &error));
    assert_ok(bpk_chart_load(pack, NULL, NULL, &chart, &error));
    assert_ok(bpk_loader_start(
        pack, chart, &(bpk_loader_options){.struct_size = sizeof(bpk_loader_options), .flags = BPK_LOADER_NO_THREADS},
        &loader, &error));
    assert_ok(bpk_loader_wait(loader, BPK_TIME_ALL, &error));
    options.struct_size = sizeof options;
    options.flags |= BPK_MIXER_NO_LIMIT;
    options.sample_rate = RATE;
    assert_ok(bpk_mixer_open(chart, loader, &options, &mixer, &error));
}

static void close_mixer(void) {
    bpk_mixer_close(mixer);
    bpk_loader_close(loader);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
    song_remove(&song);
}

/* Plays the whole chart into `out`, in buffers of uneven sizes. */
static void play(const char *name, const char *text) {
    open_mixer(name, text, (bpk_mixer_options){.gain = 1, .format = BPK_SAMPLES_F32, .flags = BPK_MIXER_AUTOPLAY});
    size_t before = allocations;
    uint64_t seed = 1;
    for (size_t done = 0, count; done < RATE * SECONDS; done += count) {
        count = random_below(&seed, 2000);
        count = count < RATE * SECONDS - done ? count : RATE * SECONDS - done;
        bpk_mixer_mix(mixer, out + 2 * done, count);
    }
    assert_int_equal(allocations, before);
    assert_true(bpk_mixer_ended(mixer));
    close_mixer();
}

static double level(double seconds, int side) {
    return out[2 * llround(seconds * RATE) + side] * 32768;
}

static void clicks_land_on_their_frames_across_tempo_changes_and_stops(void **state) {
    (void)state;
    play("a.bms", "#BPM 120\n#WAV01 click.wav\n#WAV02 slow.wav\n#WAV03 fast.wav\n#BPM01 70\n#STOP01 48\n"
                  "#00011:010203\n#00108:01\n#00109:0001\n#00101:01020300\n#00203:F0\n#00212:0001");
    const double beat = 60.0 / 70, times[] = {0, 2.0 / 3, 4.0 / 3, 2, 2 + beat, 2 + 2 * beat, 2 + 5 * beat + 0.5};
    size_t found = 0;
    for (int64_t frame = 0; frame < RATE * SECONDS; frame++) {
        if (out[2 * frame] != 0 && (frame == 0 || out[2 * frame - 2] == 0)) {
            require(found < COUNT_OF(times));
            assert_int_equal(frame, llround(times[found++] * RATE));
            /* A click of half an output frame keeps its area, not its height. */
            assert_near(out[2 * frame] * 32768, found % 3 == 0 ? 4000 : 8000, 100);
        }
    }
    assert_int_equal(found, COUNT_OF(times));
    assert_true(level(0, 1) == 8000 && level(2.0 / 3, 1) == 7900 && level(4.0 / 3, 1) == 3900);
}

static void retriggering_cuts_off_only_that_slot(void **state) {
    (void)state;
    play("a.bms", "#BPM 120\n#WAV01 flat.wav\n#WAV02 flat.wav\n#00011:0101\n#00001:00020000");
    assert_true(level(0.25, 0) == 1000 && level(0.75, 0) == 2000 && level(1.5, 0) == 2000 && level(2.75, 0) == 1000 &&
                level(3, 0) == 0);
}

static void volumes_apply_to_their_own_sounds(void **state) {
    (void)state;
    play("a.bms", "#BPM 120\n#VOLWAV 50\n#WAV01 flat.wav\n#WAV02 "
                  "flat.wav\n#00011:01\n#00001:02\n#00097:00330000\n#00098:00006600\n"
                  "#EXWAV03 vp -2000 2000 flat.wav\n#00197:FF\n#00101:03");
    assert_near(level(0.25, 0), 1000, 0.01);
    assert_near(level(0.75, 0), 600, 0.01);
    assert_near(level(1.25, 0), 300, 0.01);
    assert_near(level(2.5, 0), 5, 0.01);
    assert_near(level(2.5, 1), 50, 0.01);
}

static void slices_join_without_a_frame_lost_and_layers_and_releases_sound(void **state) {
    (void)state;
    play("a.bmson",
         "{\"version\":\"1\",\"info\":{\"init_bpm\":133},\"sound_channels\":[{\"name\":\"ramp.wav\",\"notes\":"
         "[{\"x\":1,\"y\":0},{\"y\":77,\"c\":true},{\"x\":2,\"y\":201,\"c\":true},{\"y\":202,\"c\":true}]},"
         "{\"name\":\"click.wav\",\"notes\":[{\"x\":3,\"y\":1064,\"l\":532}]},"
         "{\"name\":\"click.wav\",\"notes\":[{\"x\":3,\"y\":1064,\"l\":532}]},"
         "{\"name\":\"flat.wav\",\"notes\":[{\"x\":3,\"y\":1596,\"up\":true}]}]}");
    for (int frame = 0; frame < 60000; frame++) {
        require(out[2 * frame] * 32768 == (float)(frame - 30000));
    }
    assert_true(level(2, 0) == 16000 && level(2.9, 0) == 0 && level(3, 0) == 1000);
}

static void resampling_keeps_a_straight_line_straight(void **state) {
    (void)state;
    play("a.bms", "#BPM 120\n#WAV01 half.wav\n#00011:01");
    /* To within -90 dB, and away from the ends, which the filter's 12 frames to each side reach past. */
    for (int frame = 24; frame < 1976; frame++) {
        assert_near(out[2 * frame] * 32768, 10 * frame, 0.01 + 10 * frame * 3e-5);
    }
}

static void without_autoplay_notes_sound_only_when_triggered(void **state) {
    (void)state;
    open_mixer("a.bms", "#BPM 120\n#WAV01 flat.wav\n#WAV02 ramp.wav\n#00001:01\n#00011:02",
               (bpk_mixer_options){.gain = 2});
    int16_t frames[2 * 10];
    bpk_mixer_mix(mixer, frames, 10);
    assert_int_equal(frames[19], 2000);
    assert_true(bpk_mixer_trigger(mixer, 2) && bpk_mixer_trigger(mixer, 9999));
    bpk_mixer_mix(mixer, frames, 10);
    assert_int_equal(frames[0], -32768);
    assert_int_equal(bpk_mixer_time_us(mixer), 417);
    for (int waiting = 0; waiting <= 256; waiting++) {
        assert_int_equal(bpk_mixer_trigger(mixer, 1), waiting < 256);
    }
    close_mixer();
}

static void seeking_keeps_earlier_sounds_ringing_and_allows_a_lead_in(void **state) {
    (void)state;
    open_mixer("a.bms", "#BPM 120\n#WAV01 ramp.wav\n#00001:01",
               (bpk_mixer_options){.gain = 1, .flags = BPK_MIXER_NO_DECLICK});
    int16_t frames[2 * 49];
    bpk_mixer_seek(mixer, 1000000);
    bpk_mixer_mix(mixer, frames, 1);
    assert_int_equal(frames[0], RATE - 30000);
    bpk_mixer_seek(mixer, -1000);
    bpk_mixer_mix(mixer, frames, 49);
    assert_true(frames[2 * 47] == 0 && frames[2 * 48] == -30000 && !bpk_mixer_ended(mixer));
    bpk_mixer *refused;
    assert_int_equal(bpk_mixer_open(chart, loader,
                                    &(bpk_mixer_options){.struct_size = sizeof(bpk_mixer_options), .gain = -1},
                                    &refused, NULL),
                     BPK_ERROR_ARGUMENT);
    close_mixer();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clicks_land_on_their_frames_across_tempo_changes_and_stops),
        cmocka_unit_test(retriggering_cuts_off_only_that_slot),
        cmocka_unit_test(volumes_apply_to_their_own_sounds),
        cmocka_unit_test(slices_join_without_a_frame_lost_and_layers_and_releases_sound),
        cmocka_unit_test(resampling_keeps_a_straight_line_straight),
        cmocka_unit_test(without_autoplay_notes_sound_only_when_triggered),
        cmocka_unit_test(seeking_keeps_earlier_sounds_ringing_and_allows_a_lead_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
