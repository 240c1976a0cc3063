"""Plays the sample song with no screen or sound card. Usage: smoke_test.py PLAYER FOLDER_WITH_THE_SAMPLE_PACK"""

import array
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PLAYER, PACKS = sys.argv[1:3]
SONG = Path(__file__).parent.parent / "song"
SAMPLES_PER_SECOND = 2 * 48000


def count_objects(channels: str) -> int:
    chart = (SONG / "hyper.bme").read_text()
    lines = re.findall(rf"^#\d\d\d{channels}:(\w+)", chart, re.MULTILINE)
    return sum(pair != "00" for line in lines for pair in re.findall("..", line))


NOTE_COUNT = count_objects("1.") + count_objects("5.") // 2


def run_player(*arguments: str, audio_file: str = os.devnull) -> "subprocess.CompletedProcess[str]":
    # The game's clock is its audio, so a short delay between buffers plays the song at many times its speed.
    headless = {
        "SDL_VIDEODRIVER": "dummy",
        "SDL_RENDER_DRIVER": "software",
        "SDL_FRAMEBUFFER_ACCELERATION": "0",
        "SDL_AUDIODRIVER": "disk",
        "SDL_DISKAUDIOFILE": audio_file,
        "SDL_DISKAUDIODELAY": "1",
    }
    return subprocess.run([PLAYER, *arguments], env=os.environ | headless, capture_output=True, text=True)


class PlayerTest(unittest.TestCase):
    def play(self, *options: str) -> tuple[str, list[int]]:
        """Returns the printed score, and the peak level of each second that is not silent."""
        with tempfile.NamedTemporaryFile() as audio:
            result = run_player("--first", *options, PACKS, audio_file=audio.name)
            samples = array.array("h", audio.read())
        self.assertEqual(result.returncode, 0, result.stderr)
        starts = range(0, len(samples), SAMPLES_PER_SECOND)
        peaks = [max(samples[start : start + SAMPLES_PER_SECOND]) for start in starts]
        return result.stdout, [peak for peak in peaks if peak > 500]

    def test_autoplay_hits_and_sounds_the_notes_that_an_idle_player_misses(self) -> None:
        auto_score, auto_peaks = self.play("--autoplay")
        idle_score, idle_peaks = self.play()
        self.assertEqual(auto_score, f"hyper.bme: {NOTE_COUNT} great, 0 good, 0 missed, 0 mines; gauge 100%\n")
        self.assertEqual(idle_score, f"hyper.bme: 0 great, 0 good, {NOTE_COUNT} missed, 0 mines; gauge 2%\n")
        self.assertGreater(len(auto_peaks), 40)
        self.assertGreater(len(idle_peaks), 40, "the background track plays by itself")
        self.assertGreater(sum(auto_peaks), 1.3 * sum(idle_peaks))

    def test_a_file_that_is_no_pack_is_named(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "broken.ck").write_text("no pack")
            result = run_player(folder)
        self.assertEqual(result.returncode, 1)
        self.assertIn("broken.ck: warning:", result.stderr)
        self.assertIn("no pack, folder or zip here holds a song", result.stderr)

    def test_a_folder_and_a_zip_are_listed_and_played(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            song, zips = Path(scratch, "folders", "song"), Path(scratch, "zips")
            song.mkdir(parents=True)
            shutil.copy(SONG / "kick.wav", song)
            Path(song, "a.bms").write_text("#BPM 480\n#WAV01 kick.wav\n#WAV02 \x1b[2J.wav\n#00011:0102\n")
            shutil.make_archive(str(zips / "song"), "zip", song)
            Path(zips, "other.7z").write_text("an archive")
            for folder in (song, song.parent, zips):
                with self.subTest(folder.name), tempfile.NamedTemporaryFile() as audio:
                    result = run_player("--first", "--autoplay", str(folder), audio_file=audio.name)
                    self.assertRegex(result.stdout, "^a.bms: 2 great", result.stderr)
                    self.assertGreater(max(array.array("h", audio.read())), 500)
                    self.assertIn("/a.bms: warning: ", result.stderr)
                    self.assertNotIn("\x1b", result.stderr)
            self.assertRegex(result.stderr, "other.7z: warning: .*extract it")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
