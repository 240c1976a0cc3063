"""A pack of over 4 GiB. It needs that much room in TMPDIR, so CTest does not run it."""

import os
import unittest

import sounds
from harness import CommandTest, chart

VIDEO_SIZE = 450 * 2**20


class LargeTest(CommandTest):
    def test_files_beyond_4_gib_verify_and_extract(self):
        # Videos are stored as they are, and files that no chart uses go last, by name.
        self.write("song", {"a.bms": chart(), "z.wav": sounds.beep(), "z.mpg": b"the last video"})
        for number in range(10):
            self.write("song", {f"{number}.mpg": bytes([number])})
            os.truncate(f"song/{number}.mpg", VIDEO_SIZE)
        self.bmspack("song")
        files = self.files_in()
        self.assertGreater(min(files["z.wav"]["offset"], files["z.mpg"]["offset"]), 2**32)
        self.bmspack("verify", "song.ck", "--decode")
        self.assertEqual(self.bmspack("extract", "song.ck", "z.wav", "-o", "-").stdout, sounds.beep())
        self.assertEqual(self.decoded("z.wav"), sounds.integers(sounds.tone(200), 16))
        with open("song.ck", "r+b") as pack:
            pack.seek(files["z.mpg"]["file_offset"])
            self.assertEqual(pack.read(14), b"the last video")
            pack.seek(2**32 + 1000)
            pack.write(b"\xff")
        self.fails("verify", "song.ck", saying="9.mpg: .*checksum")


if __name__ == "__main__":
    unittest.main()
