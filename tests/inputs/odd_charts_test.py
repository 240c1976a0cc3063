"""Charts and difficulty tables as people save them, and small inputs that stand for much work."""

import hashlib
import json
import unittest

import sounds
from harness import CommandTest, chart, small_song


def bmson(**info):
    return json.dumps({"info": {"init_bpm": 120, **info}}).encode()


class OddChartTest(CommandTest):
    def test_a_draw_from_less_than_1_is_1(self):
        text = "#BPM 120\n#RANDOM 0\n#IF 1\n#00111:0101\n#ENDIF\n#SWITCH -3\n#CASE 1\n#00112:01\n#ENDSW\n"
        self.assertIn("a.bms:2: warning: a #RANDOM or #SWITCH of less than 1", self.pack({"a.bms": text.encode()}))
        self.assertEqual(self.report("chart", "song.ck", "--seed", "7")["total_notes"], 3)

    def test_a_bmson_subtitle_has_the_chart_name_too(self):
        both = bmson(chart_name="HYPER", subtitle="mix")
        self.pack({"a.bmson": both, "b.bmson": bmson(subtitle="", chart_name="EX"), "c.bmson": bmson(subtitle="mix")})
        charts = self.report("info", "song.ck")[0]["charts"]
        self.assertEqual([each["subtitle"] for each in charts], ["mix [HYPER]", "EX", "mix"])

    def test_the_default_chart_is_the_first_that_plays_something(self):
        template = b"#BPM 120\n#WAV01 kick.wav\n"
        self.pack({"0.bms": template, "1.bms": chart(["missing.wav"]), **small_song(), "b.bms": chart(["kick.wav"])})
        self.pack({"0.bms": template, "1.bms": chart(["missing.wav"]), "2.bms": template}, name="mute")
        for source, name in (("song", "a.bms"), ("song.ck", "a.bms"), ("mute", "1.bms"), ("mute.ck", "1.bms")):
            self.assertEqual(self.report("chart", source)["name"], name, source)
        default, named = (self.bmspack("render", "song.ck", *name, "--preview", "-o", "-") for name in ((), ["a.bms"]))
        self.assertTrue(default.stdout == named.stdout)

    def test_a_table_is_read_past_control_characters_and_blank_rows(self):
        self.pack(small_song())
        md5 = hashlib.md5(small_song()["a.bms"]).hexdigest()
        rows = (
            f'{{"md5": "{md5}", "title": "a\tb\n\\"c\1"}},\0{{"md5": " ", "level": "3"}}, {{}}, null, {{"title": "d"}}'
        )
        self.write(".", {"data.json": f"\x0b[{rows}]\r\n\x1a\0".encode()})
        found = [(row["title"], row["chart"]) for row in self.report("find", ".", "--table", "data.json")]
        self.assertEqual(found, [('a b "c ', "a.bms"), ("d", None)])

    def test_json_with_too_many_values_is_refused(self):
        tables = {"objects.json": b"[" + b"{}," * 250_000 + b"{}]", "values.json": b"[" + b"0," * 2_500_000 + b"0]"}
        self.write(".", tables)
        self.fails("find", ".", "--table", "objects.json", saying="objects.json: .*limit of 250000 JSON objects")
        self.fails("find", ".", "--table", "values.json", saying="values.json: .*limit of 2500000 JSON values")
        warnings = self.pack({**small_song(), "b.bmson": b'{"lines": [' + b"{}," * 1_000_000 + b"{}]}"})
        self.assertRegex(warnings, "b.bmson: warning: .*limit of 1000000 JSON objects")

    def test_many_names_are_removed_in_any_case_and_by_folder(self):
        files = {f"{folder}/{number}.txt": b"" for folder in ("a", "b/c", "bc") for number in range(100)}
        self.pack({"a.bms": chart(), **files})
        self.bmspack("remove", "song.ck", "B/", *(f"A/{number}.TXT" for number in range(1, 100)))
        self.assertEqual(set(self.files_in()), {"a.bms", "a/0.txt", *(name for name in files if name[:2] == "bc")})

    def test_a_long_silence_in_a_pack_is_checked_as_it_is_stored(self):
        size = 17 << 20
        silence = sounds.riff(sounds.format_chunk(), sounds.chunk(b"data", bytes(size)))
        self.pack({"a.bms": chart(["long.wav"]), "long.wav": silence})
        self.assertEqual(self.report("check", "song.ck")["decoded_size"], size)


if __name__ == "__main__":
    unittest.main()
