"""What a song list gets from the summary alone: counts, density, a place for the preview, and loudness."""

import math
import unittest
from pathlib import Path

import sounds
from harness import CommandTest

GOLDEN = Path(__file__).resolve().parents[1] / "golden" / "v1-compact-nested.ck"
KEYS = ["long_notes", "scratch_notes", "mines", "main_bpm", "peak_density", "density", "preview_start_us"]


def sine(decibels, seconds=4):
    """997 Hz on both sides. EBU Tech 3341 has its loudness equal its peak level."""
    level = 10 ** (decibels / 20)
    return sounds.wav([level * math.sin(2 * math.pi * 997 * i / 44100) for i in range(seconds * 44100)], rate=44100)


def bms(*lines):
    """At 120 BPM, where a measure lasts two seconds."""
    return "\n".join(["#BPM 120", *lines]).encode()


class Statistics(CommandTest):
    def charts(self, pack="song.ck"):
        return self.report("info", pack)[0]["charts"]

    def listed(self, *lines):
        self.pack({"a.bms": bms(*lines)})
        return self.charts()[0]

    def test_kinds_of_notes_are_counted_as_their_judgements(self):
        lines = ["#00011:0101", "#00016:01", "#00152:0101", "#00256:0101", "#003D1:0101", "#00301:01", "#00331:01"]
        for mode, expected in [([], [5, 2, 2, 2]), (["#LNMODE 2"], [7, 4, 3, 2])]:
            chart = self.listed(*mode, *lines)
            self.assertEqual([chart[key] for key in ["total_notes", *KEYS[:3]]], expected)

    def test_density_counts_a_long_note_in_each_second_that_it_reaches_into(self):
        chart = self.listed("#00011:01010101", "#00012:0001", "#00153:01", "#00253:0001", "#001D1:01", "#00501:01")
        self.assertEqual((chart["density"], chart["peak_density"]), ([2, 3, 1, 1, 1, 1], 3))

    def test_the_graph_is_bounded_and_the_peak_is_not(self):
        chart = self.listed("#00011:" + "01" * 600, "#BPM01 0.001", "#00108:01", "#00211:01")
        self.assertEqual(
            (chart["density"][:3], len(chart["density"]), chart["peak_density"]), ([255, 255, 0], 3600, 300)
        )

    def test_the_main_tempo_is_that_of_most_notes_not_of_most_time(self):
        slow, fast = "#{:03}03:78", "#{:03}03:F0"
        lines = [fast.format(1), "#00111:0101", slow.format(2), "#00211:010101", fast.format(30), "#03011:0101"]
        self.assertEqual(self.listed(*lines)["main_bpm"], 240)
        chart = self.listed("#00101:01")
        self.assertEqual((chart["main_bpm"], chart["density"], chart["preview_start_us"]), (120, [], 0))

    def test_the_preview_starts_at_the_bar_line_before_the_busiest_fifteen_seconds(self):
        busy = [f"#{measure:03}01:01010101" for measure in range(20, 28)]
        self.assertEqual(self.listed("#00111:0101", *busy, "#04011:01")["preview_start_us"], 40_000_000)

    def test_a_pack_of_the_first_release_has_none_until_it_is_added_to(self):
        Path("song.ck").write_bytes(GOLDEN.read_bytes())
        for chart in self.charts():
            self.assertEqual([chart[key] for key in [*KEYS, "loudness_lufs"]], [None] * 8)
        self.write(".", {"note.txt": b"x"})
        self.bmspack("add", "song.ck", "note.txt")
        for chart in self.charts():
            self.assertNotIn(None, [chart[key] for key in KEYS])

    def test_loudness_is_measured_only_on_request(self):
        files = {"a.wav": sine(-23), "a.bms": bms("#WAV01 a.wav", "#00011:01"), "silent.bms": bms("#00011:01")}
        files["half.bms"] = bms("#VOLWAV 50", "#WAV01 a.wav", "#WAV02 gone.wav", "#00001:01")
        warnings = self.pack(files)
        self.assertEqual([chart["loudness_lufs"] for chart in self.charts()], [None] * 3)
        counts = {key: value for key, value in self.report("info", "song.ck")[0].items() if key.endswith("_count")}
        self.assertEqual(self.pack(files, "--loudness"), warnings)
        whole, half, silent = (chart["loudness_lufs"] for chart in self.charts())
        self.assertAlmostEqual(whole, -23, delta=0.3)
        self.assertAlmostEqual(half - whole, -6.02, delta=0.02)
        self.assertIsNone(silent)
        self.assertLessEqual(counts.items(), self.report("info", "song.ck")[0].items())
        self.assertEqual(self.unpacked(), files)

    def test_adding_measures_again(self):
        self.pack({"a.wav": sine(-23), "a.bms": bms("#WAV01 a.wav", "#00011:01")}, "--loudness")
        self.write(".", {"a.wav": sine(-13)})
        self.bmspack("add", "song.ck", "a.wav", "--force")
        self.assertAlmostEqual(self.charts()[0]["loudness_lufs"], -13, delta=0.3)

    def test_a_library_run_adds_loudness_to_unchanged_songs_once(self):
        self.write("library/song", {"a.wav": sine(-20), "a.bms": bms("#WAV01 a.wav", "#00011:01")})
        runs = [[], ["--loudness"], ["--loudness"], []]
        packed = [self.report("library", "-r", "-o", "packs", *options)["packed"] for options in runs]
        self.assertEqual(packed, [1, 1, 0, 0])
        self.assertAlmostEqual(self.charts("packs/song.ck")[0]["loudness_lufs"], -20, delta=0.3)


if __name__ == "__main__":
    unittest.main()
