"""`bmspack serve` keeps to the protocol of docs/agent.md."""

import os
import struct
import subprocess
import time
import unittest
import zlib
from pathlib import Path

from harness import BMSPACK, ENVIRONMENT, CommandTest, chart, not_on_windows, small_song

GREETING = b"bmspack\0" + struct.pack("<I", 1)


def request(kind, path, folder="."):
    body = f"{folder}\0{path}\0".encode()
    return struct.pack("<cI", kind, len(body)) + body


class ServerTest(CommandTest):
    def start(self):
        self.server = subprocess.Popen(
            [BMSPACK, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT
        )
        self.addCleanup(lambda: self.assertEqual((self.server.communicate()[0], self.server.returncode), (b"", 0)))
        self.assertEqual(self.server.stdout.read(12), GREETING)

    def ask(self, kind, path):
        """The frame that ends the answer, and the data before it."""
        self.server.stdin.write(request(kind, path))
        self.server.stdin.flush()
        data = []
        while True:
            frame, size = struct.unpack("<cI", self.server.stdout.read(5))
            body = self.server.stdout.read(size)
            if frame not in b"dn":
                return frame, data
            data += [body] if frame == b"d" else []

    def names(self, path):
        return sorted(record[17:].decode() for record in self.ask(b"L", path)[1])

    def test_it_describes_lists_and_reads(self):
        video = b"\r\n\x1a" + os.urandom(600_000)
        self.pack({**small_song(), "曲/v.mp4": video}, "-o", "a.ck")
        for path in ("a.ck", "."):
            os.utime(path, (1e9, 1e9))
        self.start()
        record = struct.pack("<?Qq", False, len(video), 10**12)
        self.assertEqual(self.ask(b"D", "a/曲/V.MP4"), (b"k", [record]))
        self.assertEqual(self.names("a"), ["a.bms", "kick.wav", "曲"])
        end, data = self.ask(b"R", "a/曲/v.mp4")
        self.assertEqual((end, b"".join(data)), (b"k", record + video))
        for path in ("b", "a/none", "a/a.bms/x", "a/../a", "/a"):
            self.assertEqual(self.ask(b"D", path), (b"a", []), path)
        self.assertEqual(self.ask(b"R", "a"), (b"f", []))
        self.assertEqual(os.stat(".").st_mtime, 1e9, "it has written to the library")

    def test_a_pack_of_a_later_format_is_a_failure_and_a_ruined_one_harms_no_other(self):
        self.pack(small_song())
        whole = Path("song.ck").read_bytes()
        has_only_its_summary = whole[: self.report("list", "song.ck")["chunks"][2]["offset"]]
        ruined = (b"// A program in ChucK", b"", bytes(len(whole)), whole[:30])
        self.write(".", {f"bad{number}.ck": data for number, data in enumerate(ruined)})
        self.start()
        self.assertEqual(self.names(""), ["song"])
        newer = whole[:20] + b"\x09" + whole[21:60]
        newer += struct.pack("<I", zlib.crc32(newer)) + whole[64:]
        self.write(".", {"newer.ck": newer, "cut.ck": has_only_its_summary})
        for _ in range(2):
            self.assertEqual(self.ask(b"L", "newer")[0], b"f")
        self.assertEqual(self.ask(b"L", "")[0], b"f")
        self.assertEqual(self.names("song"), ["a.bms", "kick.wav"])
        os.remove("newer.ck")
        self.assertIn("song", self.names(""))
        os.remove("cut.ck")
        self.assertEqual(self.names(""), ["song"])

    def test_the_history_is_never_shown(self):
        self.pack({**small_song(), "b.bms": chart()})
        self.bmspack("remove", "song.ck", "b.bms")
        self.assertTrue(os.path.isdir(".bmspack-history"))
        self.start()
        self.assertEqual(self.names(""), ["song"])
        self.assertEqual(self.ask(b"L", ".bmspack-history"), (b"a", []))

    @not_on_windows("/proc")
    def test_it_lets_go_of_a_pack_while_another_is_busy(self):
        self.pack(small_song())
        self.bmspack("song", "-o", "busy.ck")
        self.start()

        def is_held():
            return any(link.resolve().name == "song.ck" for link in Path(f"/proc/{self.server.pid}/fd").iterdir())

        self.ask(b"R", "song/a.bms")
        deadline = time.monotonic() + 30
        while is_held():
            self.assertLess(time.monotonic(), deadline)
            self.assertEqual(self.ask(b"R", "busy/a.bms")[0], b"k")
            time.sleep(0.05)
        self.assertEqual(self.ask(b"R", "song/a.bms")[0], b"k")

    def test_what_is_no_request_ends_it(self):
        for wrong in (b"hello, world", b"D\xff\xff\xff\xff", b"D\2\0\0\0ab", request(b"L", "a")[:-1]):
            done = self.fails("serve", input=wrong, saying="no request of protocol 1")
            self.assertEqual(done.stdout, GREETING)


if __name__ == "__main__":
    unittest.main()
