"""Damage to a pack costs only the files whose own bytes it strikes."""

import random
import shutil
import subprocess
import unittest
from pathlib import Path

import sounds
from archives import zip_archive
from harness import BMSPACK, ENVIRONMENT, LAYOUTS, CommandTest, chart, not_on_windows, small_song

GOLDEN = Path(__file__).resolve().parents[1] / "golden"
SECTOR = 4096


def vorbis_song():
    """Its sounds share one Vorbis setup, and are long enough to keep the pack's two ends in different sectors."""
    files = {f"{n}.ogg": sounds.encode(sounds.tone(pitch=300 + 40 * n), sounds.VORBIS) for n in range(6)}
    files.update({f"{n}.bin": random.Random(n).randbytes(3000) for n in range(6)})
    return {"a.bms": chart([name for name in files if name.endswith(".ogg")]), **files}


class SalvageTest(CommandTest):
    def salvage(self, data):
        """Gives the finished process, with the files that it saved as `files`."""
        Path("damaged.ck").write_bytes(data)
        shutil.rmtree("saved", ignore_errors=True)
        done = subprocess.run([BMSPACK, "unpack", "damaged.ck", "-o", "saved"], capture_output=True, env=ENVIRONMENT)
        done.files = self.tree("saved")
        return done

    def assert_costs_only_what_it_strikes(self, song, chunks, data, start, end):
        struck = {
            name for name, c in chunks.items() if c["offset"] < end and start < c["offset"] + c["stored_size"] + 12
        }
        done = self.salvage(data)
        lost = set(song) - set(done.files)
        self.assertLessEqual(done.files.items(), song.items(), start)
        self.assertLessEqual(lost, struck, start)
        self.assertEqual(done.returncode, 1 if lost else 0, start)
        for name in lost:
            self.assertIn(f"/{name}: error: cannot be restored", done.stderr.decode())

    def test_a_damaged_byte_or_sector_costs_only_the_files_in_it(self):
        song = vorbis_song()
        for layout in LAYOUTS:
            self.pack(song, "--layout", layout, "--no-backup")
            whole, chunks = Path("song.ck").read_bytes(), self.files_in()
            for at in [*range(0, 80, 7), *range(80, len(whole), 509), len(whole) - 1]:
                data = whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :]
                self.assert_costs_only_what_it_strikes(song, chunks, data, at, at + 1)
            for at in range(0, len(whole), SECTOR // 2):
                data = (whole[:at] + bytes(SECTOR) + whole[at + SECTOR :])[: len(whole)]
                self.assert_costs_only_what_it_strikes(song, chunks, data, at, at + SECTOR)

    def test_a_pack_cut_short_gives_the_files_before_the_cut(self):
        song = vorbis_song()
        self.pack(song)
        whole, chunks = Path("song.ck").read_bytes(), self.files_in()
        for size in (len(whole) - 1, chunks["3.bin"]["offset"] + 50, chunks["4.ogg"]["offset"]):
            self.assert_costs_only_what_it_strikes(song, chunks, whole[:size], size, len(whole))

    def test_a_pack_of_version_1_0_gives_its_files_after_damage_to_its_head_or_index(self):
        for pack in GOLDEN.glob("v1-compact*.ck"):
            whole, files = pack.read_bytes(), self.unpacked(str(pack))
            for at in (0, 30, len(whole) - 20):
                done = self.salvage(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
                self.assertEqual(done.files, files, (pack.name, at))
        self.assertTrue(files)

    def test_verify_names_the_damaged_files(self):
        self.pack(vorbis_song())
        data, chunks = bytearray(Path("song.ck").read_bytes()), self.files_in()
        for name in ("2.bin", "3.ogg"):
            data[chunks[name]["offset"] + 100] ^= 1
        Path("song.ck").write_bytes(data)
        self.assertCountEqual(self.report("verify", "song.ck", status=1)[0]["damaged"], ["2.bin", "3.ogg"])
        self.fails("verify", "song.ck", saying="can save 11 of its 13 files")

    @not_on_windows("Wine promises longer names than its host can hold, and then cuts them")
    def test_a_name_that_is_too_long_is_shortened_and_stops_nothing(self):
        names = ["あ" * 90 + "1.txt", "あ" * 90 + "2.txt", "い" * 90 + "/a.txt"]
        self.write(".", {"a.zip": zip_archive({**small_song(), **{name: name.encode() for name in names}})})
        self.bmspack("a.zip")
        self.assertEqual(self.bmspack("unpack", "a.ck").err.count("warning"), 3)
        self.assertCountEqual(self.tree("a").values(), [*small_song().values(), *(name.encode() for name in names)])


if __name__ == "__main__":
    unittest.main()
