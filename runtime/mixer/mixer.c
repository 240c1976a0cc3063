#include "runtime/mixer/mixer.h"

#include "chunkspec/format.h"
#include "runtime/codecs/samples.h"

static bpk_result choose_options(const bpk_mixer_options *given, bpk_mixer_options *options, bpk_error *error) {
    bpk_result result =
        bpki_options_copy(options, sizeof *options, SIZE_THROUGH(bpk_mixer_options, flags), given, error);
    options->gain = options->gain == 0 ? 1 : options->gain;
    options->sample_rate = options->sample_rate ? options->sample_rate : 44100;
    if (result == BPK_OK && (!(options->gain > 0 && options->gain < 1e6) || options->sample_rate > MAX_SAMPLE_RATE ||
                             (options->format != BPK_SAMPLES_S16 && options->format != BPK_SAMPLES_F32))) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the mixer's gain, sample rate or format is out of range");
    }
    return result;
}

static bool limits(const bpk_mixer *mixer) {
    return mixer->options.flags & BPK_MIXER_LIMIT;
}

bpk_result bpk_mixer_open(const bpk_chart *chart, const bpk_loader *loader, const bpk_mixer_options *options,
                          bpk_mixer **mixer, bpk_error *error) {
    *mixer = NULL;
    bpk_mixer_options chosen;
    bpk_result result = choose_options(options, &chosen, error);
    if (result != BPK_OK) {
        return result;
    }
    if (chart && !loader) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "a mixer with a chart needs its loader");
    }
    const memory_heap *heap = chart ? &chart->heap : NULL;
    bpk_mixer *opened = bpki_allocate_zeroed(heap, 1, sizeof *opened, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    opened->heap = heap;
    opened->options = chosen;
    opened->volume = steady_gain(1);
    bpki_bus_init(&opened->bus, chosen.sample_rate);
    bpki_limiter_init(&opened->limiter, chosen.sample_rate);
    bpki_clock_init(&opened->clock, chosen.sample_rate, limits(opened) ? opened->limiter.delay_frames : 0);
    opened->time_us = bpki_clock_publish(&opened->clock, 0);
    result = bpki_player_open(&opened->song, chart, loader, &chosen, &opened->bus, error);
    if (result != BPK_OK) {
        bpk_mixer_close(opened);
        return result;
    }
    *mixer = opened;
    return BPK_OK;
}

void bpk_mixer_close(bpk_mixer *mixer) {
    if (mixer) {
        bpki_player_close(&mixer->song);
        bpki_release(mixer->heap, mixer);
    }
}

static void tell_clock(bpk_mixer *mixer, bool is_seek) {
    const song_player *song = &mixer->song;
    bpki_clock_change(&mixer->clock, song->frame, song->is_paused ? 0 : song->rate, is_seek);
}

static void seek_song(bpk_mixer *mixer, int64_t time_us, bool fades) {
    bpki_player_seek(&mixer->song, time_us, fades);
    tell_clock(mixer, true);
}

static gain_ramp *volume_of(bpk_mixer *mixer, bpk_volume which) {
    return which == BPK_VOLUME_ALL ? &mixer->volume : &mixer->song.volumes[which == BPK_VOLUME_KEYS];
}

static void carry_out(bpk_mixer *mixer, const mixer_request *request) {
    switch (request->kind) {
    case REQUEST_TRIGGER:
        bpki_player_trigger(&mixer->song, &request->trigger);
        break;
    case REQUEST_STOP_SLOT:
        bpki_player_stop_slot(&mixer->song, request->slot);
        break;
    case REQUEST_VOLUME:
        move_ramp_to(volume_of(mixer, request->volume.which), request->volume.gain,
                     bpki_bus_fade_frames(&mixer->bus, request->volume.fade_us));
        break;
    case REQUEST_PAUSE:
        bpki_player_set_paused(&mixer->song, request->paused);
        tell_clock(mixer, false);
        break;
    case REQUEST_RATE:
        mixer->song.rate = request->rate;
        tell_clock(mixer, false);
        break;
    case REQUEST_AUTOPLAY:
        mixer->song.autoplay_lanes = request->lanes;
        break;
    case REQUEST_JUMP:
        seek_song(mixer, request->time_us, true);
        break;
    case REQUEST_PLAY_OWN:
        start_own_sound(&mixer->own, request->own.playing);
        break;
    case REQUEST_STOP_OWN:
        bpki_own_stop(&mixer->own, request->own.playing, bpki_bus_fade_frames(&mixer->bus, request->own.fade_us));
        break;
    }
}

static void apply_volume(gain_ramp *volume, float *frames, size_t count) {
    if (volume->target == 1 && volume->frames_left == 0) {
        return;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        frames[i] *= (float)gain_after(volume, i / 2);
    }
    advance_ramp(volume, count);
}

static void write_out(const bpk_mixer *mixer, size_t count, uint8_t *out) {
    if (mixer->options.format == BPK_SAMPLES_F32) {
        memcpy(out, mixer->bus.frames, 2 * count * sizeof(float));
        return;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        int16_t sample = sample_to_s16(mixer->bus.frames[i]);
        memcpy(out + i * sizeof sample, &sample, sizeof sample);
    }
}

/* Writes up to `count` frames, and returns how many. */
static size_t mix_block(bpk_mixer *mixer, size_t count, uint8_t *out) {
    bool was_over = bpki_player_is_over(&mixer->song);
    count = bpki_player_play(&mixer->song, count < MIX_FRAMES ? count : MIX_FRAMES);
    mixer->frames_since_end = was_over ? mixer->frames_since_end + (int64_t)count : 0;
    bpki_own_play(&mixer->own, &mixer->bus, count);
    apply_volume(&mixer->volume, mixer->bus.frames, count);
    if (limits(mixer)) {
        bpki_limiter_run(&mixer->limiter, mixer->bus.frames, count);
    }
    write_out(mixer, count, out);
    bpki_bus_advance(&mixer->bus, count);
    return count;
}

void bpk_mixer_mix(bpk_mixer *mixer, void *samples, size_t frame_count) {
    for (uint32_t put = mixer->requests_put; mixer->requests_taken != put; mixer->requests_taken++) {
        carry_out(mixer, &mixer->requests[mixer->requests_taken % MAX_REQUESTS]);
    }
    size_t frame_size = 2 * sample_size(mixer->options.format);
    for (size_t done = 0; done < frame_count;) {
        done += mix_block(mixer, frame_count - done, (uint8_t *)samples + done * frame_size);
    }
    mixer->time_us = bpki_clock_publish(&mixer->clock, (int64_t)frame_count);
    mixer->ended = bpki_player_is_over(&mixer->song) && mixer->frames_since_end >= mixer->clock.delay_frames;
}

void bpk_mixer_stamp(bpk_mixer *mixer, int64_t now_us, int64_t delay_us) {
    bpki_clock_stamp(&mixer->clock, now_us, delay_us);
}

void bpk_mixer_seek(bpk_mixer *mixer, int64_t time_us) {
    seek_song(mixer, time_us, mixer->song.declicks);
    mixer->time_us = bpki_clock_publish(&mixer->clock, 0);
    mixer->ended = false;
}

int64_t bpk_mixer_time_us(const bpk_mixer *mixer) {
    return mixer->time_us;
}

bool bpk_mixer_ended(const bpk_mixer *mixer) {
    return mixer->ended;
}
