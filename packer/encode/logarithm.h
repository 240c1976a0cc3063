/* A logarithm for the encoders' choices. The C library's varies in its last bit, and packs must not. */
#ifndef BPKI_LOGARITHM_H
#define BPKI_LOGARITHM_H

#include <stdint.h>
#include <string.h>

/* To base 2, within 0.00001. `value` is positive. */
static inline double steady_log2(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> 52) - 1023;
    bits = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1023) << 52;
    memcpy(&value, &bits, sizeof value);
    /* The series of the inverse hyperbolic tangent, times 2 / ln 2. */
    double x = (value - 1) / (value + 1), square = x * x;
    return exponent +
           2.885390081777927 * x * (1 + square * (1.0 / 3 + square * (0.2 + square * (1.0 / 7 + square / 9))));
}

#endif
