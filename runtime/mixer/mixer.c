/* The mixer lists all that the chart will do when it opens, and then only walks that list. */
#include <bmspack/mixer.h>

#include "chunkspec/format.h"
#include "runtime/chart/chart.h"
#include "runtime/codecs/samples.h"
#include "runtime/loader/loader.h"
#include "runtime/mixer/voice.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#define MIX_FRAMES 512u
#define TRIGGER_CAPACITY 256u

typedef struct mixer_cue {
    int64_t time_us;
    uint32_t order; /* among cues of one time */
    uint32_t value; /* a sound slot, or a volume from 1 to 255 */
    bool is_key, is_volume;
} mixer_cue;

struct bpk_mixer {
    const bpk_chart *chart;
    const bpk_loader *loader;
    bpk_mixer_options options;
    mixer_cue *cues;
    size_t cue_count, next_cue;
    mixer_voice *voices; /* by sound slot */
    uint32_t *playing;
    uint32_t playing_count;
    float volumes[2]; /* by is_key */
    _Atomic int64_t frame;
    _Atomic bool ended;
    /* A ring with one writer, the game, and one reader, the audio thread. */
    uint32_t triggers[TRIGGER_CAPACITY];
    _Atomic uint32_t triggers_put, triggers_taken;
    float mix[2 * MIX_FRAMES];
};

static int64_t frame_at(const bpk_mixer *mixer, int64_t time_us) {
    return round_time((double)time_us * mixer->options.sample_rate / 1e6);
}

static void add_cue(byte_buffer *cues, int64_t time_us, uint32_t value, bool is_key, bool is_volume) {
    mixer_cue cue = {time_us, (uint32_t)ITEM_COUNT(*cues, mixer_cue), value, is_key, is_volume};
    put_bytes(cues, &cue, sizeof cue);
}

static int compare_cues(const void *left, const void *right) {
    const mixer_cue *a = left, *b = right;
    return a->time_us != b->time_us ? (a->time_us < b->time_us ? -1 : 1) : a->order < b->order ? -1 : 1;
}

static bpk_result list_cues(bpk_mixer *mixer, bpk_error *error) {
    const bpk_chart *chart = mixer->chart;
    byte_buffer cues = {.heap = &chart->heap};
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        const bpk_object *object = &chart->objects[i];
        bool is_key = object->kind <= BPK_OBJECT_LONG;
        if (object->channel == CHANNEL_BGM_VOLUME || object->channel == CHANNEL_KEY_VOLUME) {
            add_cue(&cues, object->time_us, (uint32_t)object->value, object->channel == CHANNEL_KEY_VOLUME, true);
        } else if (object->kind == BPK_OBJECT_BGM || (is_key && (mixer->options.flags & BPK_MIXER_AUTOPLAY))) {
            for (const bpk_object *sound = object; sound; sound = sound->layered) {
                add_cue(&cues, object->time_us, sound->id, is_key, false);
            }
            if (object->end_id) {
                add_cue(&cues, object->end_us, object->end_id, true, false);
            }
        }
    }
    mixer->cues = ITEMS(cues, mixer_cue);
    mixer->cue_count = ITEM_COUNT(cues, mixer_cue);
    if (mixer->cue_count > 0) {
        qsort(mixer->cues, mixer->cue_count, sizeof *mixer->cues, compare_cues);
    }
    return buffer_result(&cues, error);
}

static float gain_of(int32_t hundredths_of_decibel) {
    return hundredths_of_decibel < 0 ? powf(10, (float)hundredths_of_decibel / 2000) : 1;
}

static void prepare_voice(const bpk_mixer *mixer, const bpk_sound_slot *slot, mixer_voice *voice) {
    const bpk_file_info *sound = slot ? bpk_file_get_info(bpki_loader_pack(mixer->loader), slot->file) : NULL;
    *voice = (mixer_voice){.slot = slot};
    if (sound && sound->kind == BPK_FILE_SOUND) {
        float gain = (float)(mixer->options.gain * mixer->chart->info.volume) * gain_of(slot->volume);
        voice->sound = sound;
        voice->step = (double)(slot->sample_rate ? slot->sample_rate : sound->sample_rate) / mixer->options.sample_rate;
        voice->gain[0] = gain * gain_of(-slot->pan);
        voice->gain[1] = gain * gain_of(slot->pan);
    }
}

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

bpk_result bpk_mixer_open(const bpk_chart *chart, const bpk_loader *loader, const bpk_mixer_options *options,
                          bpk_mixer **mixer, bpk_error *error) {
    *mixer = NULL;
    bpk_mixer_options chosen;
    bpk_result result = choose_options(options, &chosen, error);
    if (result != BPK_OK) {
        return result;
    }
    bpk_mixer *opened = bpki_allocate(&chart->heap, 1, sizeof *opened, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    *opened = (bpk_mixer){.chart = chart, .loader = loader, .options = chosen, .volumes = {1, 1}};
    uint32_t slot_count = chart->info.sound_slot_count;
    opened->voices = bpki_allocate(&chart->heap, slot_count, sizeof *opened->voices, error);
    opened->playing = bpki_allocate(&chart->heap, slot_count, sizeof *opened->playing, error);
    result = opened->voices && opened->playing ? list_cues(opened, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        bpk_mixer_close(opened);
        return result;
    }
    for (uint32_t id = 0; id < slot_count; id++) {
        prepare_voice(opened, bpk_chart_sound_slot(chart, id), &opened->voices[id]);
    }
    *mixer = opened;
    return BPK_OK;
}

void bpk_mixer_close(bpk_mixer *mixer) {
    if (mixer) {
        const memory_heap *heap = &mixer->chart->heap;
        bpki_release(heap, mixer->cues);
        bpki_release(heap, mixer->voices);
        bpki_release(heap, mixer->playing);
        bpki_release(heap, mixer);
    }
}

static void start_voice(bpk_mixer *mixer, uint32_t id, int64_t time_us, bool is_key) {
    mixer_voice *voice = id < mixer->chart->info.sound_slot_count ? &mixer->voices[id] : NULL;
    if (!voice || !voice->sound) {
        return;
    }
    /* Both ends come from times, so that one slice meets the next without a frame lost or doubled. */
    voice->origin = frame_at(mixer, time_us - voice->slot->start_us);
    voice->end = voice->origin + (int64_t)ceil((double)voice->sound->frame_count / voice->step);
    int64_t slice_end = voice->slot->length_us ? frame_at(mixer, time_us + voice->slot->length_us) : INT64_MAX;
    voice->end = slice_end < voice->end ? slice_end : voice->end;
    voice->is_key = is_key;
    if (!voice->is_playing) {
        voice->is_playing = true;
        mixer->playing[mixer->playing_count++] = id;
    }
}

/* Carries out the cues up to and at `frame`. Returns the frame of the next. */
static int64_t take_cues(bpk_mixer *mixer, int64_t frame) {
    for (; mixer->next_cue < mixer->cue_count; mixer->next_cue++) {
        const mixer_cue *cue = &mixer->cues[mixer->next_cue];
        if (frame_at(mixer, cue->time_us) > frame) {
            return frame_at(mixer, cue->time_us);
        }
        if (cue->is_volume) {
            mixer->volumes[cue->is_key] = (float)cue->value / 255;
        } else {
            start_voice(mixer, cue->value, cue->time_us, cue->is_key);
        }
    }
    return INT64_MAX;
}

static void render_voices(bpk_mixer *mixer, int64_t first, size_t count) {
    memset(mixer->mix, 0, 2 * count * sizeof(float));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mixer->playing_count; i++) {
        mixer_voice *voice = &mixer->voices[mixer->playing[i]];
        voice->is_playing = voice->end > first + (int64_t)count;
        if (voice->end > first) {
            uint64_t frames_ready;
            const int16_t *samples = bpk_loader_sound(mixer->loader, voice->slot->file, &frames_ready);
            bpki_voice_render(voice, samples, frames_ready, mixer->volumes[voice->is_key], first,
                              voice->is_playing ? count : (size_t)(voice->end - first), mixer->mix);
        }
        if (voice->is_playing) {
            mixer->playing[kept++] = mixer->playing[i];
        }
    }
    mixer->playing_count = kept;
}

static void write_out(const bpk_mixer *mixer, size_t count, void *samples, size_t frames_written) {
    if (mixer->options.format == BPK_SAMPLES_F32) {
        memcpy((float *)samples + 2 * frames_written, mixer->mix, 2 * count * sizeof(float));
        return;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        ((int16_t *)samples)[2 * frames_written + i] = sample_to_s16(mixer->mix[i]);
    }
}

void bpk_mixer_mix(bpk_mixer *mixer, void *samples, size_t frame_count) {
    int64_t frame = mixer->frame;
    for (uint32_t put = mixer->triggers_put; mixer->triggers_taken != put; mixer->triggers_taken++) {
        start_voice(mixer, mixer->triggers[mixer->triggers_taken % TRIGGER_CAPACITY], bpk_mixer_time_us(mixer), true);
    }
    for (size_t done = 0; done < frame_count;) {
        int64_t next_cue = take_cues(mixer, frame);
        size_t count = frame_count - done < MIX_FRAMES ? frame_count - done : MIX_FRAMES;
        count = next_cue < frame + (int64_t)count ? (size_t)(next_cue - frame) : count;
        render_voices(mixer, frame, count);
        write_out(mixer, count, samples, done);
        done += count;
        frame += (int64_t)count;
    }
    mixer->frame = frame;
    mixer->ended = mixer->playing_count == 0 && frame >= frame_at(mixer, mixer->chart->info.end_us);
}

void bpk_mixer_seek(bpk_mixer *mixer, int64_t time_us) {
    while (mixer->playing_count > 0) {
        mixer->voices[mixer->playing[--mixer->playing_count]].is_playing = false;
    }
    mixer->volumes[0] = mixer->volumes[1] = 1;
    mixer->next_cue = 0;
    mixer->frame = frame_at(mixer, time_us);
    mixer->ended = false;
    take_cues(mixer, mixer->frame);
}

bool bpk_mixer_trigger(bpk_mixer *mixer, uint32_t sound_slot) {
    if (mixer->triggers_put - mixer->triggers_taken == TRIGGER_CAPACITY) {
        return false;
    }
    mixer->triggers[mixer->triggers_put % TRIGGER_CAPACITY] = sound_slot;
    mixer->triggers_put++;
    return true;
}

int64_t bpk_mixer_time_us(const bpk_mixer *mixer) {
    return round_time((double)mixer->frame * 1e6 / mixer->options.sample_rate);
}

bool bpk_mixer_ended(const bpk_mixer *mixer) {
    return mixer->ended;
}
