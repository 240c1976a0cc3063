"""Measures bmspack beside its baselines, in one run, and prints Markdown tables.

    bench.py BUILD_DIR [SONGS] [--only load,cold,charts,summaries,packing,scaling,library,bulletml]

SONGS is a folder of song folders. The default is the corpus if it is there, and else generated songs.
"""

import argparse
import collections
import os
import platform
import random
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

ROUNDS = 5
NO_IMAGES = 2
CHART_SUFFIXES = {".bms", ".bme", ".bml", ".pms", ".bmson"}
CORPUS = Path(os.environ.get("BMSPACK_SHARED_DIR", Path(__file__).resolve().parents[3] / "shared")) / "corpus"
Usage = collections.namedtuple("Usage", "seconds peak_mb")


def run(*command, cwd=None):
    """Times a command. A small launcher reports its peak memory, which a child of this process would inherit."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        subprocess.run([bench.measurer, "peak", peak.name, *map(str, command)], cwd=cwd, check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return Usage(time.perf_counter() - start, int(peak.read()) * 1024 / 1e6)


def best_run(*command, rounds=ROUNDS, before=lambda: None, cwd=None):
    return min((before(), run(*command, cwd=cwd))[1] for _ in range(rounds))


def measure(*words, rounds=ROUNDS, before=lambda: None):
    """The least of each number that bench_measure prints, over several fresh processes."""
    results = []
    for _ in range(rounds):
        before()
        results.append([float(n) for n in subprocess.check_output([bench.measurer, *map(str, words)]).split()])
    return [min(column) for column in zip(*results)]


def table(title, headings, rows):
    print(f"\n### {title}\n\n| " + " | ".join(headings) + " |\n|---" + "|--:" * (len(headings) - 1) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def with_total(rows):
    return [*rows.items(), ("**all**", [sum(column) for column in zip(*rows.values())])]


def ms(seconds):
    return f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f}"


def faster(ours, theirs):
    return f"{ms(ours)} ({theirs / ours:.{0 if theirs / ours >= 10 else 2}f}×)"


def files_of(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def generate(folder, sounds, images, sound_kind, image_kind, seed):
    folder.mkdir(parents=True)
    subprocess.run([bench.build / "tests/bench/bench_generate", folder, str(sounds), str(images), sound_kind,
                    image_kind, str(seed)], check=True)
    return folder


def packed(song, profile="compact"):
    pack = bench.scratch / f"{song.name}-{profile}.ck"
    if not pack.exists():
        run(bench.tool, song, "-o", pack, "--profile", profile)
    return pack


def bench_load():
    starts, loads, verifies, instants = {}, {}, {}, {}
    for song in bench.songs:
        pack, instant = packed(song), packed(song, "instant")
        one, two = (measure("folder", pack, song, threads, "chart")[0] for threads in (1, 2))
        with_images, _, whole = measure("loader", pack, 2, 0)
        starts[song.name] = [two, *measure("loader", pack, 2, NO_IMAGES)[:2], with_images]
        loads[song.name] = [two, whole, one, measure("loader", pack, 1, 0)[-1]]
        instants[song.name] = [two, measure("loader", instant, 2, 0)[-1], *measure("read", instant)]
        verifies[song.name] = [
            seconds for threads in (1, 2) for seconds in (
                *measure("folder", pack, song, threads, "all", rounds=3),
                best_run(bench.tool, "verify", "--decode", "--jobs", threads, pack, rounds=3).seconds)]
    table("Ready to play from a compact pack, 2 threads (ms)",
          ["Song", "Folder", "Sound up to 5 s", "Sound up to 5 s past the first", "Sound and images up to 5 s"],
          [[name, ms(folder), *(faster(seconds, folder) for seconds in ours)] for name, (folder, *ours) in with_total(starts)])
    table("The whole chart loaded from a compact pack (ms)", ["Song", "Folder, 2 threads", "Pack", "Folder, 1 thread", "Pack"],
          [[name, ms(two), faster(ours_two, two), ms(one), faster(ours_one, one)]
           for name, (two, ours_two, one, ours_one) in with_total(loads)])
    table("Decoding every file (ms)", ["Song", "Folder, 2 threads", "`verify --decode`", "Folder, 1 thread", "`verify --decode`"],
          [[name, ms(two), faster(ours_two, two), ms(one), faster(ours_one, one)]
           for name, (one, ours_one, two, ours_two) in with_total(verifies)])
    table("Loading and checking from an instant pack, 2 threads (ms)", ["Song", "Folder", "Pack", "Plain read", "Pack / read"],
          [[name, ms(folder), faster(ours, folder), ms(read), f"{ours / read:.2f}"]
           for name, (folder, ours, read) in with_total(instants)])


def evict(paths):
    os.sync()
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        os.close(descriptor)


def bench_cold():
    rows = {}
    for song in bench.songs:
        pack, instant = packed(song), packed(song, "instant")
        rows[song.name] = [*measure("folder", pack, song, 2, "chart", rounds=3, before=lambda: evict(files_of(song))),
                           *measure("loader", pack, 2, 0, rounds=3, before=lambda: evict([pack])),
                           measure("loader", instant, 2, 0, rounds=3, before=lambda: evict([instant]))[-1]]
    name, (folder, start, _, whole, instant) = with_total(rows)[-1]
    table("With the files dropped from the page cache, 2 threads (ms)", ["Song", "Folder", "Sound and images up to 5 s", "Everything", "Instant"],
          [[name, ms(folder), faster(start, folder), faster(whole, folder), faster(instant, folder)]])


def bench_charts():
    folder = bench.scratch / "charts"
    if (CORPUS / "charts.tar.xz").exists():
        with tarfile.open(CORPUS / "charts.tar.xz") as archive:
            archive.extractall(bench.scratch)
        for path in files_of(folder):
            if path.suffix.lower() not in CHART_SUFFIXES or path.stat().st_size >= 512_000:
                path.unlink()
    rows = {"the songs' own": [sum(column) for column in zip(*(measure("charts", packed(song)) for song in bench.songs))]}
    if folder.exists():
        rows[f"{len(files_of(folder))} of the corpus under 512 kB"] = measure("charts", packed(folder), rounds=3)
    table("Rebuilding charts from an open pack (ms, summed)", ["Charts", "Rebuild", "zlib inflating the text", "Rebuild / zlib"],
          [[name, ms(ours), ms(zlib), f"{ours / zlib:.2f}"] for name, (ours, zlib) in rows.items()])


def bench_summaries():
    folder, count = bench.scratch / "summaries", 10_000
    folder.mkdir()
    for number in range(count):
        # A summary never reads past the start, so the rest of each copy can be a hole.
        pack = packed(bench.songs[number % len(bench.songs)])
        with open(pack, "rb") as source, open(folder / f"{number}.ck", "wb") as copy:
            copy.write(source.read(16384))
            copy.truncate(pack.stat().st_size)
    ours, bare = measure("summaries", folder, count, rounds=2)
    shutil.rmtree(folder)
    table("Song summaries (ms)", ["Packs", "Summaries", "Open, read 4 KiB, close", "Ratio"], [[f"{count:,}", ms(ours), ms(bare), f"{ours / bare:.2f}"]])


def bench_packing():
    rows, memory = {}, []
    outputs = [bench.scratch / f"out.{kind}" for kind in ("ck", "zip", "7z")]
    for song in bench.songs:
        ours = best_run(bench.tool, song, "-o", outputs[0], "--jobs", 2, rounds=3)
        zipped = best_run("zip", "-qr", outputs[1], song.name, cwd=song.parent, rounds=3, before=lambda: outputs[1].unlink(missing_ok=True))
        run("7z", "a", outputs[2], song.name, cwd=song.parent)
        rows[song.name] = [*(output.stat().st_size for output in outputs), ours.seconds, zipped.seconds]
        memory.append((song, ours.peak_mb, measure("heap", outputs[0], rounds=1)[0]))
        outputs[2].unlink()
    table("Packing, compact, 2 threads", ["Song", "Pack (MB)", "Of zip", "Of 7z", "`zip -r` (ms)", "Packing (ms)"],
          [[name, f"{size / 1e6:.2f}", f"{size / zip_size:.3f}", f"{size / solid:.3f}", ms(theirs), faster(ours, theirs)]
           for name, (size, zip_size, solid, ours, theirs) in with_total(rows)])
    large = generate(bench.scratch / "ten times as large", 2000, 300, ".wav", ".bmp", 9)
    memory.append((large, run(bench.tool, large, "-o", outputs[0], "--jobs", 2).peak_mb, measure("heap", outputs[0], rounds=1)[0]))
    table("Memory (MB)", ["Song", "Source", "Largest file", "Packer's peak", "Heap of open pack and chart"],
          [[song.name, f"{sum(sizes) / 1e6:.0f}", f"{max(sizes) / 1e6:.1f}", f"{peak:.0f}", f"{heap / 1e6:.2f}"]
           for song, peak, heap in memory for sizes in [[path.stat().st_size for path in files_of(song)]]])
    shutil.rmtree(large)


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


def bench_scaling():
    rows = []
    for scale in (0.1, 1, 10):
        song = bench.scratch / f"scale-{scale}"
        song.mkdir()
        size = (song / "a.bms").write_text(extreme_chart(scale)) / 1e6
        packing = best_run(bench.tool, song, "-o", song.with_name("scale.ck"), rounds=2)
        heap, seconds = measure("heap", song.with_name("scale.ck"))
        rows.append([f"{scale}×", f"{size:.1f}", ms(packing.seconds), f"{packing.peak_mb:.0f}", ms(seconds), f"{heap / 1e6:.1f}"])
    table("Charts from a tenth to ten times the largest real ones",
          ["Scale", "Text (MB)", "Packing (ms)", "Packer's peak (MB)", "Loading (ms)", "Heap (MB)"], rows)


def bench_library():
    template, rows = generate(bench.scratch / "template", 12, 2, ".ogg", ".bmp", 1), []
    for count in (200, 2000):
        root, out = bench.scratch / "library", bench.scratch / "packs"
        for number in range(count):
            song = root / f"event{number // 50}" / f"song{number}"
            shutil.copytree(template, song, copy_function=os.link)
            (song / "readme.txt").write_text(f"song {number}")
        first, again = (run(bench.tool, root, "--recursive", "-o", out, "--jobs", 2) for _ in range(2))
        rows.append([f"{count:,}", f"{first.seconds:.2f}", ms(first.seconds / count), f"{first.peak_mb:.0f}", f"{again.seconds:.2f}"])
        shutil.rmtree(root)
        shutil.rmtree(out)
    table("Libraries of small generated songs, 2 threads", ["Songs", "Packing (s)", "Per song (ms)", "Peak (MB)", "Again, unchanged (s)"], rows)


def bench_bulletml():
    for program in bench.build.glob("samples/bulletml/**/bench_bulletml"):
        print("\n### BulletML\n", flush=True)
        subprocess.run([program], check=True)


def find_songs():
    folder = bench.songs_folder or CORPUS / "songs"
    if folder.is_dir() or bench.songs_folder:
        is_song = lambda path: path.is_dir() and any(file.suffix.lower() in CHART_SUFFIXES for file in path.iterdir())
        return [folder.resolve()] if is_song(folder) else sorted(filter(is_song, folder.resolve().iterdir()))
    kinds = [("vorbis-bmp", ".ogg", ".bmp"), ("vorbis-png", ".ogg", ".png"), ("wav-bmp", ".wav", ".bmp")]
    return [generate(bench.scratch / "songs" / name, 300, 50, *rest, seed) for seed, (name, *rest) in enumerate(kinds)]


if __name__ == "__main__":
    sections = {name[6:]: value for name, value in list(globals().items()) if name.startswith("bench_")}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=lambda text: Path(text).resolve())
    parser.add_argument("songs_folder", metavar="SONGS", type=Path, nargs="?")
    parser.add_argument("--only", default=",".join(sections))
    bench = parser.parse_args()
    bench.tool, bench.measurer = bench.build / "bmspack", bench.build / "tests/bench/bench_measure"
    # Beside the build, since the temporary folder may lie in memory, where nothing can be dropped from the cache.
    with tempfile.TemporaryDirectory(dir=bench.build) as scratch:
        bench.scratch = Path(scratch)
        bench.songs = find_songs()
        if not bench.songs:
            parser.error(f"{bench.songs_folder} holds no song folder")
        print(f"{platform.machine()}, {os.cpu_count()} cores. In brackets: how many times as fast as the baseline.")
        for section in bench.only.split(","):
            sections[section]()
