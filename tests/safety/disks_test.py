"""Disks that behave as their own documents say, and not as this machine's does. shim.c stands in for some."""

import fcntl
import os
import signal
import subprocess
import sys
import time
import unittest

from harness import BMSPACK, CommandTest, add_on, own_song, stalling_chart

SAME_IDS = {"LD_PRELOAD": os.environ["BMSPACK_SHIM"], "SHIM_SAME_IDS": "1"}
SMB = {"LD_PRELOAD": os.environ["BMSPACK_SHIM"], "SHIM_MANDATORY_LOCKS": "1"}
SONG = own_song("one")
# Holds a lease on the file, and gives it up a moment after it is asked for.
LESSEE = """
import fcntl, os, signal, sys, time
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])
fcntl.fcntl(os.open(sys.argv[1], os.O_RDWR), fcntl.F_SETLEASE, fcntl.F_WRLCK)
print("leased", flush=True)
signal.sigtimedwait([signal.SIGIO], 30)
time.sleep(0.1)
"""


class RepeatedIds(CommandTest):
    def test_a_library_run_skips_no_folder(self):
        self.write("library", {**own_song("a", "x/a/"), **own_song("b", "y/z/b/")})
        self.bmspack("library", "-r", "-o", "out", "--strict", env=SAME_IDS)
        self.assertEqual(self.titles_in("out"), {"x/a.ck": ["a"], "y/z/b.ck": ["b"]})
        self.assertEqual(len(self.report("find", "out", env=SAME_IDS)), 2)
        self.bmspack("verify", "out", "--against", "library", env=SAME_IDS)
        self.write("library", {"y/z/new/notes.txt": b"new"})
        self.assertIn("notes.txt", self.bmspack("verify", "out", "--against", "library", status=1, env=SAME_IDS).out)

    def test_a_circle_of_links_still_ends(self):
        self.write("library", own_song("a", "x/a/"))
        os.symlink("..", "library/x/up")
        self.bmspack("library", "-r", "-o", "out", "--strict", env=SAME_IDS)
        self.assertEqual(self.titles_in("out"), {"x/a.ck": ["a"]})

    def test_no_file_is_taken_for_the_output(self):
        self.pack(SONG)
        twin = bytes(os.path.getsize("song.ck"))
        self.write("song", {"twin.bin": twin})
        for path in ("song.ck", "song/twin.bin"):
            os.utime(path, (1, 1))
        self.bmspack("song", env=SAME_IDS)
        self.write("more", {"new.txt": b"new"})
        self.bmspack("add", "song.ck", "more", env=SAME_IDS)
        self.assertEqual(self.unpacked(), {**SONG, "twin.bin": twin, "new.txt": b"new"})

    def test_a_chart_file_is_not_taken_for_its_neighbour(self):
        self.write("song", {**SONG, "a.bms": add_on("aaa", "one"), "b.bms": add_on("bbb", "one")})
        for name in ("a", "b"):
            os.utime(f"song/{name}.bms", (1, 1))
        self.assertEqual(self.report("chart", "song/b.bms", env=SAME_IDS)["title"], "bbb")


class Locks(CommandTest):
    def test_a_pack_is_changed_where_locks_are_mandatory(self):
        self.pack(SONG)
        self.write(".", {"new.txt": b"new", "old.txt": b"old"})
        self.bmspack("add", "song.ck", "new.txt", "old.txt", "--strict", env=SMB)
        self.bmspack("remove", "song.ck", "old.txt", "--strict", env=SMB)
        self.assertEqual(self.unpacked(), {**SONG, "new.txt": b"new"})
        self.bmspack("song", env=SMB)
        with open("song.ck") as pack:
            fcntl.flock(pack, fcntl.LOCK_EX)
            self.fails("info", "song.ck", saying="read", env=SMB)

    def test_an_interruption_ends_the_wait_for_a_lock(self):
        self.pack(SONG)
        self.write(".", {"slow.bms": stalling_chart(), "new.txt": b"new"})
        with self.stalled("add", "song.ck", "slow.bms"):
            waiter = subprocess.Popen([BMSPACK, "add", "song.ck", "new.txt"], stderr=subprocess.DEVNULL)
            self.addCleanup(waiter.kill)
            time.sleep(0.5)
            self.assertIsNone(waiter.poll())
            waiter.send_signal(signal.SIGINT)
            self.assertEqual(waiter.wait(20), -signal.SIGINT)
        self.assertNotIn("new.txt", self.files_in())


class Leases(CommandTest):
    def while_leased(self, path, *words):
        with subprocess.Popen([sys.executable, "-c", LESSEE, path], stdout=subprocess.PIPE) as lessee:
            if not lessee.stdout.readline():
                self.skipTest("this disk has no leases")
            self.bmspack(*words)

    def test_a_leased_file_is_waited_for(self):
        self.write("song", SONG)
        self.write(".", {"new.txt": b"new"})
        self.while_leased("song/one.bms", "song", "--strict")
        self.while_leased("song.ck", "add", "song.ck", "new.txt", "--strict")
        self.while_leased("song.ck", "verify", "song.ck")
        self.assertEqual(self.unpacked(), {**SONG, "new.txt": b"new"})


if __name__ == "__main__":
    unittest.main()
