"""Running out of memory is never taken for a bad file. shim.c fails one allocation after another, whoever makes it."""

import hashlib
import json
import os
import re
import resource
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pictures
import sounds
from archives import lzh_archive, rar5_archive, run_archiver, tar_archive, zip_archive
from harness import BMSPACK, CommandTest, chart, limited, own_song

# Of each command's allocations, so many are tried, evenly spread. BMSPACK_SWEEP=0 tries them all.
TRIALS = int(os.environ.get("BMSPACK_SWEEP", "60"))
SHIM = {**os.environ, "LD_PRELOAD": os.environ["BMSPACK_SHIM"]}
TONE = sounds.tone(frames=2000)


def bmson(note_count):
    notes = [{"x": 1 + i % 7, "y": 60 * i, "l": 0, "c": False} for i in range(note_count)]
    info = {"title": "A title that outgrows any first buffer " * 3, "init_bpm": 123.45678901234567, "level": 7}
    return json.dumps({"info": info, "sound_channels": [{"name": "a.wav", "notes": notes}]}).encode()


class MemoryTest(CommandTest):
    def outcome(self, words, number, **variables):
        """Gives the status, all that is said, and the bytes of OUT."""
        output = Path(f"out-{number}")
        command = [BMSPACK, *(word.replace("OUT", output.name) for word in words)]
        done = subprocess.run(command, capture_output=True, env={**SHIM, **variables}, timeout=60)
        said = (done.stdout + done.stderr).decode(errors="replace").replace(output.name, "OUT")
        return done.returncode, said, output.read_bytes() if output.exists() else None

    def sweep(self, *words):
        """Each failure either changes nothing, or fails the command for lack of memory and leaves no wrong output."""
        expected = self.outcome(words, 0)
        self.assertEqual(expected[0], 0, expected[1])
        count = int(re.search(r"allocations: (\d+)", self.outcome(words, "count", SHIM_COUNT="1")[1])[1])
        numbers = range(1, count + 1, (count // TRIALS or 1) if TRIALS else 1)
        with ThreadPoolExecutor(2) as pool:
            outcomes = list(pool.map(lambda number: self.outcome(words, number, SHIM_FAIL_AT=str(number)), numbers))
        failures = {number: outcome for number, outcome in zip(numbers, outcomes) if outcome != expected}
        self.assertTrue(failures)

        def is_honest(status, said, output):
            if status == 0:
                # libmpg123 prints a line of its own, and the command may lack the memory to name a warning's file.
                return output and output == expected[2] and said.count("warning") == expected[1].count("warning")
            news = [line for line in said.splitlines() if line not in expected[1].splitlines()]
            return status == 1 and output in (None, expected[2]) and news and all("memory" in line for line in news)

        wrong = [f"{number}: {each[0]} {each[1][-200:]!r}" for number, each in failures.items() if not is_honest(*each)]
        self.assertFalse(wrong, f"{words}, of {count}:\n" + "\n".join(wrong))

    def sweep_packing(self, files, *options):
        self.write("song", files)
        self.sweep("song", "-o", "OUT", "-j", "1", "-q", *options)

    def test_bmson(self):
        self.sweep_packing({"a.bmson": bmson(20), "a.wav": sounds.beep()})

    def test_sounds(self):
        formats = {"flac": sounds.FLAC, "ogg": sounds.VORBIS, "mp3": sounds.MP3, "aif": sounds.AIFF}
        files = {f"{name}.{name}": sounds.encode(TONE, each) for name, each in formats.items()}
        files.update({"pcm.wav": sounds.beep(), "adpcm.wav": sounds.encode(TONE, sounds.MS_ADPCM)})
        for profile in ("compact", "instant"):
            with self.subTest(profile):
                self.sweep_packing({"a.bms": chart(list(files)), **files}, "--profile", profile)
            for path in Path().glob("out-*"):
                path.unlink()

    def test_images(self):
        files = {
            "a.png": pictures.png(pictures.OPAQUE),
            "b.gif": pictures.gif(),
            "c.jpg": pictures.jpeg([10, 200, 30]),
            "d.tga": pictures.tga(pictures.OPAQUE, from_right=True),
            "e.bmp": pictures.rle(8),
        }
        self.sweep_packing({"a.bms": chart(image_names=list(files)), **files}, "--profile", "instant")

    def test_text_and_names(self):
        self.sweep_packing(
            {
                "a.bms": chart(["ソ音.wav", "が.wav", ".é.wav"], title="日本語", encoding="utf-8"),
                "b.bms": chart(["ソ音.wav"], title="日本語", encoding="cp932"),
                "c.bms": chart(["한글.wav"], title="한국어", encoding="cp949"),
                **dict.fromkeys(["ソ音.wav".encode("cp932"), "か\u3099.wav", "한글.wav", ".É.wav"], sounds.beep()),
                **dict.fromkeys([".env", "秘密.txt"], b"private"),
            },
            *("--exclude", "秘密.txt"),
        )

    def test_archives(self):
        song = {**own_song("a", sound_count=1), "音.txt": b"text"}
        self.write("song", song)
        self.write(".", {"a.zip": zip_archive(song), "a.rar": rar5_archive(song), "a.lzh": lzh_archive(song)})
        self.write(".", {"a.tar.gz": tar_archive(song, "gz")})
        run_archiver("7z", "a", "a.7z", "song")
        for name in ("a.zip", "a.rar", "a.lzh", "a.tar.gz", "a.7z"):
            with self.subTest(name):
                self.sweep(name, "-o", "OUT", "-j", "1", "-q")
            for path in Path().glob("out-*"):
                path.unlink()

    def test_a_difficulty_table(self):
        os.mkdir("library")
        self.write("song", own_song("a"))
        self.bmspack("song", "-o", "library/a.ck")
        entry = {"md5": hashlib.md5(own_song("a")["a.bms"]).hexdigest(), "level": 12.5, "title": "é" * 40}
        self.write(".", {"table.json": json.dumps([entry, {**entry, "md5": "0" * 32, "pack": "x"}]).encode()})
        self.sweep("find", "library", "--table", "table.json")

    def test_a_large_bmson_under_a_limit_is_not_packed_without_its_chart(self):
        self.write("song", {"a.bms": chart(["a.wav"]), "b.bmson": bmson(200_000), "a.wav": sounds.beep()})
        self.fails(
            "song", "-j", "1", saying="b.bmson.*out of memory", preexec_fn=limited(resource.RLIMIT_AS, 100 << 20)
        )
        self.assertFalse(os.path.exists("song.ck"))


if __name__ == "__main__":
    unittest.main()
