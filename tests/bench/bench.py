"""Measures bmspack beside its baselines, in one run, and prints Markdown tables.

SONGS is a song's folder, or a folder of them. The default is the corpus if it is there, and else generated songs.
"""

import argparse
import os
import platform
import subprocess
import tempfile
from pathlib import Path

import agent
import authoring
import charts
import decoders
import libraries
import loading
import packing
import playing
from kit import CHART_SUFFIXES, CORPUS, Bench


def bench_bulletml(bench):
    for program in bench.build.glob("samples/bulletml/**/bench_bulletml"):
        print("\n### BulletML\n", flush=True)
        subprocess.run([program], check=True)


SECTIONS = {
    "load": loading.bench_load,
    "unpacked": loading.bench_unpacked,
    "verify": loading.bench_verify,
    "cold": loading.bench_cold,
    "partial": playing.bench_partial,
    "mixing": playing.bench_mixing,
    "limiter": playing.bench_limiter,
    "resampling": playing.bench_resampling,
    "codecs": decoders.bench_codecs,
    "vorbis": decoders.bench_vorbis,
    "images": decoders.bench_images,
    "charts": charts.bench_charts,
    "summaries": charts.bench_summaries,
    "scaling": charts.bench_scaling,
    "plotting": authoring.bench_plotting,
    "packing": packing.bench_packing,
    "history": packing.bench_history,
    "video": packing.bench_video,
    "library": packing.bench_library,
    "mount": libraries.bench_mount,
    "agent": agent.bench_agent,
    "using": libraries.bench_using,
    "importing": libraries.bench_importing,
    "bulletml": bench_bulletml,
}


def is_song(path):
    return path.is_dir() and any(file.suffix.lower() in CHART_SUFFIXES for file in path.iterdir())


def find_songs(bench, given):
    folder = (given or CORPUS / "songs").resolve()
    if folder.is_dir() or given:
        return [folder] if is_song(folder) else sorted(filter(is_song, folder.iterdir()))
    kinds = [("vorbis-bmp", ".ogg", ".bmp"), ("vorbis-png", ".ogg", ".png"), ("wav-bmp", ".wav", ".bmp")]
    return [
        bench.generate(bench.scratch / "songs" / name, 300, 50, sound_kind, image_kind, seed)
        for seed, (name, sound_kind, image_kind) in enumerate(kinds)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve())
    parser.add_argument("songs", metavar="SONGS", type=Path, nargs="?")
    parser.add_argument("--only", default=",".join(SECTIONS), help="default: %(default)s")
    arguments = parser.parse_args()
    # Beside the build, since the temporary folder may lie in memory, where nothing can be dropped from the cache.
    with tempfile.TemporaryDirectory(dir=arguments.build) as scratch:
        bench = Bench(arguments.build, Path(scratch))
        bench.songs = find_songs(bench, arguments.songs)
        if not bench.songs:
            parser.error(f"{arguments.songs} holds no song folder")
        print(f"{platform.machine()}, {os.cpu_count()} cores. In brackets: how many times as fast as the baseline.")
        for section in arguments.only.split(","):
            SECTIONS[section](bench)


if __name__ == "__main__":
    main()
