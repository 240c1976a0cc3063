"""The packer's sizes, speed and memory, on songs and on libraries."""

import os
import shutil

from kit import ALL, column_sums, faster, files_of, ms, table


def memory_row(bench, song, pack, peak_mb):
    sizes = [path.stat().st_size for path in files_of(song)]
    heap, _ = bench.measure("heap", pack, rounds=1)
    return [song.name, f"{sum(sizes) / 1e6:.0f}", f"{max(sizes) / 1e6:.1f}", f"{peak_mb:.0f}", f"{heap / 1e6:.2f}"]


def bench_packing(bench):
    rows, memory = {}, []
    outputs = pack, zipped, solid = [bench.scratch / f"out.{kind}" for kind in ("ck", "zip", "7z")]

    def remove_zip():
        zipped.unlink(missing_ok=True)

    for song in bench.songs:
        ours = bench.best_run(bench.tool, song, "-o", pack, "--jobs", 2, rounds=3)
        theirs = bench.best_run("zip", "-qr", zipped, song.name, cwd=song.parent, rounds=3, before=remove_zip)
        bench.run("7z", "a", solid, song.name, cwd=song.parent)
        rows[song.name] = [*(output.stat().st_size for output in outputs), ours.seconds, theirs.seconds]
        memory.append(memory_row(bench, song, pack, ours.peak_mb))
        solid.unlink()
    rows[ALL] = column_sums(rows.values())
    table(
        "Packing, compact, 2 threads",
        ["Song", "Pack (MB)", "Of zip", "Of 7z", "`zip -r` (ms)", "Packing (ms)"],
        [
            [name, f"{size / 1e6:.2f}", f"{size / of_zip:.3f}", f"{size / of_7z:.3f}", ms(theirs), faster(ours, theirs)]
            for name, (size, of_zip, of_7z, ours, theirs) in rows.items()
        ],
    )
    large = bench.generate(bench.scratch / "ten times as large", 2000, 300, ".wav", ".bmp", 9)
    memory.append(memory_row(bench, large, pack, bench.run(bench.tool, large, "-o", pack, "--jobs", 2).peak_mb))
    table("Memory (MB)", ["Song", "Source", "Largest file", "Packer's peak", "Heap of open pack and chart"], memory)
    shutil.rmtree(large)


def bench_library(bench):
    template, rows = bench.generate(bench.scratch / "template", 12, 2, ".ogg", ".bmp", 1), []
    for count in (200, 2000):
        root, out = bench.scratch / "library", bench.scratch / "packs"
        for number in range(count):
            song = root / f"event{number // 50}" / f"song{number}"
            shutil.copytree(template, song, copy_function=os.link)
            (song / "readme.txt").write_text(f"song {number}")
        first, again = (bench.run(bench.tool, root, "--recursive", "-o", out, "--jobs", 2) for _ in range(2))
        cells = [f"{first.seconds:.2f}", ms(first.seconds / count), f"{first.peak_mb:.0f}", f"{again.seconds:.2f}"]
        rows.append([f"{count:,}", *cells])
        shutil.rmtree(root)
        shutil.rmtree(out)
    table(
        "Libraries of small generated songs, 2 threads",
        ["Songs", "Packing (s)", "Per song (ms)", "Peak (MB)", "Again, unchanged (s)"],
        rows,
    )
