"""Each kind of image decodes to the pixels that went in, in both profiles, and unpacks byte for byte. Videos too."""

import random
import unittest
from pathlib import Path

import pictures
from harness import PROFILES, CommandTest, chart
from pictures import INDEXES, OPAQUE, TRANSLUCENT, bgra, bmp, bmp_rows, masked_rows, packed_indexes, plain_bmp

RLE8, RLE4, MASKS = 1, 2, 3
MASKS_555, MASKS_565, MASKS_8888 = (0x7C00, 0x3E0, 0x1F), (0xF800, 0x7E0, 0x1F), (0xFF0000, 0xFF00, 0xFF, 0xFF000000)


def indexed_rows(bits, rows=INDEXES):
    return bmp_rows(rows, lambda row: packed_indexes(row, bits))


def rows_of_32_bits(rows):
    return bmp_rows(rows, lambda row: b"".join(map(bgra, row)))


class DecodingTest(CommandTest):
    def assert_all_decode_to(self, rows, files, warnings=r"\A\Z"):
        song = {"a.bms": chart([], files), **files}
        self.write("song", song)
        for profile in PROFILES:
            self.assertRegex(self.bmspack("song", "--profile", profile, "-o", f"{profile}.ck").err, warnings)
            listed = self.files_in(f"{profile}.ck")
            for name in files:
                self.assertEqual(self.decoded(name, f"{profile}.ck"), pictures.rgba(rows), f"{name}, {profile}")
                self.assertEqual((listed[name]["width"], listed[name]["height"]), (len(rows[0]), len(rows)))
        self.assertEqual(self.unpacked("compact.ck"), song)


class ImageTest(DecodingTest):
    def test_bmp_decodes_at_every_depth(self):
        self.assert_all_decode_to(
            OPAQUE,
            {
                "4.bmp": bmp(indexed_rows(4), 4),
                "8.bmp": bmp(indexed_rows(8), 8),
                "24.bmp": plain_bmp(),
                "555.bmp": bmp(masked_rows(OPAQUE, MASKS_555, 16), 16),
                "565.bmp": bmp(masked_rows(OPAQUE, MASKS_565, 16), 16, MASKS, masks=MASKS_565),
                "32.bmp": bmp(rows_of_32_bits(OPAQUE), 32),
            },
        )

    def test_one_bit_bmp_uses_its_palette(self):
        bits = [[index % 2 for index in row] for row in INDEXES]
        self.assert_all_decode_to(
            [[pictures.PALETTE[bit] for bit in row] for row in bits], {"1.bmp": bmp(indexed_rows(1, bits), 1)}
        )

    def test_run_length_bmp_decodes(self):
        self.assert_all_decode_to(
            OPAQUE, {"8.bmp": bmp(pictures.rle(8), 8, RLE8), "4.bmp": bmp(pictures.rle(4), 4, RLE4)}
        )

    def test_rle4_runs_alternate_and_skipped_pixels_take_the_first_colour(self):
        runs = b"\5\x12\0\0" + b"\0\2\3\1" + b"\2\x34\0\1"
        rows = [[0, 0, 0, 3, 4], [0] * 5, [1, 2, 1, 2, 1]]
        self.assert_all_decode_to(
            [[pictures.PALETTE[index] for index in row] for row in rows], {"a.bmp": bmp(runs, 4, RLE4)}
        )

    def test_bmp_decodes_behind_every_header(self):
        self.assert_all_decode_to(
            OPAQUE,
            {
                "os2.bmp": bmp(indexed_rows(8), 8, header_size=12),
                "os2_24.bmp": plain_bmp(header_size=12),
                "56.bmp": bmp(masked_rows(OPAQUE, MASKS_565, 16), 16, MASKS, 56, MASKS_565),
                "v5.bmp": plain_bmp(header_size=124),
                "gap.bmp": plain_bmp(gap=7),
                "gap_8.bmp": bmp(indexed_rows(8), 8, gap=6),
                "top_down.bmp": plain_bmp(OPAQUE[::-1], size=(pictures.WIDTH, -pictures.HEIGHT)),
            },
        )

    def test_stray_alpha_is_ignored(self):
        invisible = [[(*pixel[:3], 0) for pixel in row] for row in OPAQUE]
        self.assert_all_decode_to(
            OPAQUE,
            {
                "undeclared.bmp": bmp(rows_of_32_bits(TRANSLUCENT), 32),
                "all_zero.bmp": bmp(rows_of_32_bits(invisible), 32, MASKS, 108, MASKS_8888),
            },
        )

    def test_declared_alpha_is_kept(self):
        self.assert_all_decode_to(
            TRANSLUCENT,
            {
                "a.bmp": bmp(rows_of_32_bits(TRANSLUCENT), 32, MASKS, 108, MASKS_8888),
                "b.png": pictures.png(TRANSLUCENT),
                "c.tga": pictures.tga(TRANSLUCENT),
            },
        )

    def test_content_decides_the_format(self):
        self.assert_all_decode_to(
            OPAQUE,
            {
                "a.gif": pictures.gif(),
                "gif.bmp": pictures.gif(),
                "bmp.png": plain_bmp(),
                "png.bmp": pictures.png(OPAQUE),
                "tga.bmp": pictures.tga(OPAQUE),
            },
        )

    def test_jpeg_decodes(self):
        greys = [10, 200, 90]
        row = [(grey, grey, grey, 255) for grey in greys for _ in range(8)]
        self.assert_all_decode_to([row] * 8, {"a.jpg": pictures.jpeg(greys)})

    def test_bmp_without_the_end_of_its_last_row_is_filled_in_black(self):
        self.assert_all_decode_to(OPAQUE, {"a.bmp": plain_bmp()[:-4]}, warnings="a.bmp: warning: .*last row")

    def test_undecodable_images_are_named_and_kept(self):
        files = {
            "empty.bmp": b"",
            "text.png": b"not an image",
            "cut.bmp": plain_bmp()[:60],
            "cut.png": pictures.png(OPAQUE)[:-30],
            "cut_rle.bmp": bmp(pictures.rle(8)[:9], 8, RLE8),
        }
        song = {"a.bms": chart([], files), **files}
        for profile in PROFILES:
            warnings = self.pack(song, "--profile", profile)
            for name in files:
                self.assertIn(f"song/{name}: warning: cannot be decoded", warnings)
            self.assertEqual(self.unpacked(), song)

    def test_a_video_lies_unchanged_at_its_offset(self):
        videos = {
            "a.mpg": b"\0\0\1\xba" + bytes(300000),
            "b.bmp": b"RIFF\0\0\0\0AVI " + random.Random(1).randbytes(99),
            "c.wmv": b"of no known format",
        }
        videos["copy.mpg"] = videos["a.mpg"]
        for profile in PROFILES:
            self.assertEqual(self.pack({"a.bms": chart([], videos), **videos}, "--profile", profile), "")
            pack, listed = Path("song.ck").read_bytes(), self.files_in()
            for name, data in videos.items():
                self.assertTrue(pack[listed[name]["file_offset"] :][: listed[name]["file_size"]] == data, name)


if __name__ == "__main__":
    unittest.main()
