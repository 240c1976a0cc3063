"""What a game is told of a path that is no song, and of a stranger's folder or zip that lies."""

import os
import resource
import struct
import unittest
import zipfile
from pathlib import Path

import sounds
from archives import rar5_archive, run_archiver, tar_archive, zip_archive
from games import GameTest, zip_folder
from harness import chart, own_song, small_song

IO, NOT_A_PACK, CORRUPT, UNSUPPORTED, LIMIT, SOURCE = 3, 4, 5, 7, 9, 11


def with_stated_size(path, name, size):
    data = bytearray(Path(path).read_bytes())
    struct.pack_into("<I", data, data.rindex(name.encode()) - 46 + 24, size)
    Path(path).write_bytes(data)


class HostileTest(GameTest):
    def refuses(self, path, result, saying):
        self.assertRegex(self.play(path, status=1).err, f"(?m)^error {result}: {path}: .*{saying}.*\n\\Z")

    def fails_alone(self, path, name, result, saying):
        """The song is own_song("a")."""
        played = self.play(path, status=1)
        errors = [line for line in played.err.splitlines() if line.startswith("error")]
        for line in errors:
            self.assertRegex(line, f"^error {result}: .*{name}: .*{saying}")
        self.assertEqual(sum(line.startswith("loaded ") for line in played.lines), 2)

    def test_other_archives_are_to_be_packed_or_extracted(self):
        self.write("song", small_song())
        self.write(".", {"a.rar": rar5_archive(small_song()), "a.tar.gz": tar_archive(small_song(), "gz")})
        self.write(".", {"misnamed.zip": rar5_archive({"inner.zip": zip_archive(small_song())})})
        with zipfile.ZipFile("bzip2.zip", "w", zipfile.ZIP_BZIP2) as archive:
            archive.writestr("a.bms", chart())
        for path in ("a.rar", "a.tar.gz", "misnamed.zip", "bzip2.zip"):
            self.refuses(path, UNSUPPORTED, "pack .*, or extract it")
        run_archiver("7z", "a", "a.7z", "song")
        self.refuses("a.7z", UNSUPPORTED, "pack .*, or extract it")

    def test_a_path_that_is_no_song(self):
        whole = zip_archive(small_song())
        self.write(".", {"text.txt": b"hello", "empty.zip": b"", "cut.zip": whole[:-30], "bad/a.bmson": b"{"})
        self.write(".", {"two.zip": zip_archive({**own_song("a", "a/"), **own_song("b", "b/")})})
        self.write(".", {"none.zip": zip_archive({}), "list.zip": whole.replace(b"PK\1\2", b"PK\1\3")})
        self.write("library", own_song("a", "a/"))
        os.mkdir("nothing")
        os.mkfifo("pipe")
        self.refuses("absent", IO, "cannot open")
        for path, saying in {
            "text.txt": "not a pack, a song's folder, a chart or a zip",
            "empty.zip": "not a pack",
            "pipe": "not a pack",
            "cut.zip": "cut short",
            "list.zip": "damaged",
            "two.zip": "holds 2 songs",
            "none.zip": "holds no chart",
            "nothing": "holds no chart",
            "library": "holds songs such as a",
            "bad": "no chart can be read",
            "bad/a.bmson": "the chart cannot be read",
        }.items():
            with self.subTest(path):
                self.refuses(path, NOT_A_PACK if "not a pack" in saying else SOURCE, saying)

    def test_a_zip_with_a_password(self):
        self.write("song", small_song())
        run_archiver("zip", "-qr", "-P", "word", "song.zip", "song")
        self.refuses("song.zip", SOURCE, "needs a password")

    def test_an_entry_that_lies_about_its_size_fails_alone(self):
        self.write("song", {**own_song("a"), "a_1.wav": sounds.beep() + bytes(3 << 20)})
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            for size in (100, 2 << 20, 4 << 20, 500 << 20):
                with self.subTest(method=method, size=size):
                    with_stated_size(zip_folder("song", "song.zip", method), "wrapping/a_1.wav", size)
                    self.fails_alone("song.zip", "a_1.wav", CORRUPT, "damaged")

    def test_a_damaged_entry_fails_alone(self):
        song = own_song("a")
        self.write(".", {"song.zip": zip_archive(song).replace(song["a_1.wav"][-40:], bytes(40))})
        self.fails_alone("song.zip", "a_1.wav", CORRUPT, "checksum")

    def test_sizes_past_the_limits_are_refused_unread(self):
        self.write(".", {"song.zip": zip_archive(own_song("a", sound_count=20), size=0xF0000000)})
        self.refuses("song.zip", LIMIT, "32 GiB")
        self.write("song", own_song("a"))
        os.truncate("song/a_1.wav", 2 << 30)
        played = self.play("song", status=1)
        self.assertRegex(played.err, f"error {LIMIT}: .*a_1.wav: .*512 MiB")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 1 << 20)

    def test_nothing_outside_the_song_is_read(self):
        names = ["../secret.wav", os.path.abspath("secret.wav"), "link.wav", "folder/secret.wav", "own.wav"]
        song = {"a.bms": chart(names), "own.wav": sounds.beep()}
        self.write(".", {"secret.wav": sounds.beep(999)})
        self.write("song", song)
        os.symlink("../secret.wav", "song/link.wav")
        os.symlink("..", "song/folder")
        with zipfile.ZipFile("song.zip", "w") as archive:
            link = zipfile.ZipInfo("link.wav")
            link.external_attr = 0o120777 << 16
            for name, data in {**song, link: "secret.wav", "../secret.wav": sounds.beep(999)}.items():
                archive.writestr(name, data)
        for path in ("song", "song.zip"):
            played = self.play(path)
            files = [line.split(":")[0] for line in played.lines if line.startswith("file ")]
            self.assertEqual(files, ["file a.bms", "file own.wav"])
            self.assertIn("link.wav: ", played.err)


if __name__ == "__main__":
    unittest.main()
