"""The shared scenarios of a library, and its corpus through a mount."""

import os
import subprocess
import sys
from pathlib import Path

from harness import BMSPACK, small_song
from mounting import MountingTest, main

SHARED = Path(os.environ["BMSPACK_SHARED_DIR"])


class SharedTest(MountingTest):
    def test_the_scenarios_pass(self):
        done = subprocess.run(
            [sys.executable, "-B", SHARED / "tools/scenarios", BMSPACK, "library"], capture_output=True, text=True
        )
        if done.stdout.endswith(" passed, 1 failed\n"):
            self.skip_for_lack_of_fuse(done.stdout)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_mounted_corpus_equals_its_folders(self):
        self.write("probe", small_song())
        self.bmspack("probe", "-r", "-o", "packs")
        with self.mounted():
            os.remove("packs/probe.ck")
            self.bmspack(SHARED / "corpus/songs", "-r", "-o", "packs")
            subprocess.run(["diff", "-r", "songs", SHARED / "corpus/songs"], check=True)


if __name__ == "__main__":
    main()
