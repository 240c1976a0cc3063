"""What a Windows user downloads. Usage: package_test.py WINDOWS_DIR"""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

BUILD = Path(sys.argv.pop(1))
ROOT = Path(__file__).resolve().parents[2]
SYSTEM_LIBRARIES = {"advapi32.dll", "gdi32.dll", "kernel32.dll", "msvcrt.dll", "shell32.dll", "shlwapi.dll"}


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="bmspack-")
        cls.addClassCleanup(scratch.cleanup)
        cls.zip = max(BUILD.glob("bmspack-*-windows-x64.zip"), key=lambda path: path.stat().st_mtime)
        with zipfile.ZipFile(cls.zip) as package:
            package.extractall(scratch.name)
        cls.folder = Path(scratch.name, cls.zip.stem)

    def test_the_binaries_need_only_the_systems_libraries(self):
        for binary in ("bmspack.exe", "runtime/libbmspack.dll", "runtime/libbmspack-song.dll"):
            headers = output_of("x86_64-w64-mingw32-objdump", "-p", self.folder / binary)
            self.assertLessEqual(set(re.findall(r"dll name: (\S+)", headers.lower())), SYSTEM_LIBRARIES)
            self.assertIn("DLL Name: KERNEL32.dll", headers)

    def test_the_package_alone_connects_a_game(self):
        game = self.folder.with_name("game")
        game.mkdir()
        (game / "beatoraja-config.bat").write_text("java -jar beatoraja.jar")
        output_of("wine", self.folder / "bmspack.exe", "connect", game)
        for name in ("bmspack.exe", "bmspack-agent.jar"):
            self.assertEqual((game / name).read_bytes(), (self.folder / name).read_bytes())

    def test_a_game_builds_from_the_package_alone_and_loads_a_song(self):
        runtime, sample = self.folder / "runtime", ROOT / "samples" / "load.c"
        output_of("x86_64-w64-mingw32-gcc", sample, "-Iinclude", "-L.", "-lbmspack", "-o", "load.exe", cwd=runtime)
        output_of("wine", self.folder / "bmspack.exe", ROOT / "samples" / "song", cwd=runtime)
        self.assertNotEqual(output_of("wine", "load.exe", "song.ck", cwd=runtime), "")

    def test_such_a_game_opens_a_folder_and_a_zip_with_japanese_names(self):
        runtime, player = self.folder / "runtime", ROOT / "tests/install/consumer/player.cpp"
        flags = ["-Iinclude", "-L.", "-lbmspack-song", "-static-libgcc", "-static-libstdc++"]
        output_of("x86_64-w64-mingw32-g++", player, *flags, "-o", "player.exe", cwd=runtime)
        song = runtime / "folder"
        song.mkdir()
        shutil.copy(ROOT / "samples/song/kick.wav", song / "ソ音.wav")
        (song / "譜面.bms").write_text("#TITLE Title\n#WAV01 ソ音.ogg\n#00111:01\n", "cp932")
        shutil.make_archive(song, "zip", song)
        for path in ("folder", "folder.zip"):
            self.assertEqual(output_of("wine", "player.exe", path, cwd=runtime), "Title, 2 files\n")

    def test_each_dll_exports_what_its_definition_file_lists(self):
        for name in ("libbmspack", "libbmspack-song"):
            headers = output_of("x86_64-w64-mingw32-objdump", "-p", self.folder / f"runtime/{name}.dll")
            listed = (self.folder / f"runtime/{name}.def").read_text().split()[3:]
            self.assertCountEqual(re.findall(r"(?m)^\t\[ *\d+\] (\w+)$", headers), listed)

    def test_each_library_has_its_notice_and_its_version(self):
        packages = re.findall(r"(?m)^library (\S+)", (ROOT / "cmake/windows/build_libraries.sh").read_text())
        sources = (self.folder / "licences/SOURCES.txt").read_text()
        self.assertGreater(len(packages), 10)
        for package in packages:
            self.assertIn("copyright", (self.folder / f"licences/{package}.txt").read_text().lower())
            self.assertRegex(sources, rf"(?m)^{package} \d")

    def test_the_sources_of_the_lgpl_libraries_come_with_it(self):
        with zipfile.ZipFile(self.zip.with_stem(f"{self.zip.stem}-sources")) as sources:
            names = " ".join(sources.namelist())
        for package in ("libsndfile", "mpg123", "nettle"):
            self.assertRegex(names, rf"{package}_\S+\.orig\.tar")


if __name__ == "__main__":
    unittest.main()
