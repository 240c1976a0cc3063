"""Help, wrong usage and bad input: what the command says, and its exit status."""

import os
import re
import unittest
from pathlib import Path

from harness import CommandTest, obey_permissions, small_song

PROJECT = Path(__file__).resolve().parents[2]
COMMANDS = "pack add remove history unpack mount connect serve find check diff info list chart extract verify".split()
COMMANDS += ["render", "plot"]
READERS = (
    ["unpack"],
    ["info"],
    ["list"],
    ["chart"],
    ["verify"],
    ["extract", "a.bms"],
    ["add", "song/a.bms"],
    ["remove", "kick.wav"],
    ["render", "-o", "a.wav"],
    ["plot", "-o", "a.png"],
)


class UsageTest(CommandTest):
    def test_the_overview_names_every_command(self):
        for word in ("--help", "-h", "help"):
            self.assertEqual(re.findall(r"(?m)^  bmspack ([a-z]+)", self.bmspack(word).out), list(COMMANDS))
        self.assertIn("Usage:", self.bmspack(status=2).err)
        self.assertRegex(self.bmspack("--version").out, r"^bmspack \d+\.\d+\.\d+ \(format version 2\)")

    def test_each_command_explains_each_of_its_options(self):
        for command in COMMANDS:
            text = self.bmspack(command, "--help").out
            self.assertEqual(self.bmspack("help", command).out, text)
            self.assertTrue(text.startswith(f"Usage: bmspack {command} "))
            for line in text.split("Options:\n")[1].splitlines():
                self.assertRegex(line, r"^  (-\w,|   ) --[a-z-]+ [A-Z,.]* +[a-z]\w+ \w*")

    def test_wrong_usage_gives_status_2_and_names_the_mistake(self):
        for line, cause in {
            "pack": "too few",
            "list a b": "too many",
            "verfy a.ck": 'no command "verfy"',
            "a --fast": "no option --fast",
            "a -xq": "no option -x",
            "a -o": "-o needs a value",
            "list a --raw": "list does not take --raw",
            "a --profile tiny": "compact or instant",
            "a --layout flat": "nested or linear",
            "a -j 0": "--jobs takes",
            "a -j -1": "--jobs takes",
            "a -j 2x": "--jobs takes",
            "a --encoding klingon": "cp932",
            "a -r": "needs -o",
            "a -o -": "standard output",
            "chart a --random 1,,2": "--random takes",
            "chart a --seed x": "--seed takes",
            "chart a --seed 1 --random 1": "not both",
            "render a": "needs -o",
            "plot a": "needs -o",
            "render a -o b --length 0": "--length takes",
            "render a -o b --start -1": "--start takes",
            "render a -o b --rate 5": "--rate takes",
            "extract a b --raw": "needs -o",
            "unpack a -r": "needs -o",
            "find a --missing": "needs --table",
            "find a --table b --duplicates": "not both",
        }.items():
            self.assertIn("--help", self.fails(*line.split(), saying=cause, status=2).err)
        self.assertEqual(os.listdir(), [])

    def test_a_folder_named_like_a_command_is_packed_only_when_that_is_spelt_out(self):
        self.write("diff", small_song())
        self.fails("diff", saying="too few arguments", status=2)
        self.bmspack("./diff")
        self.assertEqual(sorted(os.listdir()), ["diff", "diff.ck"])

    def test_no_text_of_the_libraries_names_an_option_or_a_command(self):
        commands = "|".join(re.findall(r"^  bmspack ([a-z]+) ", self.bmspack("--help").out, re.M))
        sources = [path for top in ("chunkspec", "runtime", "packer") for path in (PROJECT / top).rglob("*.[ch]")]
        sources = [path for path in sources if not {"cli", "node_modules"} & set(path.relative_to(PROJECT).parts)]
        self.assertGreater(len(sources), 100)
        for path in sources:
            code = re.sub(r'"\s*\\?\n\s*"', "", path.read_text("utf-8"))
            for text in re.findall(r"""/\*.*?\*/|'(?:\\.|[^'\\])+'|"((?:\\.|[^"\\])*)\"""", code, re.S):
                self.assertNotRegex(text, rf"--[a-z]| -[ojrfq]\b|`bmspack|bmspack ({commands})\b", path)

    def test_the_command_has_words_for_each_hint(self):
        hints = re.findall(r"(BPK_HINT_\w+) =", (PROJECT / "chunkspec/include/bmspack/common.h").read_text("utf-8"))
        self.assertEqual(
            re.findall(r"\[(BPK_HINT_\w+)] =", (PROJECT / "packer/cli/console.c").read_text("utf-8")), hints
        )

    def test_a_source_that_is_no_song_is_an_error_with_its_cause(self):
        self.write(".", {"empty/readme.txt": b"", "bad/a.bms": b"no command", "library/one/a.bms": b"#BPM 1"})
        for source, cause in {
            "absent": "No such file",
            "empty": "no chart",
            "bad": "no chart can be read",
            "library": "--recursive",
            "/dev/null": "not a folder",
        }.items():
            for command in ("pack", "check"):
                self.fails(command, source, saying=f"{source}: error: .*{cause}")
        self.fails("pack", "bad/a.bms", saying="bad/a.bms: error: .*give the folder.*`bmspack add ")
        self.assertEqual(sorted(os.listdir()), ["bad", "empty", "library"])

    def test_every_reader_of_packs_says_why_it_cannot(self):
        self.pack(small_song())
        self.write(".", {"text.ck": b"hello", "cut.ck": Path("song.ck").read_bytes()[:-1]})
        for pack, cause in {"absent.ck": "No such file", "text.ck": "not a pack", "cut.ck": "cut short"}.items():
            for command, *rest in READERS:
                if (command, pack) != ("unpack", "cut.ck"):
                    self.fails(command, pack, *rest, saying=f"^{pack}: error: .*{cause}")
        self.assertEqual(sorted(os.listdir()), ["cut.ck", "song", "song.ck", "text.ck"])

    def test_only_a_pack_is_replaced(self):
        self.pack(small_song())
        self.pack(small_song("New"))
        self.assertEqual(self.unpacked(), small_song("New"))
        self.fails("song", "-o", "song/kick.wav", "--force", saying="not a pack, so it is not replaced")
        self.fails("song", "-o", "song", saying="this is a folder")
        self.fails("song", "-o", "absent/a.ck", saying="absent/a.ck: error: cannot write: No such file")
        self.assertEqual(self.tree("song"), small_song("New"))

    def test_unreadable_files_are_named_and_the_rest_packs(self):
        self.require_permissions()
        self.write("song", {**small_song(), "b.bms": b"#BPM 1", "sub/c.txt": b""})
        for name in ("kick.wav", "b.bms", "sub"):
            os.chmod(f"song/{name}", 0)
        warnings = self.bmspack("song", preexec_fn=obey_permissions).err
        for name in ("kick.wav", "b.bms", "sub"):
            self.assertRegex(warnings, f"song/{name}: warning: .*Permission denied")
        self.assertEqual(list(self.files_in()), ["a.bms"])

    def test_an_unwritable_output_is_an_error(self):
        self.require_permissions()
        self.pack(small_song())
        os.mkdir("locked", 0o555)
        for words in (["song"], ["unpack", "song.ck"], ["extract", "song.ck", "a.bms"], ["song", "-r"]):
            self.fails(
                *words, "-o", "locked/new", preexec_fn=obey_permissions, saying="locked/new: .*Permission denied"
            )

    def test_a_full_standard_output_is_an_error(self):
        self.pack({**small_song(), "long.txt": bytes(100000)})
        with open("/dev/full", "wb") as full:
            for words in (["info", "song.ck"], ["extract", "song.ck", "long.txt", "-o", "-"]):
                self.fails(*words, stdout=full, saying=r"\Astandard output: error: cannot write.*\n\Z")


if __name__ == "__main__":
    unittest.main()
