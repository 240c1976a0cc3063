"""pack and its options, unpack, and check."""

import os
import unittest
from pathlib import Path

import pictures
import sounds
from harness import LAYOUTS, PROFILES, CommandTest, chart, not_on_windows, small_song
from sounds import beep, encode, tone

SONG = {
    "a.bms": chart(["kick.wav", "snare.wav", "sub\\voice.mp3", "copy.wav"], ["back.bmp", "film.mpg", "top.png"]),
    "b.bme": chart(["kick.wav"], title="Other"),
    "kick.wav": beep(),
    "copy.wav": beep(),
    "snare.ogg": encode(tone(), sounds.VORBIS),
    "sub/voice.mp3": encode(tone(), sounds.MP3),
    "back.bmp": pictures.plain_bmp(),
    "top.png": pictures.png(pictures.TRANSLUCENT),
    "film.mpg": b"\0\0\1\xba...",
    "readme.txt": b"BMS by nobody",
    "empty": b"",
}
MEDIA = ("kick.wav", "copy.wav", "snare.ogg", "sub/voice.mp3", "back.bmp", "top.png")


class PackTest(CommandTest):
    def test_a_folder_comes_back_from_both_layouts(self):
        for layout in LAYOUTS:
            self.assertEqual(self.pack(SONG, "--layout", layout), "")
            self.assertEqual(self.unpacked(), SONG)
            depths = {chunk["depth"] for chunk in self.report("list", "song.ck")["chunks"]}
            self.assertEqual(depths, {0, 1, 2} if layout == "nested" else {0})

    def test_the_summary_counts_what_was_packed(self):
        self.write("song", SONG)
        self.assertRegex(
            self.bmspack("song").out, r"^song.ck: 2 charts, 4 sounds, 2 images, 3 other files; .* -> .*; 0 warn"
        )
        self.assertEqual(self.bmspack("song", "--quiet").out, "")
        report = self.report("song")
        self.assertEqual(report.pop("warning_count"), 0)
        self.assertEqual([report], self.report("info", "song.ck"))
        self.assertEqual(
            (report["source_size"], report["pack_size"], report["file_count"]),
            (sum(map(len, SONG.values())), os.path.getsize("song.ck"), len(SONG)),
        )

    def test_equal_files_are_stored_once(self):
        self.pack(SONG)
        self.assertEqual(self.files_in()["copy.wav"]["same_as"], "kick.wav")

    def test_the_default_output_is_named_after_the_source(self):
        self.write("v1.0", small_song())
        self.bmspack("v1.0//")
        self.bmspack(".", cwd="v1.0")
        self.assert_same_bytes("v1.0.ck", "v1.0/v1.0.ck")

    def test_jobs_locale_dates_and_directory_order_change_no_byte(self):
        self.write("song", SONG)
        self.write("other", dict(reversed(SONG.items())))
        for name in SONG:
            os.utime(f"other/{name}", (0, 0))
        for profile in PROFILES:
            self.bmspack("song", "--profile", profile, "--jobs", "1", env={"LC_ALL": "C"})
            for jobs in ("2", "7", "100000"):
                self.bmspack("other", "--profile", profile, "--jobs", jobs, env={"LC_ALL": "C.UTF-8", "TZ": "JST-9"})
                self.assert_same_bytes("song.ck", "other.ck")

    def test_repacking_equals_packing_the_folder(self):
        self.pack(SONG)
        for profile in PROFILES:
            for layout in LAYOUTS:
                self.bmspack("song", "-o", "direct.ck", "--profile", profile, "--layout", layout)
                self.bmspack("song.ck", "-o", "again.ck", "--profile", profile, "--layout", layout)
                self.assert_same_bytes("direct.ck", "again.ck")

    def test_an_instant_pack_repacks_with_the_same_media_and_says_what_it_lacks(self):
        self.pack(SONG, "--profile", "instant")
        self.assertIn("WAV and PNG", self.bmspack("song.ck", "-o", "compact.ck").err)
        for name in MEDIA:
            self.assertEqual(self.decoded(name, "compact.ck"), self.decoded(name))

    def test_a_pack_is_not_replaced_by_a_lesser_one_unasked(self):
        self.pack(SONG)
        for options in (["--profile", "instant"], ["--used-only"], ["--exclude", "*.txt"]):
            self.fails("song.ck", *options, saying="-o")
        self.assertEqual(self.unpacked(), SONG)
        self.assertEqual(self.report("song.ck", "-o", "song.ck", "--profile", "instant")["profile"], "instant")

    def test_exclude_matches_files_and_folders_in_any_case(self):
        extras = ["Thumbs.db", "bga/thumbs.db", "bga/a.txt", "x[hard].txt", "É.txt"]
        self.write("song", {**small_song(), **dict.fromkeys(extras, b"x")})
        for glob, gone in {
            "THUMBS.DB": extras[:2],
            "*.db": extras[:2],
            "bga": extras[1:3],
            "./bga/": extras[1:3],
            "bga\\*.txt": ["bga/a.txt"],
            "x[hard].txt": ["x[hard].txt"],
            "é.*": ["É.txt"],
            "bg": [],
        }.items():
            self.bmspack("song", "--exclude", glob)
            self.assertEqual(set(extras) - set(self.files_in()), set(gone), glob)
        self.fails("song", "--exclude", "*.wav", "--exclude", "*.bms", saying="no chart")

    def test_what_is_excluded_earns_no_warning(self):
        self.write("song", small_song())
        os.symlink("nowhere", "song/link")
        self.assertEqual(self.bmspack("song", "--exclude", "link", "--strict").err, "")

    def test_used_only_keeps_what_any_branch_names(self):
        used = {
            "a.bms": b"#BPM 120\n#STAGEFILE s.bmp\n#RANDOM 2\n#IF 2\n#WAV01 rare.wav\n#00111:01\n#ENDIF",
            "rare.wav": beep(),
            "s.bmp": pictures.plain_bmp(),
            "preview.wav": beep(),
        }
        self.pack({**used, "spare.wav": beep(), "readme.txt": b""}, "--used-only")
        self.assertEqual(self.unpacked(), used)
        self.assertEqual(self.report("chart", "song.ck", "--random", "2")["sounds"], {"01": "rare.wav"})

    def test_strict_turns_a_warning_into_a_failure_that_writes_nothing(self):
        self.pack(small_song(), "--strict")
        self.write("song", {"b.bms": chart(["gone.wav"])})
        self.fails("song", "--strict", saying="song/b.bms:3: warning: gone.wav is missing\n.*1 warning under --strict")
        self.assertEqual(self.unpacked(), small_song())

    def test_many_warnings_of_a_kind_are_folded_and_all_counted(self):
        self.write("song", {"a.bms": chart([f"{number}.wav" for number in range(50)])})
        done = self.bmspack("song")
        self.assertEqual(len(done.err.splitlines()), 11)
        self.assertIn("and 40 more", done.err)
        self.assertIn("50 warnings", done.out)

    def test_an_unreadable_chart_is_named_and_kept(self):
        song = {**small_song(), "bad.bmson": b"{"}
        self.assertIn("song/bad.bmson: warning: the chart cannot be read", self.pack(song))
        self.assertEqual(self.unpacked(), song)

    def test_a_random_branch_that_no_game_could_load_is_warned_of(self):
        coins = "#RANDOM 2\n#IF 2\n#00111:01\n#ENDIF\n#ENDRANDOM\n" * 40
        for draws, text in {
            "2": "#BPM01 150\n#00108:01\n#RANDOM 2\n#IF 2\n#BPM01 1e-300\n#ENDIF",
            "3": "#STOP01 1e300\n#SWITCH 3\n#CASE 3\n#00109:01\n#ENDSW",
            "2,3": "#00211:01\n#RANDOM 2\n#IF 2\n#RANDOM 3\n#IF 3\n#00102:1e300\n#ENDIF\n#ENDRANDOM\n#ENDIF",
            "900,...": "#RANDOM 900\n#IF 900\n#BPM 1e-300\n#ENDIF\n#ENDRANDOM\n" + coins,
        }.items():
            warnings = self.pack({"a.bms": f"#BPM 120\n{text}".encode()})
            self.assertRegex(warnings, r"a.bms: warning: .* when #RANDOM draws [\d,.]+: the chart's time overflows")
            if "..." not in draws:
                self.assertIn(f"draws {draws}:", warnings)
            self.fails("chart", "song.ck", "--random", draws.rstrip(",."), saying="overflows")

    def test_an_extreme_number_that_no_draw_brings_into_play_is_not_warned_of(self):
        text = b"#BPM 120\n#BPM01 99\n#RANDOM 2\n#IF 1\n#00108:01\n#ELSE\n#BPM01 1e-300\n#ENDIF"
        self.assertEqual(self.pack({"a.bms": text}), "")


class UnpackTest(CommandTest):
    def test_nothing_is_written_if_a_file_is_in_the_way(self):
        self.pack(SONG)
        self.write("out", {"top.png": b"mine", "other.txt": b"mine"})
        self.fails("unpack", "song.ck", "-o", "out", saying="out/top.png: error: .*--force")
        self.assertEqual(self.tree("out"), {"top.png": b"mine", "other.txt": b"mine"})
        self.bmspack("unpack", "song.ck", "-o", "out", "--force")
        self.assertEqual(self.tree("out"), {**SONG, "other.txt": b"mine"})

    def test_the_default_folder_is_named_after_the_pack(self):
        self.pack(small_song(), "-o", "tune.ck")
        self.assertEqual(self.bmspack("unpack", "tune.ck").out, "tune: 1 chart, 1 sound, 0 images\n")
        self.assertEqual(self.tree("tune"), small_song())

    @not_on_windows("links to files")
    def test_links_in_the_folder_are_never_written_through(self):
        self.pack(SONG)
        self.write("outside", {"soft": b"mine", "hard": b"mine"})
        os.mkdir("out")
        os.symlink("../outside", "out/sub")
        self.fails("unpack", "song.ck", "-o", "out", "--force", saying="a link stands where its folder should be")
        os.remove("out/sub")
        os.symlink("../outside/new", "out/top.png")
        self.fails("unpack", "song.ck", "-o", "out", saying="--force")
        os.symlink("../outside/soft", "out/a.bms")
        os.link("outside/hard", "out/b.bme")
        self.bmspack("unpack", "song.ck", "-o", "out", "--force")
        self.assertEqual(self.tree("out"), SONG)
        self.assertEqual(self.tree("outside"), {"soft": b"mine", "hard": b"mine"})

    def test_an_instant_pack_gives_wav_and_png_that_the_charts_still_find(self):
        self.pack(SONG, "--profile", "instant")
        self.assertIn("WAV and PNG", self.bmspack("unpack", "song.ck", "-o", "out").err)
        self.assertEqual(self.bmspack("out").err, "")
        for name in MEDIA:
            exported = Path(name).with_suffix(".png" if name.endswith(("bmp", "png")) else ".wav")
            self.assertEqual(self.decoded(exported, "out.ck"), self.decoded(name))
        self.assertEqual(Path("out/a.bms").read_bytes(), SONG["a.bms"])

    def test_exported_files_that_would_share_a_name_keep_their_own(self):
        self.pack(
            {
                "a.bms": chart([], ["a.bmp"]),
                "a.bmp": pictures.plain_bmp(),
                "a.jpg": pictures.jpeg([9]),
                "a.ogg": SONG["snare.ogg"],
            },
            "--profile",
            "instant",
        )
        self.assertEqual(sorted(self.unpacked()), ["a.bmp", "a.bms", "a.jpg", "a.wav"])


class CheckTest(CommandTest):
    def test_each_kind_of_finding_is_listed_and_nothing_is_written(self):
        self.write(
            "song",
            {
                "a.bms": chart(["gone.wav", "KICK.wav", "snare.wav", "bad.wav", "empty.wav"]) + b"#ENDIF",
                "kick.wav": beep(),
                "snare.ogg": beep(),
                "bad.wav": b"?",
                "empty.wav": b"",
                "spare.txt": b"",
            },
        )
        report, text = self.report("check", "song"), self.bmspack("check", "song").out
        expected = {
            "missing": ("a.bms", 3),
            "other_case": ("a.bms", 5),
            "other_extension": ("a.bms", 7),
            "undecodable": ("bad.wav", 0),
            "odd_files": ("empty.wav", 0),
            "unused": ("spare.txt", 0),
            "repairs": ("a.bms", 13),
        }
        for key, place in expected.items():
            self.assertEqual([(each["file"], each["line"]) for each in report[key]], [place], key)
            self.assertIn(report[key][0]["message"], text)
        self.assertEqual(report["warning_count"], 5)
        self.assertEqual(os.listdir(), ["song"])

    def test_memory_is_that_of_the_decoded_sounds_and_images(self):
        self.pack(
            {
                "a.bms": chart(["a.ogg"], ["b.bmp"]),
                "a.ogg": encode(tone(1000, 2), sounds.VORBIS, 2),
                "b.bmp": pictures.plain_bmp(),
            }
        )
        for source in ("song", "song.ck"):
            self.assertEqual(self.report("check", source)["decoded_size"], 1000 * 2 * 2 + 5 * 3 * 4)

    def test_strict_passes_normal_practice_and_stops_the_rest(self):
        self.write("song", {"a.bms": chart(["kick.wav"]), "kick.ogg": beep(), "readme.txt": b""})
        self.bmspack("check", "song", "--strict")
        self.write("song", {"b.bms": chart(["KICK.ogg"])})
        self.fails("check", "song", "--strict", saying="1 warning under --strict")

    def test_every_missing_file_is_listed(self):
        self.write("song", {"a.bms": chart([f"{number}.wav" for number in range(50)])})
        self.assertEqual(self.bmspack("check", "song").out.count("is missing"), 50)


if __name__ == "__main__":
    unittest.main()
