#!/usr/bin/env python3
"""Writes the sample song, the same bytes on every run: its keysounds, its pictures and its two charts."""

import argparse
from pathlib import Path

from song_maker import charts, pictures, score, synth


def song_files() -> dict[str, bytes]:
    files = {sound.file_name: synth.wav_file(sound) for sound in score.sounds()}
    return files | pictures.bmp_files() | charts.chart_files()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(__file__).parent / "song", help="default: samples/song"
    )
    parser.add_argument("--check", action="store_true", help="write nothing; fail if the folder holds anything else")
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    files = song_files()
    if arguments.check:
        found = {path.name: path.read_bytes() for path in folder.iterdir()}
        if differing := sorted({name for name, _ in files.items() ^ found.items()}):
            raise SystemExit(f"{folder}: error: not as generated: {', '.join(differing)}")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        for name, contents in files.items():
            (folder / name).write_bytes(contents)
    print(f"{folder}: {len(files)} files, {sum(map(len, files.values())):,} bytes")


if __name__ == "__main__":
    main()
