"""render --preview, and Ogg Vorbis output."""

import array
import ctypes
import ctypes.util
import math
import os
import struct
import unittest
from pathlib import Path

import sounds
from harness import CommandTest
from releases import bms

RATE = 8000


def sine(level, pitch=1000, seconds=2):
    samples = [level * math.sin(2 * math.pi * pitch * frame / RATE) for frame in range(RATE)]
    return sounds.wav(samples * seconds, rate=RATE)


def song(level):
    """A steady tone for 60 seconds. The notes from 20 to 35 seconds add nothing to it but make that part busiest."""
    tone = [f"#{measure:03}01:01" for measure in range(30)]
    busy = [f"#{measure:03}11:02020202" for measure in range(10, 17)] + ["#01711:02020000"]
    return {"a.bms": bms(notes=tone + busy), "kick.wav": sine(level), "snare.wav": sounds.wav([0] * 10)}


def left_channel(path):
    """As libsndfile decodes it."""
    library = ctypes.CDLL(ctypes.util.find_library("sndfile") or "libsndfile.so.1")
    library.sf_open.restype = ctypes.c_void_p
    info, read_mode = ctypes.create_string_buffer(32), 0x10
    sound = ctypes.c_void_p(library.sf_open(path.encode(), read_mode, info))
    frame_count, rate, channels = struct.unpack_from("qii", info)
    assert sound and (rate, channels) == (RATE, 2), f"{path} is no stereo sound at that rate"
    samples = (ctypes.c_float * (2 * frame_count))()
    library.sf_readf_float(sound, samples, ctypes.c_int64(frame_count))
    library.sf_close(sound)
    return array.array("f", bytes(samples))[::2]


def level_at(left, seconds):
    start = round(seconds * RATE)
    return max(map(abs, left[start : start + RATE // 50]))


class Preview(CommandTest):
    def render(self, source, output, *options):
        """Returns what was printed, and the left channel."""
        shown = self.bmspack("render", source, "-o", output, "--rate", str(RATE), *options).out
        return shown, left_channel(output)

    def test_it_is_fifteen_seconds_of_vorbis_from_the_preview_point(self):
        self.pack(song(0.5))
        self.assertEqual(self.report("info", "song.ck")[0]["charts"][0]["preview_start_us"], 20_000_000)
        for source in ("song", "song.ck"):
            shown, left = self.render(source, "preview.ogg", "--preview")
            self.assertIn("0:15 of a.bms from 0:20", shown)
            self.assertEqual(len(left), 15 * RATE)
            self.assertRegex(Path("preview.ogg").read_bytes()[:40], rb"(?s)\AOggS.*\x01vorbis")

    def test_it_fades_in_and_out(self):
        self.write("song", song(0.5))
        _, left = self.render("song", "preview.wav", "--preview")
        shares = [level_at(left, seconds) / level_at(left, 7) for seconds in (0, 0.23, 0.5, 13.4, 14.25, 14.98)]
        self.assertEqual([round(share, 1) for share in shares], [0, 0.5, 1, 1, 0.5, 0])

    def test_quiet_and_loud_songs_come_out_at_one_loudness(self):
        for level in (0.02, 0.9):
            self.write("song", song(level))
            _, left = self.render("song", "preview.ogg", "--preview")
            # By EBU Tech 3341, a 1 kHz sine in both channels has as many LUFS as its peak has dB.
            expected = -16 if os.environ.get("BMSPACK_WITH_EBUR128", "ON") == "ON" else -1
            self.assertAlmostEqual(20 * math.log10(level_at(left, 7)), expected, delta=0.7)

    def test_a_peak_is_not_clipped_to_reach_that_loudness(self):
        self.write("song", song(0.01) | {"snare.wav": sounds.wav([0.5], rate=RATE)})
        _, left = self.render("song", "preview.wav", "--preview")
        self.assertAlmostEqual(20 * math.log10(max(left)), -1, delta=0.1)

    def test_its_start_and_length_can_be_chosen(self):
        self.write("song", song(0.5))
        for start in ("40", "00"):
            shown, left = self.render("song", "preview.ogg", "--preview", "--start", start, "--length", "3")
            self.assertIn(f"from 0:{start}", shown)
            self.assertEqual(len(left), 3 * RATE)

    def test_a_short_silent_song_gives_a_short_silent_preview(self):
        self.write("song", {"a.bms": bms()})
        _, left = self.render("song", "preview.ogg", "--preview")
        self.assertFalse(any(left))
        self.assertAlmostEqual(len(left) / RATE, self.report("chart", "song")["end_us"] / 1e6, delta=0.2)

    def test_a_whole_render_is_the_same_sound_in_ogg_and_wav(self):
        self.write("song", {"a.bms": bms(), "kick.wav": sine(0.5, 300), "snare.wav": sine(0.3, 500)})
        (_, exact), (_, lossy) = (self.render("song", output) for output in ("a.wav", "a.OGG"))
        self.assertEqual(Path("a.OGG").read_bytes()[:4], b"OggS")
        noise = sum((one - other) ** 2 for one, other in zip(exact, lossy, strict=True))
        self.assertLess(noise, sum(sample**2 for sample in exact) / 300)

    def test_a_rate_that_vorbis_lacks_is_refused_and_leaves_no_file(self):
        self.write("song", song(0.5))
        self.fails("render", "song", "-o", "a.ogg", "--rate", "1000", saying="from 8000 to 192000: .* --rate")
        self.assertEqual(os.listdir(), ["song"])


if __name__ == "__main__":
    unittest.main()
