/* A paletted picture's pixels in the order that they are coded: 32 rows at once, each two pixels behind the one above,
 * so that all of a step's neighbours are known and no pixel of it waits for another. docs/codecs.md specifies it.
 *
 * The loops over the rows are plain C of a fixed length, on bytes and without branches, which compilers turn into
 * whatever vectors the processor has. */
#ifndef BPKI_WAVEFRONT_H
#define BPKI_WAVEFRONT_H

#include "runtime/codecs/model.h"

#define WAVE_ROWS 32u
#define WAVE_LAG 2u
#define LEAST_WAVE_WIDTH ((size_t)WAVE_ROWS * WAVE_LAG)
#define WAVE_STATES 8u
#define SLOPE_LEVELS 13
#define IDLE_CONTEXT (SLOPE_LEVELS * SLOPE_LEVELS * SLOPE_LEVELS * 9) /* of a row that has not begun, or has ended */
#define WAVE_CONTEXTS (IDLE_CONTEXT + 1u)

/* A step is its pixels, after the two that lie above its first row: so what lies above any row is a byte or two before
 * it, in an earlier step. Steps of zeroes come before the first. */
#define ROWS_ABOVE 2u
#define STEP_SIZE ((size_t)ROWS_ABOVE + WAVE_ROWS)
#define STEPS_BEFORE ((size_t)ROWS_ABOVE * WAVE_LAG)

typedef struct wavefront {
    size_t width, height; /* the first with a row's padding; at least LEAST_WAVE_WIDTH and WAVE_ROWS */
    uint8_t *memory;      /* of wave_size() */
} wavefront;

static inline size_t step_count(const wavefront *wave) {
    return (wave->height + WAVE_ROWS - 1) / WAVE_ROWS * wave->width + (size_t)(WAVE_ROWS - 1) * WAVE_LAG;
}

static inline size_t wave_size(const wavefront *wave) {
    return (STEPS_BEFORE + step_count(wave)) * STEP_SIZE;
}

static inline uint8_t *pixels_of_step(const wavefront *wave, size_t step) {
    return wave->memory + (STEPS_BEFORE + step) * STEP_SIZE + ROWS_ABOVE;
}

/* The row's next pixels are STEP_SIZE apart. */
static inline uint8_t *first_of_row(const wavefront *wave, size_t y) {
    return pixels_of_step(wave, y / WAVE_ROWS * wave->width + y % WAVE_ROWS * WAVE_LAG) + y % WAVE_ROWS;
}

/* Once the step's own pixels are known. */
static ALWAYS_INLINE void fill_rows_above(const wavefront *wave, size_t step) {
    uint8_t *above = pixels_of_step(wave, step) - ROWS_ABOVE;
    if (step + LEAST_WAVE_WIDTH >= wave->width) {
        memcpy(above, pixels_of_step(wave, step + LEAST_WAVE_WIDTH - wave->width) + WAVE_ROWS - ROWS_ABOVE, ROWS_ABOVE);
    } else {
        memset(above, 0, ROWS_ABOVE);
    }
}

typedef struct step_forecast {
    uint16_t contexts[WAVE_ROWS];
    uint8_t guesses[WAVE_ROWS];
    uint8_t masks[WAVE_ROWS]; /* 0 for an idle row, whose pixel is 0; else the model's count of symbols, less one */
} step_forecast;

static ALWAYS_INLINE uint8_t lesser(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static ALWAYS_INLINE uint8_t greater(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

/* 0 to 12, with 6 for no difference. */
static ALWAYS_INLINE uint8_t slope_level(uint8_t from, uint8_t to) {
    int8_t size = (int8_t)lesser((uint8_t)(greater(from, to) - lesser(from, to)), 127);
    uint8_t level = (uint8_t)(lesser((uint8_t)size, 3) + (size > 4) + (size > 8) + (size > 20));
    return (uint8_t)(to >= from ? 6 + level : 6 - level);
}

static ALWAYS_INLINE uint8_t slope_sign(uint8_t from, uint8_t to) {
    return (uint8_t)((to >= from) + (to > from));
}

static ALWAYS_INLINE void forecast_rows(const uint8_t *restrict pixels, uint8_t mask, step_forecast *restrict out) {
    const uint8_t *lefts = pixels - STEP_SIZE, *aboves = pixels - WAVE_LAG * STEP_SIZE - 1;
    const uint8_t *far_lefts = lefts - STEP_SIZE, *far_aboves = aboves - WAVE_LAG * STEP_SIZE - 1;
    const uint8_t *above_lefts = aboves - STEP_SIZE, *above_rights = aboves + STEP_SIZE;
    for (size_t row = 0; row < WAVE_ROWS; row++) {
        uint8_t left = lefts[row], above = aboves[row], corner = above_lefts[row];
        /* The median of left, above and left + above - corner, in a form that stays within a byte. */
        uint8_t between = lesser(greater(corner, lesser(left, above)), greater(left, above));
        out->guesses[row] = (uint8_t)(left + above - between);
        uint8_t upper = (uint8_t)(slope_level(above, above_rights[row]) * SLOPE_LEVELS + slope_level(corner, above));
        uint8_t lower = (uint8_t)(slope_level(corner, left) * 9 + slope_sign(far_lefts[row], left) * 3 +
                                  slope_sign(far_aboves[row], above));
        out->contexts[row] = (uint16_t)(upper * (SLOPE_LEVELS * 9) + lower);
        out->masks[row] = mask;
    }
}

/* Needs the steps before this one. */
static ALWAYS_INLINE void forecast_step(const wavefront *wave, size_t step, uint8_t mask, step_forecast *out) {
    forecast_rows(pixels_of_step(wave, step), mask, out);
    if (step >= LEAST_WAVE_WIDTH && step < wave->height / WAVE_ROWS * wave->width) {
        return;
    }
    for (size_t row = 0; row < WAVE_ROWS; row++) {
        size_t start = row * WAVE_LAG, length = (wave->height + WAVE_ROWS - 1 - row) / WAVE_ROWS * wave->width;
        if (step - start >= length) { /* It wraps before the start. */
            out->contexts[row] = IDLE_CONTEXT;
            out->masks[row] = 0;
        }
    }
}

/* Returns false if the stream ends too soon. */
static ALWAYS_INLINE bool decode_steps(const wavefront *shared_wave, const symbol_coder *shared_coder,
                                       byte_cursor stream) {
    /* The pixels could alias anything, for all that the compiler knows, but not these copies. */
    const wavefront wave = *shared_wave;
    const symbol_coder coder = *shared_coder;
    uint32_t first_states[WAVE_STATES], states[WAVE_STATES];
    const bit_reader start = bpki_symbols_start(stream, first_states, WAVE_STATES);
    bit_reader in = start;
    memcpy(states, first_states, sizeof states);
    memset(wave.memory, 0, STEPS_BEFORE * STEP_SIZE);
    for (size_t step = 0, count = step_count(&wave); step < count; step++) {
        step_forecast forecast;
        uint8_t symbols[WAVE_ROWS];
        forecast_step(&wave, step, (uint8_t)(coder.shape.symbol_count - 1), &forecast);
        for (size_t first = 0; first < WAVE_ROWS; first += WAVE_STATES) {
            UNROLLED
            for (size_t i = 0; i < WAVE_STATES; i++) {
                if (i % SYMBOLS_PER_REFILL == 0) {
                    refill(&in);
                }
                symbols[first + i] = (uint8_t)take_symbol(&in, &coder, forecast.contexts[first + i], &states[i]);
            }
        }
        uint8_t *pixels = pixels_of_step(&wave, step);
        for (size_t row = 0; row < WAVE_ROWS; row++) {
            pixels[row] = (uint8_t)(forecast.guesses[row] + symbols[row]) & forecast.masks[row];
        }
        fill_rows_above(&wave, step);
    }
    return !has_overrun(&in);
}

/* decode_steps(), compiled for one kind of processor. */
typedef struct paletted_path {
    const char *name;
    bool (*decode)(const wavefront *wave, const symbol_coder *coder, byte_cursor stream);
} paletted_path;

/* The paths that this build and processor can take, quickest first. NULL past the last. */
const paletted_path *bpki_paletted_path(size_t index);

#endif
