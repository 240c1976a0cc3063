"""When packing goes wrong, the earlier pack stays whole, the source is untouched, and nothing is left behind."""

import os
import random
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from archives import zip_archive
from harness import BMSPACK, ENVIRONMENT, CommandTest, chart, limited, not_on_windows, small_song, stalling_chart
from sounds import beep


class FaultTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.pack(small_song())
        self.write("song", {"stall.bms": stalling_chart(), "film.mpg": random.Random(1).randbytes(300000)})
        self.before = self.tree(".")

    def assert_nothing_changed(self):
        self.assertEqual(sorted(self.tree(".")), sorted(self.before))
        self.assertTrue(self.tree(".") == self.before)

    @not_on_windows("limits on the size of files")
    def test_a_full_disk_changes_nothing_wherever_it_strikes(self):
        size = self.report("song", "-o", "trial.ck")["pack_size"]
        os.remove("trial.ck")
        for words in (["song"], ["add", "song.ck", "song"]):
            for room in (0, 50, 1000, size // 2, size - 1):
                self.fails(
                    *words,
                    preexec_fn=limited(resource.RLIMIT_FSIZE, room),
                    saying="song.ck: error: cannot write: File too large",
                )
                self.assert_nothing_changed()

    @not_on_windows("limits on the size of files")
    def test_a_full_disk_spoils_no_removal_routing_or_zip(self):
        self.write(".", {"extra.bms": chart(["kick.wav"], title="Test [Extra]")})
        self.before = self.tree(".")
        for words in (["remove", "song.ck", "kick.wav"], ["add", ".", "extra.bms"], ["unpack", "song.ck", "--zip"]):
            for room in (0, 200):
                self.fails(*words, preexec_fn=limited(resource.RLIMIT_FSIZE, room), saying="File too large")
                self.assert_nothing_changed()

    @not_on_windows("limits on the size of files")
    def test_a_full_disk_leaves_no_part_of_a_file(self):
        self.bmspack("song")
        Path("a.zip").write_bytes(zip_archive(self.tree("song")))
        os.mkdir("out")
        for words in (
            ["extract", "song.ck", "film.mpg", "-o", "out/film.mpg"],
            ["render", "song.ck", "-o", "out/a.wav"],
            ["a.zip", "-o", "out/a.ck"],
            ["unpack", "song.ck", "-o", "out"],
        ):
            self.fails(*words, preexec_fn=limited(resource.RLIMIT_FSIZE, 100000), saying="File too large")
        self.assertEqual(self.tree("out"), {"a.bms": small_song()["a.bms"]})

    @not_on_windows("signals")
    def test_an_interrupt_changes_nothing_and_ends_the_process_by_its_signal(self):
        for words in (["song"], ["add", "song.ck", "song"]):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                with self.stalled(*words, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
                    process.send_signal(number)
                self.assertEqual(process.returncode, -number)
                self.assertIn("error: interrupted", process.err)
                self.assert_nothing_changed()

    def test_a_killed_process_leaves_the_earlier_pack(self):
        with self.stalled("song") as process:
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.assertEqual(self.unpacked(), small_song())
        self.bmspack("song")
        self.assertEqual(self.unpacked(), self.tree("song"))

    def test_a_file_that_changes_or_vanishes_is_an_error_that_names_it(self):
        sound = Path("song/kick.wav")
        for cause, change in (
            ("changed", lambda: sound.write_bytes(beep() + b"more")),
            ("changed", lambda: sound.write_bytes(b"")),
            ("changed", lambda: sound.write_bytes(beep(900))),
            ("vanished", sound.unlink),
        ):
            sound.write_bytes(beep())
            os.utime(sound, (0, 0))
            with self.stalled("song") as process:
                change()
            self.assertEqual(process.returncode, 1)
            self.assertIn(f"song/kick.wav: error: the file {cause}", process.err)
            self.assertEqual(Path("song.ck").read_bytes(), self.before["song.ck"])
            self.assertEqual(sorted(os.listdir()), ["song", "song.ck"])

    def test_a_chart_that_changes_behind_its_date_is_noticed(self):
        os.utime("song/a.bms", (0, 0))
        with self.stalled("song") as process:
            self.write("song", {"a.bms": small_song("Tset")["a.bms"]})
            os.utime("song/a.bms", (0, 0))
        self.assertEqual(process.returncode, 1)
        self.assertIn("song/a.bms: error: the file changed", process.err)

    def test_an_output_inside_the_source_is_not_packed_into_itself(self):
        self.bmspack("song")
        for _ in range(2):
            self.bmspack("song", "-o", "song/inside.ck")
            self.assert_same_bytes("song/inside.ck", "song.ck")

    def test_of_two_runs_on_one_output_the_last_to_finish_stays_whole(self):
        self.write("other", small_song("Other"))
        with self.stalled("song") as process:
            self.bmspack("other", "-o", "song.ck")
            self.assertEqual(self.unpacked(), small_song("Other"))
        self.assertEqual(process.returncode, 0)
        self.assertEqual(self.unpacked(), self.tree("song"))
        self.assertEqual(sorted(os.listdir()), [".bmspack-history", "other", "song", "song.ck"])
        self.bmspack("history", "song.ck", "--restore", "2")
        self.assertEqual(self.unpacked(), small_song("Other"))

    @not_on_windows("/proc")
    def test_two_additions_at_once_both_arrive(self):
        self.write(".", {"second.bms": chart()})
        with self.stalled("add", "song.ck", "song/stall.bms") as first:
            second = subprocess.Popen([BMSPACK, "add", "-q", "song.ck", "second.bms"], env=ENVIRONMENT)
            while second.poll() is None and "song.ck" not in open_files(second):
                time.sleep(0.01)
        self.assertEqual((first.returncode, second.wait()), (0, 0))
        self.assertEqual(sorted(self.files_in()), ["a.bms", "kick.wav", "second.bms", "stall.bms"])


def open_files(process):
    try:
        return [Path(os.readlink(link)).name for link in Path(f"/proc/{process.pid}/fd").iterdir()]
    except OSError:
        return []


if __name__ == "__main__":
    unittest.main()
