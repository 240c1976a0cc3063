"""diff: do two charts play the same sounds at the same times?"""

import unittest

from archives import zip_archive
from harness import CommandTest
from releases import SOUNDS, below, bms, bmson, channel, release


class Differences(CommandTest):
    def differences(self, second, first=bms(), *options, extension="bms"):
        self.write("song", {**SOUNDS, "first.bms": first, f"second.{extension}": second})
        report = self.report("diff", "song", "first.bms", f"second.{extension}", *options)
        keys = ("kind", "file", "time_us", "to_time_us")
        return [tuple(item[key] for key in keys if key in item) for item in report["differences"]]

    def test_slots_lanes_and_spellings_make_no_difference(self):
        other = bms(notes=["#00101:AA", "#00256:BBBB"], WAV01=None, WAV02=None, WAVAA="KICK.ogg", WAVBB="snare.wav")
        self.assertEqual(self.differences(other), [])

    def test_the_way_that_tempo_is_written_makes_no_difference(self):
        doubled = bms(notes=["#00211:01", "#00412:02"], BPM=240)
        stopped = bms("#STOP01 96", "#00102:0.5", "#00109:01")
        self.assertEqual((self.differences(doubled), self.differences(stopped)), ([], []))

    def test_bmson_compares_with_bms_however_it_is_sliced(self):
        sliced = bmson(channel("kick.wav", 960, 961, continues=True), channel("snare.wav", 1920, lane=0))
        self.assertEqual(self.differences(sliced, extension="bmson"), [])

    def test_what_autoplay_does_not_sound_makes_no_difference(self):
        invisible, mine, undefined, tail = "#00331:01", "#003D2:01", "#00313:0Z", "#00412:ZZ"
        self.assertEqual(self.differences(bms(invisible, mine, undefined, tail, LNOBJ="ZZ", WAVZZ="kick.wav")), [])

    def test_the_tolerance_is_one_millisecond(self):
        def late_by(milliseconds):
            return bms(f"#STP 001.500 {milliseconds}")

        self.assertEqual(self.differences(late_by(1)), [])
        self.assertEqual(self.differences(late_by(1.1)), [("moved", "snare.wav", 4_000_000, 4_001_100)])

    def test_a_changed_sound_is_one_missing_and_one_extra(self):
        self.assertEqual(
            self.differences(bms(WAV02="kick.wav")),
            [("missing", "snare.wav", 4_000_000), ("extra", "kick.wav", 4_000_000)],
        )

    def test_a_gap_in_a_run_does_not_move_the_rest(self):
        self.assertEqual(
            self.differences(bms("#00313:01000101"), bms("#00313:01010101")), [("missing", "kick.wav", 6_500_000)]
        )

    def test_a_repeated_sound_has_moved_only_if_it_is_near(self):
        first = bms("#00313:01")
        self.assertEqual(self.differences(bms("#00513:01"), first), [("moved", "kick.wav", 6_000_000, 10_000_000)])
        self.assertEqual([kind for kind, *_ in self.differences(bms("#00613:01"), first)], ["missing", "extra"])

    def test_a_doubled_sound_and_a_release_sound_are_extra(self):
        self.assertEqual(self.differences(bms("#00101:03", WAV03="kick.wav")), [("extra", "kick.wav", 2_000_000)])
        held = bms(notes=["#00151:0102", "#00212:02"])
        self.assertEqual(self.differences(held), [("extra", "snare.wav", 3_000_000)])

    def test_sounds_that_the_song_lacks_are_compared_by_name(self):
        first = bms(WAV02="gone.wav")
        self.assertEqual(self.differences(bms(WAV02="GONE.ogg"), first), [])
        self.assertEqual(
            [file for _, file, _ in self.differences(bms(WAV02="lost.wav"), first)], ["gone.wav", "lost.wav"]
        )

    def test_both_charts_take_the_given_draws(self):
        other = bms("#RANDOM 2", "#IF 2", "#00313:01", "#ENDIF")
        self.assertEqual(self.differences(other), [])
        self.assertEqual(self.differences(other, bms(), "--random", "2"), [("extra", "kick.wav", 6_000_000)])


class Command(CommandTest):
    SLIP = bms(notes=["#00111:01", "#00312:0002"])

    def setUp(self):
        super().setUp()
        self.write("song", release({"slip.bms": self.SLIP}))

    def test_a_difference_is_shown_with_its_measure_and_time(self):
        shown = self.bmspack("diff", "song", "a", "slip").out
        self.assertRegex(shown, r"moved +2 +0:04.000 +snare.wav, by \+3000.0 ms to measure 3 at 0:07.000")
        self.assertIn("1 moved, 0 missing, 0 extra; 1 sound the same to within 1 ms", shown)

    def test_only_strict_fails_on_a_difference(self):
        self.fails("diff", "song", "a", "slip", "--strict", saying="1 difference under --strict")
        self.assertIn("no differences", self.bmspack("diff", "song", "a", "a", "--strict").out)

    def test_an_archive_and_a_pack_give_what_their_folder_does(self):
        self.write(".", {"song.zip": zip_archive(below("song", self.tree("song")))})
        self.bmspack("song")
        self.bmspack("song", "--profile", "instant", "-o", "instant.ck")
        expected = self.report("diff", "song", "a", "slip")
        self.assertEqual((expected["first"], expected["second"], expected["same_count"]), ("a.bms", "slip.bms", 1))
        for source in ("song.zip", "song.ck", "instant.ck"):
            self.assertEqual(self.report("diff", source, "a", "slip"), expected, source)

    def test_an_add_on_chart_may_lie_outside_the_song_under_any_name(self):
        self.write("work", {"a.bms": self.SLIP})
        self.bmspack("song")
        expected = self.report("diff", "song", "a", "slip")["differences"]
        for source in ("song", "song.ck", "song/a.bms"):
            self.assertEqual(self.report("diff", source, "a.bms", "work/a.bms")["differences"], expected, source)

    def test_a_name_of_both_a_chart_and_another_file_is_refused_with_both_spellings(self):
        self.write(".", {"song.zip": zip_archive(below("song", self.tree("song"))), "a.bms": self.SLIP})
        self.bmspack("song")
        for source in ("song", "song.ck", "song.zip"):
            for names in (("a", "a.bms"), ("a.bms", "slip")):
                self.fails("diff", source, *names, saying=rf"\./a.bms for the file, or {source}.a.bms for the song's")
            self.assertEqual(len(self.report("diff", source, "a", "./a.bms")["differences"]), 1)
            self.assertEqual(self.report("diff", source, "a", f"{source}/a.bms")["differences"], [])

    def test_a_file_whose_name_is_part_of_a_charts_is_refused_too(self):
        self.write(".", {"lip.bms": bms()})
        self.fails("diff", "song", "a", "lip.bms", saying=r"\./lip.bms for the file, or song.slip.bms")

    def test_a_name_is_not_ambiguous_if_both_have_the_same_bytes(self):
        self.bmspack("song")
        for source in (".", "../song.ck"):
            self.assertEqual(len(self.report("diff", source, "a.bms", "slip.bms", cwd="song")["differences"]), 1)

    def test_a_failure_prints_no_half_of_a_report(self):
        self.write("song", {"empty.bms": b""})
        self.assertEqual(self.fails("diff", "song", "a", "absent", "--json", saying="a.bms, empty.bms, slip").out, "")
        self.assertEqual(self.fails("diff", "song", "a", "empty", saying="empty.bms: .*cannot be read").out, "")


if __name__ == "__main__":
    unittest.main()
