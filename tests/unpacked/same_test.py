"""A song plays alike from its folder, its zip and its pack, whatever is odd about it."""

import io
import os
import random
import struct
import unittest
import zipfile
import zlib
from pathlib import Path

import pictures
import sounds
from archives import run_archiver, zip_archive
from games import NO_DECODER, GameTest, zip_folder
from harness import SAMPLE_SONG, chart, own_song

TONE = sounds.tone(frames=5000, channels=2)


def kinds_in(played):
    return {
        line[5:].split(": kind ")[0]: int(line.split(": kind ")[1][0]) for line in played.lines if ": kind " in line
    }


def loaded_in(played):
    return {line[7:].rsplit(": ", 1)[0] for line in played.lines if line.startswith("loaded ")}


class SameSongTest(GameTest):
    def same(self, files):
        self.write("song", files)
        return self.assert_same_in_each_form("song")

    def test_the_sample_song(self):
        self.assertTrue(loaded_in(self.assert_same_in_each_form(SAMPLE_SONG)))

    def test_each_kind_of_sound_plays_without_a_library_under_the_lgpl(self):
        formats = ("FLAC", "FLAC_24", "VORBIS", "A_LAW", "MU_LAW", "IMA_ADPCM", "MS_ADPCM")
        files = {f"{name}.wav": sounds.encode(TONE, getattr(sounds, name), 2) for name in formats}
        files["pcm.wav"] = sounds.wav(TONE, 2, 24)
        pages = sounds.ogg_pages(sounds.encode(sounds.tone(300000, 2), sounds.VORBIS, 2))
        files["holed.ogg"] = b"".join(pages[:3] + [pages[3][:-9] + b"damaged!!"] + pages[4:])
        # No list of pages gives this one back: it stops in the middle of a packet.
        files["unfinished.ogg"] = b"".join(pages[:3]) + sounds.with_flags(pages[3][:26] + b"\1\xff" + bytes(255), 0)
        played = self.same({"a.bms": chart(list(files)), **files})
        self.assertEqual(loaded_in(played), set(files))
        self.assertRegex(played.err, r"^finding 3: holed.ogg: its Ogg stream is damaged in the middle.*\n$")

    def test_our_own_decoders_of_compressed_wav_agree_with_libsndfile(self):
        loud = [sample if place % 700 < 600 else (-1) ** place for place, sample in enumerate(sounds.tone(8000, 2, 1))]
        files = {
            f"{name}{channels}.wav": sounds.encode(loud, getattr(sounds, name), channels)
            for name in ("A_LAW", "MU_LAW", "IMA_ADPCM", "MS_ADPCM")
            for channels in (1, 2)
        }
        self.pack({"a.bms": chart(list(files)), **files})
        for name, data in files.items():
            with self.subTest(name):
                self.assertTrue(self.decoded(name)[: 2 * len(loud)] == sounds.decode(data)[: 2 * len(loud)])

    def test_an_mp3_is_silent_and_says_why_unless_the_build_has_a_decoder(self):
        files = {"a.mp3": sounds.encode(TONE, sounds.MP3, 2), "b.wav": sounds.beep(), "c.mp3": b"no sound"}
        played = self.same({"a.bms": chart(list(files)), **files})
        self.assertEqual(loaded_in(played), {"b.wav"})
        self.assertRegex(played.err, f"finding 2: a.mp3: .*it is an MP3 that {NO_DECODER}")
        self.assertRegex(played.err, "finding 2: c.mp3: .*it is damaged")

    def test_each_kind_of_image(self):
        files = {
            "a.png": pictures.png(pictures.OPAQUE),
            "b.gif": pictures.gif(),
            "c.jpg": pictures.jpeg([10, 200, 30], has_tables=False),
            "d.tga": pictures.tga(pictures.OPAQUE, from_right=True),
            "e.bmp": pictures.bmp(pictures.rle(8), 8, compression=1),
            "f.bmp": pictures.plain_bmp(),
        }
        self.assertEqual(loaded_in(self.same({"a.bms": chart(image_names=list(files)), **files})), set(files))

    def test_what_cannot_be_decoded_is_a_plain_file_and_fails_no_loader(self):
        broken = {"cut.png": pictures.png(pictures.OPAQUE)[:-30], "cut.wav": sounds.beep()[:20], "b.bmson": b"{"}
        film = {"film.mpg": b"\0\0\1\xBA" + bytes(2 << 20)}
        files = {"a.bms": chart(["cut.wav", "ok.wav"], ["cut.png", "film.mpg"]), "ok.wav": sounds.beep()}
        played = self.same({**files, **broken, **film})
        self.assertEqual(kinds_in(played), {**dict.fromkeys(broken, 0), "a.bms": 1, "ok.wav": 2, "film.mpg": 4})
        for name in broken:
            self.assertIn(f"finding 2: {name}: ", played.err)

    def test_oggs_that_differ_only_in_their_serial_numbers_all_sound(self):
        """A pack stores their packets once."""
        noise = [random.Random(place).uniform(-0.5, 0.5) for place in range(997)]
        noises = [
            [noise[place * step % 997] * (place % 9000) / 9000 for place in range(60000)] for step in range(1, 14)
        ]
        files = {f"{number}.ogg": sounds.encode(each, sounds.VORBIS) for number, each in enumerate(noises[1:])}
        files.update({f"twin{number}.ogg": sounds.encode(noises[0], sounds.VORBIS) for number in range(3)})
        self.same({"a.bms": chart(list(files)), **files})
        sizes = sorted(self.files_in()[f"twin{name}.ogg"]["stored_size"] for name in range(3))
        self.assertLess(sizes[1], sizes[2] / 4)
        self.assertEqual(loaded_in(self.play("song.ck")), set(files))

    def test_names_and_encodings(self):
        charts = {
            "a.bms": chart(["ソ音.wav", "KICK.ogg", "sub\\が.wav"], title="日本語", encoding="cp932"),
            "b.bms": chart(["한글.wav"], title="한국어", encoding="cp949"),
        }
        names = ["ソ音.wav".encode("cp932"), "kick.wav", "sub/か\u3099.wav", "한글.wav"]
        played = self.same({**charts, **{name: sounds.beep(300 + i) for i, name in enumerate(names)}, ".secret": b"x"})
        self.assertEqual(loaded_in(played), {"ソ音.wav", "kick.wav", "sub/が.wav"})
        self.assertNotIn(".secret", kinds_in(played))

    def test_the_default_chart_is_the_first_that_plays_something(self):
        played = self.same({"0.bmson": b"", "1.bms": b"#TITLE template\n", **own_song("z")})
        self.assertRegex(played.lines[0], "^chart z.bms")

    def test_a_chart_file_is_the_default_and_finds_the_song_above_it(self):
        self.write("song", {**own_song("a"), "more/b.bms": chart(["a_1.wav"], title="B")})
        played = self.play("song/more/b.bms")
        self.assertRegex(played.lines[0], "^chart more/b.bms: B,")
        self.assertEqual([line.split(":")[0] for line in played.lines if line[:6] == "listed"], ["listed more/b.bms"])
        self.assertEqual(loaded_in(played), {"a_1.wav"})

    def test_zips_as_programs_write_them(self):
        files = {**own_song("曲"), "long.wav": sounds.wav([0.1, -0.1] * 300000)}
        self.write("song", files)
        expected = self.play("song").lines
        plain = zip_folder("song", "stored.zip", zipfile.ZIP_STORED)
        wide = io.BytesIO()
        with zipfile.ZipFile(wide, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                with archive.open(name, "w", force_zip64=True) as entry:
                    entry.write(data)
        with zipfile.ZipFile("second-names.zip", "w") as archive:
            for number, (name, data) in enumerate(files.items()):
                entry = zipfile.ZipInfo(f"{number}.bin")
                body = b"\1" + struct.pack("<I", zlib.crc32(entry.filename.encode())) + name.encode()
                entry.extra = struct.pack("<HH", 0x7075, len(body)) + body
                archive.writestr(entry, data)
        made = {
            "zip64.zip": wide.getvalue(),
            "backslashes.zip": zip_archive({f"a\\b\\{name}".encode("cp932"): data for name, data in files.items()}),
            "comment.zip": zip_archive(files, comment=b"x" * 65535),
            "padded.zip": zip_archive(files) + bytes(1 << 20),
            "self-extracting.exe": b"MZ" + bytes(5000) + zip_archive(files),
            "from-a-mac.zip": zip_archive({**{f"s/{n}": d for n, d in files.items()}, "__MACOSX/s/._曲.bms": b"\0\5"}),
        }
        self.write(".", made)
        run_archiver("zip", "-qr", "-fd", "descriptors.zip", "song")
        run_archiver("zip", "-qr", "-fz", "forced64.zip", "song")
        for name in [plain, "second-names.zip", "descriptors.zip", "forced64.zip", *made]:
            with self.subTest(name):
                self.assertEqual(self.play(name).lines, expected)

    def test_nothing_is_written(self):
        self.write("song", own_song("a"))
        zip_folder("song", "song.zip")
        Path("temporary").mkdir()
        stamps = {path: os.stat(path).st_mtime_ns for path in (".", "song", "temporary")}
        for path in ("song", "song.zip"):
            self.play(path, variables={"TMPDIR": "temporary"})
        self.assertEqual({path: os.stat(path).st_mtime_ns for path in stamps}, stamps)


if __name__ == "__main__":
    unittest.main()
