"""The runtime gives under Wine what it gives on Linux. Usage: compare_test.py BMSPACK REPORT REPORT_EXE"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BMSPACK, REPORT, REPORT_EXE = sys.argv[1:4]
SAMPLE_SONG = Path(__file__).resolve().parents[2] / "samples" / "song"


def run(*command):
    subprocess.run(command, check=True)


class Windows(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """Makes a song with every codec: FLAC and BMP as in the sample song, and some Vorbis and PNG."""
        cls.folder = Path(tempfile.mkdtemp(prefix="bmspack-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        song = shutil.copytree(SAMPLE_SONG, cls.folder / "song")
        for sound in list(song.glob("chord_*.wav")):
            run("oggenc", "--quiet", sound)
            sound.unlink()
        run(BMSPACK, "pack", "--quiet", song, "-o", cls.folder / "plotted.ck")
        run(BMSPACK, "plot", "--quiet", cls.folder / "plotted.ck", "-o", song / "base_0.png")
        (song / "base_0.bmp").unlink()
        (cls.folder / "楽曲").mkdir()
        for profile in ["compact", "instant"]:
            run(BMSPACK, "pack", "--quiet", song, "--profile", profile, "-o", cls.folder / f"楽曲/ソロ表 {profile}.ck")

    def report(self, command, path, status):
        result = subprocess.run(command, input=os.fsencode(path), stdout=subprocess.PIPE, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stdout[-300:])
        return [line.split("\t") for line in result.stdout.decode().splitlines()]

    def compare(self, profile):
        linux = self.report([REPORT], f"楽曲/ソロ表 {profile}.ck", 0)
        windows = self.report(["wine", REPORT_EXE], f"楽曲\\ソロ表 {profile}.ck", 0)
        names = {name for _, name, _ in linux}
        self.assertLessEqual({"hyper.bme", "normal.bms", "kick.wav", "chord_am.ogg", "base_0.png", "base_1.bmp"}, names)
        self.assertEqual([row[:2] for row in windows], [row[:2] for row in linux])
        for (kind, name, expected), (_, _, found) in zip(linux, windows):
            self.assertTrue(found == expected, f"{kind} {name} differs")

    def test_compact_pack(self):
        self.compare("compact")

    def test_instant_pack(self):
        self.compare("instant")

    def test_failures_have_the_same_results(self):
        (self.folder / "empty.ck").touch()
        for path in ["楽曲/ない.ck", "楽曲", "empty.ck", "song/kick.wav"]:
            with self.subTest(path):
                [linux] = self.report([REPORT], path, 1)
                [windows] = self.report(["wine", REPORT_EXE], path, 1)
                self.assertEqual(windows[:2], linux[:2], windows[2])

    def test_a_path_must_be_utf8(self):
        [[_, _, message]] = self.report(["wine", REPORT_EXE], "ソロ表.ck".encode("cp932"), 1)
        self.assertEqual(message, "the path is not UTF-8")

    def test_the_program_needs_only_the_systems_libraries(self):
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", REPORT_EXE], text=True)
        needed = {line.split()[-1].lower() for line in headers.splitlines() if "DLL Name:" in line}
        self.assertEqual(needed, {"kernel32.dll", "msvcrt.dll"})


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
