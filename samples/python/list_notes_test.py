"""Runs the ctypes example on the sample song. Usage: list_notes_test.py BMSPACK LIBBMSPACK"""

import subprocess
import sys
import tempfile
import unittest
import wave
from pathlib import Path

BMSPACK, LIBRARY = sys.argv[1:3]
HERE = Path(__file__).resolve().parent
SONG = HERE.parent / "song"


def list_notes(pack):
    return subprocess.run([sys.executable, HERE / "list_notes.py", LIBRARY, pack], capture_output=True, text=True)


class ListNotes(unittest.TestCase):
    def test_gives_the_first_note_and_its_decoded_sound(self):
        with wave.open(str(SONG / "kick.wav")) as kick:
            frames, width = kick.getnframes(), kick.getsampwidth()
            data = kick.readframes(frames)
        loudest = max(
            abs(int.from_bytes(data[at : at + width], "little", signed=True)) for at in range(0, len(data), width)
        )
        peak = round(loudest / 256 ** (width - 2))
        with tempfile.TemporaryDirectory() as folder:
            pack = Path(folder, "曲.ck")
            subprocess.run([BMSPACK, "pack", "--quiet", SONG, "-o", pack], check=True)
            result = list_notes(pack)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        lines = result.stdout.splitlines()
        self.assertEqual(lines[0], "hyper.bme: Twelve Bytes by bmspack")
        # The first kick starts measure 1, at 140 BPM.
        self.assertEqual(lines[1], f"{4 * 60 / 140:7.3f} s  lane 0  kick.wav, {frames} frames, peak {peak}")
        self.assertEqual(len(lines), 9)

    def test_gives_the_cause_of_an_error(self):
        result = list_notes(SONG / "kick.wav")
        self.assertEqual(result.returncode, 1)
        self.assertIn("kick.wav: error: not a pack", result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
