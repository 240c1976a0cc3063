"""How a chart's names find files, how text is decoded, and how it is printed."""

import os
import re
import unicodedata
import unittest
from pathlib import Path

import pictures
from harness import SAMPLE_SONG, CommandTest, chart, not_on_windows
from sounds import beep


class ResolvingTest(CommandTest):
    def assert_resolves(self, expected, names_on_disk, chart_name="a.bms", kind="sounds", encoding="utf-8"):
        """`expected` maps what the chart says to the file that it finds. Returns the warnings."""
        text = chart(expected, encoding=encoding) if kind == "sounds" else chart([], expected)
        content = beep() if kind == "sounds" else pictures.plain_bmp()
        warnings = self.pack({"a.bms": chart(), chart_name: text, **dict.fromkeys(names_on_disk, content)})
        self.assertEqual(dict(zip(expected, self.report("chart", "song.ck", chart_name)[kind].values())), expected)
        self.assertEqual(self.unpacked(), self.tree("song"))
        return warnings


class NameTest(ResolvingTest):
    def test_case_extension_and_separators_are_forgiven(self):
        warnings = self.assert_resolves(
            {
                "KICK.WAV": "kick.wav",
                "snare.wav": "Snare.OGG",
                "hat": "hat.wav",
                "DRUMS\\tom.wav": "drums/tom.wav",
                "./drums/../kick.wav": "kick.wav",
                "ÉTÉ.wav": "été.wav",
                "v1.2.wav": "v1.2.ogg",
            },
            ["kick.wav", "Snare.OGG", "hat.wav", "drums/tom.wav", "été.wav", "v1.2.ogg"],
        )
        self.assertEqual(warnings, "")

    @not_on_windows("names that differ only in case")
    def test_exact_name_wins_then_case_then_the_order_of_extensions(self):
        warnings = self.assert_resolves(
            {"a.wav": "a.wav", "A.wav": "A.wav", "a.WAV": "A.wav", "b.ogg": "B.OGG", "c.wav": "c.flac"},
            ["a.wav", "A.wav", "B.OGG", "b.wav", "c.mp3", "c.ogg", "c.flac"],
        )
        self.assertIn("song/a.wav: warning: differs from A.wav only in case", warnings)

    def test_the_declared_visual_kind_is_tried_first(self):
        self.assert_resolves(
            {"a.bmp": "a.jpg", "a.mpg": "a.mp4", "b.bmp": "b.avi", "c.avi": "c.png"},
            ["a.png", "a.jpg", "a.mp4", "a.avi", "b.avi", "c.png"],
            kind="images",
        )

    def test_a_chart_in_a_subfolder_looks_beside_itself_and_then_in_the_song_folder(self):
        self.assert_resolves(
            {"a.wav": "extra/a.wav", "b.wav": "b.wav", "../a.wav": "a.wav", "\\a.wav": "a.wav"},
            ["a.wav", "b.wav", "extra/a.wav"],
            chart_name="extra/b.bms",
        )

    def test_names_that_leave_the_song_are_missing(self):
        self.write(".", {"outside.wav": beep()})
        names = ["../outside.wav", "C:\\kick.wav", os.path.abspath("outside.wav")]
        warnings = self.assert_resolves(dict.fromkeys(names), ["kick.wav"])
        self.assertIn("song/a.bms:3: warning: ../outside.wav is missing", warnings)

    @not_on_windows("links to files, and named pipes")
    def test_links_are_followed_only_inside_the_song(self):
        self.write(".", {"outside.wav": beep(900), "song/real.wav": beep()})
        for name, target in (("in.wav", "real.wav"), ("out.wav", "../outside.wav"), ("loop", "."), ("dead.wav", "x")):
            os.symlink(target, f"song/{name}")
        os.mkfifo("song/pipe.wav")
        warnings = self.pack({"a.bms": chart(["in.wav", "out.wav"])})
        self.assertEqual(sorted(self.files_in()), ["a.bms", "in.wav", "real.wav"])
        for name in ("out.wav", "loop", "dead.wav", "pipe.wav"):
            self.assertRegex(warnings, f"song/{name}: warning: .*left out")

    @not_on_windows("names that are not Unicode")
    def test_shift_jis_names_on_disk_are_decoded_and_unpack_as_they_were(self):
        names = ["ソロ表.wav", "音/能.wav", "ﾄﾞﾗﾑ.wav"]
        self.assert_resolves(
            {name.replace("/", "\\"): name for name in names},
            [name.encode("cp932") for name in names],
            encoding="cp932",
        )

    @not_on_windows("names that are not Unicode")
    def test_korean_names_on_disk_are_decoded(self):
        self.assert_resolves({"소리.wav": "소리.wav"}, ["소리.wav".encode("cp949")], encoding="cp949")

    def test_decomposed_names_and_the_wave_dash_match(self):
        self.assert_resolves(
            {"ドラム.wav": "ドラム.wav", "a\uff5eb.wav": "a\u301cb.wav"},
            [unicodedata.normalize("NFD", "ドラム.wav"), "a\u301cb.wav"],
            encoding="cp932",
        )

    def test_two_spellings_of_one_name_are_both_kept(self):
        warnings = self.assert_resolves({"ド.wav": "ド.wav"}, ["ド.wav", unicodedata.normalize("NFD", "ド.wav")])
        self.assertIn("packed as ド~2.wav", warnings)

    def test_sidecars_are_kept_and_are_no_charts(self):
        song = {"a.bms": chart(), "._a.bms": b"\0\5\x16\7", "._kick.wav": b"\0\5\x16\7"}
        self.assertEqual(self.pack(song), "")
        self.assertEqual([each["name"] for each in self.report("info", "song.ck")[0]["charts"]], ["a.bms"])
        self.assertEqual(self.unpacked(), song)


class TextTest(CommandTest):
    def test_encoding_overrides_detection_and_survives_repacking(self):
        # Half-width katakana alone is also valid EUC-KR.
        self.pack({"a.bms": chart(title="ｱｲｳｴ", encoding="cp932")}, "--encoding", "cp932")
        self.bmspack("song.ck", "-o", "again.ck", "--layout", "linear")
        self.assertEqual(self.report("chart", "again.ck")["title"], "ｱｲｳｴ")

    def test_shift_jis_and_euc_kr_mean_their_windows_forms(self):
        for name, codec, title in (("Shift_JIS", "cp932", "①a\\b"), ("euc-kr", "cp949", "똠")):
            self.pack({"a.bms": chart(title=title, encoding=codec)}, "--encoding", name)
            self.assertEqual(self.report("chart", "song.ck")["title"], title)

    @not_on_windows("control characters in names")
    def test_control_characters_never_reach_the_terminal(self):
        text = "a\x1b[2J\x07\x9b\u202eb"
        self.write("song", {f"{text}.bms": chart([f"{text}.wav"], title=text), "new\nline.txt": b""})
        for words in (["song"], ["info", "song.ck"], ["list", "song.ck"], ["chart", "song.ck"], ["check", "song"]):
            done = self.bmspack(*words)
            self.assertIn(r"a\x1B[2J\x07\u009B\u202Eb", done.out + done.err)
            self.assertNotRegex(done.out + done.err, "[\x1b\x07\x9b\u202e]|new\nline")
        self.assertEqual(self.report("chart", "song.ck")["title"], text)

    def test_json_is_utf8_whatever_the_bytes(self):
        self.write(os.fsdecode(b"bad\xff"), {b"\x81.bms": b'#TITLE "\x81 \\\n#BPM 120\n#WAV01 \xff\x81'})
        self.assertEqual(self.report(b"bad\xff")["path"], "bad\ufffd.ck")
        self.assertEqual(self.report("info", b"bad\xff.ck")[0]["charts"][0]["title"], '"\ufffd \\')
        self.assertEqual(self.report("check", b"bad\xff")["source"], "bad\ufffd")
        self.assertIn("\ufffd.bms", self.files_in(b"bad\xff.ck"))

    def test_the_sample_charts_saved_in_other_ways_give_the_same_result(self):
        def lower_commands(text):
            return re.sub(r"(?m)^#\d{5}:.*|^#\w+", lambda match: match[0].lower(), text)

        ways = {
            "crlf": lambda text: text.replace("\n", "\r\n").encode(),
            "cr": lambda text: text.replace("\n", "\r").encode(),
            "no_last_line_end": lambda text: text.rstrip().encode(),
            "end_of_file_mark": lambda text: text.encode() + b"\x1a",
            "lower_case": lambda text: lower_commands(text).encode(),
            "indented": lambda text: text.replace("\n", " \t\n\n \t").encode(),
            "tabs": lambda text: re.sub(r"(?m)^(#\w+) ", "\\1\t ", text).encode(),
            "spaced_colons": lambda text: re.sub(r"(?m)^(#\d{5}):", r"\1 : ", text).encode(),
            **{codec: lambda text, codec=codec: text.encode(codec) for codec in ("cp932", "cp949")},
            **{
                codec: lambda text, codec=codec: ("\ufeff" + text).encode(codec)
                for codec in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
            },
        }

        def result(name):
            return {
                key: value
                for key, value in self.report("chart", "song.ck", name).items()
                if key not in ("name", "md5", "sha256")
            }

        self.write(
            "song",
            {
                path.name: beep() if path.suffix == ".wav" else pictures.plain_bmp()
                for path in SAMPLE_SONG.iterdir()
                if path.suffix in (".wav", ".bmp")
            },
        )
        texts = {
            name: Path(SAMPLE_SONG, name).read_text("utf-8").replace("#ARTIST ", "#ARTIST の表")
            for name in ("normal.bms", "hyper.bme")
        }
        files = {f"{way}_{name}": save(text) for name, text in texts.items() for way, save in ways.items()}
        self.assertEqual(self.pack({**files, **{name: text.encode() for name, text in texts.items()}}), "")
        for name in texts:
            expected = result(name)
            self.assertEqual(expected["artist"], "の表bmspack")
            for way in ways:
                self.assertTrue(result(f"{way}_{name}") == expected, f"{name} saved as {way}")


if __name__ == "__main__":
    unittest.main()
