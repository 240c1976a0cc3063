/* From the caller's timestamps to the chart time that is being heard. The audio thread notes how output frames map to
 * the chart and to the caller's clock, and hands that to the game's thread through three copies, so neither waits. */
#ifndef BPKI_MIXER_CLOCK_H
#define BPKI_MIXER_CLOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Changes that can be on their way to the speaker at once. */
#define CLOCK_STRETCHES 16u

/* From an output frame on, the chart moves evenly. Its place is in frames too. */
typedef struct clock_stretch {
    int64_t output_frame;
    double chart_frame, pace;
    uint32_t seek_count;
    int64_t sought_us; /* where the latest seek went: the clock stands there until that is heard */
} clock_stretch;

typedef struct clock_map {
    clock_stretch stretches[CLOCK_STRETCHES]; /* the newest first */
    uint32_t stretch_count;
    int64_t frames_written;
    bool is_stamped;
    int64_t origin_us; /* on the caller's clock: the first stamp, which the next counts from */
    double start_us;   /* when output frame 0 was heard */
} clock_map;

typedef struct mixer_clock {
    uint32_t sample_rate;
    uint32_t delay_frames; /* between the bus and the output */

    /* The audio thread's. */
    clock_map map;
    double earliest_start_us[2]; /* by the stamps of this second, and of the one before */
    int64_t second_end, last_stamp_frame;
    uint32_t writing;

    clock_map copies[3];
    _Atomic uint32_t spare; /* the copy that neither side holds, and a flag if it is new */

    /* The game's thread's. */
    uint32_t reading;
    int64_t last_now_us, last_time_us; /* the latest instant that it has asked about, and the answer */
    uint32_t last_seek_count;
} mixer_clock;

/* ---- For the audio thread. */

void bpki_clock_init(mixer_clock *clock, uint32_t sample_rate, uint32_t delay_frames);

/* The chart goes on like this from the next frame on the bus. */
void bpki_clock_change(mixer_clock *clock, double chart_frame, double pace);

/* The latest change was a seek to this time. */
void bpki_clock_mark_seek(mixer_clock *clock, int64_t time_us);

void bpki_clock_stamp(mixer_clock *clock, int64_t now_us, int64_t delay_us);

/* Counts frames as written, and lets the game's thread see all that has changed. Returns the next frame's chart
 * time. */
int64_t bpki_clock_publish(mixer_clock *clock, int64_t frame_count);

/* ---- For the game's thread. Returns false if there has been no stamp. */

bool bpki_clock_read(mixer_clock *clock, int64_t now_us, int64_t *time_us);

#endif
