"""plot's text, in the system's fonts and without any."""

import os
import shutil
import subprocess
import unittest

from harness import CommandTest
from releases import bms


def draws_japanese_and_korean():
    if os.environ.get("BMSPACK_WITH_FONTS", "ON") != "ON" or not shutil.which("fc-list"):
        return False
    return all(subprocess.check_output(["fc-list", f":lang={language}"]) for language in ("ja", "ko"))


class Lettering(CommandTest):
    def plot(self, env=None, **chart):
        self.write("song", {"a.bms": bms(**chart)})
        return self.bmspack("plot", "song/a.bms", "-o", "-", env=env)

    @unittest.skipUnless(draws_japanese_and_korean(), "there is no font for Japanese and Korean")
    def test_each_character_has_its_own_shape_in_any_encoding(self):
        plots = {title: self.plot(TITLE=title) for title in ("??", "日本", "本日", "노래", "래노")}
        self.assertEqual({plot.err for plot in plots.values()}, {""})
        self.assertEqual(len({plot.stdout for plot in plots.values()}), len(plots))
        self.assertTrue(self.plot(TITLE="日本", encoding="cp932").stdout == plots["日本"].stdout)
        self.assertTrue(self.plot(TITLE="노래", encoding="cp949").stdout == plots["노래"].stdout)

    def test_without_a_font_it_says_so_once_and_draws_the_rest(self):
        self.write(".", {"no-fonts.conf": b"<fontconfig/>"})
        no_fonts = {"FONTCONFIG_FILE": os.path.abspath("no-fonts.conf")}
        japanese = self.plot(no_fonts, TITLE="A日本", ARTIST="노래")
        self.assertRegex(japanese.err, r"\A[^\n]*warning: found no font .*U\+65E5.*\n\Z")
        marks = self.plot(no_fonts, TITLE="A??", ARTIST="??")
        self.assertEqual(marks.err, "")
        self.assertTrue(japanese.stdout == marks.stdout)


if __name__ == "__main__":
    unittest.main()
