"""A library run finds each song, and accounts for every other file."""

import os
import random
import resource
import shutil
import unittest

from archives import lzh_archive, rar5_archive, run_archiver, tar_archive, zip_archive
from harness import CommandTest, add_on, chart, limited, not_on_windows, own_song


class SongTest(CommandTest):
    def run_library(self, *options, **more):
        """Gives the reason for each file that is left out, by its path in the library."""
        report = self.report("library", "-r", "-o", "out", *options, **more)
        return {os.path.relpath(each["path"], "library"): each["reason"] for each in report["left_out"]}

    def on_disk_and_zipped(self, files):
        """Packs the files both ways, and yields the folder of their packs and what was left out."""
        for place, tree in (
            ("all", {f"all/{n}": d for n, d in files.items()}),
            ("all.zip", {"all.zip": zip_archive(files)}),
        ):
            with self.subTest(place):
                self.write("library", tree)
                yield {os.path.relpath(path, place): why for path, why in self.run_library().items()}
            shutil.rmtree("library")
            shutil.rmtree("out")

    def test_a_stray_chart_hides_no_song_and_is_reported(self):
        files = {
            "loose.bms": add_on("loose", "absent"),
            "notes.txt": b"",
            **own_song("a", "x/a/"),
            **own_song("b", "b/"),
        }
        for left_out in self.on_disk_and_zipped(files):
            self.assertEqual(self.titles_in("out"), {"all/b.ck": ["b"], "all/x/a.ck": ["a"]})
            self.assertEqual(sorted(left_out), ["loose.bms", "notes.txt"])
            self.assertIn("loose add-on chart", left_out["loose.bms"])
            self.fails("library", "-r", "-o", "out", "--strict", saying="loose.bms: warning: a loose add-on")

    def test_a_song_inside_another_is_its_own_and_an_add_on_is_not(self):
        outer = {**own_song("outer"), "more/extra.bms": add_on("extra", "outer")}
        for left_out in self.on_disk_and_zipped({**outer, **own_song("inner", "bonus/")}):
            self.assertEqual(left_out, {})
            self.assertEqual(self.unpacked("out/all.ck"), outer)
            self.assertEqual(self.unpacked("out/all/bonus.ck"), own_song("inner"))

    def test_a_song_keeps_the_folder_of_an_inner_song_whose_sounds_it_plays(self):
        files = {"a.bms": chart(["Keys\\inner_0.wav"]), **own_song("inner", "keys/")}
        for _ in self.on_disk_and_zipped(files):
            self.assertEqual(self.unpacked("out/all.ck"), files)
            self.assertEqual(self.unpacked("out/all/keys.ck"), own_song("inner"))

    def test_a_chain_of_songs_that_play_the_next_ones_sounds_does_not_put_all_in_each_pack(self):
        files = {}
        for depth in range(8):
            song = own_song(f"s{depth}", "d/" * depth)
            names = [f"s{depth}_{number}.wav" for number in range(3)] + [f"d/s{depth + 1}_0.wav"] * (depth < 7)
            files |= {**song, "d/" * depth + f"s{depth}.bms": chart(names, title=f"s{depth}")}
        for _ in self.on_disk_and_zipped(files):
            self.assertEqual(self.unpacked("out/all.ck"), {n: d for n, d in files.items() if n.count("/") <= 4})
            self.assertEqual(len(self.unpacked("out/all/d/d/d.ck")), 5 * 4)
            self.assertEqual(len(self.titles_in("out")), 8)

    def test_an_archive_in_a_song_is_one_of_its_files_unless_it_holds_a_song(self):
        outer = {
            **own_song("outer"),
            "extra.zip": zip_archive({"extra.bms": add_on("extra", "outer")}),
            "bad.zip": b"PK",
        }
        for left_out in self.on_disk_and_zipped({**outer, "other.zip": zip_archive(own_song("other"))}):
            self.assertEqual(left_out, {})
            self.assertEqual(self.unpacked("out/all.ck"), outer)
            self.assertEqual(self.unpacked("out/all/other.ck"), own_song("other"))

    def test_a_link_in_a_song_leads_to_no_other_song_but_one_beside_a_stray_chart_does(self):
        self.write(
            ".", {**own_song("a", "library/a/"), **own_song("far", "far/"), "library/x.bms": add_on("x", "none")}
        )
        os.symlink("../../far", "library/a/link")
        self.assertEqual(sorted(self.run_library()), ["a/link", "x.bms"])
        self.assertEqual(self.titles_in("out"), {"a.ck": ["a"]})
        os.symlink("../far", "library/link")
        self.run_library()
        self.assertEqual(self.titles_in("out"), {"a.ck": ["a"], "link.ck": ["far"]})

    def test_archives_of_every_kind_are_packed_also_inside_others(self):
        inner = {"a.tar.gz": tar_archive(own_song("a"), "gz"), "b.lzh": lzh_archive(own_song("b"))}
        inner["deep/c.rar"] = rar5_archive({"c.zip": zip_archive(own_song("c"))})
        self.write("library", {"event.zip": zip_archive(inner), "d.tgz": tar_archive(own_song("d"), "gz")})
        self.assertEqual(self.run_library("--strict"), {})
        expected = {"d.ck": ["d"], "event/a.ck": ["a"], "event/b.ck": ["b"], "event/deep/c.ck": ["c"]}
        self.assertEqual(self.titles_in("out"), expected)

    def test_archives_nest_four_deep_and_no_more(self):
        data = zip_archive(own_song("a"))
        for depth in range(2, 6):
            data = zip_archive({"a.zip": data})
            self.write("library", {f"{depth}.zip": data})
        self.fails("library", "-r", "-o", "out", saying="5.zip(/a.zip){4}: error: .*limit of 4 archives")
        self.assertEqual(sorted(self.titles_in("out")), ["2.ck", "3.ck", "4.ck"])

    def test_each_song_of_an_archive_has_its_own_encoding(self):
        files = {}
        for folder, name, encoding in ((b"j/", "ソロ表.wav", "cp932"), (b"k/", "소리똠.wav", "cp949")):
            files[folder + b"a.bms"] = chart([name], encoding=encoding)
            files[folder + name.encode(encoding)] = own_song("a")["a_0.wav"]
        self.write("library", {"event.zip": zip_archive(files)})
        self.run_library("--strict")
        self.assertIn("ソロ表.wav", self.unpacked("out/event/j.ck"))

    def test_a_damaged_or_oversized_song_stops_no_other_in_its_archive(self):
        songs = {**own_song("a", "a/"), "a/text.txt": b"whole", **own_song("b", "b/")}
        self.write("library", {"event.zip": zip_archive(songs).replace(b"whole", b"wrong")})
        self.assertEqual(list(self.run_library(status=1)), ["event.zip/a"])
        self.assertEqual(self.titles_in("out"), {"event/b.ck": ["b"]})

    @not_on_windows("limits on the size of files")
    def test_scratch_space_is_needed_for_one_song_at_a_time(self):
        files = {}
        for title in "edcba":
            files.update({**own_song(title, f"{title}/"), f"{title}/noise": random.Random(title).randbytes(300000)})
        self.write("tree", files)
        os.mkdir("library")
        run_archiver("7z", "a", "-mf=off", "library/solid.7z", "./tree/*")
        self.write("library", {"plain.zip": zip_archive(files), "taped.tar.gz": tar_archive(files, "gz")})
        self.assertEqual(self.run_library(preexec_fn=limited(resource.RLIMIT_FSIZE, 500000)), {})
        self.assertEqual(len(self.titles_in("out")), 15)

    def test_songs_that_are_mixed_up_in_their_archive_are_whole_and_reported_by_name(self):
        files = {name: data for title in "edcba" for name, data in own_song(title, f"{title}/").items()}
        files.update({f"{title}/z.bms": chart(["gone.wav"]) for title in "edcba"})
        mixed = sorted(files.items(), key=lambda file: file[0][-5:])
        self.write("library", {"one.zip": zip_archive(mixed), "two.tar.gz": tar_archive(mixed, "gz")})
        warned = [line.split("/")[2] for line in self.bmspack("library", "-r", "-o", "out").err.splitlines()]
        self.assertEqual(warned, list("abcde") * 2)
        self.bmspack("verify", "out", "--against", "library")

    def test_the_summary_counts_what_went_into_no_pack_and_names_the_first_few(self):
        self.write("library", {**own_song("a", "a/"), "a/Thumbs.db": b"", "a/unused.txt": b"", "bad/a.bms": b"text"})
        self.write("library", {"photos.zip": zip_archive({"a.png": b""}), "docs/a.txt": b"", "docs/b.wav": b""})
        self.write("library", {"b.zip": zip_archive({**own_song("b", "b/"), "b/x.db": b"", "readme.txt": b""})})
        options = ("--exclude", "*.db", "--used-only")
        expected = "a/Thumbs.db a/unused.txt b.zip/readme.txt b.zip/x.db bad docs/a.txt docs/b.wav photos.zip".split()
        self.assertEqual(sorted(self.run_library(*options, status=1)), expected)
        self.assertRegex(
            self.bmspack("library", "-r", "-o", "out", *options, status=1).out,
            r"8 files or folders went into no pack:\n(  library/.*\n){5}  and 3 more",
        )

    def test_packs_that_land_in_a_song_are_not_packed_into_it(self):
        self.write("library", {**own_song("outer", "a/"), **own_song("inner", "a/bonus/")})
        for expected in (2, 0):
            report = self.report("library", "-r", "-o", "library")
            self.assertEqual((report["packed"], report["left_out"]), (expected, []))
        self.assertEqual(self.unpacked("library/a.ck"), own_song("outer"))

    @not_on_windows("links to files")
    def test_strict_fails_a_rerun_that_warns(self):
        self.write("library", own_song("a", "a/"))
        os.symlink("nowhere", "library/a/link")
        self.run_library()
        self.fails("library", "-r", "-o", "out", "--strict", saying="link: warning")


if __name__ == "__main__":
    unittest.main()
