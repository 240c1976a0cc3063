"""The instruments, and their keysounds as PCM WAV files."""

import io
import math
import random
import wave
from dataclasses import dataclass
from typing import Callable

from .score import CHORDS, Sound, midi_number

# A sound's level at a time in seconds. Noise makes it stateful, so it is called once for each frame, in order.
Voice = Callable[[float], float]


def hertz(pitch: str) -> float:
    return 440 * math.pow(2, (midi_number(pitch) - 69) / 12)


def harmonics(cycles: float, count: int, brightness: float) -> float:
    """A sawtooth cut off after `count` partials, so that it does not alias. Lower brightness damps the high ones."""
    return sum(math.sin(math.tau * n * cycles) * brightness ** (n - 1) / n for n in range(1, count + 1))


def hiss(seed: int) -> Callable[[], float]:
    """White noise with its low end taken out."""
    generator = random.Random(seed)
    previous = 0.0

    def next_level() -> float:
        nonlocal previous
        before, previous = previous, generator.random()
        return previous - before

    return next_level


def lead(pitch: str, _channel: int) -> Voice:
    frequency = hertz(pitch)
    return lambda t: harmonics(frequency * t, 7, 0.45 + 0.5 * math.exp(-9 * t)) * math.exp(-4.5 * t)


def held(pitch: str, _channel: int) -> Voice:
    frequency = hertz(pitch)

    def level(t: float) -> float:
        vibrato = 0.0002 * min(1, 2 * t) * math.sin(math.tau * 5.5 * t)
        return harmonics(frequency * (t + vibrato), 7, 0.65 + 0.3 * math.exp(-9 * t)) * math.exp(-1.1 * t)

    return level


def chord(name: str, _channel: int) -> Voice:
    frequencies = [hertz(pitch) * detune for pitch in CHORDS[name][1:] for detune in (0.998, 1.002)]
    return lambda t: sum(harmonics(f * t, 5, 0.4 + 0.4 * math.exp(-4 * t)) for f in frequencies) * math.exp(-1.4 * t)


def bass(pitch: str, _channel: int) -> Voice:
    frequency = hertz(pitch)
    return lambda t: harmonics(frequency * t, 12, 0.6 + 0.35 * math.exp(-12 * t)) * math.exp(-4 * t)


def kick(_name: str, _channel: int) -> Voice:
    return lambda t: math.sin(math.tau * (48 * t + 3.5 * (1 - math.exp(-35 * t)))) * math.exp(-13 * t)


def snare(_name: str, channel: int) -> Voice:
    noise = hiss(channel)
    return lambda t: noise() * math.exp(-18 * t) + 0.7 * math.sin(math.tau * 190 * t) * math.exp(-28 * t)


def hat(_name: str, channel: int) -> Voice:
    noise = hiss(10 + channel)
    return lambda t: noise() * math.exp(-55 * t)


def crash(_name: str, channel: int) -> Voice:
    noise = hiss(20 + channel)
    return lambda t: noise() * (1 + 0.4 * math.sin(math.tau * 3170 * t)) * math.exp(-3.5 * t)


@dataclass(frozen=True)
class Instrument:
    voice: Callable[[str, int], Voice]
    seconds: float
    peak: float  # low enough that the whole band does not clip
    sample_rate: int = 22050
    bits: int = 16
    channels: int = 1


# Real songs mix rates, depths and channel counts, so this one does too.
INSTRUMENTS = {
    "lead": Instrument(lead, 0.38, 0.27),
    "held": Instrument(held, 1.05, 0.25),
    "chord": Instrument(chord, 1.0, 0.22, sample_rate=11025),
    "bass": Instrument(bass, 0.26, 0.22, sample_rate=11025),
    "kick": Instrument(kick, 0.22, 0.32, bits=24),
    "snare": Instrument(snare, 0.2, 0.24),
    "hat": Instrument(hat, 0.07, 0.1, sample_rate=44100),
    "crash": Instrument(crash, 0.9, 0.16, bits=8, channels=2),
}


def pcm_sample(level: float, bits: int) -> bytes:
    value = round(level * ((1 << (bits - 1)) - 1))
    return bytes([value + 128]) if bits == 8 else value.to_bytes(bits // 8, "little", signed=True)


def wav_file(sound: Sound) -> bytes:
    instrument = INSTRUMENTS[sound.instrument]
    voices = [instrument.voice(sound.name, channel) for channel in range(instrument.channels)]
    frame_count = 2 * round(instrument.seconds * instrument.sample_rate / 2)  # RIFF chunks have even sizes
    levels: list[float] = []
    for frame in range(frame_count):
        t = frame / instrument.sample_rate
        fade = min(1, t / 0.002, 4 * (1 - frame / frame_count))  # no click at either end
        levels += (voice(t) * fade for voice in voices)
    gain = instrument.peak / max(abs(level) for level in levels)

    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setnchannels(instrument.channels)
        writer.setsampwidth(instrument.bits // 8)
        writer.setframerate(instrument.sample_rate)
        writer.writeframes(b"".join(pcm_sample(level * gain, instrument.bits) for level in levels))
    return file.getvalue()
