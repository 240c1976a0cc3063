"""Sounds that were cut, joined or written by careless tools."""

import os
import random
import unittest

import sounds
from harness import chart
from sounds import ID3V1, ID3V2, encode, granule, ogg_page, tone, with_flags, with_granule
from sounds_test import EXACT, LONG, LOSSY, DecodingTest

FIRST_PAGE, LAST_PAGE = 2, 4
MP3_FRAME, LONGEST_VORBIS_PACKET = 1152, 1024
# What LAME and the decoder put before the sound, when no Xing frame says to drop it.
MP3_DELAY = 576 + 529
MP3, PAGES = encode(LONG, sounds.MP3), sounds.ogg_pages(encode(LONG, sounds.VORBIS))
FRAMES = sounds.mp3_frames(MP3)[1:]


class Mp3Test(DecodingTest):
    def test_it_plays_from_its_first_whole_frame(self):
        rest = b"".join(FRAMES[5:])
        files = {"a.mp3": FRAMES[4][40:] + rest, "false_start.mp3": b"x\xff\xf3\x10\xc0" + bytes(range(1, 99)) + rest}
        decoded, warnings = self.decode_all(files)
        for name, got in decoded.items():
            self.assertEqual(len(got), MP3_FRAME * len(FRAMES[5:]), name)
            # The first frames borrow bits from those that are gone.
            expected = LONG[15 * MP3_FRAME - MP3_DELAY :][:20000]
            self.assert_close(got[10 * MP3_FRAME :][:20000], expected, LOSSY, name)
            self.assertRegex(warnings, f"{name}: warning: .*does not start with a frame")

    def test_joined_files_play_one_after_the_other(self):
        second = tone(5000, pitch=900)
        mp3 = encode(second, sounds.MP3)
        files = {"bare.mp3": MP3 + mp3, "tagged.mp3": ID3V2 + MP3 + ID3V1 + ID3V2 + mp3 + ID3V1}
        self.assert_all_decode_to(LONG + second, LOSSY, files)

    def test_a_joined_file_takes_the_rate_and_channels_of_the_first(self):
        decoded, warnings = self.decode_all({"a.mp3": MP3 + encode(tone(5000, 2), sounds.MP3, 2, sounds.RATE // 2)})
        self.assertAlmostEqual(len(decoded["a.mp3"]), len(LONG) + 2 * 5000, delta=4)
        self.assertEqual(warnings, "")

    def test_it_is_a_warning_if_frames_are_missing_or_the_last_is_not_whole(self):
        xing = MP3[: MP3.index(FRAMES[0])]
        decoded, warnings = self.decode_all(
            {"a.mp3": xing + b"".join(FRAMES[:30]), "b.mp3": b"".join(FRAMES[:31])[:-9]}
        )
        self.assertEqual([len(got) for got in decoded.values()], [30 * MP3_FRAME - MP3_DELAY, 30 * MP3_FRAME])
        self.assertRegex(warnings, r"\A(song/[ab].mp3: warning: .*cut short.*\n){2}\Z")

    def test_it_plays_on_past_damage(self):
        junk = random.Random(2).randbytes(3000)
        decoded, warnings = self.decode_all({"a.mp3": b"".join([*FRAMES[:20], junk, *FRAMES[20:]])})
        self.assertAlmostEqual(len(decoded["a.mp3"]), MP3_FRAME * len(FRAMES), delta=2 * MP3_FRAME)
        self.assertRegex(warnings, r"\Asong/a.mp3: warning: .*damaged in the middle.*\n\Z")

    def test_other_bytes_are_no_mp3_whatever_the_working_folder_holds(self):
        noise = random.Random(1).randbytes(100000)
        files = {
            "noise.mp3": noise,
            "raw.wav": sounds.integers(LONG, 16),
            "clip.wav": b"".join([b"x", *FRAMES[:9], noise]),
        }
        os.mkdir(".AppleDouble")
        self.write(".", {"._": bytes(300)})
        warnings = self.pack({"a.bms": chart([*files, "a.mp3"]), "a.mp3": MP3, **files})
        self.assertRegex(warnings, r"\A(song/.*: warning: .*it is not WAV, Ogg, FLAC or MP3\n){3}\Z")
        self.assertEqual(self.files_in()["a.mp3"]["frame_count"], len(LONG))


class OggTest(DecodingTest):
    def test_an_early_end_flag_does_not_end_the_sound(self):
        flagged = [with_flags(page, page[5] | LAST_PAGE) for page in PAGES]
        files = {
            "one.ogg": b"".join([*PAGES[:2], flagged[2], *PAGES[3:]]),
            "all.ogg": b"".join(PAGES[:1] + flagged[1:]),
        }
        self.assert_all_decode_to(LONG, LOSSY, files, warning="marked as the last")

    def test_a_wrong_last_granule_position_costs_one_packet_at_most(self):
        positions = {"zero.ogg": 0, "stale.ogg": granule(PAGES[-2]), "unset.ogg": -1, "high.ogg": 10**9}
        files = {name: b"".join([*PAGES[:-1], with_granule(PAGES[-1], at)]) for name, at in positions.items()}
        decoded, warnings = self.decode_all(files)
        for name, got in decoded.items():
            self.assertAlmostEqual(len(got), len(LONG), delta=LONGEST_VORBIS_PACKET, msg=name)
            self.assert_close(got[:58000], LONG[:58000], LOSSY, name)
        self.assertRegex(warnings, r"\A(song/(zero|stale).ogg: warning: .*too short a length.*\n){2}\Z")

    def test_other_streams_beside_the_vorbis_are_passed_over(self):
        first, last = ogg_page(7, 0, FIRST_PAGE, b"fishead\0"), ogg_page(7, 1, LAST_PAGE, b"")
        files = {
            "before.ogg": b"".join([first, *PAGES[:2], last, *PAGES[2:]]),
            "after.ogg": b"".join([PAGES[0], first, *PAGES[1:], last]),
            "around.ogg": b"".join([first, *PAGES, last]),
        }
        self.assert_all_decode_to(LONG, LOSSY, files)
        self.assertEqual({self.files_in("compact.ck")[name]["codec"] for name in files}, {"vorbis"})

    def test_a_video_with_a_skeleton_and_a_sound_track_stays_a_video(self):
        starts = [ogg_page(serial, 0, FIRST_PAGE, name) for serial, name in enumerate((b"fishead\0", b"\x80theora"))]
        self.assertEqual(self.pack({"a.bms": chart([], ["a.ogv"]), "a.ogv": b"".join(starts + PAGES)}), "")
        self.assertEqual(self.files_in()["a.ogv"]["type_name"], "video")


class FlacTest(DecodingTest):
    def setUp(self):
        super().setUp()
        flac = encode(LONG, sounds.FLAC)
        self.flac = flac[:22] + bytes(4) + flac[26:]  # without its length

    def test_one_of_unknown_length_may_end_in_a_tag(self):
        files = {"a.flac": self.flac, "tagged.flac": self.flac + ID3V1, "padded.flac": self.flac + bytes(99)}
        self.assert_all_decode_to(LONG, EXACT, files)

    def test_damage_is_a_warning_though_the_length_is_unknown(self):
        middle = len(self.flac) // 2
        files = {
            "hole.flac": self.flac[:middle] + bytes(8000) + self.flac[middle + 8000 :],
            "cut.flac": self.flac[:middle],
        }
        decoded, warnings = self.decode_all(files)
        for name, got in decoded.items():
            self.assertGreater(len(got), len(LONG) // 3)
            self.assert_close(got, LONG[: len(got)], EXACT, name)
            self.assertRegex(warnings, f"{name}: warning: .*damaged or cut short")


if __name__ == "__main__":
    unittest.main()
