"""What a change drops from a pack is kept, and can be restored."""

import os
import random
import resource
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import BMSPACK, ENVIRONMENT, CommandTest, add_on, limited, not_on_windows, own_song, stalling_chart

HISTORY = ".bmspack-history"
LIBRARY = ("library", "-r", "-o", "out")
EDITED = {"one.bms": add_on("edited", "one")}


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


class HistoryTest(CommandTest):
    def lacking(self, pack="song.ck"):
        return {version["number"]: version["lacking"] for version in self.report("history", pack)}

    def assert_can_be_taken_back(self, *change, pack="song.ck"):
        before = Path(pack).read_bytes()
        self.assertRegex(self.bmspack(*change).err, "note: .*`bmspack history")
        self.assertNotEqual(Path(pack).read_bytes(), before)
        self.bmspack("history", pack, "--restore", str(max(self.lacking(pack))))
        self.assertTrue(Path(pack).read_bytes() == before, change)

    def test_every_kind_of_change_can_be_taken_back_to_the_same_bytes(self):
        self.pack({**own_song("one"), "notes.txt": b"1", "film.mpg": b"\0\0\1\xba" + noise(999)}, "--layout", "linear")
        self.write(".", {"extra.bms": add_on("extra", "one"), **EDITED, **own_song("two", "other/")})
        self.bmspack("add", "song.ck", "extra.bms")
        self.assert_can_be_taken_back("song", "--strict")
        self.assert_can_be_taken_back("other", "-o", "song.ck")
        self.assert_can_be_taken_back("remove", "song.ck", "one_1.wav", "film.mpg")
        self.assert_can_be_taken_back("add", "song.ck", "one.bms", "--force")
        for options in (["--used-only"], ["--exclude", "*.txt"], ["--profile", "instant"]):
            self.assert_can_be_taken_back("song.ck", "-o", "song.ck", *options)

    def test_a_version_holds_only_the_dropped_files_and_unpacks(self):
        self.pack(own_song("one"))
        os.remove("song/one_1.wav")
        self.assertRegex(self.pack(EDITED), r"song.ck: note: .*version 1: one.bms, one_1.wav \(see")
        (version,) = self.report("history", "song.ck")
        dropped = {name: own_song("one")[name] for name in ("one.bms", "one_1.wav")}
        self.assertEqual(self.unpacked(version["path"]), dropped)
        self.assertEqual((version["lacking"], version["file_count"]), (list(dropped), 4))
        self.bmspack("verify", "--decode", "--restore", version["path"])
        self.assertRegex(self.bmspack("history", "song.ck").out, r"\n +1  20\d\d-\d\d-\d\d .* one.bms, one_1.wav\n")

    def test_a_change_that_drops_nothing_leaves_nothing(self):
        self.pack({**own_song("one"), "a.txt": b"a", "b.txt": b"b", "copy.txt": b"b"})
        os.rename("song/a.txt", "song/renamed.txt")
        os.remove("song/copy.txt")
        self.assertEqual(self.pack({"new.txt": b"new"}, "--layout", "linear"), "")
        self.assertEqual(sorted(os.listdir()), ["song", "song.ck"])

    def test_an_edit_that_keeps_the_size_and_the_checksum_is_noticed(self):
        # These two have one CRC-32.
        self.pack({**own_song("one"), "word.txt": b"plumless"})
        self.pack({"word.txt": b"buckeroo"})
        self.assertEqual(self.lacking(), {1: ["word.txt"]})

    def test_a_version_finds_its_files_in_later_ones_and_keeps_its_number(self):
        states = [{"a.txt": b"1", "b.txt": b"2"}, {"a.txt": b"3", "b.txt": b"2"}, {"a.txt": b"3", "b.txt": b"4"}]
        for state in states:
            self.pack({**own_song("one"), **state})
        self.assertEqual(self.lacking(), {1: ["a.txt", "b.txt"], 2: ["b.txt"]})
        for number, state in enumerate(states, 1):
            self.bmspack("history", "song.ck", "--restore", str(number))
            self.assertEqual(self.unpacked(), {**own_song("one"), **state})

    def test_an_instant_pack_loses_nothing_to_the_originals_of_its_sounds(self):
        self.pack(own_song("one"), "--profile", "instant")
        samples = self.decoded("one_0.wav")
        self.assertEqual(self.pack({}), "")
        self.pack({}, "--profile", "instant", "--no-backup")
        self.pack(EDITED)
        self.assertEqual(self.lacking(), {1: ["one.bms"]})
        self.bmspack("history", "song.ck", "--restore", "1")
        self.assertEqual(
            (self.report("info", "song.ck")[0]["profile"], self.decoded("one_0.wav")), ("instant", samples)
        )

    def test_a_games_chunks_are_kept_too(self):
        shutil.copy(Path(__file__).resolve().parents[1] / "golden" / "v1-compact-linear.ck", "song.ck")
        chunks = [chunk["name"] for chunk in self.report("list", "song.ck")["chunks"] if not chunk["type_name"]]
        self.bmspack("unpack", "song.ck")
        self.assertIn("version 1: a game's chunks", self.bmspack("song").err)
        self.assertTrue(self.report("history", "song.ck")[0]["lacks_chunks"])
        self.bmspack("history", "song.ck", "--restore", "1")
        self.assertIn("plain", chunks)
        self.assertEqual([c["name"] for c in self.report("list", "song.ck")["chunks"] if not c["type_name"]], chunks)

    def test_a_pack_too_damaged_to_tell_is_kept_whole(self):
        self.pack({**own_song("one"), "noise.bin": noise(5000)})
        whole = Path("song.ck").read_bytes()
        spot = self.files_in()["noise.bin"]["file_offset"]
        self.write("other", own_song("two"))
        for number, spoilt in enumerate((whole[:spot] + b"rot" + whole[spot + 3 :], whole[:100], whole + b"tail")):
            Path("song.ck").write_bytes(spoilt)
            self.assertIn("kept whole", self.bmspack("other", "-o", "song.ck").err)
            self.assertEqual(Path(self.report("history", "song.ck")[number]["path"]).read_bytes(), spoilt)
        self.fails("history", "song.ck", "--restore", "1", saying="noise.bin is damaged")
        self.bmspack("history", "song.ck", "--restore", "3")
        self.assertEqual(Path("song.ck").read_bytes(), whole)

    def test_a_damaged_file_that_the_source_mends_is_no_loss(self):
        self.pack({**own_song("one"), "noise.bin": noise(5000)})
        with open("song.ck", "r+b") as pack:
            pack.seek(self.files_in()["noise.bin"]["file_offset"])
            pack.write(b"rot")
        self.pack(EDITED)
        self.assertEqual(self.lacking(), {1: ["one.bms"]})

    def test_a_version_that_needs_what_was_not_kept_changes_nothing(self):
        self.pack({**own_song("one"), "notes.txt": b"1"})
        self.pack(EDITED)
        self.assertEqual(self.pack({"notes.txt": b"2"}, "--no-backup"), "")
        before = Path("song.ck").read_bytes()
        self.fails("history", "song.ck", "--restore", "1", saying="notes.txt is .*not kept")
        self.fails("history", "song.ck", "--restore", "2", saying="no version 2")
        self.assertEqual(Path("song.ck").read_bytes(), before)

    def test_a_library_sums_its_notes_up_lists_deleted_packs_and_is_cleared(self):
        self.write("library", {**own_song("one", "a/"), **own_song("one", "event/b/"), **own_song("two", "c/")})
        self.bmspack(*LIBRARY)
        for song in ("a", "event/b"):
            self.write(f"library/{song}", EDITED)
        self.assertRegex(self.bmspack(*LIBRARY, "--strict").err, r"\Abmspack: note: .*2 packs.*bmspack history.*\n\Z")
        self.assertEqual(len(self.titles_in("out")), 3)
        os.remove("out/a.ck")
        totals = self.report("history", "out")
        self.assertEqual([(t["pack"], t["version_count"]) for t in totals], [("out/a.ck", 1), ("out/event/b.ck", 1)])
        self.write(f"out/{HISTORY}/a.ck", {"mine.txt": b"not ours"})
        self.assertEqual(self.report("history", "out", "--clear"), totals)
        self.assertEqual(list(self.tree(f"out/{HISTORY}")), ["a.ck/mine.txt"])
        self.assertEqual(os.listdir("out/event"), ["b.ck"])

    def test_what_is_no_pack_has_no_history(self):
        self.write(".", {"notes.txt": b"text"})
        for words in (["notes.txt"], ["absent.ck"], ["absent.ck", "--clear"], ["absent.ck", "--restore", "1"]):
            self.fails("history", *words, saying=words[0])

    @not_on_windows("POSIX permissions, and links to files")
    def test_a_version_lies_beside_the_real_pack_and_is_as_private(self):
        self.write("song", own_song("one"))
        os.mkdir("real")
        self.bmspack("song", "-o", "real/song.ck")
        os.chmod("real/song.ck", 0o600)
        os.symlink("real/song.ck", "song.ck")
        self.pack(EDITED)
        path = Path(self.report("history", "song.ck")[0]["path"])
        self.assertEqual((path.parents[2].name, path.stat().st_mode & 0o777), ("real", 0o600))

    def test_a_pack_whose_loss_cannot_be_kept_stays(self):
        self.pack(own_song("one"))
        self.write(".", {HISTORY: b"a file in the folder's place"})
        self.write("song", EDITED)
        self.fails("song", saying="the pack stays as it is.*--no-backup")
        self.assertEqual(self.unpacked(), own_song("one"))

    @not_on_windows("limits on the size of files")
    def test_a_full_disk_leaves_the_pack_and_no_history(self):
        files = {**own_song("one"), "noise.bin": noise(50_000)}
        self.pack(files)
        os.remove("song/noise.bin")
        for room in (0, 1000, 30_000, 50_000):
            self.fails("song", preexec_fn=limited(resource.RLIMIT_FSIZE, room), saying="File too large")
            self.assertEqual(sorted(os.listdir()), ["song", "song.ck"])
            self.assertEqual(self.unpacked(), files)

    def test_a_kill_leaves_the_pack_and_no_history(self):
        self.pack(own_song("one"))
        self.write("other", {**own_song("two"), "stall.bms": stalling_chart()})
        with self.stalled("other", "-o", "song.ck") as process:
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.assertNotIn(HISTORY, os.listdir())
        self.assertEqual(self.unpacked(), own_song("one"))

    def test_commands_at_once_lose_no_song(self):
        titles = [f"song{number}" for number in range(6)]
        for title in titles:
            self.write(title, own_song(title))
        running = [subprocess.Popen([BMSPACK, title, "-qo", "one.ck"], env=ENVIRONMENT) for title in titles]
        self.assertEqual([process.wait() for process in running], [0] * 6)
        packs = ["one.ck", *(version["path"] for version in self.report("history", "one.ck"))]
        self.assertCountEqual([self.unpacked(pack) for pack in packs], [own_song(title) for title in titles])


if __name__ == "__main__":
    unittest.main()
