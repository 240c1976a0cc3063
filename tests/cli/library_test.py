"""Packing every song below a folder."""

import contextlib
import os
import pty
import signal
import subprocess
import unittest
from pathlib import Path

from archives import zip_archive
from harness import (
    BMSPACK,
    ENVIRONMENT,
    CommandTest,
    chart,
    not_on_windows,
    obey_permissions,
    small_song,
    stalling_chart,
)

LIBRARY = ("library", "--recursive", "-o", "out")
PACKS = ["event/two.ck", "one.ck", "three.ck"]


class LibraryTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("library/one", {**small_song("One"), "extra/b.bms": chart()})
        self.write("library/event/two", small_song("Two"))
        self.write("library", {"three.zip": zip_archive(small_song("Three")), "notes.txt": b""})

    def counts(self, *options, **more):
        report = self.report(*LIBRARY, *options, **more)
        return report["packed"], report["unchanged"], report["failed"]

    def packs(self):
        return sorted(set(self.tree("out")) - {".bmspack-sources"})

    def test_the_tree_is_mirrored_with_the_packs_of_single_runs(self):
        self.assertRegex(self.bmspack(*LIBRARY).out, r"packed +3 .*\nunchanged +0 .*\nfailed +0\n0 warnings")
        self.assertEqual(self.packs(), PACKS)
        for source, pack in zip(("event/two", "one", "three.zip"), PACKS):
            self.bmspack(f"library/{source}", "-o", "single.ck")
            self.assert_same_bytes("single.ck", f"out/{pack}")

    def test_info_and_verify_take_the_whole_output(self):
        self.bmspack(*LIBRARY)
        self.assertEqual(
            [(each["path"], each["charts"][0]["title"]) for each in self.report("info", "out")],
            [("out/event/two.ck", "Two"), ("out/one.ck", "One"), ("out/three.ck", "Three")],
        )
        self.assertEqual(self.bmspack("verify", "out").out.count(": OK"), 3)

    def test_contents_and_options_decide_what_has_changed_and_dates_do_not(self):
        self.bmspack(*LIBRARY)
        inode = os.stat("out/one.ck").st_ino
        os.utime("library/one/a.bms", (0, 0))
        self.assertEqual(self.counts(), (0, 3, 0))
        self.assertEqual(os.stat("out/one.ck").st_ino, inode)
        self.write("library/one", small_song("Uno"))
        os.utime("library/one/a.bms", (0, 0))
        self.assertEqual(self.counts(), (1, 2, 0))
        self.assertEqual(self.report("chart", "out/one.ck")["title"], "Uno")
        self.assertEqual(self.counts("--exclude", "extra"), (1, 2, 0))
        self.assertEqual(self.counts("--profile", "instant"), (3, 0, 0))
        self.assertEqual(self.counts("--profile", "instant", "--force"), (3, 0, 0))

    def test_a_damaged_pack_is_made_again(self):
        self.bmspack(*LIBRARY)
        whole, offset = Path("out/one.ck").read_bytes(), self.files_in("out/one.ck")["kick.wav"]["offset"] + 20
        Path("out/one.ck").write_bytes(whole[:offset] + bytes([whole[offset] ^ 1]) + whole[offset + 1 :])
        self.assertEqual(self.counts(), (1, 2, 0))
        self.assertEqual(Path("out/one.ck").read_bytes(), whole)

    def test_bad_songs_are_listed_and_the_rest_are_packed(self):
        self.write("library", {"bad/a.bms": b"text", "cut.zip": b"PK\3\4", "photos.zip": zip_archive({"a.txt": b""})})
        self.assertRegex(
            self.bmspack(*LIBRARY, status=1).out, "failed +2\n  library/bad: .*\n  library/cut.zip: .*cut short"
        )
        self.assertEqual(self.packs(), PACKS)
        report = self.report(*LIBRARY, status=1)
        self.assertEqual([each["source"] for each in report["failures"]], ["library/bad", "library/cut.zip"])
        self.assertEqual(report["warning_count"], 2)

    def test_an_unreadable_folder_is_a_failure(self):
        self.require_permissions()
        os.chmod("library/event", 0)
        self.assertEqual(self.counts(status=1, preexec_fn=obey_permissions), (2, 0, 1))

    def test_strict_fails_the_songs_with_warnings(self):
        self.write(
            "library", {"one/c.bms": chart(["gone.wav"]), "three.zip": zip_archive({**small_song(), "../x": b""})}
        )
        self.assertEqual(self.counts("--strict", status=1), (1, 0, 2))

    def test_an_archive_and_the_folder_it_was_extracted_to_get_packs_of_their_own(self):
        self.write(
            "library",
            {
                "one.zip": zip_archive(small_song()),
                "event.zip": zip_archive({"two/a.bms": chart(), "four/a.bms": chart()}),
            },
        )
        self.assertEqual(self.counts(), (6, 0, 0))
        self.assertEqual(self.packs(), sorted(PACKS + ["one.zip.ck", "event.zip/two.ck", "event.zip/four.ck"]))
        self.assertEqual(self.counts(), (0, 6, 0))

    def test_the_output_may_lie_inside_the_library_and_links_may_loop(self):
        os.symlink("..", "library/event/up")
        # The second output is the root, so the packs of the first are brought up to date too.
        for output, count in (("library/packs", 3), ("library", 6)):
            self.assertEqual(self.report("library", "-r", "-o", output)["packed"], 3)
            self.assertEqual(self.report("library", "-r", "-o", output)["unchanged"], count)

    def test_a_root_without_songs_is_an_error_that_makes_no_folder(self):
        os.mkdir("empty")
        self.fails("empty", "-r", "-o", "out", saying="no song was found")
        self.fails("absent", "-r", "-o", "out", saying="No such file")
        self.assertFalse(os.path.exists("out"))

    @not_on_windows("signals")
    def test_an_interrupted_run_leaves_whole_packs_and_a_rerun_goes_on(self):
        self.write("library/event/two", {"stall.bms": stalling_chart()})
        with self.stalled(*LIBRARY, "--jobs", "1") as process:
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertIn("run it again", process.err)
        self.assertEqual(self.packs(), ["event/two.ck"])
        self.assertEqual(self.counts(), (2, 1, 0))

    def on_a_terminal(self, *words):
        screen, terminal = pty.openpty()
        shown = b""
        with open(screen, "rb", buffering=0) as output:
            with open(terminal, "wb"):
                process = subprocess.Popen([BMSPACK, *words], stdout=terminal, stderr=terminal, env=ENVIRONMENT)
            with contextlib.suppress(OSError):  # which is how a terminal ends
                while piece := output.read(4096):
                    shown += piece
        self.assertEqual(process.wait(), 0)
        return shown.decode()

    @not_on_windows("POSIX terminals")
    def test_progress_is_shown_only_on_a_terminal_and_is_wiped(self):
        self.assertRegex(self.on_a_terminal(*LIBRARY), r"33%  1 of 3 songs, \d+:\d\d left.*\r\x1b\[K +songs")
        self.assertRegex(self.on_a_terminal("library/one"), r"% .* left.*\r\x1b\[Kone.ck: 2 charts")
        self.assertEqual(self.on_a_terminal(*LIBRARY, "--quiet"), "")
        self.assertEqual(self.bmspack(*LIBRARY, "--force").err, "")


if __name__ == "__main__":
    unittest.main()
