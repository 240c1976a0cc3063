"""Taking files out of a pack."""

import unittest
from pathlib import Path

import sounds
from harness import CommandTest, add_on, own_song


class RemoveTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.song = {**own_song("one"), "short.bms": add_on("short", "one", 1), "bga/a.txt": b"a", "bga/b.txt": b"a"}
        self.pack(self.song)

    def without(self, *names):
        return {name: data for name, data in self.song.items() if name not in names}

    def remove(self, *names):
        """Returns the warnings, which come before the note of the history."""
        warnings, note = self.bmspack("remove", "song.ck", *names).err.split("song.ck: note: ")
        self.assertIn("bmspack history", note)
        return warnings

    def test_files_and_folders_go_and_the_rest_stays_whole(self):
        self.assertEqual(self.remove("SHORT.bms", "bga/a.txt"), "")
        self.assertEqual(self.unpacked(), self.without("short.bms", "bga/a.txt"))
        self.bmspack("remove", "song.ck", "bga/")
        self.assertEqual(self.unpacked(), own_song("one"))
        self.bmspack("verify", "song.ck", "--restore")

    def test_it_says_which_charts_lose_a_sound(self):
        warnings = self.remove("one_2.wav")
        self.assertEqual(warnings, "song.ck/one.bms: warning: loses 1 sound: one_2.wav\n")
        self.assertEqual([each["missing_files"] for each in self.report("info", "song.ck")[0]["charts"]], [1, 0])

    def test_a_sound_with_a_stand_in_is_no_loss(self):
        self.pack({"one_0.ogg": sounds.encode(sounds.tone(), sounds.VORBIS)})
        self.assertEqual(self.remove("one_0.wav"), "")

    def test_a_refusal_or_a_dry_run_changes_nothing(self):
        before = Path("song.ck").read_bytes()
        self.assertEqual(self.bmspack("remove", "song.ck", "one_0.wav", "--dry-run").err.count("loses 1 sound"), 2)
        self.fails("remove", "song.ck", "one_0.wav", "--strict", saying="--strict")
        self.fails("remove", "song.ck", "short.bms", "absent", saying="no file called absent")
        self.fails("remove", "song.ck", "short.bms", "one.bms", saying="no chart would be left")
        self.fails("remove", "song.ck", "", saying="no file called")
        self.assertEqual(Path("song.ck").read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
