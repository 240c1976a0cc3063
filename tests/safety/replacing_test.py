"""What may replace a pack, and what a library run carries over into the new one."""

import os
import unittest
from pathlib import Path

from harness import CommandTest, add_on, not_on_windows, own_song

LIBRARY = ("library", "-r", "-o", "out")


class ReplacingTest(CommandTest):
    def test_nothing_else_is_written_over_a_damaged_or_newer_pack(self):
        self.pack(own_song("one"))
        whole = Path("song.ck").read_bytes()
        for spoilt in (b"XX" + whole[2:], whole[:100], whole[:20] + b"\x09" + whole[21:]):
            Path("target").write_bytes(spoilt)
            for words in (["plot", "song.ck"], ["render", "song.ck"], ["extract", "song.ck", "one.bms"]):
                self.fails(*words, "-o", "target", saying="target: error: .*pack")
                self.assertEqual(Path("target").read_bytes(), spoilt)

    def test_additions_survive_force_and_changes_to_the_folder(self):
        self.write("library/song", own_song("one"))
        self.write(".", {"extra.bms": add_on("extra", "one")})
        self.bmspack(*LIBRARY)
        self.bmspack("add", "out/song.ck", "extra.bms")
        self.assertEqual(self.report(*LIBRARY)["unchanged"], 1)
        self.bmspack(*LIBRARY, "--force")
        self.write("library/song", {"new.txt": b"new"})
        self.bmspack(*LIBRARY, "--strict")
        expected = {**own_song("one"), "extra.bms": add_on("extra", "one"), "new.txt": b"new"}
        self.assertEqual(self.unpacked("out/song.ck"), expected)
        self.assertEqual(sorted(os.listdir("out")), [".bmspack-sources", "song.ck"])

    @not_on_windows("the song has a name that is not Unicode")
    def test_a_library_run_packs_again_what_an_older_version_has_read(self):
        released = Path(__file__).resolve().parents[1] / "golden" / "v1-compact-nested.ck"
        self.bmspack("unpack", str(released), "-o", "library/song")
        self.write("out", {"song.ck": released.read_bytes()})
        self.assertEqual([self.report(*LIBRARY)["packed"] for _ in range(2)], [1, 0])
        self.assertEqual(self.unpacked("out/song.ck"), self.tree("library/song"))
        self.assertEqual(sorted(os.listdir("out")), [".bmspack-sources", "song.ck"])


if __name__ == "__main__":
    unittest.main()
