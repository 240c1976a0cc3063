"""Loading songs from their packs, beside loading them from their folders."""

import os
import shutil

from kit import ALL, faster, files_of, measure_by_turns, ms, table

NO_IMAGES = 2


def folder_load(bench, song, threads, files="chart"):
    return [bench.measurer, "folder", bench.packed(song), song, threads, files]


def pack_load(bench, song, threads, flags=0, profile="compact"):
    """Prints the seconds until chart time 5 s is ready, until 5 s past the first sound is, and until all is."""
    return [bench.program("load"), bench.packed(song, profile), threads, flags]


def paired_table(bench, title, headings, rows):
    """Each row holds two pairs of a baseline's time and ours."""
    cells = [
        [name, ms(first), faster(our_first, first), ms(second), faster(our_second, second)]
        for name, (first, our_first, second, our_second) in bench.with_totals(rows).items()
    ]
    table(title, ["Song", *headings], cells)


def bench_load(bench):
    starts, wholes, instants = {}, {}, {}
    for song in bench.songs:
        commands = {
            "folder 2": folder_load(bench, song, 2),
            "pack 2": pack_load(bench, song, 2),
            "sound": pack_load(bench, song, 2, NO_IMAGES),
            "folder 1": folder_load(bench, song, 1),
            "pack 1": pack_load(bench, song, 1),
            "instant": pack_load(bench, song, 2, profile="instant"),
            "read": [bench.measurer, "read", bench.packed(song, "instant")],
        }
        took = measure_by_turns(commands)
        starts[song.name] = [*took["folder 2"], *took["sound"][:2], took["pack 2"][0]]
        wholes[song.name] = [took[name][-1] for name in ("folder 2", "pack 2", "folder 1", "pack 1")]
        instants[song.name] = [took[name][-1] for name in ("folder 2", "instant", "read")]
    table(
        "Ready to play from a compact pack, 2 threads (ms)",
        ["Song", "Folder", "Sound up to 5 s", "Sound up to 5 s past the first", "Sound and images up to 5 s"],
        [
            [name, ms(folder), *(faster(seconds, folder) for seconds in ours)]
            for name, (folder, *ours) in bench.with_totals(starts).items()
        ],
    )
    headings = ["Folder, 2 threads", "Pack", "Folder, 1 thread", "Pack"]
    paired_table(bench, "The whole chart loaded from a compact pack (ms)", headings, wholes)
    table(
        "Loading and checking from an instant pack, 2 threads (ms)",
        ["Song", "Folder", "Pack", "Plain read", "Pack / read"],
        [
            [name, ms(folder), faster(ours, folder), ms(read), f"{ours / read:.2f}"]
            for name, (folder, ours, read) in bench.with_totals(instants).items()
        ],
    )


def bench_unpacked(bench):
    rows = {}
    for song in bench.songs:
        zipped = shutil.make_archive(bench.scratch / f"{song.name}-played", "zip", song)
        commands = {
            "baseline": folder_load(bench, song, 2),
            "folder": [bench.program("load"), song, 2, 0],
            "zip": [bench.program("load"), zipped, 2, 0],
        }
        took = measure_by_turns(commands)
        rows[song.name] = [*took["baseline"], *(took[name][goal] for name in ("folder", "zip") for goal in (0, -1))]
    table(
        "Playing a song that is not packed, 2 threads (ms)",
        ["Song", "Folder", "Up to 5 s", "Everything", "From a zip, up to 5 s", "From a zip, everything"],
        [
            [name, ms(folder), *(faster(seconds, folder) for seconds in ours)]
            for name, (folder, *ours) in bench.with_totals(rows).items()
        ],
    )


def bench_verify(bench):
    rows = {}
    for song in bench.songs:
        commands = {}
        for threads in (2, 1):
            verify = [bench.tool, "verify", "--decode", "--jobs", threads, bench.packed(song)]
            commands["folder", threads] = folder_load(bench, song, threads, "all")
            commands["pack", threads] = [bench.measurer, "time", *verify]
        rows[song.name] = [seconds[0] for seconds in measure_by_turns(commands, rounds=3).values()]
    headings = ["Folder, 2 threads", "`verify --decode`", "Folder, 1 thread", "`verify --decode`"]
    paired_table(bench, "Decoding every file (ms)", headings, rows)


def evict(paths):
    os.sync()
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        os.close(descriptor)


def measure_cold(bench, song):
    files = [*files_of(song), bench.packed(song), bench.packed(song, "instant")]
    commands = {
        "folder": folder_load(bench, song, 2),
        "pack": pack_load(bench, song, 2),
        "instant": pack_load(bench, song, 2, profile="instant"),
    }
    took = measure_by_turns(commands, rounds=3, before=lambda: evict(files))
    return [took["folder"][0], took["pack"][0], took["pack"][-1], took["instant"][-1]]


def bench_cold(bench):
    folder, *ours = bench.with_totals({song.name: measure_cold(bench, song) for song in bench.songs})[ALL]
    table(
        "With the files dropped from the page cache, 2 threads (ms)",
        ["Song", "Folder", "Sound and images up to 5 s", "Everything", "Instant"],
        [[ALL, ms(folder), *(faster(seconds, folder) for seconds in ours)]],
    )
