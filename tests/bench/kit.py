"""What the benchmark's sections share: running and timing programs, songs and their packs, and tables."""

import collections
import os
import subprocess
import tempfile
import time
from pathlib import Path

ROUNDS = 5
PROJECT = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("BMSPACK_SHARED_DIR", PROJECT.parent / "shared")) / "corpus"
CHART_SUFFIXES = {".bms", ".bme", ".bml", ".pms", ".bmson"}
ALL = "**all**"

Usage = collections.namedtuple("Usage", "seconds peak_mb")


def output_of(*command):
    return subprocess.check_output([str(word) for word in command], text=True)


def measure_by_turns(commands, rounds=ROUNDS, before=lambda: None):
    """For each named command, the least of each number that it prints, over several fresh processes.

    The commands take turns, so a busy spell of the machine falls on all of them and not on one side of a ratio.
    """
    results = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            before()
            results[name].append([float(number) for number in output_of(*command).split()])
    return {name: [min(column) for column in zip(*rows)] for name, rows in results.items()}


def files_of(folder, *suffixes):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if not suffixes or path.suffix.lower() in suffixes]


class Bench:
    def __init__(self, build, scratch):
        self.build = build
        self.scratch = scratch
        self.tool = build / "bmspack"
        self.measurer = self.program("measure")
        self.songs = []

    def program(self, name):
        return self.build / "tests/bench" / f"bench_{name}"

    def run(self, *command, cwd=None):
        """Times a command. A small launcher reports its peak memory, which a child of this process would inherit."""
        with tempfile.NamedTemporaryFile("r") as peak:
            launch = [self.measurer, "peak", peak.name, *map(str, command)]
            start = time.perf_counter()
            subprocess.run(launch, cwd=cwd, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            return Usage(time.perf_counter() - start, int(peak.read()) * 1024 / 1e6)

    def best_run(self, *command, rounds=ROUNDS, before=lambda: None, cwd=None):
        usages = []
        for _ in range(rounds):
            before()
            usages.append(self.run(*command, cwd=cwd))
        return min(usages)

    def best_by_turns(self, *commands, rounds=ROUNDS):
        """The seconds of each command."""
        seconds = [[self.run(*command).seconds for command in commands] for _ in range(rounds)]
        return [min(column) for column in zip(*seconds)]

    def measure(self, *words, rounds=ROUNDS):
        return measure_by_turns({"only": [self.measurer, *words]}, rounds)["only"]

    def generate(self, folder, sounds, images, sound_kind, image_kind, seed):
        folder.mkdir(parents=True)
        output_of(self.program("generate"), folder, sounds, images, sound_kind, image_kind, seed)
        return folder

    def packed(self, song, profile="compact"):
        pack = self.scratch / f"{song.name}-{profile}.ck"
        if not pack.exists():
            self.run(self.tool, song, "-o", pack, "--profile", profile)
        return pack

    def vorbis_songs(self):
        return [song for song in self.songs if len(files_of(song, ".ogg")) > len(files_of(song, ".wav"))]

    def with_totals(self, rows):
        """The rows of each song's numbers, then their sums for each kind of song where there are both, and for all."""
        vorbis = {song.name for song in self.vorbis_songs()} & rows.keys()
        groups = {"**Vorbis**": vorbis, "**WAV**": rows.keys() - vorbis}
        if not all(groups.values()):
            groups = {}
        groups[ALL] = rows.keys()
        return rows | {title: column_sums(rows[name] for name in names) for title, names in groups.items()}


def column_sums(rows):
    return [sum(column) for column in zip(*rows)]


def table(title, headings, rows):
    print(f"\n### {title}\n")
    print("| " + " | ".join(headings) + " |")
    print("|---" + "|--:" * (len(headings) - 1) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f}"


def times(ratio):
    return f"{ratio:.{0 if ratio >= 10 else 2}f}×"


def faster(ours, theirs):
    return f"{ms(ours)} ({times(theirs / ours)})"
