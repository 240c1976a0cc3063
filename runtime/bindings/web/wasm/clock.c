/* The mixer's clock across threads that share no memory. The worklet sends copies of its clock's map, and the page
 * stamps each as it arrives: like an audio callback, a message can be late but never early. */
#include "runtime/mixer/mixer.h"

#include <math.h>
#include <stdlib.h>

size_t bpkw_clock_map_size(void) {
    return sizeof(clock_map);
}

const clock_map *bpkw_mixer_clock_map(const bpk_mixer *mixer) {
    return &mixer->clock.map;
}

/* For the page's side. Release it with free(). */
mixer_clock *bpkw_clock_open(uint32_t sample_rate) {
    mixer_clock *clock = malloc(sizeof *clock);
    if (clock) {
        bpki_clock_init(clock, sample_rate, 0);
    }
    return clock;
}

/* `delay_us` is how long it takes from a punctual message until the last frame that it tells of is heard. */
void bpkw_clock_follow(mixer_clock *clock, const clock_map *sent, int64_t now_us, int64_t delay_us) {
    memcpy(clock->map.stretches, sent->stretches, sizeof sent->stretches);
    clock->map.stretch_count = sent->stretch_count;
    clock->map.frames_written = sent->frames_written;
    bpki_clock_stamp(clock, now_us, delay_us);
    bpki_clock_publish(clock, 0);
}

/* After a gap in the sound, earlier stamps would keep the clock ahead for two seconds. */
void bpkw_clock_forget_stamps(mixer_clock *clock) {
    clock->earliest_start_us[0] = clock->earliest_start_us[1] = HUGE_VAL;
}

/* Gives `unstamped_us` until the first message. */
int64_t bpkw_clock_read(mixer_clock *clock, int64_t now_us, int64_t unstamped_us) {
    int64_t time_us;
    return bpki_clock_read(clock, now_us, &time_us) ? time_us : unstamped_us;
}
