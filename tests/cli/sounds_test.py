"""Each kind of sound decodes to the signal that went in, in both profiles, and unpacks byte for byte."""

import array
import math
import random
import unittest

import pictures
import sounds
from harness import PROFILES, CommandTest, chart
from sounds import chunk, encode, format_chunk, integers, riff, tone, wav

# The root mean square of the error that each kind of coding may make.
EXACT, COARSE, LOSSY = 1 / 32768, 1 / 128, 0.03
MONO, STEREO = tone(), tone(channels=2)
FORMAT, DATA = format_chunk(), integers(MONO, 16)


def noisy_tone(frames):
    """Noise makes an Ogg stream take several pages."""
    generator = random.Random(1)
    return [sample + generator.uniform(-0.02, 0.02) for sample in tone(frames)]


LONG = noisy_tone(60000)


class DecodingTest(CommandTest):
    def decode_all(self, files):
        """Returns each file's samples, and the warnings."""
        song = {"a.bms": chart(files), **files}
        self.write("song", song)
        results = []
        for profile in PROFILES:
            warnings = self.bmspack("song", "--profile", profile, "-o", f"{profile}.ck").err
            results.append(({name: self.decoded(name, f"{profile}.ck") for name in files}, warnings))
        self.assertEqual(results[0][1], results[1][1])
        self.assertTrue(results[0][0] == results[1][0], "the profiles decode differently")
        self.assertTrue(self.unpacked("compact.ck") == song, "unpacking changed a file")
        return {name: sounds.from_s16(data) for name, data in results[0][0].items()}, results[0][1]

    def assert_close(self, got, signal, tolerance, name=""):
        self.assertEqual(len(got), len(signal), name)
        self.assertLessEqual(math.dist(got, signal), tolerance * math.sqrt(len(signal)), name)

    def assert_all_decode_to(self, signal, tolerance, files, warning=None):
        decoded, warnings = self.decode_all(files)
        for name, got in decoded.items():
            self.assert_close(got, signal, tolerance, name)
            if warning:
                self.assertRegex(warnings, f"song/{name}: warning: .*{warning}")
        if not warning:
            self.assertEqual(warnings, "")


class SoundTest(DecodingTest):
    def test_integer_and_float_wav_decode_exactly(self):
        floats, doubles = (chunk(b"data", array.array(code, STEREO).tobytes()) for code in "fd")
        self.assert_all_decode_to(
            STEREO,
            EXACT,
            {
                "16.wav": wav(STEREO, 2),
                "24.wav": wav(STEREO, 2, 24),
                "32.wav": wav(STEREO, 2, 32),
                "float.wav": riff(format_chunk(3, 2, 32), floats),
                "double.wav": riff(format_chunk(3, 2, 64), doubles),
                "extensible.wav": riff(sounds.extensible(1, 2, 24), chunk(b"data", integers(STEREO, 24))),
                "extensible_float.wav": riff(sounds.extensible(3, 2, 32), floats),
                "extensible_double.wav": riff(sounds.extensible(3, 2, 64), doubles),
                "aiff.wav": encode(STEREO, sounds.AIFF, 2),
            },
        )

    def test_eight_bit_and_companded_wav_decode(self):
        self.assert_all_decode_to(
            MONO,
            COARSE,
            {"8.wav": wav(MONO, bits=8), "a.wav": encode(MONO, sounds.A_LAW), "mu.wav": encode(MONO, sounds.MU_LAW)},
        )

    def test_rate_and_channels_are_kept(self):
        self.pack({"a.bms": chart(["a.wav"]), "a.wav": wav(tone(100, 6), 6, rate=22051)})
        sound = self.files_in()["a.wav"]
        self.assertEqual((sound["sample_rate"], sound["channels"], sound["frame_count"]), (22051, 6, 100))

    def test_samples_beyond_full_scale_are_clamped(self):
        loud = tone(level=1.5)
        self.assert_all_decode_to(
            [max(-1, min(1, sample)) for sample in loud],
            LOSSY,
            {
                "float.wav": riff(format_chunk(3, 1, 32), chunk(b"data", array.array("f", loud).tobytes())),
                "double.wav": riff(format_chunk(3, 1, 64), chunk(b"data", array.array("d", loud).tobytes())),
                "loud.ogg": encode(loud, sounds.VORBIS),
            },
        )

    def test_adpcm_decodes_up_to_its_last_block(self):
        decoded, warnings = self.decode_all(
            {"ima.wav": encode(STEREO, sounds.IMA_ADPCM, 2), "ms.wav": encode(STEREO, sounds.MS_ADPCM, 2)}
        )
        self.assertEqual(warnings, "")
        for name, got in decoded.items():
            self.assert_close(got[: len(STEREO)], STEREO, LOSSY, name)

    def test_harmless_oddities_of_the_container_change_nothing(self):
        data = chunk(b"data", DATA)
        self.assert_all_decode_to(
            MONO,
            EXACT,
            {
                "riff_size_0.wav": riff(FORMAT, data, size=0),
                "riff_size_huge.wav": riff(FORMAT, data, size=2**32 - 1),
                "padded.wav": riff(FORMAT, chunk(b"note", b"odd"), data),
                "unpadded.wav": riff(FORMAT, chunk(b"note", b"odd", pad=False), data),
                "data_first.wav": riff(data, FORMAT),
                "half_frame.wav": riff(FORMAT, chunk(b"data", DATA + b"\1")),
                "tagged.wav": sounds.ID3V2 + riff(FORMAT, data, chunk(b"LIST", b"INFO")) + sounds.ID3V1,
            },
        )

    def test_wrong_data_sizes_are_mended_with_a_warning(self):
        self.assert_all_decode_to(
            MONO,
            EXACT,
            {
                "unfinished.wav": riff(FORMAT, chunk(b"data", DATA, 0)),
                "overstated.wav": riff(FORMAT, chunk(b"data", DATA, 2**32 - 1)),
            },
            warning="header",
        )

    def test_empty_sounds_have_no_frames(self):
        decoded, warnings = self.decode_all({"nothing.wav": b"", "header.wav": wav([])})
        self.assertEqual(decoded, {"nothing.wav": [], "header.wav": []})
        self.assertRegex(warnings, "nothing.wav: warning: the file is empty")

    def test_flac_decodes_exactly_under_any_name_and_with_tags(self):
        flac = encode(STEREO, sounds.FLAC, 2)
        self.assert_all_decode_to(
            STEREO,
            EXACT,
            {
                "a.flac": flac,
                "24.flac": encode(STEREO, sounds.FLAC_24, 2),
                "misnamed.wav": flac,
                "tagged.flac": sounds.ID3V2 + flac + sounds.ID3V1,
                "in_riff.wav": riff(format_chunk(0xF1AC, 2), chunk(b"data", flac)),
            },
        )

    def test_truncated_flac_keeps_its_whole_frames(self):
        flac = encode(LONG, sounds.FLAC)
        decoded, warnings = self.decode_all({"a.flac": flac[: len(flac) // 2]})
        self.assertGreater(len(decoded["a.flac"]), len(LONG) // 3)
        self.assert_close(decoded["a.flac"], LONG[: len(decoded["a.flac"])], EXACT)
        self.assertRegex(warnings, "a.flac: warning: .*cut short")

    def test_vorbis_decodes_under_any_name_and_inside_riff(self):
        ogg = encode(STEREO, sounds.VORBIS, 2)
        self.assert_all_decode_to(
            STEREO,
            LOSSY,
            {
                "a.ogg": ogg,
                "misnamed.wav": ogg,
                "tagged.ogg": sounds.ID3V2 + ogg + sounds.ID3V1,
                "in_riff.wav": riff(format_chunk(0x674F, 2), chunk(b"data", ogg)),
            },
        )

    def test_equal_vorbis_headers_are_stored_once(self):
        files = {f"{pitch}.ogg": encode(tone(pitch=pitch), sounds.VORBIS) for pitch in (300, 400, 500)}
        self.pack({"a.bms": chart(files), **files})
        setup_type = 0x30
        self.assertEqual([each["type"] for each in self.report("list", "song.ck")["chunks"]].count(setup_type), 1)

    def test_chained_ogg_plays_its_first_stream(self):
        chain = encode(MONO, sounds.VORBIS) + encode(tone(pitch=900), sounds.VORBIS)
        self.assert_all_decode_to(MONO, LOSSY, {"a.ogg": chain}, warning="chain")

    def test_truncated_ogg_keeps_its_whole_pages(self):
        pages = sounds.ogg_pages(encode(LONG, sounds.VORBIS))
        self.assert_all_decode_to(
            LONG[: sounds.granule(pages[-2])], LOSSY, {"a.ogg": b"".join(pages)[:-20]}, warning="cut short"
        )

    def test_ogg_plays_on_past_a_damaged_page(self):
        signal = noisy_tone(150000)
        pages = sounds.ogg_pages(encode(signal, sounds.VORBIS))
        before, page, after = b"".join(pages[:3]), pages[3], b"".join(pages[4:])
        decoded, warnings = self.decode_all(
            {
                "body.ogg": before + page[:-50] + bytes(50) + after,
                "mark.ogg": before + b"Xgg" + page[3:] + after,
                "lost.ogg": before + after,
            }
        )
        intact, lost = sounds.granule(pages[2]), sounds.granule(page) - sounds.granule(pages[2])
        for name, got in decoded.items():
            self.assert_close(got[:intact], signal[:intact], LOSSY, name)
            self.assertGreater(len(got), len(signal) - lost - 4096, name)
            self.assertRegex(warnings, f"{name}: warning: .*damaged")

    def test_ogg_that_starts_late_loses_nothing(self):
        pages = sounds.ogg_pages(encode(LONG, sounds.VORBIS))
        late = pages[:2] + [sounds.with_granule(page, sounds.granule(page) + 100000) for page in pages[2:]]
        self.assert_all_decode_to(LONG, LOSSY, {"a.ogg": b"".join(late)})

    def test_ogg_that_starts_before_zero_drops_those_frames(self):
        pages = sounds.ogg_pages(encode(LONG, sounds.VORBIS))
        early = pages[:2] + [sounds.with_granule(page, sounds.granule(page) - 100) for page in pages[2:]]
        self.assert_all_decode_to(LONG[100:], LOSSY, {"a.ogg": b"".join(early)})

    def test_mp3_decodes_under_any_name_and_inside_riff(self):
        mp3 = encode(STEREO, sounds.MP3, 2)
        self.assert_all_decode_to(
            STEREO,
            LOSSY,
            {
                "a.mp3": mp3,
                "misnamed.wav": mp3,
                "tagged.mp3": sounds.ID3V2 + mp3 + sounds.ID3V1,
                "in_riff.wav": riff(format_chunk(0x55, 2), chunk(b"data", mp3)),
            },
        )

    def test_mp3_of_varying_bit_rate_and_no_stated_length_plays_to_its_end(self):
        frames = sounds.mp3_frames(encode(noisy_tone(3000) + [0] * 40000, sounds.MP3))[1:]
        decoded, warnings = self.decode_all({"a.mp3": b"".join(frames), "tagged.mp3": b"".join(frames) + sounds.ID3V1})
        self.assertEqual(({len(got) for got in decoded.values()}, warnings), ({1152 * len(frames)}, ""))

    def test_truncated_mp3_plays_what_there_is_with_no_word_from_the_decoder(self):
        frames = sounds.mp3_frames(encode(LONG, sounds.MP3))
        decoded, warnings = self.decode_all({"a.mp3": b"".join(frames[:30])[:-9]})
        self.assert_close(decoded["a.mp3"][:30000], LONG[:30000], LOSSY)
        self.assertRegex(warnings, r"\Asong/a.mp3: warning: .*cut short.*\n\Z")

    def test_mp3_plays_whole_whatever_its_xing_frame_says_of_its_size_and_whatever_follows(self):
        mp3 = encode(LONG, sounds.MP3)
        size_at = mp3.index(b"Xing") + 12
        self.assert_all_decode_to(
            LONG,
            LOSSY,
            {
                "understated.mp3": mp3[:size_at] + (len(mp3) // 3).to_bytes(4, "big") + mp3[size_at + 4 :],
                "overstated.mp3": mp3[:size_at] + (len(mp3) + 128).to_bytes(4, "big") + mp3[size_at + 4 :],
                "padded.mp3": mp3 + bytes(5000),
            },
        )

    def test_vorbis_with_an_enormous_codebook_is_not_decoded(self):
        first, headers, *rest = sounds.ogg_pages(encode(MONO, sounds.VORBIS))
        entries_at = headers.index(b"BCV") + 5
        headers = sounds.with_granule(headers[:entries_at] + b"\0\0\x40\xad\0\0\0" + headers[entries_at + 7 :], 0)
        renumbered = sounds.with_granule(headers[:18] + b"\7" + headers[19:], 0)
        files = {"a.ogg": b"".join([first, headers, *rest]), "gap.ogg": b"".join([first, renumbered, *rest])}
        warnings = self.pack({"a.bms": chart(files), **files})
        for name in files:
            self.assertRegex(warnings, f"song/{name}: warning: cannot be decoded.*codebooks")

    def test_undecodable_sounds_are_named_and_kept(self):
        files = {
            "text.wav": b"not a sound",
            "header.wav": wav(MONO)[:30],
            "tag.mp3": b"ID3\3\0\0\x7f\x7f\x7f\x7f",
            "codec.wav": riff(format_chunk(0x161), chunk(b"data", DATA)),
            "zeroes.wav": bytes(500),
            "header.ogg": encode(MONO, sounds.VORBIS)[:200],
            "header.flac": b"fLaC\0\0",
            "no_rate.wav": wav(MONO, rate=0),
            "metadata.flac": b"fLaC\2\0\0\0abcd",
        }
        song = {"a.bms": chart(files), **files}
        warnings = self.pack(song)
        for name in files:
            self.assertIn(f"song/{name}: warning: cannot be decoded", warnings)
        self.assertEqual(self.unpacked(), song)

    def test_a_file_of_the_other_kind_is_named(self):
        warnings = self.pack({"a.bms": chart(["a.wav"], ["b.bmp"]), "a.wav": pictures.plain_bmp(), "b.bmp": wav(MONO)})
        self.assertRegex(warnings, "a.wav: warning: it is an image")
        self.assertRegex(warnings, "b.bmp: warning: it is a sound")


if __name__ == "__main__":
    unittest.main()
