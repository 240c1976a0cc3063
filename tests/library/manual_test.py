"""The commands of docs/players.md run as they are written, and commands.md has their JSON keys."""

import json
import os
import re
import subprocess
from pathlib import Path

from archives import zip_archive
from harness import BMSPACK, ENVIRONMENT, add_on, own_song
from json_reference import SUMMARY, undocumented
from mounting import MountingTest, main

DOCS = Path(__file__).resolve().parents[2] / "docs"


class ManualTest(MountingTest):
    def setUp(self):
        super().setUp()
        self.song, self.other = own_song("first light", "event/song/"), own_song("other")
        self.write("downloads", {**self.song, "other.zip": zip_archive(self.other)})
        self.write("downloads/add-ons", {"another.bms": add_on("another", "first light")})
        Path("data.json").write_text(json.dumps([{"md5": "0" * 32}]))

    def test_its_commands_lead_from_downloads_to_packs_and_back(self):
        script = "".join(re.findall(r"^```sh\n(.*?)^```", (DOCS / "players.md").read_text("utf-8"), re.M | re.S))
        path = os.path.dirname(BMSPACK) + os.pathsep + os.environ["PATH"]
        done = subprocess.run(["sh", "-ec", script], env={**ENVIRONMENT, "PATH": path}, capture_output=True, text=True)
        if os.path.ismount("songs"):
            subprocess.run(["fusermount3", "-u", "songs"], check=True)
        self.skip_for_lack_of_fuse(done.stderr)
        self.assertEqual((done.returncode, re.sub(r".*: note: .*`bmspack history.*\n", "", done.stderr)), (0, ""))
        self.assertFalse(os.path.exists("downloads"))
        self.assertEqual(self.tree("folders"), {**self.song, **own_song("other", "other/")})

    def test_every_json_key_is_in_the_reference(self):
        self.write("downloads", {**own_song("other", "copy/"), "stray.txt": b"in no pack"})
        for report, *places in [
            (self.report("downloads", "-r", "-o", "packs"), "pack --recursive"),
            (self.report("verify", "packs", "--against", "downloads", status=1), "verify --against"),
            (self.report("add", "packs", "downloads"), "add LIBRARY"),
            (self.report("find", "packs"), "find", *SUMMARY),
            (self.report("find", "packs", "--duplicates"), "find --duplicates"),
        ]:
            self.assertEqual(undocumented(report, *places), set(), places)
        # An entry keeps the table's own keys.
        self.assertEqual(undocumented(self.report("find", "packs", "--table", "data.json"), "find --table"), {"md5"})


if __name__ == "__main__":
    main()
