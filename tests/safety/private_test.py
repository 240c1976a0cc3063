"""A pack is given away, so it takes in no hidden file unasked, and nothing of bmspack's own."""

import os
import shutil
import unittest

from archives import zip_archive
from harness import CommandTest, add_on, chart, not_on_windows, own_song

SONG = own_song("one")
PRIVATE = {".env": b"token", ".git/config": b"token", ".git/.DS_Store": b"", "docs/.notes": b"x"}
OF_MACOS = {".DS_Store": b"mac", "._one.bms": b"mac", "docs/.DS_Store": b"mac"}
SOUND = next(data for name, data in SONG.items() if name.endswith(".wav"))


def inside(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


class PrivateTest(CommandTest):
    def sources(self, files):
        """Yields the files as a folder, and as an archive."""
        self.write("song", files)
        self.write(".", {"song.zip": zip_archive(inside("top", files))})
        for source in ("song", "song.zip"):
            with self.subTest(source):
                yield source

    def packed(self, source, *options):
        """Gives the files of the pack, and the warnings."""
        said = self.bmspack(source, "-o", "song.ck", "--no-backup", *options).err
        return self.unpacked("song.ck"), [line for line in said.splitlines() if "warning" in line]

    def left_out(self, *options):
        report = self.report("library", "-r", "-o", "out", *options)
        return {os.path.relpath(each["path"], "library").replace("\\", "/") for each in report["left_out"]}

    def test_hidden_files_stay_out_with_one_warning(self):
        for source in self.sources({**SONG, **PRIVATE, **OF_MACOS}):
            files, warnings = self.packed(source)
            self.assertEqual(files, {**SONG, **OF_MACOS})
            self.assertEqual(len(warnings), 1)
            self.assertIn("left out: .env, .git/, docs/.notes (--hidden", warnings[0])

    def test_the_option_takes_them_in(self):
        for source in self.sources({**SONG, **PRIVATE}):
            self.assertEqual(self.packed(source, "--hidden"), ({**SONG, **PRIVATE}, []))

    def test_excluding_them_ends_the_warning(self):
        for source in self.sources({**SONG, **PRIVATE}):
            self.assertEqual(self.packed(source, "--exclude", ".*", "--strict"), (SONG, []))

    def test_what_a_chart_names_goes_in_and_its_neighbours_do_not(self):
        named = {"two.bms": chart([".kick.wav", ".SOUNDS\\snare.ogg"]), ".kick.wav": SOUND, ".sounds/snare.wav": SOUND}
        for source in self.sources({**SONG, **named, ".sounds/key": b"token"}):
            self.assertEqual(self.packed(source)[0], {**SONG, **named})

    def test_a_hidden_chart_names_nothing_and_is_no_second_song(self):
        self.write(".", {"two.zip": zip_archive({**inside("one", SONG), **own_song("old", ".Trash/old/")})})
        self.assertEqual(self.packed("two.zip")[0], SONG)
        for source in self.sources({**SONG, ".old.bms": chart([".kick.wav"]), ".kick.wav": SOUND}):
            self.assertEqual(self.packed(source)[0], SONG)

    def test_a_song_whose_own_folder_starts_with_a_dot_is_packed(self):
        self.write(".", {**inside(".357", SONG), "a.zip": zip_archive(inside(".357", SONG))})
        for source in (".357", "a.zip"):
            self.assertEqual(self.packed(source), (SONG, []))

    @not_on_windows("links")
    def test_odd_files_in_a_hidden_folder_share_the_one_warning(self):
        self.write("song", SONG)
        os.mkdir("song/.venv")
        for name in ("python", "python3"):
            os.symlink("nowhere", f"song/.venv/{name}")
        (warning,) = self.packed("song")[1]
        self.assertIn("hidden files are left out: .venv/", warning)

    def test_adding_a_folder_or_an_archive_takes_only_what_the_charts_name(self):
        self.write("base", {**SONG, "two.bms": chart([".kick.wav"])})
        for source in self.sources({"new.txt": b"new", ".kick.wav": SOUND, **PRIVATE}):
            before = self.packed("base")[0]
            self.assertIn(".env", self.bmspack("add", "song.ck", source).err)
            self.assertEqual(self.unpacked("song.ck"), {**before, "new.txt": b"new", ".kick.wav": SOUND})

    def test_a_hidden_file_that_is_given_by_name_is_added(self):
        self.pack(SONG)
        self.write(".", {".env": b"mine"})
        self.bmspack("add", "song.ck", ".env", "--strict")
        self.assertEqual(self.unpacked("song.ck")[".env"], b"mine")

    def test_a_pack_loses_none_by_being_repacked_or_edited(self):
        self.pack({**SONG, **PRIVATE, "notes.txt": b""}, "--hidden")
        self.write("more", {"new.txt": b"new", ".env": b"another"})
        self.bmspack("add", "song.ck", "more", "--force")
        self.bmspack("remove", "song.ck", "notes.txt", "--strict")
        self.bmspack("song.ck", "-o", "again.ck", "--layout", "linear", "--strict")
        self.assertEqual(self.unpacked("again.ck"), {**SONG, **PRIVATE, "new.txt": b"new"})

    def test_a_library_run_accounts_for_them_and_finds_no_song_in_them(self):
        zipped = zip_archive({**own_song("z"), ".env": b"", **own_song("older", ".old/")})
        self.write("library", {**inside("a", {**SONG, ".env": b""}), **own_song("b", ".Trash/b/"), "z.zip": zipped})
        left_out = self.left_out()
        self.assertEqual(self.titles_in("out"), {"a.ck": ["one"], "z.ck": ["z"]})
        self.assertEqual(left_out, {".Trash", "a/.env", "z.zip/.env", *inside("z.zip", own_song("older", ".old/"))})
        self.assertIn(".env", self.bmspack("verify", "out", "--against", "library", status=1).out)
        self.assertEqual(self.left_out("--hidden", "--quick"), set())
        self.bmspack("verify", "out", "--against", "library")

    def test_adding_to_a_library_leaves_them_out(self):
        self.write("library", inside("a", SONG))
        self.left_out()
        self.write("download", {"extra.bms": add_on("extra", "one"), **PRIVATE})
        self.bmspack("add", "out", "download")
        self.assertEqual(set(self.unpacked("out/a.ck")), {*SONG, "extra.bms"})

    def test_packs_and_bmspacks_own_files_stay_out_even_with_the_option(self):
        self.pack(own_song("other"), name="other")
        pack = self.tree(".")["other.ck"]
        ours = dict.fromkeys(["song.ck", "song.ck.old", "song.ck.old2", "sub/x.CK", "renamed.bak"], pack)
        ours.update(dict.fromkeys([".bmspack-sources", ".1-0.bmspack-tmp", "a.ck.lock.bmspack-tmp"], b"x"))
        ours.update(inside("sub/.bmspack-history", {"list": b"x", "old.bms": chart()}))
        theirs = {"synth.ck": b"SinOsc s => dac;" * 9, "empty.ck": b""}
        for source in self.sources({**SONG, **ours, **theirs}):
            files, warnings = self.packed(source, "--hidden")
            self.assertEqual(files, {**SONG, **theirs})
            self.assertIn("renamed.bak: warning: is a pack itself", "".join(warnings))

    def test_packing_a_folder_into_itself_is_no_news(self):
        self.write("song", SONG)
        for words in ([".", "-o", "song.ck"], [".", "-o", "song.ck"], ["check", "."]):
            self.bmspack(*words, "--strict", cwd="song")
        self.assertEqual(self.unpacked("song/song.ck"), SONG)

    def test_no_walk_enters_the_history(self):
        self.write("library", {**inside("a", SONG), **own_song("old", ".bmspack-history/old/")})
        self.assertEqual(self.left_out("--hidden"), {".bmspack-history"})
        os.mkdir("out/.bmspack-history")
        shutil.copy("out/a.ck", "out/.bmspack-history/1.ck")
        self.assertEqual(len(self.report("find", "out")), 1)


if __name__ == "__main__":
    unittest.main()
