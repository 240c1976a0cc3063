"""Large files pass through in pieces."""

import filecmp
import os
import resource
import unittest

from harness import CommandTest, chart, limited, not_on_windows

MIB = 2**20


class StreamingTest(CommandTest):
    @not_on_windows("limits on memory")
    def test_files_larger_than_the_memory_allowed_go_through_every_command(self):
        self.write("song", {"a.bms": chart([], ["film.mpg"]), "film.mpg": b"\0\0\1\xba"})
        self.write(".", {"project.bin": b"start"})
        for path in ("song/film.mpg", "project.bin"):
            os.truncate(path, 220 * MIB)
        for words in (
            ["song", "-j", "2"],
            ["check", "song", "-j", "2"],
            ["add", "song.ck", "project.bin", "-j", "2"],
            ["verify", "song.ck", "--decode", "--restore", "-j", "2"],
            ["verify", "song.ck", "--against", "song", "-j", "2"],
            ["unpack", "song.ck", "-o", "back"],
            ["extract", "song.ck", "film.mpg"],
        ):
            self.bmspack(*words, preexec_fn=limited(resource.RLIMIT_DATA, 150 * MIB))
        for copy, original in (("film.mpg", "song/film.mpg"), ("back/project.bin", "project.bin")):
            self.assertTrue(filecmp.cmp(copy, original, shallow=False))


if __name__ == "__main__":
    unittest.main()
