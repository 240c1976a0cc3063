#include "runtime/mixer/mixer.h"

#include "chunkspec/format.h"
#include "runtime/codecs/samples.h"
#include "runtime/loader/loader.h"

#define MAX_MIXER_GAIN 1e6

static bpk_result choose_options(const bpk_mixer_options *given, bpk_mixer_options *options, bpk_error *error) {
    bpk_result result = COPY_OPTIONS(bpk_mixer_options, options, given, error);
    if (result != BPK_OK) {
        return result;
    }
    options->gain = combine_gain(options->gain, BPK_DEFAULT_GAIN, options->gain_db);
    options->sample_rate = options->sample_rate ? options->sample_rate : 44100;
    if (!(options->gain < MAX_MIXER_GAIN)) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the mixer's gain must be from 0 to a million");
    }
    if (options->sample_rate > MAX_SAMPLE_RATE) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the mixer's sample rate must be at most %u", MAX_SAMPLE_RATE);
    }
    if (options->format != BPK_SAMPLES_S16 && options->format != BPK_SAMPLES_F32) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the mixer's format is no bpk_sample_format");
    }
    return require_known_flags(options->flags, BPK_MIXER_AUTOPLAY | BPK_MIXER_NO_LIMIT | BPK_MIXER_NO_DECLICK,
                               "BPK_MIXER_", error);
}

static bool limits(const bpk_mixer *mixer) {
    return !(mixer->options.flags & BPK_MIXER_NO_LIMIT);
}

bpk_result bpk_mixer_open(const bpk_chart *chart, const bpk_loader *loader, const bpk_mixer_options *options,
                          bpk_mixer **mixer, bpk_error *error) {
    *mixer = NULL;
    bpk_mixer_options chosen;
    bpk_result result = choose_options(options, &chosen, error);
    if (result == BPK_OK && chart) {
        result = bpki_loader_check_chart(loader, chart, error);
    }
    if (result != BPK_OK) {
        return result;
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

static void tell_clock(bpk_mixer *mixer) {
    const song_player *song = &mixer->song;
    bpki_clock_change(&mixer->clock, song->frame, song->is_paused ? 0 : song->rate);
}

static void seek_song(bpk_mixer *mixer, int64_t time_us, bool fades) {
    bpki_player_seek(&mixer->song, time_us, fades);
    tell_clock(mixer);
    bpki_clock_mark_seek(&mixer->clock, time_us);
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
        tell_clock(mixer);
        break;
    case REQUEST_RATE:
        mixer->song.rate = request->rate;
        tell_clock(mixer);
        break;
    case REQUEST_AUTOPLAY:
        mixer->song.autoplay_lanes = request->lanes;
        break;
    case REQUEST_PLAY_OWN:
        start_own_sound(&mixer->own, request->own.playing);
        break;
    case REQUEST_STOP_OWN:
        bpki_own_stop(&mixer->own, request->own.playing, bpki_bus_fade_frames(&mixer->bus, request->own.fade_us));
        break;
    }
}

static void carry_out_until(bpk_mixer *mixer, uint32_t place) {
    for (; (int32_t)(place - mixer->requests_taken) > 0; mixer->requests_taken++) {
        carry_out(mixer, &mixer->requests[mixer->requests_taken % MAX_REQUESTS]);
    }
}

/* Returns the serial of the last jump that is done. */
static uint32_t take_requests(bpk_mixer *mixer) {
    /* In this order, so that no request is seen without a jump that came before it. */
    uint32_t put = mixer->requests_put;
    uint32_t serial = mixer->jump.serial;
    uint32_t place = mixer->jump.place;
    int64_t time_us = mixer->jump.time_us;
    bool jumps = serial != mixer->jump.serial_done && serial % 2 == 0 && serial == mixer->jump.serial;
    if (jumps) {
        carry_out_until(mixer, place);
        seek_song(mixer, time_us, true);
    }
    carry_out_until(mixer, put);
    return jumps ? serial : mixer->jump.serial_done;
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
    uint32_t jump_serial = take_requests(mixer);
    size_t frame_size = 2 * sample_size(mixer->options.format);
    for (size_t done = 0; done < frame_count;) {
        done += mix_block(mixer, frame_count - done, (uint8_t *)samples + done * frame_size);
    }
    mixer->time_us = bpki_clock_publish(&mixer->clock, (int64_t)frame_count);
    mixer->ended = bpki_player_is_over(&mixer->song) && mixer->frames_since_end >= mixer->clock.delay_frames;
    mixer->jump.serial_done = jump_serial;
}

void bpk_mixer_stamp(bpk_mixer *mixer, int64_t now_us, int64_t delay_us) {
    bpki_clock_stamp(&mixer->clock, now_us, delay_us);
}

void bpk_mixer_seek(bpk_mixer *mixer, int64_t time_us) {
    seek_song(mixer, time_us, mixer->song.declicks);
    mixer->time_us = bpki_clock_publish(&mixer->clock, 0);
    mixer->ended = false;
    mixer->jump.serial_done = mixer->jump.serial & ~1u; /* It overtakes one that is waiting. */
}

int64_t bpk_mixer_time_us(const bpk_mixer *mixer) {
    return is_jump_waiting(&mixer->jump) ? mixer->jump.time_us : mixer->time_us;
}

bool bpk_mixer_ended(const bpk_mixer *mixer) {
    return !is_jump_waiting(&mixer->jump) && mixer->ended;
}
