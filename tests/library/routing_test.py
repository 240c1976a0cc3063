"""Add-on charts find their songs in a library."""

import json
import os
import shutil
import subprocess
import unittest

import sounds
from archives import zip_archive
from harness import BMSPACK, SAMPLE_SONG, CommandTest, add_on, chart, own_song

PICTURE = (SAMPLE_SONG / "base_0.bmp").read_bytes()


def headed(names, title, artist="", bpm=120):
    return chart(names, title=title).replace(b"#BPM 120", f"#ARTIST {artist}\r\n#BPM {bpm}".encode())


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
        self.write("new", {"x.bms": add_on("x", "one"), "y.bms": add_on("y", "unknown")})
        before = self.tree("packs")
        foreseen = self.route("new", "--dry-run", status=1)
        self.bmspack("add", "packs/one.ck", "new/x.bms", "--dry-run")
        self.assertEqual(self.tree("packs"), before)
        self.assertEqual(foreseen, {"new/y.bms": ("no_match", None), "new/x.bms": ("added", "packs/one.ck")})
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
        self.assertRegex(
            self.bmspack("add", "packs", "downloads").out,
            "go into no pack:\n  downloads/photos.zip: .*\n  downloads/taxes.pdf: ",
        )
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

    def test_bad_input_is_named_and_stops_no_other(self):
        self.write(".", {"x.bms": add_on("x", "one"), "cut.zip": b"PK\3\4", "notes/a.txt": b"", "bad.bmson": b"{"})
        self.write(".", {"junk.ck": b"junk", "empty/a.txt": b"", "photos.zip": zip_archive({"a.jpg": b""})})
        bad = {
            "absent.bms": "No such file",
            "cut.zip": "cut short",
            "notes/a.txt": "no chart .* name its pack",
            "bad.bmson": "JSON",
            "junk.ck": "not a .*pack",
            "empty": "no song was found",
            "photos.zip": "no song was found",
        }
        before = self.tree("packs")
        for path, cause in bad.items():
            self.fails("add", "packs", path, saying=f"{path}: error: .*{cause}")
        self.assertEqual(self.tree("packs"), before)
        self.bmspack("add", "packs", *bad, "x.bms", status=1)
        self.assert_added("one", {"x.bms": add_on("x", "one")})

    def test_a_pack_that_cannot_be_read_is_passed_over(self):
        self.write(".", {"x.bms": add_on("x", "one"), "packs/junk.ck": b"junk"})
        self.fails("add", "packs", "x.bms", "--strict", saying="junk.ck: warning")
        self.assert_added("one", {})
        self.assertIn("junk.ck: warning: it is passed over", self.bmspack("add", "packs", "x.bms").err)

    def test_a_chart_whose_name_is_taken_stands_beside_the_other(self):
        self.write(".", {"ONE.bms": add_on("other", "one")})
        self.assertIn("goes in as ONE~2.bms", self.bmspack("add", "packs", "ONE.bms").err)
        self.assert_added("one", {"ONE~2.bms": add_on("other", "one")})

    def test_no_add_on_changes_what_a_chart_of_the_song_plays_or_shows(self):
        sound_names = names_of("three", 6)
        song = {name.replace(".wav", ".ogg"): sounds.beep(300 + n) for n, name in enumerate(sound_names)}
        song["three.bms"] = chart([*sound_names, "missing.wav"], ["title.bmp"], title="three")
        self.pack({**song, "title.png": PICTURE}, "-o", "packs/three.ck")
        before = self.tree("packs")
        for name, data, verb in (
            ("three_2.wav", sounds.beep(900), "plays"),
            ("missing.wav", sounds.beep(900), "plays"),
            ("title.bmp", PICTURE + b"other", "shows"),
        ):
            text = chart(sound_names + ["missing.wav"] * (name == "missing.wav"), ["title.bmp"], title="x")
            self.write(name, {"x.bms": text, name: data})
            self.fails("add", "packs", name, saying=f"x.bms: error: its {name} would change what three.bms {verb}")
        self.assertEqual(self.tree("packs"), before)
        self.write("same", {"x.bms": chart(sound_names, title="x"), "three_2.wav": song["three_2.ogg"]})
        self.assertEqual(self.route("same"), {"same/x.bms": ("added", "packs/three.ck")})

    def test_many_add_ons_are_one_change_and_a_bad_one_stops_no_other(self):
        charts = {f"{number}.bms": add_on(str(number), "one") for number in range(4)}
        self.write("new", {f"{name}.zip": zip_archive({name: text}) for name, text in charts.items()})
        self.write("new", {"2.zip": zip_archive({"bad.bms": chart([*names_of("one"), "gone.wav"])})})
        routes = self.route("new", "--strict", status=1)
        self.assertEqual([status for status, _ in routes.values()], ["added"] * 3 + ["failed", "added"])
        self.assert_added("one", charts)


class EvidenceTest(CommandTest):
    NUMBERED = [f"{number:03}.wav" for number in range(1, 21)]
    COMMON = ["kick.wav", "snare.wav", "Closed Hat.wav", "bass_01.wav", "bass_02.wav", "piano1.wav"]

    def setUp(self):
        super().setUp()
        os.mkdir("packs")

    def put_song(self, name, sound_names, chart_name="a.bms", stored=None):
        files = {each: sounds.beep(300 + len(name) + n) for n, each in enumerate(stored or sound_names)}
        self.pack({**files, chart_name: headed(sound_names, name, "someone")}, "-o", f"packs/{name}.ck", name=name)

    def home_of(self, text, *options):
        self.write(".", {"x.bms": text})
        done = subprocess.run([BMSPACK, "add", "packs", "x.bms", "--json", *options], capture_output=True)
        return json.loads(done.stdout)["charts"][0]["pack"]

    def test_names_that_any_song_has_need_the_title_and_the_tempo(self):
        for names in (self.NUMBERED, self.COMMON):
            self.put_song("Dawn", names)
            for title, artist, bpm, is_home in (
                ("ＤＡＷＮ [ANOTHER]", "someone / obj: me", 120, True),
                ("Dawn -Hard-", "", 120, True),
                ("Dawn Another", "someone", 120, True),
                ("Dusk", "someone", 120, False),
                ("Dawn 2", "someone", 120, False),
                ("Dawn (remix)", "someone", 171, False),
            ):
                home = self.home_of(headed(names, title, artist, bpm), "--dry-run")
                self.assertEqual(home, "packs/Dawn.ck" if is_home else None, title)
            shutil.rmtree("Dawn")

    def test_the_title_chooses_among_many_songs_with_the_same_names(self):
        for name in ("a", "bb", "ccc", "dddd", "eeeee", "Dawn Chorus"):
            self.put_song(name, self.NUMBERED)
        self.assertEqual(self.home_of(headed(self.NUMBERED[:15], "Dawn Chorus [x]")), "packs/Dawn Chorus.ck")

    def test_rare_names_need_no_title_unless_other_songs_have_them_too(self):
        names = ["glockenspiel.wav", "theremin.wav", "didgeridoo.wav", "kalimba.wav"]
        self.put_song("Dawn", names)
        text = headed(names, "Other", "another", 120)
        self.assertEqual(self.home_of(text, "--dry-run"), "packs/Dawn.ck")
        self.put_song("bb", names[:2])
        self.put_song("ccc", names[2:])
        self.assertIsNone(self.home_of(text))

    def test_garbled_names_are_matched(self):
        names = [f"旋律{number}.wav" for number in range(4)]
        self.put_song("Dawn", names, stored=[name.encode("cp932").decode("cp437") for name in names])
        self.assertEqual(self.home_of(chart(names, title="Dawn [x]", encoding="cp932")), "packs/Dawn.ck")
        self.assertEqual([each["missing_files"] for each in self.report("find", "packs")], [0, 0])

    def test_a_chart_goes_into_the_folder_from_which_it_finds_its_sounds(self):
        names = names_of("dawn")
        self.put_song("Dawn", [f"keys/{name}" for name in names])
        for start, expected in (("keys\\", "x.bms"), ("", "keys/x.bms"), ("../keys/", "add-ons/x.bms")):
            self.assertEqual(self.home_of(chart([start + name for name in names])), "packs/Dawn.ck")
            missing = {each["name"]: each["missing_files"] for each in self.report("find", "packs")}
            self.assertEqual(missing[expected], 0)

    def test_a_pack_without_sounds_is_not_where_its_chart_belongs(self):
        self.pack({"x.bms": add_on("x", "dawn")}, "-o", "packs/soundless.ck")
        self.assertIsNone(self.home_of(add_on("x", "dawn")))
        self.put_song("Dawn", names_of("dawn", 3))
        self.assertEqual(self.home_of(add_on("x", "dawn")), "packs/Dawn.ck")


if __name__ == "__main__":
    unittest.main()
