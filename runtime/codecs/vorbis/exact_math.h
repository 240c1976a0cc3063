/* The C library's cos(), exp() and atan() differ in their last bit between systems, and even between processors. These
 * use only the operations that IEEE 754 fixes, so they give the same bits everywhere. They are good to about 1e-15. */
#ifndef BPKI_VORBIS_EXACT_MATH_H
#define BPKI_VORBIS_EXACT_MATH_H

#define RADIANS_PER_TURN 6.283185307179586

/* The angle is in whole turns. */
double bpki_cosine(double turns);

static inline double sine_of(double turns) {
    return bpki_cosine(turns - 0.25);
}

double bpki_arctangent(double value);

/* The factor that a level stands for. Levels past 200 dB count as that, which keeps every sample finite. */
double bpki_gain_of_decibels(double decibels);

#endif
