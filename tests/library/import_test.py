"""A library only grows by `add`, and a library run evicts no song."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

import sounds
from archives import zip_archive
from harness import BMSPACK, ENVIRONMENT, CommandTest, add_on, chart, not_on_windows, own_song, stalling_chart

ONE = own_song("one", sound_count=6)
EXTRA = {"extra.bms": add_on("extra", "one", 6)}
REVISED = ONE["one.bms"] + b"#00912:01\r\n"


def below(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def without(files, *names):
    return {name: data for name, data in files.items() if name not in names}


class ImportTest(CommandTest):
    def setUp(self):
        super().setUp()
        os.mkdir("packs")

    def download(self, files):
        shutil.rmtree("downloads", ignore_errors=True)
        self.write("downloads", files)

    def add(self, files, *options, status=0):
        """The status and pack of each song and chart, which a dry run has to foresee."""
        self.download(files)
        before = self.tree("packs")
        foreseen = self.report("add", "packs", "downloads", "--dry-run", *options, status=status)
        self.assertEqual(self.tree("packs"), before)
        report = self.report("add", "packs", "downloads", *options, status=status)
        self.assertEqual({**foreseen, "dry_run": False}, report)
        return {
            os.path.relpath(each.get("source") or each["chart"], "downloads"): (each["status"], each["pack"])
            for each in report["songs"] + report["charts"]
        }

    def run_library(self, files, *options):
        self.download(files)
        return self.report("downloads", "-r", "-o", "packs", *options)

    def packed(self, files):
        shutil.rmtree("song", ignore_errors=True)
        self.pack(files, "--no-backup")
        return Path("song.ck").read_bytes()


class AddTest(ImportTest):
    def test_songs_archives_packs_updates_and_add_ons_come_in_at_once(self):
        files = {
            **below("a/first", ONE),
            **below("b/copy", ONE),
            **below("c/update", {**ONE, "one.bms": REVISED, "readme.txt": b"new"}),
            "0.zip": zip_archive(EXTRA),
            "event.zip": zip_archive({**own_song("two", "two/"), "three.ck": self.packed(own_song("three"))}),
            "four.ck": self.packed(own_song("four")),
        }
        self.assertEqual(
            self.add(files),
            {
                "a/first": ("new", "packs/a/first.ck"),
                "b/copy": ("present", "packs/a/first.ck"),
                "c/update": ("added", "packs/a/first.ck"),
                "event.zip": ("new", "packs/event.ck"),
                "event.zip/three.ck": ("new", "packs/event/three.ck"),
                "four.ck": ("new", "packs/four.ck"),
                "0.zip/extra.bms": ("added", "packs/a/first.ck"),
            },
        )
        expected = {**ONE, **EXTRA, "one~2.bms": REVISED, "readme.txt": b"new"}
        self.assertEqual(self.unpacked("packs/a/first.ck"), expected)
        self.assertEqual(Path("packs/four.ck").read_bytes(), files["four.ck"])
        self.assertEqual(Path("packs/event.ck").read_bytes(), self.packed(own_song("two")))
        self.bmspack("verify", "packs", "--against", "downloads")
        before = self.tree("packs")
        shown = self.bmspack("add", "packs", "downloads").out
        self.assertTrue(shown.endswith("0 new, 0 merged, 7 already there, 0 left out\n"), shown)
        self.assertEqual(self.tree("packs"), before)

    def test_the_threads_do_not_decide_which_copy_is_the_first(self):
        self.download({name: data for n in range(12) for name, data in below(f"{n:02}", ONE).items()})
        self.bmspack("add", "packs", "downloads", "--jobs", "8")
        self.assertEqual(os.listdir("packs"), ["00.ck"])

    def test_another_song_under_a_taken_name_gets_a_free_one(self):
        for title, pack in (("one", "s"), ("two", "s~"), ("three", "s~2")):
            self.assertEqual(self.add(own_song(title, "s/")), {"s": ("new", f"packs/{pack}.ck")})

    def test_a_stray_chart_in_common_does_not_make_two_songs_one(self):
        self.add({**own_song("two", "two/"), "two/one.bms": ONE["one.bms"]})
        self.assertEqual(self.add(below("one", ONE)), {"one": ("new", "packs/one.ck")})

    def test_a_stray_chart_draws_no_add_on_into_another_song(self):
        self.add(below("two", {**own_song("two"), "one.bms": ONE["one.bms"], "one_0.wav": sounds.beep()}))
        self.assertEqual(self.add({"x.bms": add_on("one [x]", "one", 6)}, status=1), {"x.bms": ("no_match", None)})

    def test_a_copy_with_other_sounds_gets_a_pack_of_its_own_and_only_one(self):
        as_ogg = {name.replace(".wav", ".ogg"): data + b"\0\0" for name, data in without(ONE, "one.bms").items()}
        for profile in ("compact", "instant"):
            self.add(below("s", ONE), "--profile", profile)
            before = Path("packs/s.ck").read_bytes()
            for files in ({**ONE, "one_1.wav": sounds.beep(900)}, {**as_ogg, "one.bms": ONE["one.bms"]}):
                self.download(below("other", files))
                self.assertIn("is kept apart from packs/", self.bmspack("add", "packs", "downloads").err)
                self.assertEqual(self.report("add", "packs", "downloads")["present"], 1)
            self.assertEqual(sorted(os.listdir("packs")), ["other.ck", "other~.ck", "s.ck"])
            self.assertEqual(Path("packs/s.ck").read_bytes(), before)
            shutil.rmtree("packs")
            os.mkdir("packs")

    def test_a_damaged_download_does_not_keep_later_add_ons_from_the_song(self):
        self.add({**below("broken", {**ONE, "one_1.wav": bytes(99)}), **below("good", ONE)})
        self.assertEqual(self.add(EXTRA), {"extra.bms": ("added", "packs/good.ck")})

    def test_a_whole_copy_fills_in_what_the_pack_lacks_and_a_lesser_one_is_there_already(self):
        lesser = without(ONE, "one_1.wav", "one_2.wav")
        self.assertEqual(self.add(below("s", lesser)), {"s": ("new", "packs/s.ck")})
        self.assertEqual(self.add(below("t", ONE)), {"t": ("added", "packs/s.ck")})
        self.assertEqual(self.add(below("u", lesser)), {"u/one.bms": ("present", "packs/s.ck")})
        self.assertEqual(self.unpacked("packs/s.ck"), ONE)

    def test_an_add_on_that_brings_most_of_its_sounds_still_finds_its_song(self):
        self.add(below("s", ONE))
        own = {f"new{number}.wav": sounds.beep(900 + number) for number in range(40)}
        files = {**own, "x.bms": chart([*own, "one_0.wav", "one_1.wav"], title="one [x]")}
        self.assertEqual(self.add(below("x", files)), {"x/x.bms": ("added", "packs/s.ck")})

    def test_sounds_that_a_chart_names_and_never_plays_do_not_make_it_an_add_on(self):
        unused = "".join(f"#WAV{number} unused{number}.wav\r\n" for number in range(50, 90)).encode()
        extra = EXTRA["extra.bms"] + unused
        files = {**below("s", {**ONE, "one.bms": ONE["one.bms"] + unused}), "x/extra.bms": extra}
        self.assertEqual(self.add(files), {"s": ("new", "packs/s.ck"), "x/extra.bms": ("added", "packs/s.ck")})
        self.assertEqual({status for status, _ in self.add(files).values()}, {"present"})

    def test_a_damaged_pack_is_no_home_for_a_whole_copy(self):
        self.add(below("s", ONE))
        whole, offset = (Path("packs/s.ck").read_bytes(), self.files_in("packs/s.ck")["one_1.wav"]["offset"] + 60)
        Path("packs/s.ck").write_bytes(whole[:offset] + bytes([whole[offset] ^ 1]) + whole[offset + 1 :])
        self.assertEqual(self.add(below("s", ONE)), {"s": ("new", "packs/s~.ck")})

    def test_what_was_removed_stays_out_until_it_is_asked_for_by_name(self):
        files = {**below("s", {**ONE, "junk.txt": b"junk"}), **below("x", EXTRA)}
        self.add(files)
        self.bmspack("remove", "packs/s.ck", "junk.txt", "extra.bms")
        self.assertEqual([status for status, _ in self.add(files).values()], ["present", "removed"])
        self.assertNotIn(b"junk.txt", Path("packs/s.ck").read_bytes())
        self.bmspack("add", "packs", "downloads/x/extra.bms")
        self.assertEqual(self.unpacked("packs/s.ck"), {**ONE, **EXTRA})

    def test_the_library_may_lie_among_the_downloads(self):
        self.write(".", below("s", ONE))
        for expected in ("new", "present"):
            report = self.report("add", "packs", ".")
            self.assertEqual(([each["status"] for each in report["songs"]], report["left_out"]), ([expected], []))

    def test_a_library_that_does_not_exist_is_not_made(self):
        self.download(ONE)
        self.fails("add", "pakcs", "downloads", saying="make an empty folder first")


class MergeTest(ImportTest):
    def test_two_packs_of_one_song_become_one(self):
        Path("other.ck").write_bytes(self.packed({**ONE, **EXTRA, "one.bms": REVISED, "readme.txt": b"other"}))
        self.packed({**ONE, "readme.txt": b"own"})
        self.bmspack("add", "song.ck", "other.ck")
        merged = {**ONE, **EXTRA, "one~2.bms": REVISED, "readme.txt": b"own", "readme~2.txt": b"other"}
        self.assertEqual(self.unpacked(), merged)
        self.bmspack("verify", "song.ck", "--against", "other.ck")

    def test_another_song_or_other_sounds_are_refused(self):
        Path("two.ck").write_bytes(self.packed(own_song("two")))
        Path("other.ck").write_bytes(self.packed({**ONE, "one_1.wav": sounds.beep(900)}))
        before = self.packed(ONE)
        self.fails("add", "song.ck", "two.ck", saying="two.ck: error: .*another song")
        self.fails("add", "song.ck", "other.ck", saying="other.ck: error: .*one_1.wav.*--force")
        self.assertEqual(Path("song.ck").read_bytes(), before)
        self.bmspack("add", "song.ck", "other.ck", "--force")
        self.assertEqual(self.unpacked(), self.unpacked("other.ck"))

    def test_loudness_is_as_if_measured_afresh_after_any_change(self):
        def loudness():
            return [each["loudness_lufs"] for each in self.report("find", "song.ck")]

        if subprocess.run([BMSPACK, "pack", "--loudness", "absent"], capture_output=True).stderr.count(b"libebur128"):
            self.skipTest("this build cannot measure loudness")
        tones = {name: sounds.wav(sounds.tone(22050, pitch=pitch)) for name, pitch in (("a.ogg", 100), ("b.wav", 3000))}
        self.pack({"a.ogg": tones["a.ogg"], "a.bms": chart(["a.wav"]), "b.bms": chart(["a.ogg"])}, "--loudness")
        self.write(".", {"readme.txt": b"", "c.bms": chart(["a.ogg"] * 2), "a.wav": tones["b.wav"]})
        first = loudness()
        for name in ("readme.txt", "c.bms", "a.wav"):
            self.bmspack("add", "song.ck", name)
            carried = loudness()
            self.bmspack("unpack", "song.ck", "-o", name + ".files")
            self.bmspack(name + ".files", "-o", "fresh.ck", "--loudness")
            self.assertEqual(carried, [each["loudness_lufs"] for each in self.report("find", "fresh.ck")])
        self.assertNotEqual(loudness()[0], first[0])


class LibraryRunTest(ImportTest):
    def test_songs_that_take_turns_in_one_place_each_keep_their_pack(self):
        for title in ("one", "two", "one", "two"):
            self.run_library({**own_song(title, "s/"), "s/readme.txt": os.urandom(4)})
        self.assertEqual(self.titles_in("packs"), {"s.ck": ["one"], "s~.ck": ["two"]})

    def test_a_song_is_known_by_its_sounds_or_by_its_chart(self):
        self.run_library(below("s", ONE))
        retitled = {**without(ONE, "one.bms"), "new.bms": add_on("new", "one", 6)}
        rendered_anew = {name: sounds.beep(len(name)) if ".wav" in name else data for name, data in retitled.items()}
        for files in (retitled, rendered_anew, without(rendered_anew, "one_1.wav", "one_2.wav")):
            self.run_library(below("s", files))
            self.assertEqual((list(self.titles_in("packs")), self.unpacked("packs/s.ck")), (["s.ck"], files))

    def test_a_patch_in_the_songs_place_joins_it_however_many_sounds_it_brings(self):
        self.run_library(below("s", ONE))
        own = {f"new{number}.wav": sounds.beep(900 + number) for number in range(6)}
        patch = {**own, "one.bms": chart([*own, "one_0.wav", "one_1.wav"], title="one")}
        self.assertEqual([self.run_library(below("s", patch))["added"] for _ in range(2)], [1, 0])
        self.assertEqual(self.unpacked("packs/s.ck"), {**ONE, **own, "one~2.bms": patch["one.bms"]})

    def test_an_add_on_waits_for_its_song_and_is_then_not_read_again(self):
        self.download({"x.zip": zip_archive(EXTRA)})
        quick = ("downloads", "-r", "-o", "packs", "--quick")
        self.assertRegex(self.bmspack(*quick).err, "extra.bms: warning: a loose add-on chart, which is left out")
        self.write("downloads", below("s", ONE))
        self.assertEqual(self.report(*quick)["added"], 1)
        before = os.stat("downloads/x.zip")
        Path("downloads/x.zip").write_bytes(bytes(before.st_size))
        os.utime("downloads/x.zip", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.report(*quick)["unchanged"], 1)
        self.assertEqual(self.titles_in("packs"), {"s.ck": ["extra", "one"]})

    def test_what_was_removed_stays_out_until_it_is_added_or_restored(self):
        files = {**ONE, "junk.txt": b"junk", "film.txt": b"film"}
        self.run_library({**below("s", files), **below("x", EXTRA)})
        self.bmspack("remove", "packs/s.ck", "junk.txt", "film.txt", "extra.bms")
        files["junk.txt"] = b"changed"
        for options in ([], ["--force"]):
            self.run_library({**below("s", files), **below("x", EXTRA)}, *options)
            self.assertEqual(self.unpacked("packs/s.ck"), ONE)
            self.bmspack("packs/s.ck", "-o", "packs/s.ck")
        self.bmspack("add", "packs/s.ck", "downloads/s/film.txt")
        self.run_library(below("s", files), "--force")
        self.assertEqual(self.unpacked("packs/s.ck"), without(files, "junk.txt"))
        self.bmspack("history", "packs/s.ck", "--restore", "1")
        self.run_library(below("s", files), "--force")
        self.assertEqual(self.unpacked("packs/s.ck"), {**files, **EXTRA})

    def test_a_library_is_converted_with_its_tree_and_what_is_added_to_the_copy_stays(self):
        self.run_library({**below("s", ONE), **own_song("inner", "s/inner/")})
        convert = ("packs", "-r", "-o", "cache", "--profile", "instant")
        self.assertEqual([self.report(*convert)["packed"] for _ in range(2)], [2, 0])
        self.write(".", {**EXTRA, "readme.txt": b""})
        self.bmspack("add", "cache", "extra.bms")
        self.bmspack("add", "packs/s.ck", "readme.txt")
        self.assertEqual(self.report(*convert)["packed"], 1)
        self.assertEqual(self.titles_in("cache"), {"s.ck": ["extra", "one"], "s/inner.ck": ["inner"]})
        self.assertEqual(self.report("cache", "-r", "-o", "cache")["unchanged"], 2)

    def test_a_library_is_brought_up_to_date_in_place_and_keeps_what_was_added(self):
        self.run_library({**below("s", ONE), **below("x", EXTRA)})
        os.rename("downloads", "aside")
        shutil.copy(Path(__file__).parents[1] / "golden" / "v1-compact-nested.ck", "packs/old.ck")
        old = self.unpacked("packs/old.ck")
        self.assertEqual([self.report("packs", "-r", "-o", "packs")["packed"] for _ in range(2)], [1, 0])
        self.assertEqual(self.unpacked("packs/old.ck"), old)
        self.assertEqual(self.report("packs", "-r", "-o", "packs", "--force")["packed"], 2)
        self.run_library(below("s", {**ONE, "new.txt": b""}))
        self.assertEqual(self.unpacked("packs/s.ck"), {**ONE, **EXTRA, "new.txt": b""})

    @not_on_windows("small pipes")
    def test_a_command_waits_for_the_run_and_sees_what_that_wrote(self):
        self.download(below("s", {**ONE, "stall.bms": stalling_chart()}))
        self.write(".", EXTRA)
        with self.stalled("downloads", "-r", "-o", "packs", "--jobs", "1"):
            adding = subprocess.Popen([BMSPACK, "add", "packs", "extra.bms", "-q"], env=ENVIRONMENT)
            with self.assertRaises(subprocess.TimeoutExpired):
                adding.wait(0.3)
        self.assertEqual(adding.wait(), 0)
        self.assertIn("extra.bms", self.files_in("packs/s.ck"))


if __name__ == "__main__":
    unittest.main()
