#include "runtime/mixer/own_sounds.h"

#include "runtime/chart/chart.h"

#include <math.h>

static int64_t frames_in(const bpk_own_sound *sound, int64_t time_us) {
    return round_time((double)time_us * sound->sample_rate / 1e6);
}

uint32_t bpki_own_claim(own_sounds *sounds, const bpk_own_sound *sound, const float sides[2], uint32_t sample_rate) {
    uint32_t number = 0;
    while (number < OWN_VOICES && sounds->voices[number].playing != 0) {
        number++;
    }
    if (number == OWN_VOICES) {
        return 0;
    }
    own_voice *voice = &sounds->voices[number];
    voice->source = (mixer_source){.samples = sound->samples,
                                   .channels = sound->channels,
                                   .end = (int64_t)sound->frame_count,
                                   .gains = {sides[0], sides[1]},
                                   .loops = sound->flags & BPK_SOUND_LOOP,
                                   .fade_in_frames = frames_in(sound, sound->fade_in_us),
                                   .fade_out_frames = frames_in(sound, sound->fade_out_us)};
    voice->course = (source_course){.pace = 1, .step = (double)sound->sample_rate / sample_rate};
    voice->fade = steady_gain(1);
    /* The count of claims keeps an old number from standing for a later sound, and the number from being 0. */
    sounds->claims = sounds->claims % (UINT32_MAX / OWN_VOICES) + 1;
    voice->playing = sounds->claims * OWN_VOICES + number;
    return sounds->claims * OWN_VOICES + number;
}

void bpki_own_stop(own_sounds *sounds, uint32_t playing, int64_t fade_frames) {
    if (own_is_playing(sounds, playing)) {
        move_ramp_to(&sounds->voices[playing % OWN_VOICES].fade, 0, fade_frames);
    }
}

/* Returns whether it has more to play. */
static bool play_voice(own_voice *voice, mix_bus *bus, size_t count) {
    double frames_left = ceil((double)voice->source.end / voice->course.step) - voice->course.start;
    bool runs_out = !voice->source.loops && frames_left <= (double)count;
    bpki_bus_add(bus, &voice->source, voice->course, voice->fade, steady_gain(1),
                 runs_out ? (size_t)frames_left : count);
    voice->course.start += (double)count;
    advance_ramp(&voice->fade, count);
    bool has_faded = voice->fade.target == 0 && voice->fade.frames_left == 0;
    return !runs_out && !has_faded;
}

void bpki_own_play(own_sounds *sounds, mix_bus *bus, size_t count) {
    for (uint32_t number = 0; number < OWN_VOICES; number++) {
        uint32_t bit = UINT32_C(1) << number;
        if ((sounds->started & bit) && !play_voice(&sounds->voices[number], bus, count)) {
            sounds->started &= ~bit;
            sounds->voices[number].playing = 0;
        }
    }
}
