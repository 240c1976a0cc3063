"""The music: which sound plays when. Time runs in steps, 16 to a 4/4 measure."""

from dataclasses import dataclass
from typing import Iterator

STEPS_PER_MEASURE = 16
START_BPM = 140

SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "G#": 8, "A": 9, "B": 11}

# The bass note, then the chord's own notes.
CHORDS = {
    "Am": ("A1", "A3", "C4", "E4"),
    "C": ("C2", "G3", "C4", "E4"),
    "Dm": ("D2", "A3", "D4", "F4"),
    "E": ("E2", "G#3", "B3", "E4"),
    "Em": ("E2", "G3", "B3", "E4"),
    "F": ("F1", "A3", "C4", "F4"),
    "G": ("G1", "G3", "B3", "D4"),
}


@dataclass(frozen=True, order=True)
class Sound:
    instrument: str
    name: str = ""  # a pitch such as "G#4", or a chord

    @property
    def file_name(self) -> str:
        return "_".join(filter(None, (self.instrument, self.name))).replace("#", "s").lower() + ".wav"


@dataclass(frozen=True)
class Hit:
    step: int
    sound: Sound
    held_steps: int = 0


@dataclass(frozen=True)
class Measure:
    chord: str
    melody: str  # a word to each eighth: a pitch, "-" to hold it, or "." to rest
    groove: dict[str, str]  # a character to each step: "x" plays, and "o" is the bass an octave up
    crash_step: int | None = None
    bpm: float | None = None
    stop_step: int | None = None  # the chart stands still here for two beats

    @property
    def steps(self) -> int:
        return 2 * len(self.melody.split())


COUNT_IN = {"hat": "x...x...x...x..."}
VERSE = {
    "kick": "x.....x.x.......",
    "snare": "....x.......x...",
    "hat": "x.x.x.x.x.x.x.x.",
    "bass": "x..x..x.x..x..o.",
    "chord": "x.....x.........",
}
FILL = VERSE | {"snare": "....x.....x.x.xx"}
WALTZ = {"kick": "x...........", "hat": "....x...x...", "bass": "x.........o.", "chord": "....x...x..."}
BUILD = {
    "kick": "x...x...x...x...",
    "snare": "x.x.x.x.xxxx....",
    "bass": "x.x.x.x.x.x.o...",
    "chord": "x...........x...",
}
CHORUS = {
    "kick": "x...x...x...x...",
    "snare": "....x.......x...",
    "hat": "..x...x...x...xx",
    "bass": "x.o.x.o.x.o.x.o.",
    "chord": "x.....x.....x...",
}
LAST_CHORD = {"kick": "x...............", "bass": "x...............", "chord": "x..............."}

MEASURES = (
    Measure("Am", ". . . . . . . .", COUNT_IN),
    Measure("Am", ". . . . . . . .", VERSE, crash_step=0),
    Measure("G", ". . . . . . G4 B4", FILL),
    Measure("Am", "A4 . C5 E5 . D5 C5 B4", VERSE, crash_step=0),
    Measure("F", "A4 . C5 F5 . E5 D5 C5", VERSE),
    Measure("C", "G4 . C5 E5 . G5 E5 C5", VERSE),
    Measure("G", "D5 - - - . B4 C5 D5", FILL),
    Measure("Am", "E5 . E5 A5 . G5 E5 C5", VERSE, crash_step=0),
    Measure("F", "F5 . E5 D5 . C5 A4 C5", VERSE),
    Measure("G", "D5 . B4 G4 . B4 D5 F5", VERSE),
    Measure("E", "E5 - - - . . G#4 B4", FILL),
    Measure("Dm", "D5 - - - F5 E5", WALTZ, crash_step=0, bpm=105),
    Measure("Am", "E5 - - - C5 A4", WALTZ),
    Measure("F", "A4 . C5 . F5 .", WALTZ),
    Measure("E", "E5 - - - B4 G#4", WALTZ),
    Measure("E", "B4 B4 D5 D5 E5 E5 G#5 .", BUILD, crash_step=12, bpm=126, stop_step=12),
    Measure("F", "A5 - - - G5 F5 E5 F5", CHORUS, crash_step=0, bpm=157.5),
    Measure("G", "G5 . D5 . B4 D5 G5 F5", CHORUS),
    Measure("Em", "E5 . G5 . B5 . A5 G5", CHORUS),
    Measure("Am", "A5 - - - E5 . C5 E5", CHORUS),
    Measure("Dm", "F5 . F5 E5 D5 . F5 A5", CHORUS, crash_step=0),
    Measure("G", "G5 . G5 F5 D5 . B4 D5", CHORUS),
    Measure("C", "E5 . G5 C6 . B5 G5 E5", CHORUS),
    Measure("E", "E5 - - - G#5 . B5 .", FILL),
    Measure("F", "A5 - - - G5 F5 E5 F5", CHORUS, crash_step=0),
    Measure("G", "G5 . D5 . B4 D5 G5 B5", FILL, bpm=140),
    Measure("Am", "A5 - - - . . . .", LAST_CHORD, crash_step=0),
)


def midi_number(pitch: str) -> int:
    return 12 * (int(pitch[-1]) + 1) + SEMITONES[pitch[:-1]]


def melody_hits(measure: Measure) -> Iterator[Hit]:
    words = measure.melody.split() + ["."]
    for index, word in enumerate(words):
        if word not in ("-", "."):
            holds = next(count for count, later in enumerate(words[index + 1 :]) if later != "-")
            yield Hit(2 * index, Sound("held" if holds else "lead", word), 2 * holds)


def groove_sound(instrument: str, mark: str, chord: str) -> Sound:
    if instrument == "bass":
        root = CHORDS[chord][0]
        return Sound("bass", f"{root[:-1]}{int(root[-1]) + (mark == 'o')}")
    return Sound(instrument, chord if instrument == "chord" else "")


def hits(measure: Measure) -> Iterator[Hit]:
    yield from melody_hits(measure)
    for instrument, pattern in measure.groove.items():
        for step, mark in enumerate(pattern):
            if mark != ".":
                yield Hit(step, groove_sound(instrument, mark, measure.chord))
    if measure.crash_step is not None:
        yield Hit(measure.crash_step, Sound("crash"))


def sounds() -> list[Sound]:
    return sorted({hit.sound for measure in MEASURES for hit in hits(measure)})
