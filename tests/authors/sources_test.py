"""info, chart, plot and render on a song that is not packed, and how a chart is named."""

import os
import unittest

from archives import zip_archive
from harness import CommandTest, not_on_windows
from releases import SOUNDS, below, bms, bmson, release

SONG = {
    "song_hyper.bms": bms("#RANDOM 2", "#IF 2", "#00313:01", "#ENDIF", TITLE="Hyper", WAV02="SNARE.ogg"),
    "song_normal.bms": bms(TITLE="Normal"),
    "song.bmson": bmson(),
    "extra/差分.bme": bms(TITLE="差分", encoding="cp932"),
    **SOUNDS,
}


class Unpacked(CommandTest):
    def setUp(self):
        super().setUp()
        self.write(".", {**below("song", SONG), "song.zip": zip_archive(below("outer/song", SONG))})

    def sources_of(self, name):
        return [("song", name), ("song.zip", name), (f"song/{name}",)]

    def test_every_source_gives_what_the_pack_does(self):
        self.bmspack("song")
        for command in (("chart", "--json"), ("plot", "-o", "-"), ("render", "--rate", "8000", "-o", "-")):
            for name in ("song_hyper.bms", "song.bmson", "extra/差分.bme"):
                expected = self.bmspack(*command, "--random", "2", "song.ck", name).stdout
                for source in self.sources_of(name):
                    with self.subTest(command=command, source=source):
                        self.assertTrue(self.bmspack(*command, "--random", "2", *source).stdout == expected)

    def test_info_gives_the_packs_summaries_and_no_size_of_a_pack(self):
        self.bmspack("song")
        (packed,) = self.report("info", "song.ck")
        unknown = dict.fromkeys(("profile", "layout", "pack_size", "decoded_size", "fingerprint"))
        for source in ("song", "song.zip"):
            self.assertEqual(self.report("info", source), [packed | unknown | {"path": source}])
        normal = [chart for chart in packed["charts"] if chart["title"] == "Normal"]
        for source in (*self.sources_of("song_normal.bms"), ("song.ck", "normal")):
            self.assertEqual(self.report("info", *source)[0]["charts"], normal)

    @not_on_windows("TMPDIR")
    def test_nothing_is_left_behind(self):
        os.mkdir("scratch")
        before = self.tree(".")
        for source in self.sources_of("song_normal.bms"):
            for command in (("info",), ("chart",), ("plot", "-o", "-"), ("render", "-o", "-")):
                self.bmspack(*command, *source, env={"TMPDIR": os.path.abspath("scratch")})
        self.assertEqual((self.tree("."), os.listdir("scratch")), (before, []))

    def test_only_what_is_needed_is_read(self):
        """Each of these files draws a warning from whatever reads it."""
        other = bms("#BPM -1", WAV02="noise.wav")
        self.write("song", {"other.bms": other, "noise.wav": b"no sound", "snare.wav": b"no sound"})
        self.assertEqual(self.bmspack("plot", "song", "normal", "-o", "-").err, "")
        self.assertRegex(self.bmspack("render", "song", "normal", "-o", "-").err, r"\A[^\n]*snare.wav: warning: .*\n\Z")

    def test_the_charts_own_faults_are_told(self):
        self.write("song", {"faulty.bms": bms("#BPM -1", WAV02="missing.wav"), "empty.bms": b""})
        self.assertRegex(self.bmspack("plot", "song/faulty.bms", "-o", "-").err, r"faulty.bms:\d+: warning: .*BPM")
        self.assertIn("missing.wav is missing", self.bmspack("render", "song/faulty.bms", "-o", "-").err)
        self.fails("chart", "song/empty.bms", saying="empty.bms: error: the chart cannot be read")
        self.fails("chart", "song/absent.bms", saying="absent.bms: error: .*No such file")

    def test_a_chart_file_is_read_from_inside_its_folder_and_among_other_songs(self):
        self.assertIn("Normal", self.bmspack("chart", "song_normal.bms", cwd="song").out)
        self.write(".", {"loose.bms": bms(TITLE="Loose")})
        self.assertEqual(self.report("chart", "loose.bms")["sounds"], {"01": None, "02": None})

    def test_an_encoding_can_be_given(self):
        self.write("song", {"latin.bms": bms(TITLE="Café", encoding="latin-1")})
        self.assertEqual(self.report("chart", "song/latin.bms", "--encoding", "latin1")["title"], "Café")

    def test_the_output_never_replaces_the_source(self):
        before = self.tree(".")
        for source in ("song/song.bmson", "song.zip"):
            self.fails("plot", source, "-o", source, saying="not replaced")
        self.assertEqual(self.tree("."), before)


class Names(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("song", release({name: bms() for name in ("ex.bms", "ex_hard.bms", "ガチ.bms", "Hyper7.bme")}))
        self.bmspack("song")

    def test_any_unambiguous_part_names_a_chart(self):
        names = {"hyp": "Hyper7.bme", "HARD": "ex_hard.bms", ".bme": "Hyper7.bme", "カ\u3099": "ガチ.bms"}
        for source in ("song", "song.ck"):
            self.assertEqual({part: self.report("chart", source, part)["name"] for part in names}, names)

    def test_a_whole_name_wins_over_a_part_of_another(self):
        for name in ("ex", "EX.BMS", "song/ex.bms"):
            self.assertEqual(self.report("chart", "song", name)["name"], "ex.bms")

    def test_a_name_that_fits_several_or_none_lists_the_choices(self):
        for command in ("chart", "info"):
            self.fails(command, "song", "h", saying="fits several charts.*: Hyper7.bme, ex_hard.bms\n")
            self.fails(command, "song.ck", "kick", saying="no chart with that in its name.*Hyper7.bme, a.bms")


if __name__ == "__main__":
    unittest.main()
