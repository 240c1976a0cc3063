"""The commands that read a pack: info, list, chart, extract, verify, render and plot."""

import array
import hashlib
import io
import os
import unittest
import wave
from pathlib import Path

import json_reference
import pictures
import sounds
from harness import CommandTest, chart, small_song
from sounds import beep

SONG = {
    "a.bms": chart(["sub/kick.wav"], ["b.bmp"]),
    "z.bms": chart(title="Last"),
    "sub/kick.wav": beep(),
    "b.bmp": pictures.plain_bmp(),
}


class ReportTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.pack(SONG)

    def test_info_gives_each_charts_summary(self):
        summary = self.report("info", "song.ck")[0]["charts"][0]
        self.assertEqual(
            [summary[key] for key in ("title", "bpm", "total_notes", "md5", "sha256")],
            ["Test", 120, 1, hashlib.md5(SONG["a.bms"]).hexdigest(), hashlib.sha256(SONG["a.bms"]).hexdigest()],
        )
        self.assertRegex(self.bmspack("info", "song.ck").out, "a.bms: Test\n.*1 note, 120 BPM")

    def test_info_goes_on_past_a_bad_pack(self):
        self.assertEqual([each["path"] for each in self.report("info", "absent.ck", "song.ck", status=1)], ["song.ck"])
        os.mkdir("empty")
        self.fails("info", "empty", saying="empty: error: .*no chart")

    def test_list_accounts_for_every_byte(self):
        offset = 0
        for chunk in self.report("list", "song.ck")["chunks"]:
            if chunk["depth"] == 0:
                self.assertEqual(chunk["offset"], offset)
                offset += chunk["stored_size"]
        self.assertEqual(offset, os.path.getsize("song.ck"))

    def test_chart_says_which_chart_it_chose(self):
        self.assertIn("the first: a.bms", self.bmspack("chart", "song.ck").err)
        named = self.bmspack("chart", "song.ck", "Z.BMS")
        self.assertEqual(named.err, "")
        self.assertIn("z.bms: Last", named.out)
        self.fails("chart", "song.ck", "y.bms", saying="no file called y.bms")
        self.fails("chart", "song.ck", "b.bmp", saying="b.bmp.*chart")

    def test_the_manual_names_every_json_key(self):
        self.write(
            "library/rich",
            {**SONG, "r.bms": chart(["gone.wav"], ["b.bmp"]) + b"#00251:0101\n#003D1:05\n" b"#BGA02 01 0 0 2 2 1 1\n"},
        )
        self.write("library/bad", {"a.bms": b""})
        for report, *places in [
            (self.report("library/rich"), "pack", *json_reference.SONG),
            (self.report("info", "rich.ck"), *json_reference.SONG),
            (self.report("library", "-r", "-o", "out", status=1), "pack --recursive"),
            (self.report("list", "rich.ck"), "list", "Chunk", "A file's chunk, also"),
            (self.report("verify", "rich.ck"), "verify"),
            (self.report("check", "rich.ck"), "check", "## Checking"),
        ]:
            self.assertEqual(json_reference.undocumented(report, *places), set(), places)
        # The slots' ids are keys too.
        report = self.report("chart", "rich.ck", "r.bms")
        self.assertEqual(json_reference.undocumented(report, "Chart summary", "### `chart --json`"), {"01", "02"})


class ExtractTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.pack(SONG)

    def test_the_original_goes_to_a_file_or_standard_output(self):
        self.assertEqual(self.bmspack("extract", "song.ck", "b.bmp", "-o", "-").stdout, SONG["b.bmp"])
        self.bmspack("extract", "song.ck", "SUB\\Kick.wav")
        self.assertEqual(Path("kick.wav").read_bytes(), beep())

    def test_a_file_is_replaced_only_when_asked_and_a_pack_never(self):
        Path("a.bms").write_bytes(b"mine")
        self.fails("extract", "song.ck", "a.bms", saying="--force")
        self.assertEqual(Path("a.bms").read_bytes(), b"mine")
        self.bmspack("extract", "song.ck", "a.bms", "--force")
        self.assertEqual(Path("a.bms").read_bytes(), SONG["a.bms"])
        self.fails("extract", "song.ck", "a.bms", "-o", "song.ck", saying="this is a pack")

    def test_a_failure_leaves_no_file(self):
        self.fails("extract", "song.ck", "absent.wav", "-o", "out", saying="no file called absent.wav")
        self.fails("extract", "song.ck", "a.bms", "--raw", "-o", "out", saying="not a sound or an image")
        self.assertEqual(sorted(os.listdir()), ["song", "song.ck"])

    def test_an_instant_pack_gives_a_wav_and_says_so(self):
        self.bmspack("song", "--profile", "instant")
        done = self.bmspack("extract", "song.ck", "sub/kick.wav", "-o", "-")
        self.assertEqual(done.stdout, beep())
        self.assertIn("WAV or PNG", done.err)


class VerifyTest(CommandTest):
    def test_a_whole_pack_is_ok(self):
        self.pack(SONG)
        self.assertEqual(self.bmspack("verify", "song.ck", "--decode", "--jobs", "3").out, "song.ck: OK\n")
        self.assertEqual(self.bmspack("verify", ".", "--quiet").out, "")

    def test_damage_is_named_by_every_command_that_meets_it(self):
        self.pack(small_song())
        sound, data = self.files_in()["kick.wav"], bytearray(Path("song.ck").read_bytes())
        data[sound["offset"] + 20] ^= 1
        Path("bad.ck").write_bytes(data)
        for words in (["verify"], ["unpack"], ["check"], ["pack", "-o", "new.ck"], ["render", "-o", "a.wav"]):
            self.fails(*words, "bad.ck", saying="bad.ck: error: kick.wav: .*checksum")
        self.assertEqual(
            [(each["path"], each["ok"]) for each in self.report("verify", "bad.ck", "song.ck", status=1)],
            [("bad.ck", False), ("song.ck", True)],
        )

    def test_bytes_after_the_end_are_refused(self):
        self.pack(small_song())
        Path("long.ck").write_bytes(Path("song.ck").read_bytes() + b"\0")
        self.fails("verify", "long.ck", saying="1 stray byte")


class RenderTest(CommandTest):
    def render(self, *options):
        """Returns the left channel and the rate."""
        data = self.bmspack("render", "song.ck", "-o", "-", *options).stdout
        with wave.open(io.BytesIO(data)) as sound:
            self.assertEqual((sound.getnchannels(), sound.getsampwidth()), (2, 2))
            self.assertEqual(len(data), data.index(b"data") + 8 + 4 * sound.getnframes())
            return array.array("h", sound.readframes(sound.getnframes()))[::2], sound.getframerate()

    def test_a_note_sounds_at_its_time(self):
        self.pack(small_song())
        left, rate = self.render()
        self.assertEqual((rate, any(left[: 2 * rate])), (44100, False))
        for got, expected in zip(left[2 * rate : 2 * rate + 200], sounds.tone(200), strict=True):
            self.assertAlmostEqual(got / 32768, expected, 3)
        self.assertFalse(any(self.render("--background-only")[0]))

    def test_a_loud_chart_is_turned_down_and_not_clipped(self):
        loud = {f"{number}.wav": sounds.wav(sounds.tone(2000, level=0.9)) for number in range(1, 5)}
        self.pack({"a.bms": chart(loud) + b"#00001:01\n#00001:02\n#00001:03\n#00001:04\n", **loud})
        left, _ = self.render()
        self.assertLess(max(map(abs, left)), 32767)
        self.assertAlmostEqual(max(left[:2000]) / max(left[88200:]), 4, 1)
        self.assertRegex(
            self.bmspack("render", "song.ck", "-o", "a.wav").out, r"a.wav: 0:\d\d of a.bms, turned down by 11.\d dB"
        )

    def test_an_excerpt_has_its_start_length_and_rate(self):
        self.pack({"a.bms": chart(["kick.wav"] * 3), "kick.wav": beep()})
        left, rate = self.render("--start", "3.5", "--length", "1", "--rate", "8000")
        self.assertEqual((len(left), rate), (8000, 8000))
        self.assertEqual((any(left[:3990]), any(left[4000:4040]), any(left[4060:])), (False, True, False))
        self.fails("render", "song.ck", "-o", "a.wav", "--start", "60", saying="after the end of the chart")

    def test_a_chart_too_long_for_a_wav_file_is_refused(self):
        self.pack({"a.bms": b"#BPM 1\n#WAV01 kick.wav\n#99911:01", "kick.wav": beep()})
        self.fails("render", "song.ck", "-o", "a.wav", saying="limit of 4 GiB.*--length")


class PlotTest(CommandTest):
    def test_the_first_chart_is_named_and_drawn_as_a_whole_png(self):
        self.pack(SONG)
        done = self.bmspack("plot", "song.ck", "-o", "-")
        self.assertIn("a.bms", os.fsdecode(done.stderr))
        self.assertEqual((done.stdout[:8], done.stdout[-8:-4]), (b"\x89PNG\r\n\x1a\n", b"IEND"))
        self.assertNotEqual(self.bmspack("plot", "song.ck", "z.bms", "-o", "-").stdout, done.stdout)

    def test_it_does_not_replace_a_pack(self):
        self.pack(SONG)
        self.fails("plot", "song.ck", "a.bms", "-o", "song.ck", saying="this is a pack")


if __name__ == "__main__":
    unittest.main()
