"""Living with a library: mounting, searching, and adding to it."""

import contextlib
import os
import shutil
import string
import subprocess
import time
import zipfile
from pathlib import Path

from kit import ALL, CHART_SUFFIXES, ROUNDS, column_sums, faster, files_of, ms, table, times

PACK_COUNT, ADD_ON_COUNT, SOUND_COUNT = 10_000, 100, 500
ZIP_COUNT, NEW_SONG_COUNT = 50, 200


@contextlib.contextmanager
def mounted(bench, library):
    """Gives the folder and the id of the process that serves it."""
    folder = bench.scratch / "mounted"
    with subprocess.Popen([bench.tool, "mount", library, folder, "--foreground"], stdout=subprocess.PIPE) as server:
        if not server.stdout.readline():
            raise SystemExit("This machine cannot mount, so leave out `mount` and `using` with --only.")
        try:
            yield folder, server.pid
        finally:
            subprocess.run(["fusermount3", "-u", folder], check=True)


def read_through_fresh_mount(bench, pack):
    with mounted(bench, pack) as (folder, _):
        return bench.run("find", folder, "-type", "f", "-exec", "cat", "{}", "+").seconds


def bench_mount(bench):
    rows, unpacked = {}, bench.scratch / "unpacked"
    for song in bench.songs:
        pack, turns = bench.packed(song), []
        for _ in range(ROUNDS):
            unpacking = bench.run(bench.tool, "unpack", pack, "-o", unpacked).seconds
            turns.append((unpacking, read_through_fresh_mount(bench, pack)))
            shutil.rmtree(unpacked)
        rows[song.name] = [min(column) for column in zip(*turns)]
    rows[ALL] = column_sums(rows.values())
    table(
        "Reading every file of a song (ms)",
        ["Song", "`unpack`", "`cat` through a fresh mount"],
        [[name, ms(unpacking), faster(reading, unpacking)] for name, (unpacking, reading) in rows.items()],
    )


def chart_for(names, title):
    digits = string.digits + string.ascii_uppercase
    slots = [digits[number // 36] + digits[number % 36] for number in range(1, len(names) + 1)]
    lines = [f"#TITLE {title}", "#BPM 150", *(f"#WAV{slot} {name}" for slot, name in zip(slots, names))]
    return "\n".join(lines + [f"#{number // 8:03}1{number % 5 + 1}:{slot}" for number, slot in enumerate(slots * 4)])


def make_library(bench, library, add_ons):
    """Links to the songs' packs, and songs with sounds of their own, for each of which there is an add-on chart."""
    sound = files_of(bench.generate(bench.scratch / "one sound", 1, 0, ".wav", ".bmp", 1), ".wav")[0]
    sound.write_bytes(sound.read_bytes()[:200])
    song = bench.scratch / "own song"
    library.mkdir()
    add_ons.mkdir()
    for number in range(ADD_ON_COUNT):
        names = [f"song{number}_{each}.wav" for each in range(SOUND_COUNT)]
        song.mkdir()
        for name in names:
            os.link(sound, song / name)
        (song / "normal.bms").write_text(chart_for(names, f"Song {number}"))
        (add_ons / f"{number}.bms").write_text(chart_for(names, f"Song {number} [ANOTHER]"))
        bench.run(bench.tool, song, "-o", library / f"{number}.ck")
        shutil.rmtree(song)
    for number in range(ADD_ON_COUNT, PACK_COUNT):
        os.link(bench.packed(bench.songs[number % len(bench.songs)]), library / f"{number}.ck")


def scan_mounted(bench, library):
    """Lists each song and reads its charts, as a game does when it builds its database."""
    start, most_open = time.perf_counter(), 0
    with mounted(bench, library) as (folder, server):
        for song in folder.iterdir():
            for name in os.listdir(song):
                if name.lower().endswith(tuple(CHART_SUFFIXES)):
                    (song / name).read_bytes()
            most_open = max(most_open, len(os.listdir(f"/proc/{server}/fd")))
        seconds = time.perf_counter() - start
        peak_kib = int(Path(f"/proc/{server}/status").read_text().split("VmHWM:")[1].split()[0])
    return [f"{seconds:.0f}", f"{peak_kib * 1024 / 1e6:.0f}", str(most_open)]


def bench_using(bench):
    library, add_ons = bench.scratch / "large library", bench.scratch / "add-ons"
    make_library(bench, library, add_ons)
    turns = [
        (
            bench.measure("summaries", library, PACK_COUNT, rounds=1)[0],
            bench.run(bench.tool, "find", library, "song 42").seconds,
        )
        for _ in range(ROUNDS)
    ]
    summaries, finding = (min(column) for column in zip(*turns))
    route = [bench.tool, "add", library, "--dry-run"]
    one, hundred = bench.best_by_turns([*route, add_ons / "0.bms"], [*route, add_ons], rounds=3)
    table(
        f"Searching {PACK_COUNT:,} packs (ms)",
        ["Job", "Baseline", "Its time", "The job's"],
        [
            ["`find` by words", "reading their summaries", ms(summaries), faster(finding, summaries)],
            [f"Routing {ADD_ON_COUNT} charts with `--dry-run`", "routing one", ms(one), faster(hundred, one)],
        ],
    )
    table(
        "Listing each song and reading each chart through a mount",
        ["Packs", "Time (s)", "The mount's peak (MB)", "Its most open files"],
        [[f"{PACK_COUNT:,}", *scan_mounted(bench, library)]],
    )
    shutil.rmtree(library)


def time_changes(bench, *jobs, rounds=ROUNDS):
    """The seconds of each job, which is what puts its library back as it was, and a command."""

    def turn(reset, command):
        reset()
        return bench.run(bench.tool, *command).seconds

    return [min(column) for column in zip(*([turn(*job) for job in jobs] for _ in range(rounds)))]


def time_zipped_add_ons(bench, song):
    chart = max(files_of(song, *CHART_SUFFIXES), key=lambda path: path.stat().st_size)
    folder, zips, library = (bench.scratch / name for name in ("charts", "zips", "one song"))
    for each in (folder, zips, library):
        each.mkdir()
    for number in range(ZIP_COUNT):
        path = folder / f"add-on {number}{chart.suffix}"
        path.write_bytes(chart.read_bytes() + b"\n" * (number + 1))
        with zipfile.ZipFile(zips / f"{number}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(path, path.name)

    def reset():
        shutil.copy(bench.packed(song), library / "song.ck")

    return time_changes(bench, (reset, ["add", library, folder]), (reset, ["add", library, zips]), rounds=3)


def time_readme(bench, song):
    readme, measured, pack = (bench.scratch / name for name in ("new readme.txt", "measured.ck", "edited.ck"))
    readme.write_text("Thank you for playing.")
    bench.run(bench.tool, bench.packed(song), "-o", measured, "--loudness")
    command = ["add", pack, readme]
    return time_changes(
        bench, (lambda: shutil.copy(bench.packed(song), pack), command), (lambda: shutil.copy(measured, pack), command)
    )


def time_new_songs(bench):
    template = files_of(bench.generate(bench.scratch / "twelve sounds", 12, 0, ".ogg", ".bmp", 1), ".ogg")
    downloads, empty, large = (bench.scratch / name for name in ("downloads", "empty library", "full library"))
    for number in range(NEW_SONG_COUNT):
        song = downloads / "new" / str(number)
        song.mkdir(parents=True)
        names = [f"song{number}_{each}.ogg" for each in range(len(template))]
        for name, sound in zip(names, template):
            (song / name).write_bytes(sound.read_bytes() + b"\0" * (number + 1))
        (song / "normal.bms").write_text(chart_for(names, f"Song {number}"))
    for number in range(PACK_COUNT):
        (large / str(number // 100)).mkdir(parents=True, exist_ok=True)
        os.link(bench.packed(bench.songs[number % len(bench.songs)]), large / str(number // 100) / f"{number}.ck")
    seconds = time_changes(
        bench,
        (lambda: shutil.rmtree(empty, ignore_errors=True), [downloads, "--recursive", "-o", empty]),
        (lambda: shutil.rmtree(large / "new", ignore_errors=True), ["add", large, downloads]),
        rounds=3,
    )
    if len(files_of(large / "new")) != NEW_SONG_COUNT:
        raise SystemExit("Not every new song got a pack.")
    shutil.rmtree(large)
    return seconds


def bench_importing(bench):
    song = max(bench.songs, key=lambda song: len(files_of(song, ".ogg", ".wav")))
    rows = [
        (f"{ZIP_COUNT} add-ons for {song.name}, each in a zip", "all in one folder", time_zipped_add_ons(bench, song)),
        (f"A readme for {song.name} with loudness", "without", time_readme(bench, song)),
        (f"{NEW_SONG_COUNT} small songs into {PACK_COUNT:,}", "packing them into none", time_new_songs(bench)),
    ]
    table(
        "Adding to a library (ms)",
        ["Job", "Baseline", "Its time", "The job's", "Takes, of a target of 2×"],
        [[job, name, ms(baseline), ms(own), times(own / baseline)] for job, name, (baseline, own) in rows],
    )
