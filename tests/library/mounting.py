"""Mounting for a test, where the machine allows it."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
import unittest

from harness import BMSPACK, ENVIRONMENT, CommandTest

# What the command says when the machine or the build is at fault, and not the mount.
NO_FUSE = ("has no /dev/fuse", "may not use /dev/fuse", "refuses to mount here", "built without FUSE", "on Windows")
CANNOT_MOUNT = "this machine cannot mount: "
SKIPPED = 77


def main():
    """In place of unittest.main(): tells CTest that the file was skipped, if it could not mount and nothing failed."""
    result = unittest.main(exit=False).result
    if not result.wasSuccessful():
        sys.exit(1)
    for _, reason in result.skipped:
        if reason.startswith(CANNOT_MOUNT):
            print(reason, file=sys.stderr)
            sys.exit(SKIPPED)


def wait_until(condition):
    """For what the kernel takes a moment to notice. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class MountingTest(CommandTest):
    def skip_for_lack_of_fuse(self, complaint):
        if any(cause in complaint for cause in NO_FUSE):
            self.skipTest(CANNOT_MOUNT + complaint)

    @contextlib.contextmanager
    def mounted(self, library="packs", folder="songs", *options):
        """Gives the running command, which afterwards has `err`. A sanitizer's complaint fails the test."""
        if not shutil.which("fusermount3"):
            self.skip_for_lack_of_fuse("it refuses to mount here without fusermount3")
        with open("mount.log", "w+") as log:
            words = [BMSPACK, "mount", library, folder, "--foreground", *options]
            with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=log, env=ENVIRONMENT) as process:
                try:
                    if b"mounted" not in process.stdout.readline():
                        process.wait()
                        log.seek(0)
                        complaint = log.read()
                        self.skip_for_lack_of_fuse(complaint)
                        self.fail(complaint)
                    yield process
                finally:
                    if process.poll() is None:
                        subprocess.run(["fusermount3", "-uz", folder], check=False)
            log.seek(0)
            process.err = log.read()
        self.assertIn(process.returncode, (0, -2), process.err)
        self.assertFalse(os.path.ismount(folder))
