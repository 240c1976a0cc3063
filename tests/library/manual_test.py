"""The commands of docs/players.md run as they are written, and commands.md has their JSON keys."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from archives import zip_archive
from harness import BMSPACK, ENVIRONMENT, add_on, own_song
from mounting import MountingTest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def keys_of(value):
    if isinstance(value, dict):
        return set(value) | keys_of(list(value.values()))
    return {key for item in value for key in keys_of(item)} if isinstance(value, list) else set()


class ManualTest(MountingTest):
    def setUp(self):
        super().setUp()
        self.song, self.other = own_song("first light", "event/song/"), own_song("other")
        self.write("downloads", {**self.song, "other.zip": zip_archive(self.other)})
        self.write("add-ons", {"another.bms": add_on("another", "first light")})
        Path("data.json").write_text(json.dumps([{"md5": "0" * 32}]))

    def test_its_commands_lead_from_downloads_to_packs_and_back(self):
        script = "".join(re.findall(r"^```sh\n(.*?)^```", (DOCS / "players.md").read_text("utf-8"), re.M | re.S))
        path = os.path.dirname(BMSPACK) + os.pathsep + os.environ["PATH"]
        done = subprocess.run(["sh", "-ec", script], env={**ENVIRONMENT, "PATH": path}, capture_output=True, text=True)
        if os.path.ismount("songs"):
            subprocess.run(["fusermount3", "-u", "songs"], check=True)
        self.skip_for_lack_of_fuse(done.stderr)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertFalse(os.path.exists("downloads"))
        self.assertEqual(self.tree("folders"), {**self.song, **own_song("other", "other/")})

    def test_every_json_key_is_in_the_reference(self):
        self.write("downloads", {**own_song("other", "copy/"), "stray.txt": b"in no pack"})
        reports = [
            self.report("downloads", "-r", "-o", "packs"),
            self.report("verify", "packs", "--against", "downloads", status=1),
            self.report("add", "packs", "add-ons"),
            *(self.report("find", "packs", *words) for words in ([], ["--duplicates"], ["--table", "data.json"])),
        ]
        self.assertTrue(all(reports))
        self.assertEqual(
            keys_of(reports) - set(re.findall(r"`(\w+)`", (DOCS / "commands.md").read_text("utf-8"))), set()
        )


if __name__ == "__main__":
    unittest.main()
