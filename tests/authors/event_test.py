"""check --recursive: an event's entries at once."""

import contextlib
import os
import pty
import re
import subprocess
import unittest

from archives import zip_archive
from harness import BMSPACK, CommandTest
from releases import below, bms, release

GOOD = {
    **below("clean", release()),
    **below("team/advised", release({"a.bms": bms(TOTAL=None)})),
    "warned.zip": zip_archive(below("warned", release({"a.bms": bms(WAV02="missing.wav")}))),
    "pair.zip": zip_archive({**below("one", release()), **below("two", release())}),
}
BAD = {"broken.zip": zip_archive(release())[:600], "empty/a.bms": b""}


class Event(CommandTest):
    def closing_lines(self, *options, status):
        shown = self.bmspack("check", "-r", "event", *options, status=status).out
        total, *lines = shown[re.search(r"^\d+ songs?: ", shown, re.M).start() :].splitlines()
        return total, [re.match(r" +(\w+) +event/([^:]+):", line).groups() for line in lines]

    def test_it_ends_with_a_line_for_each_song_and_a_bad_one_stops_nothing(self):
        self.write("event", GOOD | BAD)
        total, lines = self.closing_lines(status=1)
        self.assertEqual(total, "7 songs: 3 ok, 1 with advice, 1 with warnings, 2 failed")
        expected = [
            ("failed", "broken.zip"),
            ("ok", "clean"),
            ("failed", "empty"),
            ("ok", "pair.zip/one"),
            ("ok", "pair.zip/two"),
            ("advice", "team/advised"),
            ("warning", "warned.zip"),
        ]
        self.assertEqual(lines, expected)
        self.assertEqual(self.tree("."), below("event", GOOD | BAD))

    def test_strict_and_pedantic_judge_each_song(self):
        self.write("event", GOOD)

        def rejected(*options, status):
            entries = self.report("check", "-r", "event", *options, status=status)
            return [entry["source"] for entry in entries if not entry["ok"]]

        self.assertEqual(rejected(status=0), [])
        self.assertEqual(rejected("--strict", status=1), ["event/warned.zip"])
        self.assertEqual(rejected("--pedantic", status=1), ["event/team/advised", "event/warned.zip"])

    def test_an_entry_gets_the_report_that_it_would_alone(self):
        self.write("event", GOOD)
        entries = {entry["source"]: entry for entry in self.report("check", "-r", "event")}
        for source in ("event/team/advised", "event/warned.zip"):
            extras = {"title": "Song", "chart_count": 1, "ok": True, "error": None}
            self.assertEqual(entries[source], self.report("check", source) | extras)

    def test_the_report_is_the_same_on_any_number_of_cores(self):
        self.write("event", GOOD | BAD)
        one, many = (self.bmspack("check", "-r", "event", "-j", jobs, status=1) for jobs in ("1", "5"))
        self.assertEqual((one.out, one.err), (many.out, many.err))

    def test_an_entry_without_a_chart_is_not_passed_over(self):
        self.write("event", {**GOOD, "forgot.zip": zip_archive({"kick.wav": b"x"}), "forgot too/kick.wav": b"x"})
        shown = self.bmspack("check", "-r", "event").out
        self.assertIn("forgot.zip", shown)
        self.assertIn("forgot too", shown)

    def test_a_folder_without_songs_is_an_error(self):
        os.mkdir("event")
        self.fails("check", "-r", "event", saying="event: error: .*no ")

    def test_a_terminal_is_shown_progress(self):
        self.write("event", GOOD)
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as terminal:
            with open(theirs, "wb"):
                subprocess.run([BMSPACK, "check", "-r", "event"], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
            shown = b""
            # Linux ends a terminal's output with an error.
            with contextlib.suppress(OSError):
                while piece := terminal.read(4096):
                    shown += piece
        self.assertRegex(shown, rb"\d of 4 songs")


if __name__ == "__main__":
    unittest.main()
