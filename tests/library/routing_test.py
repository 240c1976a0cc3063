"""Add-on charts find their songs in a library."""

import json
import os
import shutil
import unittest

import sounds
from archives import zip_archive
from harness import CommandTest, add_on, chart, own_song


def names_of(song, count=10):
    return [f"{song}_{number}.wav" for number in range(count)]


class RoutingTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.songs = {"one": own_song("one", sound_count=10), "二": own_song("二", sound_count=10)}
        self.songs["one"]["readme.txt"] = b"the song's own"
        for name, files in self.songs.items():
            self.write(f"source/{name}", files)
        self.bmspack("source", "-r", "-o", "packs")

    def route(self, *words, status=0):
        """The status and pack of each chart."""
        charts = self.report("add", "packs", *words, status=status)["charts"]
        return {each["chart"]: (each["status"], each["pack"]) for each in charts}

    def assert_added(self, song, files):
        self.assertEqual(self.unpacked(f"packs/{song}.ck"), {**self.songs[song], **files})

    def test_each_chart_goes_to_the_pack_with_its_sounds_however_it_spells_them(self):
        spelt = [".\\" + name.upper().replace(".WAV", ".ogg") for name in names_of("one")]
        charts = {"x.bms": chart(spelt), "y.bme": chart(names_of("二"), title="にほんご", encoding="cp932")}
        self.write("new", charts)
        shown = self.bmspack("add", "packs", "new/x.bms", "new/y.bme").out
        self.assertIn("new/x.bms: added to packs/one.ck (sure: it has 10 of the 10 sounds)", shown)
        self.assert_added("one", {"x.bms": charts["x.bms"]})
        self.assert_added("二", {"y.bme": charts["y.bme"]})

    def test_a_bmson_chart_is_routed_too(self):
        channels = [{"name": name, "notes": [{"x": 1, "y": 240 * n}]} for n, name in enumerate(names_of("one"))]
        text = json.dumps({"version": "1.0.0", "info": {"title": "x", "init_bpm": 120}, "sound_channels": channels})
        self.write(".", {"x.bmson": text.encode()})
        self.assertEqual(self.route("x.bmson"), {"x.bmson": ("added", "packs/one.ck")})

    def test_a_dry_run_says_the_same_and_writes_nothing(self):
        self.write("new", {"x.bms": add_on("x", "one"), "one.bms": add_on("other", "one")})
        before = self.tree("packs")
        foreseen = self.route("new", "--dry-run", status=1)
        self.bmspack("add", "packs/one.ck", "new/x.bms", "--dry-run")
        self.assertEqual(self.tree("packs"), before)
        self.assertEqual(foreseen, {"new/one.bms": ("failed", None), "new/x.bms": ("added", "packs/one.ck")})
        self.assertEqual(self.route("new", status=1), foreseen)

    def test_a_poor_match_or_a_tie_names_the_candidates_and_stops_no_other(self):
        shutil.copy("packs/二.ck", "packs/copy.ck")
        charts = {
            "good.bms": chart(names_of("one", 8) + names_of("unknown", 2)),
            "poor.bms": chart(names_of("one", 7) + names_of("unknown", 3)),
            "tie.bms": add_on("tie", "二"),
            "lost.bms": add_on("lost", "unknown"),
            "silent.bms": chart(),
        }
        self.write("new", charts)
        done = self.bmspack("add", "packs", "new", status=1)
        self.assertIn("good.bms: added to packs/one.ck (likely: it has 8 of the 10 sounds)", done.out)
        self.assertRegex(done.err, "poor.bms: error: no pack has enough.*\n +packs/one.ck has 7 of its 10 sounds")
        self.assertRegex(done.err, "tie.bms: error: it fits several.*\n +packs/copy.ck has 3 .*\n +packs/二.ck has 3 ")
        self.assertIn("lost.bms: error: no pack has any", done.err)
        self.assertIn("silent.bms: error: it names no sounds", done.err)
        self.assert_added("one", {"good.bms": charts["good.bms"]})
        self.assert_added("二", {})

    def test_an_archive_brings_its_extra_files_along(self):
        extras = {f"new/{number}.wav": sounds.beep(900 + number) for number in range(8)}
        files = {"x.bms": chart([*names_of("one", 4), *extras]), **extras}
        wrapped = {f"wrapping/{name}": data for name, data in {**files, "readme.txt": b"the add-on's"}.items()}
        self.write(".", {"x.zip": zip_archive(wrapped)})
        self.assertEqual(self.route("x.zip"), {"x.zip/wrapping/x.bms": ("added", "packs/one.ck")})
        self.assert_added("one", {**files, "readme~2.txt": b"the add-on's"})
        written = os.stat("packs/one.ck").st_ino
        self.assertEqual(self.route("x.zip"), {"x.zip/wrapping/x.bms": ("present", "packs/one.ck")})
        self.assertEqual(os.stat("packs/one.ck").st_ino, written)

    def test_one_archive_may_serve_many_songs(self):
        first = {"x.bms": chart([*names_of("one"), "x.wav"]), "x.wav": sounds.beep(900)}
        second, third = {"y.bms": add_on("y", "二")}, {"z.bms": add_on("z", "二"), "z.txt": b"z"}
        files = {**first, **second, "list.txt": b"for all", **{f"z/{name}": data for name, data in third.items()}}
        self.write(".", {"table.zip": zip_archive(files)})
        left_out = self.report("add", "packs", "table.zip")["left_out"]
        self.assertEqual([each["path"] for each in left_out], ["table.zip/list.txt"])
        self.assert_added("one", first)
        self.assert_added("二", {**second, **third})

    def test_a_folder_of_downloads_gives_only_its_charts(self):
        charts = {"x.bms": add_on("x", "one"), "y.bms": add_on("y", "one")}
        downloads = {
            "x.bms": charts["x.bms"],
            "taxes.pdf": b"private",
            "y.zip": zip_archive({"y.bms": charts["y.bms"]}),
        }
        self.write("downloads", {**downloads, "photos.zip": zip_archive({"a.jpg": b""})})
        warnings = self.bmspack("add", "packs", "downloads").err
        self.assertIn("taxes.pdf: warning: is left out", warnings)
        self.assertIn("photos.zip: warning: is left out", warnings)
        self.assert_added("one", charts)

    def test_a_chart_that_is_there_under_another_name_is_not_added_again(self):
        self.write(".", {"renamed.bms": self.songs["one"]["one.bms"]})
        self.assertEqual(self.route("renamed.bms"), {"renamed.bms": ("present", "packs/one.ck")})
        self.assert_added("one", {})

    def test_a_file_of_the_song_is_replaced_only_by_force(self):
        files = {"x.bms": add_on("x", "one", 10), "one_0.wav": sounds.beep(900)}
        self.write("new", files)
        self.fails("add", "packs", "new", saying="x.bms: error: the pack has another file called one_0.wav")
        self.assert_added("one", {})
        self.bmspack("add", "packs", "new", "--force")
        self.assert_added("one", files)

    def test_what_was_routed_outlasts_a_library_run(self):
        self.write(".", {"x.bms": add_on("x", "one")})
        self.bmspack("add", "packs", "x.bms")
        self.write("source/one", {"later.txt": b"later"})
        self.bmspack("source", "-r", "-o", "packs")
        self.assert_added("one", {"x.bms": add_on("x", "one"), "later.txt": b"later"})

    def test_bad_input_is_named_before_anything_changes(self):
        self.write(".", {"x.bms": add_on("x", "one"), "cut.zip": b"PK\3\4", "a.txt": b"", "packs/junk.ck": b"junk"})
        self.fails("add", "packs", "x.bms", "absent.bms", saying="absent.bms: error: .*No such file")
        self.fails("add", "packs", "x.bms", "cut.zip", saying="cut.zip: error: ")
        self.fails("add", "packs", "a.txt", saying="no chart .* name its pack")
        self.fails("add", "packs", "x.bms", "--strict", saying="junk.ck: warning")
        self.assert_added("one", {})
        self.assertIn("junk.ck: warning: it is passed over", self.bmspack("add", "packs", "x.bms").err)


if __name__ == "__main__":
    unittest.main()
