"""What whole packs promise about the codecs of format 2. The song is the golden one. Usage: packs_test.py BMSPACK"""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GOLDEN = Path(__file__).parent.parent / "golden"
sys.path.insert(0, str(GOLDEN))
import format_reader  # noqa: E402

TOOL = sys.argv.pop(1)
LANES, RECODED, PALETTED = 7, 8, 9


def run(*words, check=True):
    return subprocess.run([TOOL, *map(str, words)], check=check, capture_output=True).stdout


def read(path):
    return format_reader.Pack(path.read_bytes())


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def models_of(pack):
    return {entry.data for entry in pack.entries if entry.type == format_reader.MODEL}


class Packs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.root)
        cls.song, cls.whole = cls.root / "song", cls.root / "song.ck"
        run("unpack", GOLDEN / "v2-compact-nested.ck", "-o", cls.song)
        run(cls.song, "-o", cls.whole, "--jobs", 1)
        cls.files = files_in(cls.song)

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.root))
        self.pack = Path(shutil.copy(self.whole, self.folder))

    def unpacked(self, check=True):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        run("unpack", self.pack, "-o", folder, check=check)
        return files_in(folder)

    def all_but(self, *names):
        return {name: data for name, data in self.files.items() if name not in names}

    def spoil(self, chunk):
        data = bytearray(self.whole.read_bytes())
        data[chunk.offset + chunk.size // 2] ^= 1
        self.pack.write_bytes(data)

    def test_each_kind_of_file_takes_its_codec_and_comes_back(self):
        codecs = {(name[-3:], file.codec) for name, file in read(self.pack).media().items()}
        self.assertEqual(codecs, {("wav", LANES), ("ogg", RECODED), ("bmp", PALETTED)})
        self.assertEqual(self.unpacked(), self.files)

    def test_the_bytes_are_the_same_on_any_threads_and_from_a_pack(self):
        run(self.song, "-o", self.folder / "threads.ck", "--jobs", 5)
        run(GOLDEN / "v2-compact-nested.ck", "-o", self.folder / "again.ck")
        for name in ("threads.ck", "again.ck"):
            self.assertEqual((self.folder / name).read_bytes(), self.whole.read_bytes(), name)

    def test_a_pack_says_version_2_only_while_it_has_a_new_codec(self):
        run(self.pack, "-o", self.folder / "instant.ck", "--profile", "instant")
        self.assertEqual((read(self.pack).version, read(self.folder / "instant.ck").version), (2, 1))
        run("remove", self.pack, *self.all_but("a.bms"))
        self.assertEqual((read(self.pack).version, models_of(read(self.pack))), (1, set()))

    def test_a_pack_of_version_1_is_upgraded_by_itself_and_in_a_library(self):
        library = self.folder / "library"
        library.mkdir()
        shutil.copy(GOLDEN / "v1-upgradable.ck", library / "old.ck")
        run(library / "old.ck", "-o", self.pack)
        run(library, "--recursive", "-o", library)
        self.assertEqual((read(self.pack).version, read(library / "old.ck").version), (2, 2))
        self.assertEqual({file.codec for file in read(self.pack).media().values()}, {LANES, PALETTED})
        self.assertEqual(
            self.unpacked(), {name: self.files[name] for name in ("a.bms", "stereo.wav", "many.bmp", "top.bmp")}
        )

    def test_oggs_that_differ_only_outside_their_packets_share_them(self):
        chunks = {chunk["name"]: chunk for chunk in json.loads(run("list", self.pack, "--json"))["chunks"]}
        self.assertNotEqual(self.files["first.ogg"], self.files["second.ogg"])
        self.assertLess(chunks["second.ogg"]["stored_size"], 100)
        run("remove", self.pack, "first.ogg")
        self.assertEqual(self.unpacked(), self.all_but("first.ogg"))

    def test_removing_and_adding_recode_nothing_that_is_stored(self):
        before, moved = read(self.whole), ("long.ogg", "many.bmp", "mono.ogg")
        run("remove", self.pack, *moved)
        self.assertLess(models_of(read(self.pack)), models_of(before))
        run("add", self.pack, *(self.song / name for name in moved))
        after = read(self.pack).media()
        for name, file in before.media().items():
            if name not in moved:
                self.assertEqual(after[name].blocks, file.blocks, name)
        self.assertEqual(self.unpacked(), self.files)

    def test_the_history_gives_back_files_that_need_a_model(self):
        run("remove", self.pack, "second.ogg", "top.bmp", "mono.ogg")
        run("history", self.pack, "--restore", 1)
        self.assertEqual(self.unpacked(), self.files)

    def test_a_damaged_model_costs_no_file(self):
        models = [entry for entry in read(self.whole).entries if entry.type == format_reader.MODEL]
        self.assertEqual(len(models), 5)
        for model in models:
            self.spoil(model)
            self.assertEqual(self.unpacked(check=False), self.files)

    def test_a_damaged_file_costs_only_itself(self):
        for kind, name in ((format_reader.SOUND, "long.ogg"), (format_reader.IMAGE, "many.bmp")):
            self.spoil(read(self.whole).find(kind, name))
            self.assertEqual(self.unpacked(check=False), self.all_but(name))


if __name__ == "__main__":
    unittest.main()
