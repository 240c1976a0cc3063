"""Songs that are fit for release, which a test then spoils in one way."""

import json
from pathlib import Path

from sounds import beep

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "authors.md"

HEADERS = {
    "TITLE": "Song",
    "ARTIST": "Someone",
    "GENRE": "Pop",
    "BPM": 120,
    "PLAYLEVEL": 3,
    "DIFFICULTY": 2,
    "RANK": 2,
    "TOTAL": 260,
    "WAV01": "kick.wav",
    "WAV02": "snare.wav",
}
NOTES = ("#00111:01", "#00212:02")
SOUNDS = {"kick.wav": beep(300), "snare.wav": beep(500)}
FIRST_EXTRA_LINE = len(HEADERS) + len(NOTES) + 1


def bms(*extra_lines, notes=NOTES, encoding="utf-8", **headers):
    """A measure lasts 2 seconds, so the kick is at 2 and the snare at 4. A header of None is left out."""
    lines = [f"#{name} {value}" for name, value in (HEADERS | headers).items() if value is not None]
    return "\r\n".join([*lines, *notes, *extra_lines, ""]).encode(encoding)


def line_of(header):
    return list(HEADERS).index(header) + 1


def channel(name, *pulses, lane=1, continues=False):
    """A second has 480 pulses."""
    notes = [{"x": lane, "y": y, "l": 0, "c": continues and y != pulses[0]} for y in pulses]
    return {"name": name, "notes": notes}


def bmson(*channels, **info):
    """By default it plays what bms() does."""
    info = {"title": "Song", "artist": "Someone", "genre": "Pop", "level": 3, "init_bpm": 120} | info
    return json.dumps(
        {
            "version": "1.0.0",
            "info": {key: value for key, value in info.items() if value is not None},
            "sound_channels": channels or [channel("kick.wav", 960), channel("snare.wav", 1920, lane=2)],
        }
    ).encode()


def release(files=None):
    return {"a.bms": bms(), **SOUNDS, **(files or {})}


def below(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}
