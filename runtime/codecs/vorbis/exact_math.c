#include "runtime/codecs/vorbis/exact_math.h"

#include <math.h>

#define LOG_OF_2 0.6931471805599453
/* ln(10) / 20, to the digits that the specification gives. */
#define NEPERS_PER_DECIBEL 0.11512925
#define MAX_DECIBELS 200.0

/* The Taylor series of cos(x), for x squared of at most (pi / 2) squared. */
static double cosine_series(double square) {
    static const double inverse_factorials[] = {1.0 / 2432902008176640000.0,
                                                1.0 / 6402373705728000.0,
                                                1.0 / 20922789888000.0,
                                                1.0 / 87178291200.0,
                                                1.0 / 479001600.0,
                                                1.0 / 3628800.0,
                                                1.0 / 40320.0,
                                                1.0 / 720.0,
                                                1.0 / 24.0,
                                                1.0 / 2.0,
                                                1.0};
    double sum = 0;
    for (unsigned i = 0; i < sizeof inverse_factorials / sizeof *inverse_factorials; i++) {
        sum = inverse_factorials[i] - sum * square;
    }
    return sum;
}

double bpki_cosine(double turns) {
    double from_peak = fabs(turns - floor(turns + 0.5));
    double sign = 1;
    if (from_peak > 0.25) {
        from_peak = 0.5 - from_peak;
        sign = -1;
    }
    double radians = from_peak * RADIANS_PER_TURN;
    return sign * cosine_series(radians * radians);
}

double bpki_arctangent(double value) {
    /* Each round halves the angle, until the series is short. */
    for (int round = 0; round < 3; round++) {
        value /= 1 + sqrt(1 + value * value);
    }
    double sum = 0;
    for (int power = 21; power >= 1; power -= 2) {
        sum = 1.0 / power - sum * value * value;
    }
    return 8 * sum * value;
}

double bpki_gain_of_decibels(double decibels) {
    double exponent = NEPERS_PER_DECIBEL * (decibels < MAX_DECIBELS ? decibels : MAX_DECIBELS);
    double octaves = floor(exponent / LOG_OF_2 + 0.5);
    double rest = exponent - octaves * LOG_OF_2;
    double sum = 1;
    for (int power = 12; power >= 1; power--) {
        sum = 1 + sum * (rest / power);
    }
    return ldexp(sum, (int)octaves);
}
