"""Prints kernel.c, the resampler's filter. As a table it takes no time to set up, and is the same on every system."""

import math

TAPS, PHASES = 24, 128
# With 24 taps, this puts both the ripple and the stop band 94 dB down.
KAISER_BETA = 9.4
NUMBERS_PER_LINE = 8


def bessel_i0(value: float) -> float:
    return sum(((value / 2) ** term / math.factorial(term)) ** 2 for term in range(30))


def kernel(distance: float) -> float:
    """A sinc under Kaiser's window, at a distance in frames."""
    if distance == round(distance):
        return float(distance == 0)
    window = bessel_i0(KAISER_BETA * math.sqrt(1 - (distance / (TAPS / 2)) ** 2)) / bessel_i0(KAISER_BETA)
    return window * math.sin(math.pi * distance) / (math.pi * distance)


def main() -> None:
    print('/* Printed by make_kernel.py. */\n#include "runtime/mixer/resampler.h"\n\n// clang-format off')
    print("const float bpki_half_kernel[RESAMPLER_PHASES / 2 + 1][RESAMPLER_TAPS] = {")
    for phase in range(PHASES // 2 + 1):
        taps = [f"{kernel(tap - (TAPS // 2 - 1) - phase / PHASES): .9f}f" for tap in range(TAPS)]
        lines = [", ".join(taps[first : first + NUMBERS_PER_LINE]) for first in range(0, TAPS, NUMBERS_PER_LINE)]
        print("    {" + ",\n     ".join(lines) + "},")
    print("};\n// clang-format on")


if __name__ == "__main__":
    main()
