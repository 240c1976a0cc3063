"""The mixer's cost and quality, and the loader's ways to load less."""

from kit import measure_by_turns, ms, output_of, table


def measure(bench, song, kind, rounds):
    return measure_by_turns({kind: [bench.program("playing"), kind, bench.packed(song)]}, rounds)[kind]


def bench_mixing(bench):
    rows = []
    for song in bench.songs:
        shares = measure(bench, song, "mixing", rounds=2)
        rows.append([song.name, *(f"{share:.2%}" for share in shares)])
    table("Mixing a song's densest chart at 48 kHz (share of one core)", ["Song", "As written", "At rate 1.5"], rows)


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
