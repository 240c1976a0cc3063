"""Each limit is refused by name, within a cap on memory and on processor time. Sanitizers cannot run under those."""

import os
import resource
import struct
import unittest
import zlib
from pathlib import Path

import pictures
import sounds
from archives import rar4_archive, rar5_archive, zip_archive
from harness import CommandTest, chart, small_song

MIB, GIB = 2**20, 2**30


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (384 * MIB, 384 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def nested_pack(depth):
    """A pack of nothing but a game's containers, each inside the last."""

    def header(size, kind):
        return b"CK" + struct.pack("<IHI", size, kind, 0)

    head_size, container = 64, 0xA001
    chunks = b"".join(header(12 * (depth - level), container) for level in range(depth))
    index = bytes((depth, 0)) + b"".join(struct.pack("<BHBB", 4, container, level, 0) for level in range(depth))
    deflated = zlib.compress(index)[2:-4]
    index_chunk, index_offset = header(12 + len(deflated), 3) + deflated, head_size + len(chunks)
    head = (
        header(head_size, 1)
        + b"bmspack\0"
        + struct.pack(
            "<IIQQIIII", 1, 0, index_offset + len(index_chunk), index_offset, len(index), zlib.crc32(index_chunk), 0, 0
        )
    )
    return head + struct.pack("<I", zlib.crc32(head)) + chunks + index_chunk


class LimitTest(CommandTest):
    def assert_refused(self, source, limit):
        self.fails(source, "-o", "refused.ck", "--jobs", "1", preexec_fn=capped, saying=f"error: .*limit of {limit}")
        self.assertFalse(os.path.exists("refused.ck"))

    def warnings_for(self, files):
        self.write("song", files)
        return self.bmspack("song", "--jobs", "1", preexec_fn=capped).err

    def test_chart_text_is_limited_to_64_mib(self):
        self.write("song", {"a.bms": chart()})
        for size in (64 * MIB + 1, 3 * GIB):
            os.truncate("song/a.bms", size)
            self.assert_refused("song", "64 MiB")

    def test_a_chart_is_limited_to_4_million_objects(self):
        self.write("song", {"a.bms": b"#BPM 120\n#00101:" + b"01" * 4_000_001})
        self.assert_refused("song", "4000000 objects")

    def test_control_nesting_is_limited_to_256(self):
        self.assertEqual(self.warnings_for({"a.bms": chart() + b"#RANDOM 1\n#IF 1\n" * 100 + b"#ENDIF\n" * 100}), "")
        self.write("song", {"a.bms": chart() + b"#RANDOM 1\n#IF 1\n" * 257})
        self.assert_refused("song", "256")

    def test_chunk_nesting_is_limited_to_32(self):
        self.write(".", {"32.ck": nested_pack(32), "33.ck": nested_pack(33)})
        self.bmspack("verify", "32.ck")
        self.assert_refused("33.ck", "32")

    def test_a_song_is_limited_to_200000_files(self):
        Path("a.rar").write_bytes(rar4_archive([("a.bms", chart())] + [(b"%d" % n, b"") for n in range(200_000)]))
        self.assert_refused("a.rar", "200000 files")

    def test_a_file_is_limited_to_4_gib(self):
        self.write("song", {**small_song(), "film.mpg": b""})
        os.truncate("song/film.mpg", 4 * GIB)
        self.assert_refused("song", "4 GiB")
        self.bmspack("song", "--exclude", "film.mpg")
        Path("a.rar").write_bytes(rar5_archive(small_song(), size=4 * GIB))
        self.assert_refused("a.rar", "4 GiB")

    def test_an_archive_is_limited_to_32_gib_before_any_is_expanded(self):
        for writer in (zip_archive, rar4_archive, rar5_archive):
            Path("archive").write_bytes(writer({f"{number}.bms": b"x" for number in range(11)}, size=3 * GIB))
            self.assert_refused("archive", "32 GiB")

    def test_an_image_is_limited_to_64_million_pixels(self):
        size = (8001, 8000)
        images = {
            "a.png": pictures.png(pictures.OPAQUE, size),
            "a.bmp": pictures.plain_bmp(size=size),
            "huge.png": pictures.png(pictures.OPAQUE, (2**31 - 1,) * 2),
            "a.gif": b"GIF89a" + struct.pack("<HH", *size) + pictures.gif()[10:],
            "a.jpg": pictures.jpeg([1]).replace(b"\x08\0\x08\0\x08", b"\x08\xff\xff\xff\xff"),
        }
        warnings = self.warnings_for({"a.bms": chart([], images), **images})
        for name in images:
            self.assertRegex(warnings, f"song/{name}: warning: .*limit of 64 million pixels")

    def test_a_few_bytes_cannot_claim_much_memory(self):
        flac = bytearray(sounds.encode(sounds.tone(), sounds.FLAC))
        flac[22:26] = b"\xff" * 4  # its count of samples
        pages = sounds.ogg_pages(sounds.encode(sounds.tone(), sounds.VORBIS))
        files = {"a.flac": flac, "a.ogg": b"".join(pages[:-1]) + sounds.with_granule(pages[-1], 2**40)}
        images = {
            "a.bmp": pictures.bmp(b"\0\1", 8, 1, size=(8000, 8000)),
            "a.png": pictures.png(pictures.OPAQUE, (8000, 8000)),
        }
        self.warnings_for({"a.bms": chart(files, images), **files, **images})
        self.assertLess(self.report("info", "song.ck")[0]["decoded_size"], MIB)


if __name__ == "__main__":
    unittest.main()
