"""Every song and case of the corpus plays alike from its folder, its zip and its pack."""

import os
import sys
import tarfile
import unittest
from pathlib import Path

from games import NO_DECODER, GameTest

CORPUS = Path(os.environ["BMSPACK_SHARED_DIR"], "corpus")


class CorpusTest(GameTest):
    def test_songs(self):
        for song in sorted((CORPUS / "songs").iterdir()):
            with self.subTest(song.name):
                played = self.assert_same_in_each_form(song)
                self.assertNotIn(NO_DECODER, played.err)
                self.assertTrue(any(line.startswith("loaded ") for line in played.lines))

    def test_vorbis_streams_with_rare_features(self):
        self.assertNotIn(NO_DECODER, self.assert_same_in_each_form(CORPUS / "vorbis").err)

    def test_cases(self):
        for archive in ("cases.tar.xz", "reported/cases.tar.xz"):
            with tarfile.open(CORPUS / archive) as cases:
                cases.extractall()
        songs = sorted(Path("cases").glob("*/song"))
        self.assertTrue(songs)
        for song in songs:
            with self.subTest(song.parent.name):
                played = self.assert_same_in_each_form(song)
                self.assertFalse("adpcm" in song.parent.name and NO_DECODER in played.err)


if __name__ == "__main__":
    if not CORPUS.is_dir():
        sys.exit(77)
    unittest.main()
