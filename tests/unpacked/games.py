"""Running game.c on a song in each of its forms."""

import os
import re
import subprocess
import zipfile
from pathlib import Path

from harness import ENVIRONMENT, CommandTest

GAME = os.environ["BMSPACK_GAME"]
NO_DECODER = "this build has no decoder"


class RawName(zipfile.ZipInfo):
    """Keeps a name's bytes, as an archiver does that knows no Unicode."""

    def _encodeFilenameFlags(self):
        return os.fsencode(self.filename), self.flag_bits


def zip_folder(folder, path, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(Path(folder).rglob("*")):
            if file.is_file():
                archive.writestr(RawName(f"wrapping/{file.relative_to(folder)}"), file.read_bytes(), method, 1)
    return path


class GameTest(CommandTest):
    def play(self, path, status=0, game=GAME, variables=None, **options):
        """Returns the finished process, with `lines` of what the game learned, and `err`."""
        done = subprocess.run([game, path], capture_output=True, env={**ENVIRONMENT, **(variables or {})}, **options)
        done.lines, done.err = done.stdout.decode().splitlines(), done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{path}: {done.err}")
        return done

    def assert_same_song(self, first, second):
        """A pack stores equal files once, so its loader also has the copies that the chart does not use."""
        self.assertEqual(*([line for line in each if not line.startswith("loaded ")] for each in (first, second)))
        self.assertLessEqual(set(first), set(second))

    def assert_same_in_each_form(self, folder, pack="song.ck"):
        """Returns the game's run on the folder."""
        self.bmspack(folder, "-o", pack, "--force", "--no-backup")
        packed, played = self.play(pack).lines, self.play(folder)
        game = GAME
        if NO_DECODER in played.err:
            silent = re.findall(rf"(?m)^finding \d+: (.*?): cannot be decoded.*{NO_DECODER}", played.err)
            files = {line for line in played.lines if line.startswith("file ")}
            self.assertLessEqual({line[5:].split(": kind ")[0] for line in files - set(packed)}, set(silent))
            game = GAME + "_lgpl"
        from_folder = played.lines if game == GAME else self.play(folder, game=game).lines
        self.assert_same_song(from_folder, packed)
        self.assertEqual(self.play(zip_folder(folder, "song.zip"), game=game).lines, from_folder)
        return played
