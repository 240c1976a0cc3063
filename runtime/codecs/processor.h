/* Which of the codecs' paths this processor can take. */
#ifndef BPKI_PROCESSOR_H
#define BPKI_PROCESSOR_H

#include <stdbool.h>

#ifdef BPK_HAVE_AVX2
/* Each avx2.c is compiled for both. */
static inline bool processor_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
#endif

#endif
