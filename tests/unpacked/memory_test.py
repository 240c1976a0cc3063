"""A game that runs out of memory is told so, and never given a wrong song. The shim fails each allocation in turn."""

import os
import re
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

import pictures
import sounds
from games import GAME, GameTest, zip_folder
from harness import chart

# Of the allocations, so many are tried, evenly spread. BMSPACK_SWEEP=0 tries them all.
TRIALS = int(os.environ.get("BMSPACK_SWEEP", "250"))
TONE = sounds.tone(frames=2000)


def run(path, **variables):
    environment = {**os.environ, "LD_PRELOAD": os.environ["BMSPACK_SHIM"], **variables}
    done = subprocess.run([GAME, path, "0"], capture_output=True, env=environment, timeout=60)
    return done.returncode, done.stdout, done.stderr.decode(errors="replace")


class MemoryTest(GameTest):
    def setUp(self):
        super().setUp()
        heard = {"ソ.ogg": sounds.encode(TONE, sounds.VORBIS), "b.flac": sounds.encode(TONE, sounds.FLAC)}
        heard.update({"c.wav": sounds.encode(TONE, sounds.MS_ADPCM), "c.ogg": b"rival", "d.wav": sounds.beep()})
        seen = {"e.png": pictures.png(pictures.OPAQUE), "f.bmp": pictures.plain_bmp(), "g.jpg": pictures.jpeg([9, 99])}
        charts = {"a.bms": chart(list(heard), list(seen), encoding="cp932"), "b.bms": chart(["d.wav"])}
        self.write("song", {**charts, **heard, **seen, "readme.txt": b"text"})

    def sweep(self, path):
        expected = run(path)
        self.assertEqual(expected[0], 0, expected[2])
        count = int(re.search(r"allocations: (\d+)", run(path, SHIM_COUNT="1")[2])[1])
        numbers = range(1, count + 1, (count // TRIALS or 1) if TRIALS else 1)
        with ThreadPoolExecutor(2) as pool:
            outcomes = dict(zip(numbers, pool.map(lambda number: run(path, SHIM_FAIL_AT=str(number)), numbers)))

        def is_honest(status, output, said):
            news = [line for line in said.splitlines() if line not in expected[2].splitlines()]
            if not news:
                return (status, output) == expected[:2]
            return status in (0, 1) and all("memory" in line for line in news)

        self.assertTrue(any(outcome != expected for outcome in outcomes.values()))
        wrong = [f"{number}: {each[0]} {each[2][-200:]!r}" for number, each in outcomes.items() if not is_honest(*each)]
        self.assertFalse(wrong, f"{path}, of {count}:\n" + "\n".join(wrong))

    def test_a_folder(self):
        self.sweep("song")

    def test_a_zip(self):
        self.sweep(zip_folder("song", "song.zip"))

    def test_a_chart_file(self):
        self.sweep("song/a.bms")


if __name__ == "__main__":
    unittest.main()
