"""The commands that write one file: what they replace, and which format they write."""

import os
import struct
import unittest
import wave
import zlib
from pathlib import Path

import pictures
import sounds
from harness import CommandTest, chart, not_on_windows

OGG = sounds.encode(sounds.tone(), sounds.VORBIS)
SONG = {
    "a.bms": b"#ARTIST \xe8\xaa\xb0\xe3\x81\x8b\r\n" + chart(["kick.wav", "hat.ogg"], title="Caf\u00e9"),
    "b.bms": chart(["kick.wav"]),
    "kick.wav": sounds.beep(),
    "hat.ogg": OGG,
    "misnamed.wav": OGG,
    "notes.txt": b"notes",
}
MADE = (("plot", "out.png"), ("render", "out.wav"), ("render", "out.ogg"))


class OutputTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.pack(SONG)

    def make(self, command, output, *options, name="a.bms"):
        self.bmspack(command, "song.ck", name, "-o", output, *options)
        return Path(output).read_bytes()

    def assert_refused(self, *words, saying):
        before = self.tree(".")
        self.fails(*words, saying=saying)
        self.assertEqual(self.tree("."), before)


class Replacing(OutputTest):
    def test_a_file_of_the_users_needs_force(self):
        mine = {"out.png": pictures.png(pictures.OPAQUE), "out.wav": sounds.beep(), "out.ogg": OGG, "out.bms": b""}
        self.write(".", mine)
        for command, output in (*MADE, ("extract", "out.bms")):
            self.assert_refused(command, "song.ck", "a.bms", "-o", output, saying=f"{output}: error: .*--force")
            self.assertNotEqual(self.make(command, output, "--force"), mine[output])

    def test_an_earlier_output_is_replaced(self):
        for command, output in MADE:
            first = self.make(command, output)
            self.assertNotEqual(len(self.make(command, output, name="b.bms")), len(first))

    def test_an_output_that_was_edited_since_is_the_users(self):
        for command, output in MADE:
            made = self.make(command, output)
            middle = len(made) // 2
            for edited in (made[:middle] + bytes([made[middle] ^ 1]) + made[middle + 1 :], made + b"\0", made[:-1]):
                Path(output).write_bytes(edited)
                self.assert_refused(command, "song.ck", "b.bms", "-o", output, saying="--force")

    def test_a_preview_is_still_an_output_after_a_round_trip_through_a_pack(self):
        self.bmspack("render", "song", "a", "--preview", "-o", "song/preview.ogg")
        self.bmspack("song")
        self.bmspack("unpack", "song.ck", "-o", "back")
        self.bmspack("render", "back", "b", "--preview", "-o", "back/preview.ogg")

    def test_an_extracted_file_is_the_original_and_yields_only_to_the_same_bytes(self):
        self.assertEqual(self.make("extract", "out.wav", name="kick.wav"), SONG["kick.wav"])
        self.make("extract", "out.wav", name="kick.wav")
        self.assert_refused("render", "song.ck", "-o", "out.wav", saying="--force")
        for almost in (b"note", b"notes!", b"Notes"):
            Path("notes.txt").write_bytes(almost)
            self.assert_refused("extract", "song.ck", "notes.txt", saying="--force")

    @not_on_windows("links")
    def test_a_link_counts_as_what_it_leads_to(self):
        os.symlink("song/kick.wav", "out.wav")
        self.assert_refused("render", "song.ck", "-o", "out.wav", saying="--force")

    def test_not_even_force_replaces_a_pack(self):
        for name in ("out.png", "out.wav", "out.ogg", "out.bms", "out.zip", "into/notes.txt"):
            self.write(".", {name: Path("song.ck").read_bytes()})
        for command, output in (*MADE, ("extract", "out.bms")):
            self.assert_refused(command, "song.ck", "a.bms", "-o", output, "--force", saying="this is a pack")
        self.assert_refused("unpack", "song.ck", "--zip", "-o", "out.zip", "--force", saying="this is a pack")
        self.assert_refused("unpack", "song.ck", "-o", "into", "--force", saying="a pack is in the way")


class Formats(OutputTest):
    def test_a_name_of_another_format_is_refused_even_under_force(self):
        for *words, output in (
            ("render", "song.ck", "a.flac"),
            ("render", "song.ck", "a.mp3"),
            ("render", "song.ck", "a.bms"),
            ("plot", "song.ck", "a.jpg"),
            ("unpack", "song.ck", "--zip", "a.7z"),
            ("pack", "song", "a.zip"),
            ("extract", "song.ck", "hat.ogg", "a.wav"),
            ("extract", "song.ck", "kick.wav", "a.aac"),
            ("extract", "song.ck", "a.bms", "a.bmson"),
            ("extract", "song.ck", "kick.wav", "--raw", "a.wav"),
        ):
            self.assert_refused(*words, "-o", output, "--force", saying=rf"not \{Path(output).suffix}: choose another")

    def test_a_name_that_fits_is_taken_in_any_case_and_so_is_one_without_an_extension(self):
        self.assertEqual(self.make("render", "A.OGG")[:4], b"OggS")
        os.mkdir("take.2")
        self.assertEqual(self.make("render", "take.2/sound")[:4], b"RIFF")
        for name, output in (
            ("a.bms", "c.BME"),
            ("a.bms", "c.txt"),
            ("misnamed.wav", "c.ogg"),
            ("misnamed.wav", "c.wav"),
        ):
            self.assertEqual(self.make("extract", output, name=name), SONG[name])

    def test_an_instant_packs_sound_is_named_as_the_wav_that_it_is(self):
        self.bmspack("song", "--profile", "instant", "-o", "instant.ck")
        self.bmspack("extract", "instant.ck", "hat.ogg")
        self.assertEqual(Path("hat.wav").read_bytes()[:4], b"RIFF")
        self.assert_refused("extract", "instant.ck", "hat.ogg", "-o", "hat.ogg", saying="not .ogg")

    def test_a_png_has_its_mark_in_a_text_chunk(self):
        rest, chunks = self.make("plot", "out.png")[8:], []
        while rest:
            end = 8 + int.from_bytes(rest[:4], "big")
            self.assertEqual(rest[end : end + 4], struct.pack(">I", zlib.crc32(rest[4:end])))
            chunks.append(rest[4:end])
            rest = rest[end + 4 :]
        self.assertRegex(chunks[-2], rb"\AtEXtSoftware\0bmspack \w{8}\Z")
        self.assertEqual(chunks[-1], b"IEND")

    def test_a_wav_has_its_mark_in_a_list_of_facts(self):
        made = self.make("render", "out.wav")
        self.assertEqual(struct.unpack_from("<I", made, 4)[0], len(made) - 8)
        start, end = made.index(b"LIST"), made.index(b"data")
        mark = b"bmspack %08X\0\0\0\0" % zlib.crc32(made[:start] + made[end:])
        self.assertEqual(made[start:end], sounds.chunk(b"LIST", b"INFO" + sounds.chunk(b"ISFT", mark)))
        with wave.open("out.wav") as sound:
            self.assertEqual(len(made), end + 8 + 4 * sound.getnframes(), "something follows the samples")

    def test_an_ogg_has_the_title_the_artist_and_its_mark_as_comments(self):
        made = self.make("render", "out.ogg")
        for comment in ("TITLE=Café".encode(), "ARTIST=誰か".encode()):
            self.assertIn(struct.pack("<I", len(comment)) + comment, made)
        page = sounds.ogg_pages(made)[1]
        self.assertRegex(page, rb"=bmspack \w{8}")
        self.assertEqual(sounds.with_granule(page, sounds.granule(page)), page, "the page's checksum is wrong")

    def test_an_ogg_with_a_title_of_several_pages_is_marked_too(self):
        self.pack({"a.bms": chart(["kick.wav"], title="long " * 20000)})
        self.make("render", "out.ogg")
        self.make("render", "out.ogg", name="b.bms")


if __name__ == "__main__":
    unittest.main()
