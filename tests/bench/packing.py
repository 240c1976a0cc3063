"""The packer's sizes, speed and memory, on songs and on libraries."""

import json
import os
import random
import shutil

from kit import ALL, column_sums, faster, files_of, ms, output_of, table, times

SPARE_TYPES = (0x40, 0x41)


def memory_row(bench, song, pack, peak_mb):
    sizes = [path.stat().st_size for path in files_of(song)]
    heap, _ = bench.measure("heap", pack, rounds=1)
    return [song.name, f"{sum(sizes) / 1e6:.0f}", f"{max(sizes) / 1e6:.1f}", f"{peak_mb:.0f}", f"{heap / 1e6:.2f}"]


def size_of_spares(bench, pack):
    chunks = json.loads(output_of(bench.tool, "list", pack, "--json"))["chunks"]
    return sum(chunk["stored_size"] for chunk in chunks if chunk["type"] in SPARE_TYPES)


def packing_cells(size, of_zip, of_7z, spares, ours, by_zip, by_7z):
    shares = [f"{size / of_zip:.3f}", f"{size / of_7z:.3f}", f"{spares / size:.2%}"]
    return [
        f"{size / 1e6:.2f}",
        *shares,
        ms(ours),
        *(f"{ms(theirs)} ({times(theirs / ours)})" for theirs in (by_zip, by_7z)),
    ]


def bench_packing(bench):
    rows, memory = {}, []
    outputs = pack, zipped, solid = [bench.scratch / f"out.{kind}" for kind in ("ck", "zip", "7z")]

    def best_run_to(output, *command, cwd=None):
        return bench.best_run(*command, cwd=cwd, rounds=3, before=lambda: output.unlink(missing_ok=True))

    for song in bench.songs:
        ours = best_run_to(pack, bench.tool, song, "-o", pack, "--jobs", 2)
        by_zip = best_run_to(zipped, "zip", "-qr", zipped, song.name, cwd=song.parent)
        by_7z = best_run_to(solid, "7z", "a", "-mmt=2", solid, song.name, cwd=song.parent)
        sizes = [*(output.stat().st_size for output in outputs), size_of_spares(bench, pack)]
        rows[song.name] = [*sizes, ours.seconds, by_zip.seconds, by_7z.seconds]
        memory.append(memory_row(bench, song, pack, ours.peak_mb))
    rows[ALL] = column_sums(rows.values())
    table(
        "Packing, compact, 2 threads",
        ["Song", "Pack (MB)", "Of zip", "Of 7z", "Its spares", "Packing (ms)", "`zip -r` (ms)", "`7z a` (ms)"],
        [[name, *packing_cells(*numbers)] for name, numbers in rows.items()],
    )
    large = bench.generate(bench.scratch / "ten times as large", 2000, 300, ".wav", ".bmp", 9)
    memory.append(memory_row(bench, large, pack, bench.run(bench.tool, large, "-o", pack, "--jobs", 2).peak_mb))
    table("Memory (MB)", ["Song", "Source", "Largest file", "Packer's peak", "Heap of open pack and chart"], memory)
    shutil.rmtree(large)


def bench_history(bench):
    rows, folder = [], bench.scratch / "history"
    for song in bench.songs:
        shutil.copytree(song, folder / "song")
        first, pack = folder / "first.ck", folder / "song.ck"
        bench.run(bench.tool, folder / "song", "-o", first)
        chart = folder / "song" / json.loads(output_of(bench.tool, "info", first, "--json"))[0]["charts"][0]["name"]
        chart.chmod(0o644)
        chart.write_bytes(chart.read_bytes() + b"\r\n")

        def start_afresh():
            shutil.rmtree(folder / ".bmspack-history", ignore_errors=True)
            pack.unlink(missing_ok=True)

        def start_from_first():
            start_afresh()
            shutil.copy(first, pack)

        afresh, again = [], []
        for _ in range(7):
            for prepare, took in ((start_afresh, afresh), (start_from_first, again)):
                prepare()
                took.append(bench.run(bench.tool, folder / "song", "-o", pack, "--jobs", 2).seconds)
        kept = sum(path.stat().st_size for path in files_of(folder / ".bmspack-history"))
        sizes = (f"{size / 1e3:.0f}" for size in (chart.stat().st_size, kept))
        rows.append([song.name, ms(min(afresh)), f"{min(again) / min(afresh):.2f}", *sizes])
        shutil.rmtree(folder)
    table(
        "Packing again after one edited chart, 2 threads",
        ["Song", "Afresh (ms)", "Again, as a multiple", "The chart (kB)", "The history (kB)"],
        rows,
    )


def bench_video(bench):
    folder = bench.scratch / "video"
    song = bench.generate(folder / "song", 12, 2, ".ogg", ".bmp", 1)
    with open(song / "film.mpg", "wb") as film:
        film.write(b"\0\0\1\xba")
        film.writelines(random.Random(piece).randbytes(1 << 20) for piece in range(1024))
    (folder / "readme.txt").write_text("added")
    commands = {
        "pack": ["song"],
        "add": ["song.ck", "readme.txt"],
        "check": ["song"],
        "verify": ["song.ck", "--restore"],
        "unpack": ["song.ck", "-o", "back"],
        "extract": ["song.ck", "film.mpg"],
    }
    peaks = [f"{bench.run(bench.tool, name, *words, cwd=folder).peak_mb:.0f}" for name, words in commands.items()]
    table(
        "Peak memory for one large file (MB)", ["File", *(f"`{name}`" for name in commands)], [["1 GiB video", *peaks]]
    )
    shutil.rmtree(folder)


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
        listing, quick = bench.best_by_turns(
            ["find", root, "-printf", "%p %s %T@\n"], [bench.tool, root, "-r", "-o", out, "--jobs", 2, "--quick"]
        )
        rows.append([f"{count:,}", *cells, ms(listing), faster(quick, listing)])
        shutil.rmtree(root)
        shutil.rmtree(out)
    table(
        "Libraries of small generated songs, 2 threads",
        ["Songs", "Packing (s)", "Per song (ms)", "Peak (MB)", "Again (s)", "Listing (ms)", "Again, `--quick` (ms)"],
        rows,
    )
