"""Names that fit several files, several encodings, or that a tool has changed on their way."""

import unittest

from harness import PROFILES, CommandTest, chart, not_on_windows
from names_test import ResolvingTest
from pictures import OPAQUE, plain_bmp, png
from sounds import beep, wav


def garbled(name, encoding, code_page):
    return name.encode(encoding).decode(code_page).replace("\\", "/")


class CandidateTest(ResolvingTest):
    def test_a_file_that_is_empty_or_broken_gives_way_also_when_a_pack_is_the_source(self):
        sounds = {"a.wav": b"", "a.ogg": beep(), "b.wav": b"junk", "b.flac": wav([]), "b.mp3": beep()}
        hopeless = {"c.wav": b"junk", "c.ogg": b"junk"}
        images = {"d.png": png(OPAQUE)[:-30], "d.bmp": plain_bmp(), "e.mp4": b"", "e.mpg": b"x"}
        text = chart(["a.wav", "b.wav", "c.wav"], ["d.png", "e.mp4"])
        for profile in PROFILES:
            warnings = self.pack({"a.bms": text, **sounds, **hopeless, **images}, "--profile", profile)
            self.assertIn("a.bms:5: warning: b.wav is empty or cannot be decoded, so b.mp3 is used", warnings)
            self.bmspack("song.ck", "-o", "again.ck", "--profile", profile)
            for pack in ("song.ck", "again.ck"):
                found = self.report("chart", pack)
                self.assertEqual(list(found["sounds"].values()), ["a.ogg", "b.mp3", "c.wav"])
                self.assertEqual(list(found["images"].values()), ["d.bmp", "e.mpg"])

    def test_an_extension_is_appended_if_swapping_finds_nothing(self):
        expected = {"pad.v2": "pad.v2.wav", "Mr. X": "mr. x.OGG", "a.1": "a.ogg"}
        self.assertEqual(self.assert_resolves(expected, [*expected.values(), "a.1.wav"]), "")

    def test_the_first_video_in_the_order_wins_over_the_declared_one(self):
        self.assert_resolves(
            {"a.mpg": "a.MP4", "b.wmv": "b.wmv", "c.flv": "c.flv", "d.png": "d.png"},
            ["a.mpg", "a.MP4", "a.wmv", "b.wmv", "b.avi", "c.flv", "c.mp4", "d.png", "d.jpg", "d.mp4"],
            kind="images",
        )

    def test_used_only_keeps_what_any_player_would_pick(self):
        sounds = dict.fromkeys(["a.wav", "a.ogg", "a.m4a", "preview_1.wav", "preview_2.ogg"], beep())
        images = dict.fromkeys(["v.mpg", "v.mp4", "title.png"], plain_bmp())
        bmson = b'{"info": {"init_bpm": 120, "title_image": "title.bmp"}}'
        used = {"a.bms": chart(["a.wav"], ["v.mpg"]), "b.bmson": bmson, **sounds, **images}
        self.pack({**used, "a.txt": b"", "b.wav": beep(), "v.wav": beep()}, "--used-only")
        self.assertEqual(self.unpacked(), used)

    def test_the_characters_that_converters_disagree_on_are_equal(self):
        windows, standard = "\uff5e\uff0d\u2225\u2015\uffe0\uffe1\uffe2", "\u301c\u2212\u2016\u2014\xa2\xa3\xac"
        expected = {f"a{windows}.wav": f"a{standard}.wav", f"b{standard}.wav": f"b{windows}.ogg"}
        expected |= {"\u2014.wav": "\u2014.wav", "\u2015.wav": "\u2015.wav"}
        self.assertEqual(self.assert_resolves(expected, expected.values()), "")

    def test_names_that_an_unzip_garbled_are_found_with_a_warning(self):
        expected = {
            "低い鐘.wav": garbled("低い鐘.ogg", "cp932", "cp437"),
            "音\\ソロ.wav": garbled("音\\ソロ.wav", "cp932", "cp850"),
            "소리.wav": garbled("소리.wav", "cp949", "cp437"),
            "노래.WAV": garbled("노래.wav", "cp949", "cp850"),
            # Garbled, these two differ only in case.
            "ア.wav": garbled("ア.wav", "cp932", "cp437"),
            "ヂ.wav": None,
        }
        warnings = self.assert_resolves(expected, filter(None, expected.values()))
        self.assertIn(f"a.bms:3: warning: 低い鐘.wav is found as {expected['低い鐘.wav']}, a name that an unzip", warnings)

    def test_a_chart_in_a_garbled_folder_finds_the_files_beside_it(self):
        sound, text = (garbled(name, "cp932", "cp437") for name in ("差分/鐘.wav", "差分/b.bms"))
        self.assert_resolves({"鐘.wav": sound}, [sound], chart_name=text, encoding="cp932")


class EncodingTest(CommandTest):
    def assert_reads(self, word, encoding, name_on_disk, *options):
        song = {"a.bms": chart([f"{word}.wav"], title=word, encoding=encoding), name_on_disk: beep()}
        self.assertEqual(self.pack(song, *options, name=word), "")
        found = self.report("chart", f"{word}.ck")
        self.assertEqual((found["title"], found["sounds"]), (word, {"01": f"{word}.wav"}))

    def test_text_that_fits_two_encodings_is_read_in_the_one_that_names_the_files(self):
        self.assert_reads("珈琲", "cp932", "珈琲.wav")
        self.assert_reads("ﾄﾞﾗﾑ", "cp932", "ﾄﾞﾗﾑ.wav")
        self.assert_reads("똠", "cp949", "똠.wav")
        self.assert_reads("소리", "cp949", "소리.wav")

    @not_on_windows("names that are not Unicode")
    def test_a_name_that_fits_two_encodings_is_read_as_a_unicode_chart_spells_it(self):
        self.assert_reads("珈琲", "utf-8", "珈琲.wav".encode("cp932"))
        self.assert_reads("똠", "utf-16", "똠.wav".encode("cp949"))

    def test_a_guess_that_leaves_a_name_missing_points_to_the_option(self):
        song = {"a.bms": chart(["大鼓.wav", "gone.wav"], encoding="big5"), "大鼓.wav": beep()}
        self.assertRegex(
            self.pack(song), r"\A.*a.bms:3: warning: .* is missing .*--encoding.*\n.*gone.wav is missing\n\Z"
        )
        self.assertRegex(self.pack(song, "--encoding", "big5"), r"\A.*gone.wav is missing\n\Z")
        self.assertNotIn("--encoding", self.pack({"a.bms": chart(["音.wav"])}))
        self.assertRegex(
            self.pack({"a.bms": b"#BPM 120\n#TITLE \xff"}, "--encoding", "utf-8"), "U.FFFD: try --encoding"
        )

    @not_on_windows("names that are not Unicode")
    def test_a_converter_gives_up_the_letter_that_it_holds_back(self):
        self.pack({"a.bms": b"#BPM 120\n#WAV01 \xe9a.wav\n#TITLE \xe9a", b"\xe9a.wav": beep()}, "--encoding", "CP1258")
        found = self.report("chart", "song.ck")
        self.assertEqual((found["title"], found["sounds"]), ("éa", {"01": "éa.wav"}))


class EastAsianTest(CommandTest):
    def assert_is_read(self, title, names, encoding, names_on_disk):
        song = {"a.bms": chart(names, title=title, encoding=encoding), **dict.fromkeys(names_on_disk, beep())}
        folder = f"song{len(self.tree('.'))}"
        warnings = self.pack(song, name=folder)
        found = self.report("chart", f"{folder}.ck")
        self.assertEqual((found["title"], list(found["sounds"].values())), (title, names_on_disk))
        self.assertEqual("an unzip has garbled" in warnings, names != names_on_disk)

    def test_a_chinese_chart_is_known_by_its_files(self):
        for title, names in (("夜空的星", ["军鼓.wav", "吉他.wav"]), ("鋼琴練習", ["鋼琴.wav"]), ("A", ["鼓.wav"])):
            self.assert_is_read(title, names, "gbk", names)

    def test_a_korean_chart_that_is_valid_chinese_stays_korean(self):
        self.assert_is_read("밤하늘", ["드럼.wav"], "cp949", ["드럼.wav"])

    def test_names_that_an_east_asian_unzip_garbled_are_found_and_the_title_stays(self):
        for title, names, encoding, code_pages in (
            ("あさ", ["ピアノ.wav", "キック.wav"], "cp932", ("gbk", "cp949")),
            ("東方", ["太鼓.wav", "ソロ.wav"], "cp932", ("gbk",)),
            ("바다", ["피아노.wav", "기타.wav"], "cp949", ("gbk",)),
            ("바다", ["기타.wav", "소리.wav"], "cp949", ("cp932",)),
        ):
            for code_page in code_pages:
                self.assert_is_read(title, names, encoding, [garbled(name, encoding, code_page) for name in names])


if __name__ == "__main__":
    unittest.main()
