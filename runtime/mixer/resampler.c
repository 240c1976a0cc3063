#include "runtime/mixer/resampler.h"

#include <math.h>
#include <string.h>

/* A place between two frames has this many taps before the earlier one. */
enum { TAPS_BEFORE = RESAMPLER_TAPS / 2 - 1 };

/* SSE2, NEON or WebAssembly SIMD, where the compiler has vector extensions. */
#ifdef __GNUC__
typedef float lanes __attribute__((vector_size(16)));
#else
typedef float lanes;
#endif
#define LANES ((int)(sizeof(lanes) / sizeof(float)))
#define VECTORS (RESAMPLER_TAPS / LANES)

void bpki_resampler_init(resampler *filter) {
    for (int phase = 0; phase <= RESAMPLER_PHASES / 2; phase++) {
        for (int tap = 0; tap < RESAMPLER_TAPS; tap++) {
            filter->kernel[RESAMPLER_PHASES - phase][RESAMPLER_TAPS - 1 - tap] = bpki_half_kernel[phase][tap];
            filter->kernel[phase][tap] = bpki_half_kernel[phase][tap];
        }
    }
}

static inline lanes load(const float *data) {
    lanes values;
    memcpy(&values, data, sizeof values);
    return values;
}

/* Gives the taps for a place that is not negative, and returns the frame at or before it. */
static inline int64_t taps_at(const resampler *filter, double place, lanes *taps) {
    double fine = place * RESAMPLER_PHASES;
    int64_t whole = (int64_t)fine;
    size_t phase = (size_t)(whole & (RESAMPLER_PHASES - 1));
    float between = (float)(fine - (double)whole);
    for (int i = 0; i < VECTORS; i++) {
        lanes before = load(filter->kernel[phase] + i * LANES);
        taps[i] = before + between * (load(filter->kernel[phase + 1] + i * LANES) - before);
    }
    return (int64_t)((uint64_t)whole / RESAMPLER_PHASES);
}

static inline float weighted_sum(const float *frames, const lanes *taps) {
    lanes sums = load(frames) * taps[0];
    for (int i = 1; i < VECTORS; i++) {
        sums += load(frames + i * LANES) * taps[i];
    }
    float parts[4] = {0};
    memcpy(parts, &sums, sizeof sums);
    return (parts[0] + parts[2]) + (parts[1] + parts[3]);
}

static double place_of(source_course course, double output_frame) {
    return (course.start + output_frame * course.pace) * course.step;
}

/* Each output frame gathers from the source frames around it. */
static void read_slower(resampler *filter, const mixer_source *source, source_course course, size_t count,
                        stereo_block *restrict out) {
    /* Places are counted from frame -1 here, so that none is negative. */
    int64_t first = (int64_t)(place_of(course, 0) + 1), last = (int64_t)(place_of(course, (double)count - 1) + 1);
    float *left = filter->input.sides[0], *right = filter->input.sides[1];
    bpki_mixer_source_read(source, first - 1 - TAPS_BEFORE, (size_t)(last - first) + RESAMPLER_TAPS, left, right);
    for (int i = 0; i < (int)count; i++) {
        lanes taps[VECTORS];
        int64_t at = taps_at(filter, place_of(course, i) + 1, taps) - first;
        out->sides[0][i] = weighted_sum(left + at, taps);
        out->sides[1][i] = weighted_sum(right + at, taps);
    }
}

static inline void spread(float *frames, const lanes *taps, float sample) {
    for (int i = 0; i < VECTORS; i++) {
        lanes sums = load(frames + i * LANES) + sample * taps[i];
        memcpy(frames + i * LANES, &sums, sizeof sums);
    }
}

/* Each source frame spreads over the output frames around it, which widens the kernel to suit any speed. The block is
 * filled from RESAMPLER_TAPS frames before the first that is wanted. */
static void read_faster(resampler *filter, const mixer_source *source, source_course course, size_t count,
                        stereo_block *out) {
    const double reach = RESAMPLER_TAPS / 2.0;
    double first = ceil(place_of(course, -reach)), end = ceil(place_of(course, (double)count - 1 + reach));
    bpki_mixer_source_trim(source, &first, &end);
    double per_frame = 1 / (course.step * course.pace), lead = RESAMPLER_TAPS - course.start / course.pace;
    memset(out, 0, sizeof *out);
    for (int64_t frame = (int64_t)first; (double)frame < end;) {
        size_t piece = (size_t)fmin(end - (double)frame, MIX_FRAMES);
        bpki_mixer_source_read(source, frame, piece, filter->input.sides[0], filter->input.sides[1]);
        for (size_t i = 0; i < piece; i++, frame++) {
            lanes taps[VECTORS];
            int64_t at = taps_at(filter, (double)frame * per_frame + lead, taps) - TAPS_BEFORE;
            spread(out->sides[0] + at, taps, filter->input.sides[0][i] * (float)per_frame);
            spread(out->sides[1] + at, taps, filter->input.sides[1][i] * (float)per_frame);
        }
    }
    for (int side = 0; side < 2; side++) {
        memmove(out->sides[side], out->sides[side] + RESAMPLER_TAPS, count * sizeof(float));
    }
}

void bpki_resample(resampler *filter, const mixer_source *source, source_course course, size_t count,
                   stereo_block *out) {
    double speed = course.step * course.pace, first = place_of(course, 0);
    if (speed == 1 && first == floor(first)) {
        bpki_mixer_source_read(source, (int64_t)first, count, out->sides[0], out->sides[1]);
    } else if (speed <= 1) {
        read_slower(filter, source, course, count, out);
    } else {
        read_faster(filter, source, course, count, out);
    }
}
