"""The score as BMS text. Both charts play every sound; they differ in which ones the player hits."""

import math
import string
from dataclasses import dataclass
from typing import Iterator

from . import pictures, score

BGM, METER, WHOLE_BPM, BASE, LAYER, TABLE_BPM, STOP = "01", "02", "03", "04", "07", "08", "09"
SCRATCH, SCRATCH_MINE = "16", "D6"
MINE_DAMAGE = 10
STOP_LENGTH = 96  # in 1/192 of a 4/4 measure

SOUND_IDS = {sound: index for index, sound in enumerate(score.sounds(), 1)}
IMAGE_IDS = {
    name: index for index, name in enumerate((pictures.MISS_IMAGE, *pictures.BASE_FRAMES, *pictures.LAYER_FRAMES))
}
# Channel 03 holds only whole numbers; other tempos need a #BPMxx.
BPM_IDS = {bpm: index for index, bpm in enumerate(sorted({m.bpm for m in score.MEASURES if m.bpm and m.bpm % 1}), 1)}
MELODY_PITCHES = sorted({s.name for s in SOUND_IDS if s.instrument in ("lead", "held")}, key=score.midi_number)


@dataclass(frozen=True)
class Chart:
    file_name: str
    subtitle: str
    difficulty: int
    level: int
    melody_channels: tuple[str, ...]  # the scale climbs through them, and starts over
    drum_channels: dict[str, str]
    has_mines: bool


CHARTS = (
    Chart("normal.bms", "[Normal]", 2, 2, ("11", "12", "13", "14", "15"), {"crash": SCRATCH}, False),
    Chart(
        "hyper.bme",
        "[Hyper]",
        3,
        6,
        ("12", "13", "14", "15", "18"),
        {"crash": SCRATCH, "kick": "11", "snare": "19"},
        True,
    ),
)


@dataclass(frozen=True)
class Object:
    channel: str
    step: int
    pair: str  # its two characters in the data line
    part: str = ""  # background sounds get a line for each instrument, since they may coincide


def base36(number: int) -> str:
    digits = string.digits + string.ascii_uppercase
    return digits[number // 36] + digits[number % 36]


def sound_objects(chart: Chart, measure: score.Measure) -> Iterator[Object]:
    for hit in score.hits(measure):
        pair, instrument = base36(SOUND_IDS[hit.sound]), hit.sound.instrument
        if instrument in ("lead", "held"):
            channel = chart.melody_channels[MELODY_PITCHES.index(hit.sound.name) % len(chart.melody_channels)]
            if hit.held_steps:
                channel = "5" + channel[1]
                yield Object(channel, hit.step + hit.held_steps, pair)
            yield Object(channel, hit.step, pair)
        elif instrument in chart.drum_channels:
            yield Object(chart.drum_channels[instrument], hit.step, pair)
        else:
            yield Object(BGM, hit.step, pair, instrument)
    if chart.has_mines and measure.groove is score.WALTZ and measure.crash_step is None:
        yield from (Object(SCRATCH_MINE, step, base36(MINE_DAMAGE)) for step in (4, 8))


def timing_objects(measure: score.Measure) -> Iterator[Object]:
    if measure.bpm in BPM_IDS:
        yield Object(TABLE_BPM, 0, base36(BPM_IDS[measure.bpm]))
    elif measure.bpm:
        yield Object(WHOLE_BPM, 0, f"{int(measure.bpm):02X}")
    if measure.stop_step is not None:
        yield Object(STOP, measure.stop_step, "01")


def image_objects(measure: score.Measure) -> Iterator[Object]:
    for step in range(measure.steps):
        yield Object(BASE, step, base36(IMAGE_IDS[pictures.BASE_FRAMES[step % len(pictures.BASE_FRAMES)]]))
    for start in range(0, measure.steps, 8):
        if "kick" in measure.groove and measure.groove["kick"][start] == "x":
            for step, name in enumerate(pictures.LAYER_FRAMES, start):
                yield Object(LAYER, step, base36(IMAGE_IDS[name]))


def measure_lines(chart: Chart, number: int, measure: score.Measure) -> Iterator[str]:
    if measure.steps != score.STEPS_PER_MEASURE:
        yield f"#{number:03}{METER}:{measure.steps / score.STEPS_PER_MEASURE}"
    rows: dict[tuple[str, str], dict[int, str]] = {}
    for item in (*sound_objects(chart, measure), *timing_objects(measure), *image_objects(measure)):
        rows.setdefault((item.channel, item.part), {})[item.step] = item.pair
    for (channel, _), pairs in sorted(rows.items()):
        steps = range(0, measure.steps, math.gcd(measure.steps, *pairs))
        yield f"#{number:03}{channel}:" + "".join(pairs.get(step, "00") for step in steps)


def chart_lines(chart: Chart) -> Iterator[str]:
    yield from ("#PLAYER 1", "#GENRE Chiptune", "#TITLE Twelve Bytes", f"#SUBTITLE {chart.subtitle}", "#ARTIST bmspack")
    yield from (f"#BPM {score.START_BPM}", f"#PLAYLEVEL {chart.level}", f"#DIFFICULTY {chart.difficulty}")
    yield from ("#RANK 3", "#TOTAL 260", "#LNTYPE 1", f"#STAGEFILE {pictures.STAGE_IMAGE}", "")
    yield from (f"#WAV{base36(index)} {sound.file_name}" for sound, index in SOUND_IDS.items())
    yield from (f"#BMP{base36(index)} {name}" for name, index in IMAGE_IDS.items())
    yield from (f"#BPM{base36(index)} {bpm}" for bpm, index in BPM_IDS.items())
    yield f"#STOP01 {STOP_LENGTH}"
    for number, measure in enumerate(score.MEASURES):
        yield ""
        yield from measure_lines(chart, number, measure)


def chart_files() -> dict[str, bytes]:
    return {chart.file_name: "".join(f"{line}\n" for line in chart_lines(chart)).encode() for chart in CHARTS}
