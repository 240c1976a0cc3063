"""Rebuilding charts, reading summaries, and how both grow with size."""

import random
import shutil
import tarfile

from kit import CHART_SUFFIXES, CORPUS, column_sums, files_of, ms, table


def corpus_charts(bench):
    with tarfile.open(CORPUS / "charts.tar.xz") as archive:
        archive.extractall(bench.scratch)
    folder = bench.scratch / "charts"
    for path in files_of(folder):
        if path.suffix.lower() not in CHART_SUFFIXES or path.stat().st_size >= 512_000:
            path.unlink()
    return folder


def bench_charts(bench):
    rows = {"the songs' own": column_sums(bench.measure("charts", bench.packed(song)) for song in bench.songs)}
    if (CORPUS / "charts.tar.xz").exists():
        folder = corpus_charts(bench)
        name = f"{len(files_of(folder))} of the corpus under 512 kB"
        rows[name] = bench.measure("charts", bench.packed(folder), rounds=3)
    table(
        "Rebuilding charts from an open pack (ms, summed)",
        ["Charts", "Rebuild", "zlib inflating the text", "Rebuild / zlib"],
        [[name, ms(ours), ms(zlib), f"{ours / zlib:.2f}"] for name, (ours, zlib) in rows.items()],
    )


def bench_summaries(bench):
    folder, count = bench.scratch / "summaries", 10_000
    folder.mkdir()
    for number in range(count):
        # A summary never reads past the start, so the rest of each copy can be a hole.
        pack = bench.packed(bench.songs[number % len(bench.songs)])
        with open(pack, "rb") as source, open(folder / f"{number}.ck", "wb") as copy:
            copy.write(source.read(16384))
            copy.truncate(pack.stat().st_size)
    ours, bare = bench.measure("summaries", folder, count, rounds=2)
    shutil.rmtree(folder)
    table(
        "Song summaries (ms)",
        ["Packs", "Summaries", "Open, read 4 KiB, close", "Ratio"],
        [[f"{count:,}", ms(ours), ms(bare), f"{ours / bare:.2f}"]],
    )


def extreme_chart(scale):
    """At scale 1, as large as real charts get: 3 MB, 130,000 objects, 12,000 stops and 23,000 #IF blocks."""
    rng, lines = random.Random(1), ["#BPM 150", "#LNOBJ ZZ", "#STOP01 1"]

    def data(channel, slots, objects, ids):
        payload = ["00"] * slots
        for slot in rng.sample(range(slots), objects):
            payload[slot] = rng.choice(ids)
        return f"#{rng.randrange(1000):03}{channel}:{''.join(payload)}"

    lines += [data("09", rng.randrange(90, 110), 12, ["01"]) for _ in range(int(1000 * scale))]
    for block in range(int(23_000 * scale)):
        lines += ["#RANDOM 1"] * (block % 10 == 0)
        channel = rng.choice(["01", "11", "12", "13", "14", "15", "56", "D1"])
        lines += ["#IF 1", data(channel, rng.randrange(40, 64), 5, ["01", "02", "03", "ZZ"]), "#ENDIF"]
    return "\n".join(lines)


def bench_scaling(bench):
    rows, pack = [], bench.scratch / "scale.ck"
    for scale in (0.1, 1, 10):
        song = bench.scratch / f"scale-{scale}"
        song.mkdir()
        size = (song / "a.bms").write_text(extreme_chart(scale)) / 1e6
        packing = bench.best_run(bench.tool, song, "-o", pack, rounds=2)
        heap, seconds = bench.measure("heap", pack)
        cells = [f"{size:.1f}", ms(packing.seconds), f"{packing.peak_mb:.0f}", ms(seconds), f"{heap / 1e6:.1f}"]
        rows.append([f"{scale}×", *cells])
    table(
        "Charts from a tenth to ten times the largest real ones",
        ["Scale", "Text (MB)", "Packing (ms)", "Packer's peak (MB)", "Loading (ms)", "Heap (MB)"],
        rows,
    )
