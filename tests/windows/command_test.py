"""What the command has to do on Windows alone. Usage: command_test.py BMSPACK_UNDER_WINE, with run.sh's environment."""

import os
import random
import subprocess
import unittest
from pathlib import Path

import pictures
from archives import rar4_archive, rar5_archive, run_archiver, zip_archive
from harness import BMSPACK, PROFILES, SAMPLE_SONG, CommandTest, chart, small_song
from sounds import beep

LINUX, EXE, DESKTOP = (os.environ[name] for name in ("BMSPACK_LINUX", "BMSPACK_EXE", "BMSPACK_DESKTOP"))


def on_linux(*words):
    return subprocess.run([LINUX, *words], check=True, capture_output=True).stdout


def windows_path(path):
    return "Z:" + os.path.abspath(path).replace("/", "\\")


class PathTest(CommandTest):
    def test_arguments_and_paths_are_unicode(self):
        song = {"譜面 노래.bms": chart(["ソロ𝄞.wav"]), "ソロ𝄞.wav": beep()}
        self.write("曲 é", song)
        self.assertRegex(self.bmspack("曲 é\\").out, "^曲 é.ck: .* 0 warnings\n$")
        self.assertEqual(self.bmspack("extract", windows_path("曲 é.ck"), "ソロ𝄞.wav", "-o", "-").stdout, beep())
        self.assertEqual(self.unpacked("曲 é.ck"), song)

    def test_paths_may_pass_260_characters(self):
        deep = "/".join(["a folder with quite a long name"] * 12)
        song = {**small_song(), f"{deep}/far.txt": b"far"}
        self.write(f"{deep}/song", song)
        self.write(deep, {"song.zip": zip_archive(song), "more.txt": b""})
        self.assertEqual(self.report(deep, "--recursive", "-o", f"{deep}/out/packs")["packed"], 2)
        pack = windows_path(f"{deep}/out/packs/song.zip.ck")
        self.bmspack("add", pack, f"{deep}/more.txt")
        self.bmspack("unpack", pack, "-o", f"{deep}/again")
        self.assertEqual(self.tree(f"{deep}/again"), {**song, "more.txt": b""})

    def test_a_librarys_songs_get_packs_of_their_own_whatever_their_names(self):
        self.write("library/Song", small_song("Folder"))
        event = {f"{name}/a.bms": chart(title=name) for name in ("One", "one", "what?", "aux")}
        self.write("library", {"song.zip": zip_archive(small_song("Archive")), "event.zip": zip_archive(event)})
        self.assertEqual(self.report("library", "-r", "-o", "out")["packed"], 6)
        packs = ["Song", "event/One", "event/_aux", "event/one~", "event/what_", "song.zip"]
        self.assertEqual(sorted(self.tree("out")), [".bmspack-sources", *(f"{name}.ck" for name in packs)])
        self.assertEqual(self.report("library", "-r", "-o", "out")["unchanged"], 6)

    def test_standard_output_is_binary(self):
        data = b"\n\r\n\x1a" + bytes(range(256))
        self.pack({**small_song(), "data": data})
        self.assertEqual(self.bmspack("extract", "song.ck", "data", "-o", "-").stdout, data)
        self.bmspack("extract", "song.ck", "data", "-o", "NUL")
        self.assertEqual(sorted(os.listdir()), ["song", "song.ck"])

    def test_wildcards_are_expanded_in_paths_and_nowhere_else(self):
        self.write("new", {"b.bms": chart(), "c.BMS": chart(), "d.bmson": b"{"})
        self.write(".", {"here.txt": b""})
        self.pack({**small_song(), "there.txt": b""}, "--exclude", "*.txt")
        self.bmspack("add", "s?ng.ck", "new\\*.bms")
        self.assertEqual(sorted(self.files_in()), ["a.bms", "b.bms", "c.BMS", "kick.wav"])
        self.bmspack("song", "-o", "b.ck")
        self.assertEqual([each["path"] for each in self.report("info", "*.ck")], ["b.ck", "song.ck"])
        self.fails("verify", "*.none", saying=r"\*.none: error: .*No such file")
        self.fails("extract", "b.ck", "*.txt", saying=r"no file called \*.txt")

    def test_a_quote_that_tab_completion_leaves_is_forgiven(self):
        self.write("my song", small_song())
        self.assertIn("my song.ck: ", self.bmspack('.\\my song"').out)

    def test_exclude_takes_the_globs_that_it_does_on_linux(self):
        names = ["a1.txt", "b2.txt", "c].txt", "d-.txt", "[e.txt", "sub/f.dat", "sub/deep/a1.dat", "subs"]
        self.write("song", {**small_song(), **dict.fromkeys(names, b"")})
        for glob in ["[a-b]?.txt", "[!a-b]*.txt", "?[]-].*", "[e*", "s*b", "*/a*", "*1*t", "sub/*p", "**.d?t", "x"]:
            self.bmspack("song", "--exclude", glob)
            on_linux("song", "--exclude", glob, "-o", "linux.ck")
            self.assertEqual(list(self.files_in()), list(self.files_in("linux.ck")), glob)


class TextTest(CommandTest):
    def test_every_pair_of_bytes_is_read_as_on_linux(self):
        lines = [b"#X %c%c." % (first, second) for first in range(0x80, 0x100) for second in range(0x40, 0x100)]
        # This is no character on either system, but glibc passes over both of its bytes and Windows over one.
        lines.remove(b"#X \xa2\xe8.")
        self.write("song", {"a.bms": b"#BPM 120\n" + b"\n".join(lines)})
        for encoding in ("cp932", "cp949"):
            self.bmspack("song", "--encoding", encoding)
            on_linux("song", "--encoding", encoding, "-o", "linux.ck")
            here, there = (self.report("chart", pack)["headers"][1:] for pack in ("song.ck", "linux.ck"))
            differences = [(line, a, b) for line, a, b in zip(lines, here, there, strict=True) if a != b]
            self.assertEqual(differences[:20], [], encoding)

    def test_latin_names_in_archives_are_not_taken_for_shift_jis(self):
        song = {"a.bms": chart(["café.wav"]), "café.wav": beep(), "÷.txt": b""}
        self.write("song", song)
        run_archiver("7z", "a", "a.7z", "song")
        self.write(".", {"a.zip": zip_archive(song), "4.rar": rar4_archive(song), "5.rar": rar5_archive(song)})
        for archive in ("a.7z", "a.zip", "4.rar", "5.rar"):
            self.assertEqual(self.bmspack(archive, "-o", "song.ck").err, "")
            self.assertEqual(self.unpacked(), song)


class ExchangeTest(CommandTest):
    def test_packs_from_either_system_unpack_alike_on_the_other(self):
        for source in [SAMPLE_SONG, *sorted(Path(os.environ["BMSPACK_SHARED_DIR"], "corpus/songs").glob("*"))]:
            self.bmspack(source, "-o", "windows.ck")
            on_linux(source, "-o", "linux.ck")
            on_linux("unpack", "windows.ck", "-o", source.name)
            self.assertTrue(self.tree(source.name) == self.unpacked("linux.ck") == self.tree(source), source.name)

    def test_shift_jis_names_from_a_linux_disk_unpack_as_what_they_mean(self):
        self.write("song", {"a.bms": chart(["表\\ソ.wav"], encoding="cp932"), "表/ソ.wav".encode("cp932"): beep()})
        on_linux("song")
        self.assertEqual(self.bmspack("unpack", "song.ck", "-o", "out").err, "")
        self.assertEqual(sorted(self.tree("out")), ["a.bms", "表/ソ.wav"])

    def test_names_that_windows_cannot_hold_are_changed_with_a_warning_and_nothing_is_lost(self):
        renamed = {
            "a\\..\\..\\up.txt": "a_.._.._up.txt",
            "C:\\drive.txt": "C__drive.txt",
            "a.bms:stream": "a.bms_stream",
            "NUL": "_NUL",
            "sub/aux.txt": "sub/_aux.txt",
            "dot.": "dot_",
            "kick.WAV": "kick.WAV",
            "kick.wav": "kick~2.wav",
            "SUB": "SUB~2",
        }
        self.write("song", {"a.bms": chart(), **{name: pictures.plain_bmp() + name.encode() for name in renamed}})
        on_linux("song")
        warnings = self.bmspack("unpack", "song.ck", "-o", "deep/out").err
        expected = {f"out/{renamed.get(name, name)}": data for name, data in self.tree("song").items()}
        self.assertEqual(self.tree("deep"), expected)
        for name in renamed.keys() - {"kick.WAV"}:
            self.assertIn(f"song.ck/{name}: warning: ", warnings)
            self.assertIn(f"unpacked as {renamed[name]}\n", warnings)
        os.chdir("deep")
        self.assertIn("warning", self.bmspack("extract", "../song.ck", "a\\..\\..\\up.txt").err)
        self.assertEqual(sorted(os.listdir()), ["a_.._.._up.txt", "out"])

    def test_a_linked_folder_is_never_written_through(self):
        self.pack({**small_song(), "sub/a.txt": b""})
        os.makedirs("out")
        os.symlink("../song", "out/sub")
        self.fails("unpack", "song.ck", "-o", "out", saying="a link stands where its folder should be")


class DesktopTest(CommandTest):
    def desktop(self, action, subject, *words, status=0):
        line = subprocess.list2cmdline([windows_path(EXE), *words])
        done = subprocess.run(["wine", DESKTOP, action, subject, line], capture_output=True)
        said = " ".join((done.stdout + done.stderr).decode().split())
        self.assertEqual(done.returncode, status, said)
        return said

    def test_a_pack_that_a_game_has_open_stays_and_the_error_says_why(self):
        self.write(".", {"b.bms": chart()})
        for profile in PROFILES:
            self.pack(small_song(), "--profile", profile)
            before = self.tree(".")
            for words in (["song"], ["add", "song.ck", "b.bms"]):
                said = self.desktop("hold", "song.ck", *words, status=1)
                self.assertIn("song.ck: error: cannot write: another program, such as a game, has it open", said)
                self.assertEqual(self.tree("."), before)

    def test_dropped_songs_are_packed_beside_themselves_and_the_window_waits(self):
        self.write("a/曲A", small_song("Folder"))
        self.write(".", {"a/曲a.zip": zip_archive(small_song("Archive")), "b/empty/readme.txt": b""})
        dropped = map(windows_path, ["a/曲A", "b/empty", "a/曲a.zip"])
        screen = self.desktop("window", "Press any key", *dropped, status=1)
        self.assertRegex(screen.replace(" ", ""), r"曲A.ck:1chart.*empty:error:thefolderholdsnochart.*曲a.zip.ck:1chart")
        self.assertEqual(self.unpacked("a/曲A.ck"), small_song("Folder"))
        self.assertEqual(self.unpacked("a/曲a.zip.ck"), small_song("Archive"))

    def test_a_dropped_game_is_connected(self):
        self.write("ゲーム", {"beatoraja.jar": b"", "a.bat": b"java -jar beatoraja.jar"})
        self.assertIn("favourites", self.desktop("window", "Press any key", windows_path("ゲーム")))
        self.assertIn("-javaagent:", Path("ゲーム/a.bat").read_text())

    def test_a_double_click_says_what_to_do(self):
        self.assertIn("drop their folders", self.desktop("window", "Press any key"))

    def test_ctrl_c_changes_nothing(self):
        self.pack(small_song())
        before = Path("song.ck").read_bytes()
        noise = random.Random(1).randbytes(1 << 20)
        self.write("song", {f"{number}.dat": noise + bytes([number]) for number in range(200)})
        self.assertIn("ended by Ctrl-C", self.desktop("interrupt", "% ", "song", "--jobs", "1", status=0x3A))
        self.assertEqual(Path("song.ck").read_bytes(), before)
        self.assertEqual(sorted(os.listdir()), ["song", "song.ck"])

    def test_additions_at_once_all_arrive(self):
        self.pack(small_song())
        self.write(".", {f"{number}.bms": chart() for number in range(4)})
        processes = [subprocess.Popen([BMSPACK, "add", "-q", "song.ck", f"{number}.bms"]) for number in range(4)]
        self.assertEqual([process.wait() for process in processes], [0] * 4)
        self.assertEqual(len(self.files_in()), 6)
        self.assertEqual(list(Path().glob("*-tmp")), [])

    def test_the_temporary_folder_is_left_empty_and_named_when_it_fails(self):
        self.write(".", {"a.zip": zip_archive(small_song())})
        os.mkdir("temporary")

        def pack_with(folder):
            command = ["wine", "cmd", "/c", f"set TMP={folder}&&{windows_path(EXE)}", "a.zip"]
            return subprocess.run(command, capture_output=True, text=True)

        self.assertEqual(pack_with("temporary").returncode, 0)
        self.assertEqual(os.listdir("temporary"), [])
        self.assertIn("(see TMP)", pack_with("absent").stderr)


if __name__ == "__main__":
    unittest.main()
