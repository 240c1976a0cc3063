/* The game's side of a mixer. Each call checks its arguments, and queues a request for the audio thread. */
#include "runtime/mixer/mixer.h"

#include "chunkspec/format.h"

#include <math.h>

#define MAX_GAIN 100.0
#define MIN_RATE 0.5
#define MAX_RATE 2.0

static bool has_room(const bpk_mixer *mixer, uint32_t count) {
    return count <= MAX_REQUESTS - (mixer->requests_put - mixer->requests_taken);
}

static bool send(bpk_mixer *mixer, mixer_request request) {
    if (!has_room(mixer, 1)) {
        return false;
    }
    mixer->requests[mixer->requests_put % MAX_REQUESTS] = request;
    mixer->requests_put++;
    return true;
}

static bool is_gain(double gain) {
    return gain >= 0 && gain <= MAX_GAIN;
}

/* Panning turns the other side down. Returns false if a value is out of range. */
static bool split_gain(double gain, double pan, float sides[2]) {
    if (!is_gain(gain) || !(fabs(pan) <= 1)) {
        return false;
    }
    sides[0] = (float)(gain * fmin(1, 1 - pan));
    sides[1] = (float)(gain * fmin(1, 1 + pan));
    return true;
}

int64_t bpk_mixer_clock_us(bpk_mixer *mixer, int64_t now_us) {
    int64_t time_us;
    bool is_known = !is_jump_waiting(&mixer->jump) && bpki_clock_read(&mixer->clock, now_us, &time_us);
    return is_known ? time_us : bpk_mixer_time_us(mixer);
}

bool bpk_mixer_trigger(bpk_mixer *mixer, uint32_t sound_slot) {
    return bpk_mixer_trigger_with(mixer, sound_slot, NULL);
}

bool bpk_mixer_trigger_with(bpk_mixer *mixer, uint32_t sound_slot, const bpk_trigger_options *options) {
    return bpk_mixer_trigger_note(mixer, &(bpk_object){.id = sound_slot}, options);
}

bool bpk_mixer_trigger_note(bpk_mixer *mixer, const bpk_object *note, const bpk_trigger_options *options) {
    uint32_t count = 0;
    for (const bpk_object *sound = note; sound; sound = sound->layered) {
        count++;
    }
    bpk_trigger_options chosen;
    slot_trigger trigger = {0};
    if (COPY_OPTIONS(bpk_trigger_options, &chosen, options, NULL) != BPK_OK ||
        !split_gain(combine_gain(chosen.gain, 1, chosen.gain_db), chosen.pan, trigger.sides) ||
        !has_room(mixer, count)) {
        return false;
    }
    if (chosen.time_us) {
        if (count > MAX_TIMED_TRIGGERS - mixer->song.timed_promised) {
            return false;
        }
        mixer->song.timed_promised += count;
        trigger.is_timed = true;
        trigger.time_us = round_time((double)*chosen.time_us);
    }
    /* They are handed over together, so that all start in one buffer. */
    uint32_t put = mixer->requests_put;
    for (const bpk_object *sound = note; sound; sound = sound->layered) {
        trigger.slot = sound->id;
        mixer->requests[put++ % MAX_REQUESTS] = (mixer_request){REQUEST_TRIGGER, .trigger = trigger};
    }
    mixer->requests_put = put;
    return true;
}

bool bpk_mixer_stop_slot(bpk_mixer *mixer, uint32_t sound_slot) {
    return send(mixer, (mixer_request){REQUEST_STOP_SLOT, .slot = sound_slot});
}

bool bpk_mixer_set_volume(bpk_mixer *mixer, bpk_volume volume, double gain, int64_t fade_us) {
    return (unsigned)volume <= BPK_VOLUME_KEYS && is_gain(gain) &&
           send(mixer, (mixer_request){REQUEST_VOLUME, .volume = {volume, gain, fade_us}});
}

bool bpk_mixer_set_paused(bpk_mixer *mixer, bool paused) {
    return send(mixer, (mixer_request){REQUEST_PAUSE, .paused = paused});
}

bool bpk_mixer_set_rate(bpk_mixer *mixer, double rate) {
    return rate >= MIN_RATE && rate <= MAX_RATE && send(mixer, (mixer_request){REQUEST_RATE, .rate = rate});
}

bool bpk_mixer_set_autoplay(bpk_mixer *mixer, uint64_t lanes) {
    return send(mixer, (mixer_request){REQUEST_AUTOPLAY, .lanes = lanes});
}

bool bpk_mixer_jump(bpk_mixer *mixer, int64_t time_us) {
    mixer->jump.serial++;
    mixer->jump.place = mixer->requests_put;
    mixer->jump.time_us = round_time((double)time_us);
    mixer->jump.serial++;
    return true;
}

static bool is_playable(const bpk_own_sound *sound) {
    return sound->samples && sound->frame_count - 1 < MAX_SOUND_SAMPLES && sound->channels - 1 < MAX_SOUND_CHANNELS &&
           sound->sample_rate - 1 < MAX_SAMPLE_RATE && !(sound->flags & ~(uint64_t)BPK_SOUND_LOOP);
}

uint32_t bpk_mixer_play(bpk_mixer *mixer, const bpk_own_sound *sound) {
    bpk_own_sound chosen;
    float sides[2];
    if (COPY_OPTIONS(bpk_own_sound, &chosen, sound, NULL) != BPK_OK || !is_playable(&chosen) ||
        !split_gain(combine_gain(chosen.gain, 1, chosen.gain_db), chosen.pan, sides) || !has_room(mixer, 1)) {
        return 0;
    }
    uint32_t playing = bpki_own_claim(&mixer->own, &chosen, sides, mixer->options.sample_rate);
    if (playing != 0) {
        send(mixer, (mixer_request){REQUEST_PLAY_OWN, .own.playing = playing});
    }
    return playing;
}

bool bpk_mixer_stop(bpk_mixer *mixer, uint32_t playing, int64_t fade_us) {
    return send(mixer, (mixer_request){REQUEST_STOP_OWN, .own = {playing, fade_us}});
}

bool bpk_mixer_is_playing(const bpk_mixer *mixer, uint32_t playing) {
    return own_is_playing(&mixer->own, playing);
}
