"""The commands of docs/authors.md take the sample song to a checked release, and commands.md has their JSON keys."""

import os
import re
import shutil
import subprocess
import unittest

from harness import BMSPACK, ENVIRONMENT, SAMPLE_SONG, CommandTest
from json_reference import undocumented
from releases import MANUAL, bms, release


class Manual(CommandTest):
    def test_its_commands_run_as_they_are_written(self):
        shutil.copytree(SAMPLE_SONG, "song")
        script = "".join(re.findall(r"^```sh\n(.*?)^```", MANUAL.read_text("utf-8"), re.M | re.S))
        path = os.path.dirname(BMSPACK) + os.pathsep + os.environ["PATH"]
        done = subprocess.run(["sh", "-ec", script], env={**ENVIRONMENT, "PATH": path}, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("no differences", done.stdout)
        self.assertIn("2 songs: 2 ok", done.stdout)

    def test_every_json_key_is_in_the_reference(self):
        self.write("event/song", release({"b.bms": bms(notes=["#00111:01", "#00312:02"], TOTAL=None)}))
        (entry,) = self.report("check", "-r", "event")
        diff = self.report("diff", "event/song", "a.bms", "b.bms")
        self.assertTrue(entry["advice"] and diff["differences"])
        self.assertEqual(undocumented(entry, "check", "check --recursive", "## Checking"), set())
        self.assertEqual(undocumented(diff, "diff"), set())


if __name__ == "__main__":
    unittest.main()
