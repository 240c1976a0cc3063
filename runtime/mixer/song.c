#include "runtime/mixer/song.h"

#include "runtime/loader/loader.h"
#include "runtime/pack/pack.h"

#include <math.h>

typedef struct slot_voice {
    const bpk_sound_slot *slot; /* NULL if it is silent */
    const bpk_file_info *sound; /* NULL until its file has been read, like the next */
    double step;                /* source frames to each chart frame */
    float slot_sides[2];        /* the gains that the chart gives it */

    double origin; /* the chart frame at which the file's first frame plays, or would if this were no slice */
    double end;
    float sides[2];
    gain_ramp fade;
    bool is_key, is_listed, is_cued;
    bool has_sounded;    /* since it was started; if not, there is nothing to fade out */
    mixer_source source; /* for one block */
} slot_voice;

static double frame_at(const song_player *song, int64_t time_us) {
    return (double)round_time((double)time_us * song->bus->sample_rate / 1e6);
}

static float gain_of(int32_t hundredths_of_decibel) {
    return hundredths_of_decibel < 0 ? powf(10, (float)hundredths_of_decibel / 2000) : 1;
}

static slot_voice voice_for(const song_player *song, const bpk_sound_slot *slot, double mixer_gain) {
    if (!slot || slot->file == BPK_NO_FILE) {
        return (slot_voice){0};
    }
    float gain = (float)(mixer_gain * song->chart->info.volume) * gain_of(slot->volume);
    return (slot_voice){.slot = slot, .slot_sides = {gain * gain_of(-slot->pan), gain * gain_of(slot->pan)}};
}

/* A song that is not packed learns what its files are only as it loads. Returns whether the voice has a sound. */
static bool find_sound(const song_player *song, slot_voice *voice) {
    const bpk_file_info *file =
        voice->slot && !voice->sound ? known_info(bpki_loader_pack(song->loader), voice->slot->file) : NULL;
    if (file && file->kind == BPK_FILE_SOUND) {
        uint32_t sample_rate = voice->slot->sample_rate ? voice->slot->sample_rate : file->sample_rate;
        voice->sound = file;
        voice->step = (double)sample_rate / song->bus->sample_rate;
    } else if (file) {
        voice->slot = NULL;
    }
    return voice->sound != NULL;
}

/* A vote by length, which finds the step of more than half of the sound if there is one. Only the slots that the chart
 * plays have a say, since a loader reads no others. Gives 0 if none has a sound yet. */
static double find_main_step(const song_player *song) {
    for (size_t i = 0; i < ITEM_COUNT(song->cues, mixer_cue); i++) {
        const mixer_cue *cue = &ITEMS(song->cues, mixer_cue)[i];
        if (!cue->is_volume && cue->value < song->slot_count) {
            song->voices[cue->value].is_cued = true;
        }
    }
    double leader = 0, margin = 0;
    for (slot_voice *voice = song->voices; voice < song->voices + song->slot_count; voice++) {
        double length = voice->is_cued && find_sound(song, voice) ? (double)voice->sound->frame_count / voice->step : 0;
        margin += voice->step == leader ? length : -length;
        if (margin < 0) {
            leader = voice->step;
            margin = -margin;
        }
    }
    return leader;
}

bpk_result bpki_player_open(song_player *song, const bpk_chart *chart, const bpk_loader *loader,
                            const bpk_mixer_options *options, mix_bus *bus, bpk_error *error) {
    *song = (song_player){.chart = chart,
                          .loader = loader,
                          .bus = bus,
                          .declicks = !(options->flags & BPK_MIXER_NO_DECLICK),
                          .rate = 1,
                          .autoplay_lanes = options->flags & BPK_MIXER_AUTOPLAY ? UINT64_MAX : 0,
                          .chart_volumes = {1, 1},
                          .volumes = {steady_gain(1), steady_gain(1)}};
    if (!chart) {
        return BPK_OK;
    }
    song->cues.heap = &chart->heap;
    song->slot_count = chart->info.sound_slot_count;
    song->voices = bpki_allocate(&chart->heap, song->slot_count, sizeof *song->voices, error);
    song->playing = bpki_allocate(&chart->heap, song->slot_count, sizeof *song->playing, error);
    if (!song->voices || !song->playing) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t id = 0; id < song->slot_count; id++) {
        song->voices[id] = voice_for(song, bpk_chart_sound_slot(chart, id), options->gain);
    }
    bpki_cues_list(chart, &song->cues);
    song->main_step = find_main_step(song);
    return buffer_result(&song->cues, error);
}

void bpki_player_close(song_player *song) {
    bpki_release(song->cues.heap, song->voices);
    bpki_release(song->cues.heap, song->playing);
    bpki_buffer_free(&song->cues);
}

/* How many of the next `most` output frames come before a chart frame. */
static size_t frames_before(const song_player *song, double frame, size_t most) {
    double count = ceil((frame - song->frame) / song->rate);
    return count > 0 ? (size_t)fmin(count, (double)most) : 0;
}

static mixer_source *update_source(const song_player *song, slot_voice *voice) {
    float volume = song->chart_volumes[voice->is_key];
    mixer_source *source = &voice->source;
    *source = (mixer_source){.channels = voice->sound->channels,
                             .gains = {volume * voice->sides[0], volume * voice->sides[1]}};
    source->samples = bpki_loader_frames(song->loader, voice->slot->file, &source->first, &source->end);
    return source;
}

static source_course course_of(const song_player *song, const slot_voice *voice) {
    return (source_course){fmax(song->frame - voice->origin, -0.5 / voice->step), song->rate, voice->step};
}

static void add_to_bus(const song_player *song, slot_voice *voice, size_t count) {
    count = frames_before(song, voice->end, count);
    if (count > 0) {
        bpki_bus_add(song->bus, update_source(song, voice), course_of(song, voice), voice->fade,
                     song->volumes[voice->is_key], count);
    }
}

/* Leaves the voice's fading end on the bus, and the voice silent. */
static void fade_out(const song_player *song, slot_voice *voice) {
    if (voice->is_listed && voice->has_sounded && !song->is_paused) {
        move_ramp_to(&voice->fade, 0, song->bus->declick_frames);
        add_to_bus(song, voice, song->bus->declick_frames);
    }
    voice->fade = steady_gain(0);
}

static void fade_all_out(const song_player *song) {
    for (uint32_t i = 0; i < song->playing_count; i++) {
        fade_out(song, &song->voices[song->playing[i]]);
    }
}

static void fade_all_in(const song_player *song) {
    for (uint32_t i = 0; i < song->playing_count; i++) {
        song->voices[song->playing[i]].fade = ramp_between(0, 1, song->bus->declick_frames);
    }
}

static slot_voice *voice_of(const song_player *song, uint32_t slot) {
    return slot < song->slot_count && song->voices[slot].slot ? &song->voices[slot] : NULL;
}

/* Fits a voice that has been started to its sound. */
static void fit_to_sound(song_player *song, slot_voice *voice) {
    song->main_step = song->main_step == 0 ? voice->step : song->main_step;
    voice->end = fmin(voice->end, voice->origin + ceil((double)voice->sound->frame_count / voice->step));
    if (voice->step == song->main_step && voice->step != 1) {
        voice->origin = round(voice->origin * voice->step) / voice->step;
    }
}

static void start_voice(song_player *song, const slot_trigger *trigger, bool is_key, bool fades) {
    slot_voice *voice = voice_of(song, trigger->slot);
    if (!voice) {
        return;
    }
    if (fades) {
        fade_out(song, voice);
    }
    /* Both ends come from times, so that one slice meets the next without a frame lost or doubled. */
    voice->origin = fmin(frame_at(song, trigger->time_us - voice->slot->start_us), floor(song->frame));
    voice->end = voice->slot->length_us ? frame_at(song, trigger->time_us + voice->slot->length_us) : HUGE_VAL;
    if (find_sound(song, voice)) {
        fit_to_sound(song, voice);
    }
    voice->sides[0] = voice->slot_sides[0] * trigger->sides[0];
    voice->sides[1] = voice->slot_sides[1] * trigger->sides[1];
    voice->fade = steady_gain(1);
    voice->is_key = is_key;
    voice->has_sounded = false;
    if (!voice->is_listed) {
        voice->is_listed = true;
        song->playing[song->playing_count++] = trigger->slot;
    }
}

/* Carries out the cues that are due. Returns the chart frame of the next. */
static double take_cues(song_player *song, bool fades) {
    for (; song->next_cue < ITEM_COUNT(song->cues, mixer_cue); song->next_cue++) {
        const mixer_cue *cue = &ITEMS(song->cues, mixer_cue)[song->next_cue];
        if (frame_at(song, cue->time_us) > song->frame) {
            return frame_at(song, cue->time_us);
        }
        if (cue->is_volume) {
            song->chart_volumes[cue->is_key] = (float)cue->value / 255;
        } else if (!cue->is_key || (song->autoplay_lanes >> cue->lane & 1)) {
            start_voice(song, &(slot_trigger){cue->value, {1, 1}, true, cue->time_us}, cue->is_key, fades);
        }
    }
    return HUGE_VAL;
}

/* As above, for the game's triggers. */
static double take_timed_triggers(song_player *song) {
    for (; song->timed_count > 0; song->timed_count--, song->timed_promised--) {
        const slot_trigger *next = &song->timed[song->timed_count - 1];
        if (frame_at(song, next->time_us) > song->frame) {
            return frame_at(song, next->time_us);
        }
        start_voice(song, next, true, song->declicks);
    }
    return HUGE_VAL;
}

/* Puts a voice in the list of sources that starts with `leader`. */
static void join_voices(const song_player *song, slot_voice *leader, slot_voice *voice) {
    mixer_source *source = update_source(song, voice);
    for (int side = 0; side < 2; side++) {
        source->gains[side] *= (float)(voice->fade.target * song->volumes[voice->is_key].target);
    }
    if (voice != leader) {
        source->lead = round_time((leader->origin - voice->origin) * voice->step);
        source->next = leader->source.next;
        leader->source.next = source;
    }
}

/* Dozens of voices ring at once, nearly all at one sample rate. Those start on one grid of source frames, to within
 * half a frame of their times, so they can be added up first and resampled as one. */
static void play_voices(song_player *song, size_t count) {
    double end = song->frame + (double)count * song->rate;
    bool resamples = song->main_step != 1 || song->rate != 1 || song->frame != floor(song->frame);
    slot_voice *leader = NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < song->playing_count; i++) {
        slot_voice *voice = &song->voices[song->playing[i]];
        if (!voice->sound && find_sound(song, voice)) {
            fit_to_sound(song, voice);
        }
        if (!voice->sound) {
            /* It comes in once its file is read, which may be never. */
            voice->is_listed = voice->slot && fmin(voice->end, frame_at(song, song->chart->info.end_us)) > end;
            song->playing[kept] = song->playing[i];
            kept += voice->is_listed;
            continue;
        }
        voice->is_listed = voice->end > end;
        voice->has_sounded = true;
        bool is_steady = voice->fade.frames_left == 0 && song->volumes[voice->is_key].frames_left == 0;
        if (resamples && voice->step == song->main_step && voice->is_listed && is_steady) {
            leader = leader ? leader : voice;
            join_voices(song, leader, voice);
        } else {
            add_to_bus(song, voice, count);
        }
        advance_ramp(&voice->fade, count);
        if (voice->is_listed) {
            song->playing[kept++] = song->playing[i];
        }
    }
    if (leader) {
        bpki_bus_add(song->bus, &leader->source, course_of(song, leader), steady_gain(1), steady_gain(1), count);
    }
    song->playing_count = kept;
    song->frame = end;
}

size_t bpki_player_play(song_player *song, size_t count) {
    if (!song->is_paused) {
        double next_cue = take_cues(song, song->declicks), next_trigger = take_timed_triggers(song);
        count = frames_before(song, fmin(next_cue, next_trigger), count);
        play_voices(song, count);
    }
    advance_ramp(&song->volumes[0], count);
    advance_ramp(&song->volumes[1], count);
    return count;
}

void bpki_player_trigger(song_player *song, const slot_trigger *trigger) {
    if (trigger->is_timed && frame_at(song, trigger->time_us) > song->frame) {
        uint32_t place = song->timed_count++;
        for (; place > 0 && song->timed[place - 1].time_us <= trigger->time_us; place--) {
            song->timed[place] = song->timed[place - 1];
        }
        song->timed[place] = *trigger;
        return;
    }
    song->timed_promised -= trigger->is_timed;
    slot_trigger now = *trigger;
    now.time_us = round_time(song->frame * 1e6 / song->bus->sample_rate);
    start_voice(song, &now, true, song->declicks);
}

void bpki_player_stop_slot(song_player *song, uint32_t slot) {
    slot_voice *voice = voice_of(song, slot);
    if (voice) {
        fade_out(song, voice);
        voice->end = song->frame;
    }
}

void bpki_player_set_paused(song_player *song, bool paused) {
    if (paused && !song->is_paused) {
        fade_all_out(song);
    } else if (!paused && song->is_paused) {
        fade_all_in(song);
    }
    song->is_paused = paused;
}

void bpki_player_seek(song_player *song, int64_t time_us, bool fades) {
    if (fades) {
        fade_all_out(song);
    }
    while (song->playing_count > 0) {
        song->voices[song->playing[--song->playing_count]].is_listed = false;
    }
    song->timed_promised -= song->timed_count;
    song->timed_count = 0;
    song->chart_volumes[0] = song->chart_volumes[1] = 1;
    song->next_cue = 0;
    /* What begins right at the new place is not in mid-wave, so it keeps its attack. */
    song->frame = frame_at(song, time_us) - 1;
    take_cues(song, false);
    song->frame = frame_at(song, time_us);
    if (fades) {
        fade_all_in(song);
    }
}

bool bpki_player_is_over(const song_player *song) {
    return !song->chart || (song->playing_count == 0 && song->frame >= frame_at(song, song->chart->info.end_us));
}
