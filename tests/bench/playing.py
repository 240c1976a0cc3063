"""The mixer's cost and quality, and the loader's ways to load less."""

import math

from kit import measure_by_turns, ms, output_of, table


def measure(bench, song, kind, rounds):
    return measure_by_turns({kind: [bench.program("playing"), kind, bench.packed(song)]}, rounds)[kind]


def bench_mixing(bench):
    rows = []
    for song in bench.songs:
        shares = measure(bench, song, "mixing", rounds=2)
        rows.append([song.name, *(f"{share:.2%}" for share in shares)])
    table("Mixing a song's densest chart at 48 kHz (share of one core)", ["Song", "As written", "At rate 1.5"], rows)


def decibels(power):
    return 10 * math.log10(power)


def limiter_row(lines):
    steps = [step for step in ([float(number) for number in line.split()] for line in lines) if step[1] > 0]
    plain_peaks, plain_powers, peaks, powers = zip(*steps)
    reductions = [decibels(plain / limited) for plain, limited in zip(plain_powers, powers)]
    dips = [reduction - min(reductions[max(0, at - 100) : at + 1]) for at, reduction in enumerate(reductions)]
    shares = [f"{sum(value > 3 for value in values) / len(values):.1%}" for values in (reductions, dips)]
    levels = [max(plain_peaks) ** 2, max(peaks) ** 2, sum(powers) / len(powers)]
    cells = [f"{decibels(level):.1f}" for level in levels]
    return [*cells, str(sum(peak >= 1 for peak in peaks)), f"{max(reductions):.1f}", *shares]


def bench_limiter(bench):
    rows = []
    for song in bench.songs:
        lines = output_of(bench.program("playing"), "limiter", bench.packed(song)).splitlines()
        rows.append([song.name, *limiter_row(lines)])
    headings = ["Peak in (dB)", "Peak out (dB)", "RMS out (dB)", "Steps that clip", "Deepest reduction (dB)"]
    headings += ["Over 3 dB down", "3 dB lower than within the last second"]
    table("The limiter on a song's first chart, with the default options, in steps of 10 ms", ["Song", *headings], rows)


def bench_resampling(bench):
    rows, names = [], []
    for rates in ((44100, 48000), (22050, 48000), (48000, 44100), (96000, 48000)):
        lines = [line.split(maxsplit=2) for line in output_of(bench.program("resamplers"), *rates).splitlines()]
        names = [name for _, _, name in lines]
        cells = [f"{float(decibels):.0f} dB, {float(seconds) * 1e9:.0f} ns" for decibels, seconds, _ in lines]
        rows.append([f"{rates[0]:,} to {rates[1]:,}", *cells])
    table("Resampling: signal to noise, and time for a stereo frame", ["Hz", *names], rows)


def bench_partial(bench):
    rows = []
    for song in bench.songs:
        times = [ms(*measure(bench, song, kind, rounds=5)) for kind in ("preview", "practice", "switch")]
        whole, window = (max(size, 0) / 1e6 for size in measure(bench, song, "window", rounds=1))
        count, share = measure(bench, song, "ranges", rounds=1)
        rows.append([song.name, *times, f"{whole:.1f}", f"{window:.1f}", f"{share:.0%} in {count:.0f}"])
    headings = ["Preview (ms)", "5 s from the middle (ms)", "Another chart (ms)"]
    headings += ["All images (MB)", "In a 1 s window (MB)"]
    table("Loading less, 2 threads", ["Song", *headings, "Ranges for the first 5 s"], rows)
