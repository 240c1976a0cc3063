"""Archives as the source."""

import os
import unittest
from pathlib import Path

import archives
from archives import lzh_archive, rar4_archive, rar5_archive, run_archiver, tar_archive, zip_archive
from harness import CommandTest, chart, not_on_windows, small_song
from sounds import beep

WRITERS = {"a.zip": zip_archive, "4.rar": rar4_archive, "5.rar": rar5_archive}
JAPANESE, KOREAN = ["ソロ表.wav", "表/能.wav", "ﾋﾟｱﾉソロ.wav"], ["소리.wav", "음악/노래.wav"]


def song_of(names, encoding):
    return {"a.bms": chart(names, encoding=encoding), **{name: beep(300 + i) for i, name in enumerate(names)}}


def wrapped(song, folder, separator="/", encoding=None):
    names = (f"{folder}/{name}".replace("/", separator) for name in song)
    return {name.encode(encoding) if encoding else name: data for name, data in zip(names, song.values())}


class ArchiveTest(CommandTest):
    def pack_archive(self, name, data, *options, **more):
        Path(name).write_bytes(data)
        return self.bmspack(name, "-o", "archive.ck", *options, **more).err

    def assert_packs_like_the_folder(self, name, data):
        for locale in ("C", "C.UTF-8"):
            self.assertEqual(self.pack_archive(name, data, env={"LC_ALL": locale}), "", name)
            self.assertEqual(list(self.files_in("archive.ck")), list(self.files_in()), name)
            self.assert_same_bytes("archive.ck", "song.ck")

    def assert_refused(self, name, data, saying):
        Path(name).write_bytes(data)
        self.fails(name, "-o", "refused.ck", saying=f"{name}: error: .*{saying}")
        self.assertFalse(os.path.exists("refused.ck"))

    def assert_legacy_names_decode(self, names, folder, encoding):
        song = song_of(names, encoding)
        self.pack(song)
        for name, writer, separator in (
            ("a.zip", zip_archive, "/"),
            ("a.zip", zip_archive, "\\"),
            ("4.rar", rar4_archive, "\\"),
            ("a.lzh", lzh_archive, "\\"),
            ("a.tar", tar_archive, "/"),
        ):
            self.assert_packs_like_the_folder(name, writer(wrapped(song, folder, separator, encoding)))

    def test_cp932_names_keep_their_trail_bytes(self):
        self.assert_legacy_names_decode(JAPANESE, "曲ソ", "cp932")

    def test_cp949_names_decode(self):
        self.assert_legacy_names_decode(KOREAN, "노래", "cp949")

    def test_a_chart_finds_the_names_that_it_spells_with_the_same_bytes(self):
        # This chart is also valid CP932, and is read as that. The wrapping folder's name is not.
        song = song_of(["소리.wav", "똠.wav"], "cp949")
        for separator in "/\\":
            self.assertEqual(self.pack_archive("a.zip", zip_archive(wrapped(song, "노래", separator, "cp949"))), "")

    def test_unicode_names_decode_in_any_locale(self):
        song = song_of(JAPANESE + KOREAN, "utf-8")
        self.pack(song)
        self.assert_packs_like_the_folder("a.zip", zip_archive(wrapped(song, "曲")))
        self.assert_packs_like_the_folder("unmarked.zip", zip_archive(wrapped(song, "曲", encoding="utf-8")))
        self.assert_packs_like_the_folder("4.rar", rar4_archive(wrapped(song, "曲", "\\")))
        self.assert_packs_like_the_folder("5.rar", rar5_archive(wrapped(song, "曲"), extra=archives.RAR5_TIME_RECORD))

    def test_compressed_archives_of_real_archivers_pack_like_the_folder(self):
        self.pack({**song_of(JAPANESE + KOREAN, "utf-8"), "empty.txt": b""})
        run_archiver("7z", "a", "made.7z", "song")
        run_archiver("zip", "-r", "made.zip", "song")
        for name in ("made.7z", "made.zip"):
            self.assert_packs_like_the_folder(name, Path(name).read_bytes())

    def test_a_compressed_tar_packs_like_the_folder_and_under_its_whole_stem(self):
        self.pack(small_song())
        for compression in ("gz", "bz2", "xz"):
            self.write(".", {f"my.song.tar.{compression}": tar_archive(wrapped(small_song(), "./song"), compression)})
            self.bmspack(f"my.song.tar.{compression}", "--strict")
            self.assert_same_bytes("my.song.ck", "song.ck")

    def test_a_changed_byte_in_a_tar_gz_is_refused(self):
        stored = tar_archive(small_song(), "gz", compresslevel=0)
        self.assert_refused("a.tar.gz", stored.replace(b"WAVE", b"WAVX"), "damaged")

    def test_a_zip_with_a_long_comment_is_a_zip(self):
        self.pack(small_song())
        for size in (16000, 20000, 65535):
            self.assert_packs_like_the_folder("a.zip", zip_archive(small_song(), comment=b"x" * size))

    def test_an_entry_that_is_a_copy_of_another_gets_its_bytes(self):
        self.pack({**small_song(), "snare.wav": beep()})
        copies = [("snare.wav", "kick.wav")]
        self.assert_packs_like_the_folder("5.rar", rar5_archive(small_song(), copies=copies))
        self.assert_packs_like_the_folder("a.tar", tar_archive(small_song(), copies=copies))
        self.assert_refused("a.tar", tar_archive(small_song(), copies=[("b.wav", "absent.wav")]), "extract it first")

    def test_a_method_that_cannot_be_read_is_not_called_damage(self):
        self.write("song", {**small_song(), "long.txt": b"text " * 1000})
        run_archiver("7z", "a", "-m0=Deflate64", "-mf=off", "a.7z", "song")
        run_archiver("7z", "a", "-m0=Swap4", "-m1=LZMA2", "b.7z", "song")
        run_archiver("7z", "a", "-mm=Deflate64", "a.zip", "song")
        for name in ("a.7z", "b.7z", "a.zip"):
            self.assertNotIn("damaged", self.fails(name, saying="extract it first").err)

    def test_an_archive_of_archives_needs_recursive(self):
        self.assert_refused("a.zip", zip_archive({"b.zip": zip_archive(small_song())}), "archives: use --recursive")

    def test_an_archive_with_no_chart_can_be_added_and_keeps_a_folder_that_a_chart_names(self):
        film = b"\0\0\1\xba" + bytes(100)
        self.pack({"a.bms": chart([], ["film.mpg", "BGA\\other.mpg"])})
        self.write(
            ".", {"one.zip": zip_archive({"hq/film.mpg": film}), "two.zip": zip_archive({"hq/bga/other.mpg": film})}
        )
        self.bmspack("add", "song.ck", "one.zip", "two.zip")
        self.assertEqual(sorted(self.unpacked()), ["a.bms", "bga/other.mpg", "film.mpg"])

    def test_encoding_names_the_code_page_of_the_entries(self):
        song = {"a.bms": chart(["功能.wav"]), "功能.wav": beep()}
        for name, writer in (("a.zip", zip_archive), ("4.rar", rar4_archive)):
            self.pack_archive(name, writer(wrapped(song, "song", "\\", "big5")), "--encoding", "big5")
            self.assertEqual(self.unpacked("archive.ck"), song)

    def test_content_decides_the_format_and_the_name_gives_the_pack_its_own(self):
        Path("my.song.zip").write_bytes(rar5_archive(small_song()))
        self.bmspack("my.song.zip")
        self.assertEqual(self.unpacked("my.song.ck"), small_song())

    def test_wrapping_folders_are_dropped_and_files_beside_them_are_named(self):
        entries = {**wrapped(small_song(), "event/song"), "readme.txt": b"", "__MACOSX/event/song/._a.bms": b"\0"}
        self.assertRegex(
            self.pack_archive("a.zip", zip_archive(entries)), r"\Aa.zip/readme.txt: warning: .*left out\n\Z"
        )
        self.assertEqual(self.unpacked("archive.ck"), small_song())
        self.assertEqual(self.pack_archive("a.zip", zip_archive(entries), "--exclude", "*.txt", "--strict"), "")

    def test_several_songs_need_recursive(self):
        entries = {**wrapped(small_song("One"), "all/one"), **wrapped(small_song("Two"), "all/two")}
        self.assert_refused("event.zip", zip_archive(entries), "2 songs: use --recursive")
        self.bmspack("event.zip", "--recursive", "-o", "out")
        self.assertEqual(self.unpacked("out/event/all/two.ck"), small_song("Two"))
        self.assertEqual(len(self.report("info", "out")), 2)

    def test_entries_that_point_outside_are_named_and_left_out(self):
        strays = ["../up.wav", "sub/../../up.wav", "..\\back.wav", os.path.abspath("absolute.wav"), "C:/drive.wav"]
        for name, writer in WRITERS.items():
            warnings = self.pack_archive(name, writer({**small_song(), **dict.fromkeys(strays, b"x")}))
            self.assertEqual(warnings.count("points outside the song"), len(strays), warnings)
            self.assertEqual(self.unpacked("archive.ck"), small_song())

    def test_links_are_named_and_left_out(self):
        self.write("song", small_song())
        os.symlink("kick.wav", "song/link.wav")
        run_archiver("zip", "-ry", "made.zip", "song")
        run_archiver("7z", "a", "-snl", "made.7z", "song")
        for name in ("made.zip", "made.7z"):
            self.assertRegex(self.bmspack(name).err, "link.wav: warning: .*link")
            self.assertEqual(self.unpacked("made.ck"), small_song())

    def test_entries_that_cannot_share_a_folder_are_renamed(self):
        entries = [("a.bms", chart()), ("x.txt", b"1"), ("x.txt", b"2"), ("sub", b"3"), ("sub/y.txt", b"4")]
        self.assertEqual(self.pack_archive("a.zip", zip_archive(entries)).count("warning"), 2)
        self.assertEqual(
            self.unpacked("archive.ck"),
            {"a.bms": chart(), "x.txt": b"1", "x~2.txt": b"2", "sub~2": b"3", "sub/y.txt": b"4"},
        )

    def test_passwords_are_named(self):
        self.write("song", small_song())
        run_archiver("zip", "-r", "-P", "word", "old.zip", "song")
        run_archiver("7z", "a", "-pword", "-mem=AES256", "aes.zip", "song")
        run_archiver("7z", "a", "-pword", "data.7z", "song")
        run_archiver("7z", "a", "-pword", "-mhe=on", "names.7z", "song")
        Path("4.rar").write_bytes(rar4_archive(small_song(), flags=archives.RAR4_PASSWORD))
        Path("5.rar").write_bytes(rar5_archive(small_song(), extra=archives.RAR5_PASSWORD_RECORD))
        for name in ("old.zip", "aes.zip", "data.7z", "names.7z", "4.rar", "5.rar"):
            self.assert_refused(name, Path(name).read_bytes(), "needs a password: extract it first")

    def test_solid_rar4_says_to_extract_it_first(self):
        self.assert_refused("4.rar", rar4_archive(small_song(), flags=archives.RAR4_SOLID), "solid.*extract it first")

    def stored_archives(self):
        self.write("song", small_song())
        run_archiver("7z", "a", "-mx=0", "made.7z", "song")
        return {"a.7z": Path("made.7z").read_bytes(), **{name: write(small_song()) for name, write in WRITERS.items()}}

    def test_a_truncated_archive_is_refused(self):
        for name, data in self.stored_archives().items():
            sound = data.index(beep())
            for size in (30, sound - 5, sound, sound + 100, len(data) - 10):
                with self.subTest(name=name, size=size):
                    self.assert_refused(name, data[:size], "damaged")

    def test_a_rar_that_stops_between_entries_is_refused(self):
        first_entry = {"a.bms": small_song()["a.bms"]}
        self.assert_refused("5.rar", rar5_archive(first_entry)[: -archives.RAR5_END_SIZE], "cut short")
        self.assert_refused("4.rar", rar4_archive(first_entry)[: -archives.RAR4_END_SIZE] + b"\1\2\x74", "cut short")

    def test_an_old_rar_needs_no_end_mark(self):
        self.pack(small_song())
        self.assert_packs_like_the_folder("4.rar", rar4_archive(small_song())[: -archives.RAR4_END_SIZE])

    def test_a_changed_byte_is_refused(self):
        for name, data in self.stored_archives().items():
            with self.subTest(name=name):
                self.assert_refused(name, data.replace(b"WAVE", b"WAVX"), "damaged")

    def test_other_files_are_refused_with_the_cause(self):
        self.assert_refused("text.zip", b"<html>Not found</html>", "not a pack, nor a zip, 7z or rar")
        self.assert_refused("empty.zip", b"", "not a pack, nor a zip, 7z or rar")
        self.assert_refused("photos.zip", zip_archive({"a.txt": b"x"}), "no chart")

    @not_on_windows("TMPDIR")
    def test_the_temporary_folder_is_left_empty_and_named_when_it_fails(self):
        os.mkdir("temporary")
        self.pack_archive("a.zip", zip_archive(small_song()), env={"TMPDIR": "temporary"})
        self.assertEqual(os.listdir("temporary"), [])
        self.fails("a.zip", env={"TMPDIR": "absent"}, saying="TMPDIR")


if __name__ == "__main__":
    unittest.main()
