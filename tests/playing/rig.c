#include "tests/playing/rig.h"

#include <math.h>
#include <sndfile.h>

byte_buffer make_tone(double hertz, double amplitude, uint32_t sample_rate, uint32_t channels, double seconds) {
    byte_buffer samples = {0};
    for (long frame = 0; frame < lround(seconds * sample_rate); frame++) {
        double value = 32768 * amplitude * cos(2 * M_PI * hertz * (double)frame / sample_rate);
        for (uint32_t channel = 0; channel < channels; channel++) {
            put_u16(&samples, (uint16_t)lround(value));
        }
    }
    return samples;
}

void rig_create(mixer_rig *rig, const char *chart_lines) {
    *rig = (mixer_rig){.song = song_create()};
    byte_buffer text = {0};
    put_bytes(&text, "#BPM 120\n", 9);
    put_bytes(&text, chart_lines, strlen(chart_lines));
    song_add_file(&rig->song, "a.bms", text);
}

void rig_add_tone(mixer_rig *rig, const char *name, double hertz, double amplitude, uint32_t sample_rate,
                  double seconds) {
    byte_buffer samples = make_tone(hertz, amplitude, sample_rate, 2, seconds);
    song_add_file(&rig->song, name, make_sound_file(&samples, sample_rate, 2, SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    bpki_buffer_free(&samples);
}

void rig_open(mixer_rig *rig, bpk_mixer_options options) {
    bpk_pack_close(song_pack(&rig->song, BPK_PROFILE_INSTANT, BPK_LAYOUT_NESTED));
    bpk_allocator allocator = allocator_of(&rig->heap);
    assert_ok(bpk_pack_open_file(rig->song.pack_path,
                                 &(bpk_open_options){.struct_size = sizeof(bpk_open_options), .allocator = &allocator},
                                 &rig->pack, &error));
    assert_ok(bpk_chart_load(rig->pack, NULL, NULL, &rig->chart, &error));
    bpk_loader_options loading = {.struct_size = sizeof loading, .flags = BPK_LOADER_NO_THREADS};
    assert_ok(bpk_loader_start(rig->pack, rig->chart, &loading, &rig->loader, &error));
    assert_ok(bpk_loader_wait(rig->loader, BPK_TIME_ALL, &error));
    options.struct_size = sizeof options;
    options.gain = options.gain ? options.gain : 1;
    options.format = BPK_SAMPLES_F32;
    options.sample_rate = options.sample_rate ? options.sample_rate : RATE;
    assert_ok(bpk_mixer_open(rig->chart, rig->loader, &options, &rig->mixer, &error));
    rig->heap.calls = 0;
}

void rig_close(mixer_rig *rig) {
    assert_int_equal(rig->heap.calls, 0);
    bpk_mixer_close(rig->mixer);
    bpk_loader_close(rig->loader);
    bpk_chart_close(rig->chart);
    bpk_pack_close(rig->pack);
    bpki_buffer_free(&rig->out);
    song_remove(&rig->song);
}

void rig_mix(mixer_rig *rig, size_t frame_count) {
    uint64_t seed = rig->out.size;
    while (frame_count > 0) {
        size_t count = 1 + random_below(&seed, 1500);
        count = count < frame_count ? count : frame_count;
        bpk_mixer_mix(rig->mixer, buffer_extend(&rig->out, 2 * count * sizeof(float)), count);
        frame_count -= count;
    }
}

double largest_step(const mixer_rig *rig, size_t first) {
    double largest = 0;
    for (size_t frame = first + 1; frame < frames_mixed(rig); frame++) {
        largest = fmax(largest, fabs(sample_at(rig, frame, 0) - sample_at(rig, frame - 1, 0)));
    }
    return largest;
}
