"""Runs bulletml_pack and bulletml_demo, whose paths are the arguments, as a user would."""

import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PACK, DEMO = (Path(argument).resolve() for argument in sys.argv[1:3])
BLOSSOM = Path(__file__).resolve().parent.parent / "patterns" / "blossom.xml"
THREE_SHOTS = """<bulletml><action label="top">
<repeat><times>3</times><action><fire><bullet/></fire></action></repeat>
</action></bulletml>"""


class Tools(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "three.xml").write_text(THREE_SHOTS)

    def run_tool(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def test_the_demo_draws_a_packed_pattern(self):
        self.run_tool(PACK, "-o", "a.ck", BLOSSOM)
        self.run_tool(DEMO, "a.ck", "blossom", "late.png")
        self.run_tool(DEMO, "a.ck", "blossom", "early.png", "1")
        late, early = ((self.folder / name).read_bytes() for name in ("late.png", "early.png"))
        self.assertEqual(struct.unpack(">8s8xII", late[:24]), (b"\x89PNG\r\n\x1a\n", 480, 480))
        self.assertGreater(len(late), 2 * len(early))

    def test_adding_to_a_pack_keeps_what_it_held(self):
        self.run_tool(PACK, "-o", "a.ck", "three.xml")
        self.run_tool(PACK, "-o", "a.ck", "--with", "a.ck", "--name", "boss/1", "three.xml")
        for name in ("three", "boss/1"):
            self.assertEqual(self.run_tool(DEMO, "a.ck", name, "a.png", "2"), "a.png: 4 bullets after 2 turns\n")

    def test_the_pack_does_not_depend_on_the_folder_of_a_source(self):
        self.run_tool(PACK, "-o", "a.ck", "three.xml")
        self.run_tool(PACK, "-o", "b.ck", self.folder / "three.xml")
        self.assertEqual((self.folder / "a.ck").read_bytes(), (self.folder / "b.ck").read_bytes())

    def test_a_name_is_not_given_twice(self):
        self.run_tool(PACK, "-o", "a.ck", "three.xml")
        for earlier in (["three.xml"], ["--with", "a.ck"]):
            message = self.run_tool(PACK, "-o", "b.ck", *earlier, "three.xml", status=1)
            self.assertIn('another pattern is called "three"', message)

    def test_a_faulty_pattern_leaves_no_output(self):
        (self.folder / "bad.xml").write_text("<bulletml>\n<action></bulletml>")
        message = self.run_tool(PACK, "-o", "a.ck", "three.xml", "bad.xml", status=1)
        self.assertEqual(message, "bad.xml:2: bad XML: mismatched tag\n")
        self.assertFalse((self.folder / "a.ck").exists())

    def test_an_unusable_file_is_named(self):
        self.assertRegex(self.run_tool(PACK, "-o", "a.ck", "absent.xml", status=1), "^absent.xml: ")
        self.assertRegex(self.run_tool(DEMO, "three.xml", "three", "a.png", status=1), "^three.xml: ")

    def test_wrong_usage_exits_with_2(self):
        self.assertIn("usage:", self.run_tool(PACK, "three.xml", status=2))
        self.assertIn("usage:", self.run_tool(DEMO, "a.ck", "three", "a.png", "many", status=2))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
