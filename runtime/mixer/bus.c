#include "runtime/mixer/bus.h"

#include "runtime/chart/chart.h"

#define DECLICK_PER_SECOND 200u

void bpki_bus_init(mix_bus *bus, uint32_t sample_rate) {
    uint32_t declick_frames = (sample_rate + DECLICK_PER_SECOND - 1) / DECLICK_PER_SECOND;
    bus->sample_rate = sample_rate;
    bus->declick_frames = declick_frames < MIX_FRAMES ? declick_frames : MIX_FRAMES;
    bus->used = 0;
    memset(bus->frames, 0, sizeof bus->frames);
    bpki_resampler_init(&bus->filter);
}

int64_t bpki_bus_fade_frames(const mix_bus *bus, int64_t fade_us) {
    int64_t frames = round_time((double)fade_us * bus->sample_rate / 1e6);
    return frames > bus->declick_frames ? frames : bus->declick_frames;
}

static void apply_ramps(stereo_block *voice, const gain_ramp *fade, const gain_ramp *volume, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float level = (float)(gain_after(fade, i) * gain_after(volume, i));
        voice->sides[0][i] *= level;
        voice->sides[1][i] *= level;
    }
}

void bpki_bus_add(mix_bus *bus, const mixer_source *source, source_course course, gain_ramp fade, gain_ramp volume,
                  size_t count) {
    bool is_steady = fade.frames_left == 0 && volume.frames_left == 0;
    float level = is_steady ? (float)(fade.target * volume.target) : 1;
    if (count == 0 || level == 0) {
        return;
    }
    bpki_resample(&bus->filter, source, course, count, &bus->voice);
    if (!is_steady) {
        apply_ramps(&bus->voice, &fade, &volume, count);
    }
    for (size_t i = 0; i < count; i++) {
        bus->frames[2 * i] += level * bus->voice.sides[0][i];
        bus->frames[2 * i + 1] += level * bus->voice.sides[1][i];
    }
    if (count > bus->used) {
        bus->used = count;
    }
}

void bpki_bus_advance(mix_bus *bus, size_t count) {
    size_t kept = bus->used > count ? bus->used - count : 0;
    memmove(bus->frames, bus->frames + 2 * count, 2 * kept * sizeof(float));
    memset(bus->frames + 2 * kept, 0, 2 * ((bus->used > count ? bus->used : count) - kept) * sizeof(float));
    bus->used = kept;
}
