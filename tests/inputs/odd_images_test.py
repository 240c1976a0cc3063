"""Images that the runtime's decoders would refuse or get wrong, and that are mended at pack time."""

import struct
import unittest
import zlib

from harness import PROFILES, chart
from images_test import DecodingTest
from pictures import OPAQUE, TRANSLUCENT, indexed_tga, jpeg, jpeg_scan, jpeg_segment, plain_bmp, png, png_chunk, tga

GREYS = [10, 200, 90, 91, 255, 0, 130, 60, 61, 180]
GREY_ROWS = [[(grey, grey, grey, 255) for grey in GREYS for _ in range(8)]] * 8
END = b"\xff\xd9"


def jpeg_with_restarts(stray):
    """GREYS, with a restart marker after each block."""
    whole = jpeg(GREYS)
    scan = whole.index(b"\xff\xda")
    blocks = [jpeg_scan([grey], [f"{size:04b}" for size in range(12)], "0") for grey in GREYS]
    rest = b"".join(stray + bytes((0xFF, 0xD0 + number % 8)) + block for number, block in enumerate(blocks[1:]))
    return whole[:scan] + jpeg_segment(0xDD, b"\0\1") + whole[scan : scan + 10] + blocks[0] + rest + END


def one_pixel_png(colour_type, pixel, before=b"", after=b"", interlace=0, end=png_chunk(b"IEND", b"")):
    header = png_chunk(b"IHDR", struct.pack(">II5B", 1, 1, 8, colour_type, 0, 0, interlace))
    return b"\x89PNG\r\n\x1a\n" + header + before + png_chunk(b"IDAT", zlib.compress(b"\0" + pixel)) + after + end


class OddImageTest(DecodingTest):
    def test_jpeg_with_stray_bytes_before_any_marker_shows_its_picture(self):
        stray = b"\x55\xff\0" * 14
        progressive = jpeg(GREYS, is_progressive=True)
        last_scan = progressive.rindex(b"\xff\xda")
        files = {
            "restarts.jpg": jpeg_with_restarts(stray),
            "zeroes.jpg": jpeg_with_restarts(bytes(40)),
            "between_scans.jpg": progressive[:last_scan] + stray + progressive[last_scan:],
            "lone_restart.jpg": jpeg(GREYS).replace(b"\xff\xda", b"\xff\xd3\xff\xda"),
        }
        for marker in (0xDB, 0xC0, 0xC4, 0xDA):
            files[f"{marker}.jpg"] = jpeg(GREYS).replace(bytes((0xFF, marker)), stray + bytes((0xFF, marker)))
        self.assert_all_decode_to(GREY_ROWS, files, warnings="restarts.jpg: warning: the JPEG has stray bytes")

    def test_png_chunks_that_do_not_apply_are_ignored(self):
        grey, palette, clear = b"\x40", png_chunk(b"PLTE", b"\x40" * 3), png_chunk(b"tRNS", b"\0")
        key = png_chunk(b"tRNS", b"\0\x40" * 3)
        files = {
            "rgba.png": one_pixel_png(6, grey * 3 + b"\xff", key),
            "grey_alpha.png": one_pixel_png(4, grey + b"\xff", key),
            "long_key.png": one_pixel_png(0, grey, key),
            "short_key.png": one_pixel_png(2, grey * 3, clear),
            "long.png": one_pixel_png(3, b"\0", palette + png_chunk(b"tRNS", bytes(256))),
            "early.png": one_pixel_png(3, b"\0", clear + palette),
            "late.png": one_pixel_png(3, b"\0", palette, clear, interlace=1),
            "second.png": one_pixel_png(3, b"\0", palette + png_chunk(b"tRNS", b"\xff") + clear),
            "checksum.png": one_pixel_png(3, b"\0", palette + clear[:-4] + bytes(4)),
            "odd_palette.png": one_pixel_png(2, grey * 3, png_chunk(b"PLTE", bytes(4))),
            "no_end.png": one_pixel_png(0, grey, interlace=1, end=b""),
        }
        self.assert_all_decode_to([[(64, 64, 64, 255)]], files, warnings="rgba.png: warning: the PNG has a chunk")

    def test_png_keeps_the_transparency_that_applies(self):
        chunks = png_chunk(b"PLTE", b"\1\2\3") + png_chunk(b"tRNS", b"\4") + png_chunk(b"tRNS", bytes(9))
        self.assert_all_decode_to([[(1, 2, 3, 4)]], {"a.png": one_pixel_png(3, b"\0", chunks)}, warnings="ignored")

    def test_jpeg_without_huffman_tables_means_the_standard_ones(self):
        self.assert_all_decode_to(GREY_ROWS, {"a.jpg": jpeg(GREYS, has_tables=False)})

    def test_jpeg_with_a_whole_picture_needs_no_proper_end(self):
        picture = jpeg(GREYS).removesuffix(END)
        files = {
            "none.jpg": picture,
            "half.jpg": picture + b"\xff",
            "zeroes.jpg": picture + bytes(100),
            "next_frame.jpg": picture + jpeg(GREYS[::-1]),
            "cut_comment.jpg": picture + b"\xff\xfe\0\x20abc",
            "leftovers.jpg": picture + b"leftovers\xff\0of\xff\0a longer frame" + END,
            "progressive.jpg": jpeg(GREYS, is_progressive=True).removesuffix(END),
            "no_tables.jpg": jpeg(GREYS, has_tables=False).removesuffix(END),
        }
        each_is_named = "".join(f"(?=.*song/{name}: warning: the JPEG's end)" for name in files)
        self.assert_all_decode_to(GREY_ROWS, files, warnings=f"(?s){each_is_named}")

    def test_jpeg_that_lacks_part_of_its_picture_is_not_shown(self):
        progressive = jpeg(GREYS, is_progressive=True)
        files = {"cut.jpg": jpeg(GREYS)[:-8], "one_scan.jpg": progressive[: progressive.rindex(b"\xff\xda")]}
        for profile in PROFILES:
            warnings = self.pack({"a.bms": chart([], files), **files}, "--profile", profile)
            for name in files:
                self.assertRegex(warnings, f"song/{name}: warning: cannot be decoded.*cut short")

    def test_tga_may_start_in_any_corner(self):
        corners = [(right, top) for right in (False, True) for top in (False, True)]
        self.assert_all_decode_to(
            TRANSLUCENT, {f"{right}{top}.tga": tga(TRANSLUCENT, right, top) for right, top in corners}
        )

    def test_a_tga_palette_may_start_at_any_index(self):
        files = {
            "0.tga": indexed_tga(0),
            "1.tga": indexed_tga(1),
            "runs.tga": indexed_tga(248, has_runs=True),
            "wide.tga": indexed_tga(1000, index_size=2),
        }
        self.assert_all_decode_to(OPAQUE, files)

    def test_the_cover_is_the_first_that_decodes_of_stage_images_and_then_banners(self):
        def cover_of(*headers):
            self.pack({f"{number}.bms": f"#BPM 120\n{text}".encode() for number, text in enumerate(headers)})
            return self.report("info", "song.ck")[0]["cover"]

        self.write("song", {"cut.png": png(OPAQUE)[:-30], "v.mpg": b"x", "a.bmp": plain_bmp(), "b.png": png(OPAQUE)})
        self.assertEqual(cover_of("#STAGEFILE cut.png\n#BANNER a.bmp", "#STAGEFILE b.png"), "b.png")
        self.assertEqual(cover_of("#STAGEFILE v.mpg\n#BACKBMP b.png", "#STAGEFILE cut.png\n#BANNER a.bmp"), "a.bmp")
        self.assertIsNone(cover_of("#STAGEFILE cut.png", "#BANNER v.mpg"))


if __name__ == "__main__":
    unittest.main()
