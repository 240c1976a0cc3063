"""Searching a library: by words and hashes, by a difficulty table, and for duplicates."""

import hashlib
import json
import unittest
from pathlib import Path

import sounds
from harness import CommandTest, add_on, chart, own_song


def titled(title, artist="", genre="", subtitle=""):
    return f"#ARTIST {artist}\n#GENRE {genre}\n#SUBTITLE {subtitle}\n".encode() + chart(title=title)


CHARTS = {
    "a/wide.bms": titled("ＦＲＥＥＤＯＭ　ＤｉＶＥ", "xi", "Hardcore", "[FOUR]"),
    "a/narrow.bms": titled("Freedom", "ｶﾞｰﾙ", "Été"),
    "b/c/other.bms": titled("Air～青空～\x1b[2J", "SHIKI"),
}


def md5(name):
    return hashlib.md5(CHARTS[name]).hexdigest()


def sha256(name):
    return hashlib.sha256(CHARTS[name]).hexdigest()


class LibraryTest(CommandTest):
    def pack_library(self, files):
        self.write("source", files)
        self.bmspack("source", "-r", "-o", "packs")


class WordsTest(LibraryTest):
    def setUp(self):
        super().setUp()
        self.pack_library(CHARTS)

    def found(self, *terms):
        return [row["name"].removesuffix(".bms") for row in self.report("find", "packs", *terms)]

    def test_case_and_width_make_no_difference(self):
        for term, names in {
            "freedom": ["narrow", "wide"],
            "ｆｒｅｅｄｏｍ": ["narrow", "wide"],
            "freedom dive [four]": ["wide"],
            "ガール": ["narrow"],
            "E\u0301TE\u0301": ["narrow"],
            "air〜青空": ["other"],
            " hardCORE ": ["wide"],
            "nothing": [],
        }.items():
            self.assertEqual(self.found(term), names, term)

    def test_a_chart_needs_all_the_words_or_one_of_the_hashes(self):
        self.assertEqual(self.found("freedom", "xi"), ["wide"])
        self.assertEqual(self.found(md5("a/wide.bms").upper(), sha256("b/c/other.bms")), ["wide", "other"])
        self.assertEqual(self.found(sha256("a/narrow.bms")[:8]), ["narrow"])
        self.assertEqual(self.found(sha256("a/narrow.bms")[:7]), [])
        self.assertEqual(self.found(), ["narrow", "wide", "other"])

    def test_a_result_is_a_summary_with_its_pack(self):
        [row] = self.report("find", "packs", "shiki")
        self.assertEqual((row["pack"], row["md5"]), ("packs/b/c.ck", md5("b/c/other.bms")))
        shown = self.bmspack("find", "packs", "shiki").out
        self.assertRegex(shown, r"(?s)\Apacks/b/c.ck\n  other.bms: Air.*\\x1B\[2J / SHIKI.*1 chart found")

    def test_an_unreadable_pack_is_named_and_skipped(self):
        self.write("packs", {"junk.ck": b"junk"})
        done = self.bmspack("find", "packs", "freedom", "--json")
        self.assertEqual(len(json.loads(done.out)), 2)
        self.assertRegex(done.err, "packs/junk.ck: warning: it is passed over: .*not a pack")
        self.assertEqual(len(json.loads(self.fails("find", "packs", "--strict", "--json", saying="strict").out)), 3)
        self.fails("find", "packs/junk.ck", saying="no pack here that can be read")
        self.fails("find", "source", saying="no pack")


class TableTest(LibraryTest):
    ENTRIES = [
        {"md5": md5("a/wide.bms").upper() + " ", "level": "12", "title": "Wide", "comment": "é\x7f"},
        {"md5": "0" * 32, "level": 2, "title": "Lost\x1b", "url": "song-address", "url_diff": "chart-address"},
        {"md5": "", "sha256": sha256("b/c/other.bms"), "level": 0.1, "title": None, "pack": "theirs"},
        {"title": "No hash"},
    ]

    def setUp(self):
        super().setUp()
        self.pack_library(CHARTS)
        Path("data.json").write_text(json.dumps(self.ENTRIES))

    def test_each_entry_comes_back_in_order_with_its_pack(self):
        places = [("packs/a.ck", "wide.bms"), (None, None), ("packs/b/c.ck", "other.bms"), (None, None)]
        expected = [{**entry, "pack": pack, "chart": name} for entry, (pack, name) in zip(self.ENTRIES, places)]
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            text = json.dumps(self.ENTRIES, ensure_ascii=False, indent=1).replace("\n", "\r\n")
            Path("data.json").write_bytes(text.encode(encoding))
            self.assertEqual(self.report("find", "packs", "--table", "data.json"), expected, encoding)
        self.assertEqual(self.report("find", "packs", "lost", "--table", "data.json"), expected[1:2])

    def test_missing_lists_the_rest_with_their_addresses(self):
        shown = self.bmspack("find", "packs", "--table", "data.json", "--missing").out
        self.assertRegex(shown, r"\Amissing \[2\] Lost\\x1B\n +song: +song-address\n +chart: chart-address\n")
        self.assertNotIn("Wide", shown)
        self.assertIn("has 2 of 4 entries", shown)
        self.assertIn("[0.1]", self.bmspack("find", "packs", "--table", "data.json").out)

    def test_another_file_gets_a_message_that_says_which_is_wanted(self):
        for text, cause in {
            '{"name": "Insane", "data_url": "score.json"}': "header: download the data file .* score.json",
            '\n<!DOCTYPE html><meta name="bmstable" content="header.json">': "web page, not the table's data file",
            '{"md5": "x"}': "not a table's data file",
            '[{"name": "a list of tables"}]': "not a table's data file",
            "[1]": "item 1 is no object",
            '[\n{"md5": ': "not valid JSON at line 2",
            "": "empty",
        }.items():
            Path("data.json").write_text(text)
            done = self.fails("find", "packs", "--table", "data.json", "--json", saying=f"^data.json: error: .*{cause}")
            self.assertEqual(done.out, "")
        with open("data.json", "wb") as huge:
            huge.truncate(65 << 20)
        self.fails("find", "packs", "--table", "data.json", saying="limit")


class FilterTest(LibraryTest):
    def test_mode_and_level_narrow_a_search(self):
        keys = {5: b"", 7: b"#00119:01\n", 14: b"#00119:01\n#00129:01\n"}
        charts = {"a": (5, "3"), "b": (7, "10"), "c": (7, "★12"), "d": (14, "012"), "e": (7, "?")}
        self.pack_library(
            {
                f"s/{name}.bms": f"#PLAYLEVEL {level}\n".encode() + keys[mode] + chart(title=name)
                for name, (mode, level) in charts.items()
            }
        )
        for words, expected in (
            ("--mode 7", "bce"),
            ("--mode 14K", "d"),
            ("--level 12", "cd"),
            ("--level 4-11", "b"),
            ("--level 10- --mode 7k", "bc"),
            ("--level -10 a", "a"),
            ("--level ?", "e"),
        ):
            self.assertEqual("".join(each["title"] for each in self.report("find", "packs", *words.split())), expected)
        self.fails("find", "packs", "--mode", "6", saying="5k, 7k", status=2)
        Path("data.json").write_text(json.dumps([{"md5": "0" * 32, "level": 1}, {"md5": "1" * 32, "level": "2"}]))
        self.assertEqual(len(self.report("find", "packs", "--table", "data.json", "--level", "2")), 1)


class DuplicatesTest(LibraryTest):
    def test_packs_that_share_charts_are_grouped_with_the_most_complete_first(self):
        files = {**own_song("one", "a/"), **own_song("one", "b/"), **own_song("one", "c/"), **own_song("alone", "d/")}
        del files["a/one_0.wav"]
        files["a/x.bms"], files["a/y.bms"] = add_on("x", "one"), add_on("y", "one")
        files["c/readme.txt"] = b"more"
        for folder in ("e", "f"):
            files.update({f"{folder}/{folder}.bms": chart(["k.wav"], title="twice"), f"{folder}/k.wav": sounds.beep()})
        self.pack_library(files)
        first, second = self.report("find", "packs", "--duplicates")
        self.assertEqual(first["most_complete"], "packs/c.ck")
        self.assertEqual(
            [(pack["pack"], pack["missing_files"], pack["own_charts"]) for pack in first["packs"]],
            [("packs/c.ck", 0, 0), ("packs/b.ck", 0, 0), ("packs/a.ck", 1, 2)],
        )
        self.assertEqual([pack["pack"] for pack in second["packs"]], ["packs/e.ck", "packs/f.ck"])
        self.assertEqual(self.report("find", "packs", "twice", "--duplicates"), [second])
        shown = self.bmspack("find", "packs", "--duplicates").out
        self.assertRegex(shown, "c.ck: .*the most complete\n.*\n.*a.ck: .*has 2 charts that the first lacks")


if __name__ == "__main__":
    unittest.main()
