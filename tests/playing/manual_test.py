"""Runs the C of docs/runtime.md, and the README's. Usage: manual_test.py COMPILER BMSPACK SHARED_LIBSONG"""

import array
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMPILER, BMSPACK, LIBRARY = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
PROJECT = Path(__file__).resolve().parents[2]
HEADERS = "#include <bmspack/song.h>\n#include <math.h>\n#include <stdio.h>\n"


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (PROJECT / page).read_text("utf-8"), re.M | re.S)


class Manual(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.program, *self.functions = blocks_of("docs/runtime.md", "c")

    def run_here(self, *command, **options):
        done = subprocess.run(command, cwd=self.folder, text=True, capture_output=True, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def build(self, source, *flags):
        folders = [f"-I{PROJECT / layer / 'include'}" for layer in ("chunkspec", "runtime", "packer/song")]
        (self.folder / "game.c").write_text(source)
        compiler = [COMPILER, "-std=c11", "-Wall", "-Wextra", "-Werror", *folders]
        self.run_here(*compiler, "game.c", "-o", "game", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-lm", *flags)
        self.run_here(BMSPACK, PROJECT / "samples/song", "-o", "song.ck")

    def test_the_program_plays_the_song_and_prints_its_notes(self):
        sdl = subprocess.run(["pkg-config", "--cflags", "--libs", "sdl2"], text=True, capture_output=True)
        if sdl.returncode != 0:
            self.skipTest("SDL2 is not installed")
        self.build(self.program, *sdl.stdout.split())
        to_a_file = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "heard", "SDL_DISKAUDIODELAY": "0"}
        lines = self.run_here("./game", env=os.environ | to_a_file).splitlines()
        # The first kick starts measure 1, which at 140 BPM is 4 * 60 / 140 seconds in.
        self.assertEqual((len(lines), lines[0]), (266, "1.714 s: lane 0"))
        self.assertTrue(8000 < max(array.array("h", (self.folder / "heard").read_bytes())) < 32767)

    def test_each_function_does_what_it_says(self):
        driver = (PROJECT / "tests/playing/manual_driver.c").read_text()
        for name in re.findall(r"^\w.*?(\w+)\(", "".join(self.functions), re.M):
            is_called = driver.count(f"{name}(") > 1 or f".hear = {name}" in "".join(self.functions)
            self.assertTrue(is_called, f"{name} is never called")
        self.build(HEADERS + "".join(self.functions) + driver)
        folder = shutil.copytree(PROJECT / "samples/song", self.folder / "folder")
        with open(folder / "hyper.bme", "ab") as chart:
            chart.write(b"\n#WAVZZ gone.wav\n")
        for path, logged in (("song.ck", ""), ("folder", "folder: hyper.bme: gone.wav is missing\n")):
            self.assertRegex(
                self.run_here("./game", path), rf"^{logged}Twelve Bytes: 266 notes, \d+ long, mostly at 140 BPM"
            )

    def test_the_readmes_first_game_opens_a_pack_a_folder_and_a_zip(self):
        (body,) = blocks_of("README.md", "c")
        closing = "bpk_mixer_close(mixer), bpk_loader_close(loader), bpk_chart_close(chart), bpk_pack_close(song);"
        start = "int main(int count, char **words) { const char *path = words[count - 1]; short frames[512 * 2];"
        self.build(f"{HEADERS}{start}\n{body}puts(bpk_chart_get_info(chart)->title); {closing} return 0; }}")
        folder = PROJECT / "samples/song"
        for path in ("song.ck", folder, shutil.make_archive(self.folder / "song", "zip", folder)):
            self.assertEqual(self.run_here("./game", path), "Twelve Bytes\n")

    def test_the_readmes_commands_run_as_they_are_written(self):
        for song in ("samples/song", "Downloads/song"):
            shutil.copytree(PROJECT / "samples/song", self.folder / song)
        (self.folder / "build").mkdir()
        (self.folder / "build/bmspack").symlink_to(BMSPACK)
        script = "".join(block for block in blocks_of("README.md", "sh") if block.startswith("build/bmspack"))
        self.run_here("sh", "-ec", script, env=os.environ | {"HOME": str(self.folder)})
        for made in ("song.wav", "chart.png", "again/hyper.bme", "packs/song.ck"):
            self.assertTrue((self.folder / made).is_file(), made)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
