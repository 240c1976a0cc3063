"""Images that the runtime's decoders would refuse or get wrong, and that are mended at pack time."""

import unittest

from harness import PROFILES, chart
from images_test import DecodingTest
from pictures import OPAQUE, TRANSLUCENT, indexed_tga, jpeg, plain_bmp, png, tga

GREYS = [10, 200, 90, 91, 255, 0, 130, 60, 61, 180]
GREY_ROWS = [[(grey, grey, grey, 255) for grey in GREYS for _ in range(8)]] * 8
END = b"\xff\xd9"


class OddImageTest(DecodingTest):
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
