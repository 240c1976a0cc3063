#include "runtime/mixer/clock.h"

#include "runtime/chart/chart.h"

#include <math.h>

#define NEW_COPY 4u
/* The clock runs up to this much faster or slower to meet its estimate, which no eye sees. */
#define MAX_SLEW 0.01
/* A larger error is a gap in the sound, and is made up at once. */
#define MAX_SLEWED_ERROR_US 20000.0
/* At first the estimate improves quickly, and nothing has been drawn that it could disturb. */
#define SETTLING_US 250000.0
/* How far it runs on past the last frame written, while a callback is late. */
#define MAX_OVERRUN_US 100000.0

static double microseconds_in(const mixer_clock *clock, double frames) {
    return frames * 1e6 / clock->sample_rate;
}

void bpki_clock_init(mixer_clock *clock, uint32_t sample_rate, uint32_t delay_frames) {
    *clock = (mixer_clock){.sample_rate = sample_rate,
                           .delay_frames = delay_frames,
                           .earliest_start_us = {HUGE_VAL, HUGE_VAL},
                           .spare = 1,
                           .reading = 2,
                           .last_now_us = INT64_MIN};
    bpki_clock_change(clock, 0, 1);
}

void bpki_clock_change(mixer_clock *clock, double chart_frame, double pace) {
    clock_map *map = &clock->map;
    clock_stretch next = {map->frames_written + clock->delay_frames, chart_frame, pace, map->stretches[0].seek_count,
                          map->stretches[0].sought_us};
    if (map->stretch_count == 0 || map->stretches[0].output_frame != next.output_frame) {
        memmove(map->stretches + 1, map->stretches, (CLOCK_STRETCHES - 1) * sizeof *map->stretches);
        map->stretch_count += map->stretch_count < CLOCK_STRETCHES;
    }
    map->stretches[0] = next;
}

void bpki_clock_mark_seek(mixer_clock *clock, int64_t time_us) {
    clock->map.stretches[0].seek_count++;
    clock->map.stretches[0].sought_us = round_time((double)time_us);
}

/* A callback can be late but never early, so the earliest start that the recent stamps imply is the true one. Only
 * recent ones count, since the sound card's clock drifts against the caller's. */
static double estimate_start(mixer_clock *clock, double implied_start_us) {
    double *earliest = clock->earliest_start_us;
    if (clock->map.frames_written >= clock->second_end) {
        clock->second_end = clock->map.frames_written + clock->sample_rate;
        earliest[1] = earliest[0];
        earliest[0] = HUGE_VAL;
    }
    earliest[0] = fmin(earliest[0], implied_start_us);
    return fmin(earliest[0], earliest[1]);
}

static double since_origin(const clock_map *map, int64_t now_us) {
    return (double)(int64_t)((uint64_t)now_us - (uint64_t)map->origin_us);
}

void bpki_clock_stamp(mixer_clock *clock, int64_t now_us, int64_t delay_us) {
    clock_map *map = &clock->map;
    if (!map->is_stamped) {
        map->origin_us = now_us;
    }
    double written_us = microseconds_in(clock, (double)map->frames_written);
    double error = estimate_start(clock, since_origin(map, now_us) + (double)delay_us - written_us) - map->start_us;
    if (map->is_stamped && written_us > SETTLING_US && fabs(error) < MAX_SLEWED_ERROR_US) {
        double most = MAX_SLEW * microseconds_in(clock, (double)(map->frames_written - clock->last_stamp_frame));
        error = fmax(-most, fmin(error, most));
    }
    map->start_us += error;
    map->is_stamped = true;
    clock->last_stamp_frame = map->frames_written;
}

/* Looks back no further than the latest seek. */
static int64_t time_at(const mixer_clock *clock, const clock_map *map, double output_frame) {
    const clock_stretch *stretch = map->stretches, *oldest = stretch + map->stretch_count - 1;
    while (stretch < oldest && (double)stretch->output_frame > output_frame &&
           stretch[1].seek_count == stretch->seek_count) {
        stretch++;
    }
    double chart_frame = stretch->chart_frame + (output_frame - (double)stretch->output_frame) * stretch->pace;
    int64_t time_us = round_time(microseconds_in(clock, chart_frame));
    return time_us > stretch->sought_us ? time_us : stretch->sought_us;
}

int64_t bpki_clock_publish(mixer_clock *clock, int64_t frame_count) {
    clock_map *map = &clock->map;
    map->frames_written += frame_count;
    clock->copies[clock->writing] = *map;
    clock->writing = atomic_exchange(&clock->spare, clock->writing | NEW_COPY) & ~NEW_COPY;
    return time_at(clock, map, (double)map->frames_written);
}

bool bpki_clock_read(mixer_clock *clock, int64_t now_us, int64_t *time_us) {
    if (clock->spare & NEW_COPY) {
        clock->reading = atomic_exchange(&clock->spare, clock->reading) & ~NEW_COPY;
    }
    const clock_map *map = &clock->copies[clock->reading];
    if (!map->is_stamped) {
        return false;
    }
    double latest_us = microseconds_in(clock, (double)map->frames_written) + MAX_OVERRUN_US;
    double heard_frame = fmin(since_origin(map, now_us) - map->start_us, latest_us) * clock->sample_rate / 1e6;
    int64_t heard_us = time_at(clock, map, heard_frame);
    if (map->stretches[0].seek_count != clock->last_seek_count) {
        clock->last_seek_count = map->stretches[0].seek_count;
        clock->last_now_us = clock->last_time_us = INT64_MIN;
    }
    if (now_us < clock->last_now_us) {
        *time_us = heard_us < clock->last_time_us ? heard_us : clock->last_time_us;
        return true;
    }
    clock->last_now_us = now_us;
    clock->last_time_us = heard_us > clock->last_time_us ? heard_us : clock->last_time_us;
    *time_us = clock->last_time_us;
    return true;
}
