/* Least squares by the covariance method. The sums of products are whole numbers that doubles hold exactly, and all
 * that follows is the four basic operations in a fixed order, so no processor or vector width changes a bit. */
#include "packer/encode/taps.h"

#include "packer/encode/logarithm.h"

#define TERMS (MAX_TAPS + 1)
#define PIECE_SAMPLES 512u

/* For each side: the sums, over its samples, of the products of those that lie i and j before them. Only j >= i. */
typedef struct covariance {
    double sums[2][TERMS][TERMS];
    double count; /* of each side's samples */
} covariance;

static void sum_first_rows(const int16_t *lane, size_t end, covariance *out) {
    double piece[MAX_TAPS + PIECE_SAMPLES], sums[2][TERMS] = {{0}};
    for (size_t start = MAX_TAPS; start < end; start += PIECE_SAMPLES) {
        size_t count = end - start < PIECE_SAMPLES ? end - start : PIECE_SAMPLES;
        for (size_t i = 0; i < MAX_TAPS + count; i++) {
            piece[i] = lane[start - MAX_TAPS + i];
        }
        for (size_t side = 0; side < 2; side++) {
            for (const double *oldest = piece + side; oldest < piece + count; oldest += 2) {
                NOT_UNROLLED
                for (size_t i = 0; i < TERMS; i++) {
                    sums[side][i] += oldest[i] * oldest[MAX_TAPS];
                }
            }
        }
    }
    for (size_t i = 0; i < TERMS; i++) {
        out->sums[0][0][i] = sums[0][MAX_TAPS - i];
        out->sums[1][0][i] = sums[1][MAX_TAPS - i];
    }
}

/* Going one sample back turns one side's sums into the other's, but for a product at each end. */
static void find_covariance(const int16_t *lane, size_t real, covariance *out) {
    size_t end = real / 2 * 2;
    memset(out, 0, sizeof *out);
    if (end <= MAX_TAPS) {
        return;
    }
    out->count = (double)(end - MAX_TAPS) / 2;
    sum_first_rows(lane, end, out);
    const int16_t *first = lane + MAX_TAPS - 1, *last = lane + end - 1;
    for (size_t i = 0; i < MAX_TAPS; i++) {
        for (size_t j = i; j < MAX_TAPS; j++) {
            out->sums[1][i + 1][j + 1] = out->sums[0][i][j];
            out->sums[0][i + 1][j + 1] =
                out->sums[1][i][j] + (double)*(first - i) * *(first - j) - (double)*(last - i) * *(last - j);
        }
    }
}

static void add_covariance(covariance *sum, const covariance *other) {
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < TERMS; i++) {
            for (size_t j = i; j < TERMS; j++) {
                sum->sums[side][i][j] += other->sums[side][i][j];
            }
        }
    }
    sum->count += other->count;
}

/* A Rice code takes a bit for a sample however small the error is, which the constant stands for. */
static double estimate_bits(double error, double count, size_t tap_count) {
    return count / 2 * steady_log2((error > 0 ? error : 0) / (count + 1) + 0.25) + BITS_PER_TAP * (double)tap_count;
}

/* From the last tap to the first, so that each makes up for the rounding of those before. */
static void round_taps(double lower[MAX_TAPS][MAX_TAPS], const double *weights, tap_set *set) {
    for (size_t i = set->count; i-- > 0;) {
        double tap = weights[i] * (1 << TAP_SHIFT);
        for (size_t j = i + 1; j < set->count; j++) {
            tap -= lower[j][i] * set->taps[j];
        }
        tap = tap > INT16_MAX ? INT16_MAX : tap > -INT16_MAX ? tap : -INT16_MAX;
        set->taps[i] = (int16_t)(tap < 0 ? tap - 0.5 : tap + 0.5);
    }
}

/* Factors the matrix as L D L', a row at a time, which gives the error of every count of taps on the way. Returns the
 * bits that the best count should take. */
static double fit_side(const covariance *of, size_t side, tap_set *set) {
    const double(*sums)[TERMS] = of->sums[side];
    double lower[MAX_TAPS][MAX_TAPS], diagonal[MAX_TAPS], weights[MAX_TAPS], scaled[MAX_TAPS];
    double error = sums[0][0], least = estimate_bits(error, of->count, 0);
    *set = (tap_set){0};
    for (size_t i = 0; i < MAX_TAPS; i++) {
        /* A little is added, so that a sample that repeats an earlier one does not divide by nothing. */
        double own = sums[i + 1][i + 1] * (1 + 1e-11) + 0.01, target = sums[0][i + 1];
        for (size_t j = 0; j < i; j++) {
            scaled[j] = sums[j + 1][i + 1];
            for (size_t k = 0; k < j; k++) {
                scaled[j] -= scaled[k] * lower[j][k];
            }
            lower[i][j] = scaled[j] / diagonal[j];
            own -= scaled[j] * lower[i][j];
            target -= scaled[j] * weights[j];
        }
        if (!(own > 0.001)) {
            break;
        }
        diagonal[i] = own;
        weights[i] = target / own;
        error -= weights[i] * target;
        double bits = estimate_bits(error, of->count, i + 1);
        if (bits < least) {
            least = bits;
            set->count = (uint16_t)(i + 1);
        }
    }
    round_taps(lower, weights, set);
    return least;
}

void bpki_fit_taps(const int16_t *samples, size_t lane_size, const size_t real[LANE_COUNT],
                   lane_taps taps[LANE_COUNT]) {
    covariance of[LANE_COUNT];
    double bits[LANE_COUNT];
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        find_covariance(samples + lane * lane_size, real[lane], &of[lane]);
        bits[lane] = fit_side(&of[lane], 0, &taps[lane].sides[0]) + fit_side(&of[lane], 1, &taps[lane].sides[1]);
    }
    /* Then twos, fours and all eight try one set together. */
    for (size_t size = 2; size <= LANE_COUNT; size *= 2) {
        for (size_t first = 0; first < LANE_COUNT; first += size) {
            add_covariance(&of[first], &of[first + size / 2]);
            bits[first] += bits[first + size / 2];
            lane_taps shared;
            double together = fit_side(&of[first], 0, &shared.sides[0]) + fit_side(&of[first], 1, &shared.sides[1]);
            for (size_t lane = first; together <= bits[first] && lane < first + size; lane++) {
                taps[lane] = shared;
            }
            bits[first] = together < bits[first] ? together : bits[first];
        }
    }
}
