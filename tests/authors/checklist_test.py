"""The release checklist. Each rule has a test_RULE_fires... and a test_RULE_spares..."""

import re
import tempfile
import unittest

import pictures
import sounds
from archives import zip_archive
from harness import SAMPLE_SONG, CommandTest, not_on_windows, slot
from releases import FIRST_EXTRA_LINE, MANUAL, SOUNDS, below, bms, bmson, channel, line_of, release


def silence(seconds):
    rate = 1000
    return sounds.riff(sounds.format_chunk(rate=rate), sounds.chunk(b"data", bytes(2 * round(seconds * rate))))


class ChecklistTest(CommandTest):
    def advice(self, files):
        """For a release with these files added or replaced. Given bytes, they are its chart."""
        folder = tempfile.mkdtemp(dir=".")
        self.write(folder, release({"a.bms": files} if isinstance(files, bytes) else files))
        return self.report("check", folder)["advice"]

    def assert_advice(self, files, rule, saying, file="a.bms", line=0, count=1):
        advice = self.advice(files)
        self.assertEqual([(a["rule"], a["file"], a["line"], a["count"]) for a in advice], [(rule, file, line, count)])
        self.assertIn(saying, advice[0]["message"])

    def assert_none(self, files):
        self.assertEqual(self.advice(files), [])


class Headers(ChecklistTest):
    def test_no_title_fires(self):
        self.assert_advice(bms(TITLE=None), "no-title", "no #TITLE")
        self.assert_advice(bms(TITLE="\u3000"), "no-title", "no #TITLE")
        self.assert_advice({"b.bmson": bmson(title="")}, "no-title", "no info.title", "b.bmson")

    def test_no_title_spares_one_in_every_branch(self):
        self.assert_none(bms("#RANDOM 2", "#IF 1", "#TITLE A", "#ELSE", "#TITLE B", "#ENDIF", TITLE=None))

    def test_no_artist_fires(self):
        self.assert_advice(bms(ARTIST=None, SUBARTIST="obj: me"), "no-artist", "no #ARTIST")
        self.assert_advice({"b.bmson": bmson(artist=None)}, "no-artist", "no info.artist", "b.bmson")

    def test_no_artist_spares_one_in_shift_jis(self):
        self.assert_none(bms(ARTIST="作曲者", encoding="cp932"))

    def test_no_total_fires(self):
        self.assert_advice(bms(TOTAL=None), "no-total", "no #TOTAL")
        self.assert_advice(bms(TOTAL=0), "no-total", "no #TOTAL")

    def test_no_total_spares_bmson_and_any_spelling(self):
        self.assert_none({"a.bms": bms("#total:300", TOTAL=None), "b.bmson": bmson()})

    def test_no_rank_fires(self):
        self.assert_advice(bms(RANK=None), "no-rank", "no #RANK")

    def test_no_rank_spares_zero_and_a_percentage(self):
        self.assert_none(bms(RANK=0))
        self.assert_none(bms(RANK=None, DEFEXRANK=80))

    def test_no_level_fires(self):
        self.assert_advice(bms(PLAYLEVEL=None), "no-level", "no #PLAYLEVEL")
        self.assert_advice({"b.bmson": bmson(level=None)}, "no-level", "no info.level", "b.bmson")

    def test_no_level_spares_zero_and_text(self):
        self.assert_none(bms(PLAYLEVEL=0))
        self.assert_none(bms(PLAYLEVEL="???"))

    def test_no_difficulty_fires(self):
        self.assert_advice(bms(DIFFICULTY=None, TITLE="Hyperion"), "no-difficulty", "no #DIFFICULTY")
        self.assert_advice(bms(DIFFICULTY=0), "no-difficulty", "is 0", line=line_of("DIFFICULTY"))

    def test_no_difficulty_spares_a_title_that_tells_it(self):
        self.assert_none(bms(DIFFICULTY=None, TITLE="Song [HYPER]"))
        self.assert_none(bms(DIFFICULTY=None, SUBTITLE="-another-"))

    def test_odd_total_fires(self):
        for total in (129, 781):
            saying = f"the total is {total}, and the default for 2 notes is 260"
            self.assert_advice(bms(TOTAL=total), "odd-total", saying, line=line_of("TOTAL"))
        self.assert_advice({"b.bmson": bmson(total=20)}, "odd-total", "the total is 52,", "b.bmson")

    def test_odd_total_spares_half_to_three_times_the_default(self):
        self.assert_none(bms(TOTAL=130))
        self.assert_none(bms(TOTAL=780))
        # The default for 1,002 notes is 461.
        self.assert_none(bms(*(f"#{measure:03}13:" + "01" * 20 for measure in range(1, 51)), TOTAL=1380))


class Notes(ChecklistTest):
    def test_silent_note_fires(self):
        saying = "measure 3 has no #WAV0Z, and 2 more"
        chart = bms("#00413:0Z0Z", "#00314:0Z")
        self.assert_advice(chart, "silent-note", saying, line=FIRST_EXTRA_LINE + 1, count=3)
        self.assert_advice(bms("#00353:0Z0Z"), "silent-note", "#WAV0Z", line=FIRST_EXTRA_LINE)
        self.assert_advice(bms("#00313:0z", "#BASE 62"), "silent-note", "#WAV0z", line=FIRST_EXTRA_LINE)
        nameless = bmson(channel("kick.wav", 960), channel("", 1920))
        self.assert_advice({"b.bmson": nameless}, "silent-note", "measure 2", "b.bmson")

    def test_silent_note_spares_what_is_not_played_or_has_a_warning(self):
        background, invisible, mine, tail = "#00301:0Z", "#00331:0Z", "#003D2:0Z", "#00411:01ZZ"
        self.assert_none(bms(background, invisible, mine, tail, LNOBJ="ZZ"))
        self.assert_none(bms("#00313:03", WAV03="missing.wav"))

    def test_silent_note_spares_a_chart_without_keysounds(self):
        self.assert_none(bms("#00101:0102", notes=[f"#{measure:03}11:" + "ZZ" * 10 for measure in range(1, 11)]))

    def test_note_at_start_fires(self):
        self.assert_advice(bms("#00013:01"), "note-at-start", "0.00 seconds", line=FIRST_EXTRA_LINE)
        self.assert_advice(bms("#00053:0001000000010000"), "note-at-start", "0.25 seconds", line=FIRST_EXTRA_LINE)
        self.assert_advice(bms("#00002:0.125"), "note-at-start", "0.25 seconds", line=FIRST_EXTRA_LINE - 2)

    def test_note_at_start_spares_the_background_and_half_a_second(self):
        self.assert_none(bms("#00001:01", "#00033:01", "#00013:00010000"))

    def test_overlapping_notes_fires(self):
        rule = "overlapping-notes"
        self.assert_advice(bms("#00111:020002"), rule, "measure 1 lies on another", line=FIRST_EXTRA_LINE)
        self.assert_advice(bms("#00111:0002" + "00" * 248), rule, "under 10 ms", line=FIRST_EXTRA_LINE)
        inside = bms("#00353:01", "#00553:01", "#00413:0202")
        self.assert_advice(inside, rule, "measure 4 lies inside a long note", line=FIRST_EXTRA_LINE + 2, count=2)

    def test_overlapping_notes_fires_in_bmson(self):
        chart = bmson(channel("kick.wav", 960), channel("snare.wav", 962))
        self.assert_advice({"b.bmson": chart}, "overlapping-notes", "under 10 ms", "b.bmson")

    def test_overlapping_notes_spares_chords_overlaid_lines_and_layers(self):
        self.assert_none(bms("#00112:02", "#00111:0002", "#00131:02", "#00101:01", "#00101:01"))
        self.assert_none(bms("#00111:0002" + "00" * 198))
        self.assert_none(bms("#00313:01ZZ", "#00353:000000000000" + "0101", LNOBJ="ZZ"))
        self.assert_none(bms("#RANDOM 2", "#IF 1", "#00313:01", "#ENDIF", "#IF 2", "#00313:02", "#ENDIF"))
        self.assert_none({"b.bmson": bmson(channel("kick.wav", 960), channel("snare.wav", 960))})

    def test_a_slip_in_another_branch_is_found_with_its_draw(self):
        chart = bms("#RANDOM 3", "#IF 3", "#00313:0Z", "#ENDIF")
        self.assert_advice(chart, "silent-note", "when #RANDOM draws 3", line=FIRST_EXTRA_LINE + 2)


class Definitions(ChecklistTest):
    def test_unused_definition_fires(self):
        files = {"a.bms": bms("#WAV03 kick.wav", "#BMP01 back.bmp"), "back.bmp": pictures.plain_bmp()}
        self.assert_advice(files, "unused-definition", "kick.wav, and 1 more", line=FIRST_EXTRA_LINE, count=2)

    def test_unused_definition_spares_what_any_chart_or_branch_uses(self):
        self.assert_none({"a.bms": bms(WAV03="kick.wav"), "b.bms": bms("#00313:03", WAV03="kick.wav")})
        self.assert_none(bms("#RANDOM 2", "#IF 2", "#00333:03", "#ENDIF", WAV03="kick.wav", WAV00="kick.wav"))
        cropped = bms("#BMP01 back.bmp", "#BGA02 01 0 0 2 2 0 0", "#00104:02")
        self.assert_none({"a.bms": cropped, "back.bmp": pictures.plain_bmp()})

    def test_unused_definition_spares_one_in_twenty(self):
        definitions = [f"#WAV{slot(number)} kick.wav" for number in range(3, 21)]
        self.assert_none(bms(*definitions, "#00301:" + "".join(map(slot, range(3, 20)))))

    def test_long_sound_fires_once_for_a_file(self):
        files = {"b.bms": bms("#00313:02"), "snare.wav": silence(60.1)}
        self.assert_advice(files, "long-sound", "snare.wav lasts 60.1 seconds", line=line_of("WAV02"))

    def test_long_sound_spares_a_minute_a_preview_and_bmson(self):
        self.assert_none({"snare.wav": silence(60), "preview.wav": silence(61)})
        self.assert_none({"b.bmson": bmson(channel("long.wav", 960)), "long.wav": silence(61)})


class Charts(ChecklistTest):
    def test_duplicate_chart_fires_however_it_was_saved(self):
        for copy in (bms(), b"\xef\xbb\xbfA comment\n" + bms().replace(b"\r\n", b"\n"), bms(encoding="utf-16")):
            self.assert_advice({"b.bms": copy}, "duplicate-chart", "the same chart as a.bms", "b.bms")

    def test_duplicate_chart_spares_another_lane_level_or_branch(self):
        self.assert_none({"b.bms": bms(notes=["#00111:01", "#00213:02"]), "c.bms": bms(PLAYLEVEL=4)})
        branch = ("#RANDOM 2", "#IF 2")
        self.assert_none({"a.bms": bms(*branch, "#00313:01", "#ENDIF"), "b.bms": bms(*branch, "#00314:01", "#ENDIF")})

    def test_headers_differ_fires_on_the_odd_one_out(self):
        for header, value in (("TITLE", "Snog"), ("TITLE", "Song 2"), ("ARTIST", "Somebody"), ("GENRE", "Rock")):
            files = {"a.bms": bms(**{header: value}), "b.bms": bms(), "c.bms": bms(PLAYLEVEL=4)}
            saying = f'the {header.lower()} is "{value}", and in b.bms'
            self.assert_advice(files, "headers-differ", saying, line=line_of(header))

    def test_headers_differ_spares_labels_and_credits(self):
        titles = ["Song [HYPER]", "Song(7keys)", "Song -Another-", "Song～黒～", "Song 14keys", "SONG EX", "Song【穴】"]
        artists = ["Someone / obj: me", "Someone obj.me", "Someone (BGA: you)"]
        charts = [bms(TITLE=title) for title in titles] + [bms(ARTIST=artist) for artist in artists]
        self.assert_none({f"{number}.bms": chart for number, chart in enumerate(charts)})


class Files(ChecklistTest):
    @not_on_windows("names that it refuses")
    def test_unportable_name_fires(self):
        reasons = {
            "what?.txt": "Windows refuses",
            "aux.txt": "Windows refuses",
            "notes./a.txt": "Windows refuses",
            "노래.txt": 'Shift-JIS has no "노"',
            "café.txt": 'Shift-JIS has no "é"',
        }
        for name, saying in reasons.items():
            self.assert_advice({name: b"text"}, "unportable-name", saying, name)
        self.assert_advice({"か\u3099.txt": b"text"}, "unportable-name", "its mark apart", "が.txt")

    def test_unportable_name_fires_on_twins_in_case(self):
        self.write(".", {"song.zip": zip_archive(release({"READ.txt": b"one", "read.txt": b"two"}))})
        (item,) = self.report("check", "song.zip")["advice"]
        self.assertEqual((item["rule"], item["file"]), ("unportable-name", "read.txt"))

    def test_unportable_name_spares_japanese_and_blanks(self):
        self.assert_none({name: b"text" for name in ("説明 (1).txt", "ｷｯｸ①.txt", "a～b.txt", "auxiliary.txt")})

    def test_stray_file_fires(self):
        for name in ("a.bms.bak", "a.bms~", "bga/Thumbs.db", ".DS_Store", "._a.bms", "kick - コピー.wav", "kick.wav.asd"):
            self.assert_advice({name: b"left over"}, "stray-file", "leave it out", name)

    def test_stray_file_fires_once_for_a_folder(self):
        files = {"v1.old/a.txt": b"1", "v1.old/b/c.txt": b"2"}
        self.assert_advice(files, "stray-file", "the whole folder v1.old", "v1.old/a.txt")

    def test_stray_file_fires_on_what_macos_zips_beside_the_song(self):
        self.write("event", {"song.zip": zip_archive({**below("song", release()), "__MACOSX/song/._a.bms": b"x"})})
        for report in (self.report("check", "event/song.zip"), *self.report("check", "-r", "event")):
            self.assertEqual([(a["rule"], a["file"]) for a in report["advice"]], [("stray-file", "__MACOSX/")])
        self.assertEqual(self.report("check", "event/song.zip", "--exclude", "__MACOSX")["advice"], [])

    def test_stray_file_spares_documents_and_what_a_chart_plays(self):
        played = {"a.bms": bms(WAV02="kick - Copy.wav"), "kick - Copy.wav": SOUNDS["kick.wav"]}
        self.assert_none({**played, "readme.txt": b"text", "bakery.txt": b"text", "old/notes.txt": b"text"})

    def test_project_file_fires(self):
        for name in ("song.flp", "bga/Cover.PSD", "movie.aep", "fees.xlsx", "contract.pdf"):
            self.assert_advice({name: b"private"}, "project-file", "unless you mean to publish it", name)
        files = {"song.logicx/a": b"1", "song.logicx/b": b"2"}
        self.assert_advice(files, "project-file", "the whole folder song.logicx", "song.logicx/a")

    def test_project_file_spares_what_is_for_readers_and_what_a_chart_names(self):
        named = {"a.bms": bms(STAGEFILE="cover.psd"), "cover.psd": b"8BPS"}
        self.assert_none({**named, "README.pdf": b"text", "license.rtf": b"text", "flp.txt": b"text"})


class ChartFile(CommandTest):
    def test_a_chart_is_checked_with_what_it_names_and_nothing_else(self):
        slip = bms("#00313:03", WAV03="gone.wav", WAV04="spare.wav", TOTAL=None)
        others = {"other.bms": bms(WAV01="lost.wav"), "spare.wav": SOUNDS["kick.wav"], "tax.pdf": b"x", "a.bak": b"x"}
        others[".env"] = b"x"
        self.write("song", release({"slip.bms": slip, **others}))
        report = self.report("check", "song/slip.bms")
        self.assertEqual([(a["file"], a["message"]) for a in report["missing"]], [("slip.bms", "gone.wav is missing")])
        self.assertEqual(([a["rule"] for a in report["advice"]], report["unused"]), (["no-total"], []))
        self.fails("check", "song/slip.bms", "--strict", saying="1 warning under --strict")
        self.assertIn("song/a.bms: 1 chart, 2 sounds", self.bmspack("check", "song/a.bms", "--pedantic").out)

    def test_its_sounds_are_decoded_and_found_above_it(self):
        self.write("song", release({"extra/b.bms": bms(), "snare.wav": b"no sound"}))
        report = self.report("check", "b.bms", cwd="song/extra")
        self.assertEqual(([a["file"] for a in report["undecodable"]], report["missing"]), (["snare.wav"], []))

    def test_a_chart_that_cannot_be_read_fails_though_its_fellows_can(self):
        self.write("song", release({"empty.bms": b""}))
        self.fails("check", "song/empty.bms", saying="empty.bms")


class Reporting(ChecklistTest):
    def test_each_rule_of_the_manual_has_both_tests(self):
        rules = re.findall(r"^\| `([a-z-]+)` \|", MANUAL.read_text("utf-8"), re.M)
        tests = " ".join(name for group in ChecklistTest.__subclasses__() for name in vars(group))
        self.assertIn("no-title", rules)
        for rule in rules:
            self.assertIn(f"test_{rule.replace('-', '_')}_fires", tests)
            self.assertIn(f"test_{rule.replace('-', '_')}_spares", tests)

    def test_the_sample_song_passes(self):
        self.assertEqual(self.report("check", SAMPLE_SONG, "--pedantic")["advice"], [])

    def test_advice_fails_only_pedantic(self):
        self.write("song", release({"a.bms": bms("#00313:0Z")}))
        shown = self.bmspack("check", "song", "--strict").out
        self.assertIn(f"a.bms:{FIRST_EXTRA_LINE}: silent-note: a note in measure 3 has no #WAV0Z: define the", shown)
        self.fails("check", "song", "--pedantic", saying="0 warnings and 1 piece of advice")

    def test_a_warning_fails_pedantic_too(self):
        self.write("song", release({"a.bms": bms(WAV02="missing.wav")}))
        self.fails("check", "song", "--pedantic", saying="1 warning and 0 pieces of advice")

    def test_repeats_are_folded_and_still_counted(self):
        charts = {f"{number}.bms": bms(TOTAL=None, PLAYLEVEL=number) for number in range(5)}
        advice = self.advice(charts)
        self.assertEqual([(a["file"], a["count"]) for a in advice], [("0.bms", 1), ("1.bms", 1), ("2.bms", 3)])
        self.assertIn("likewise 3.bms, 4.bms", advice[-1]["message"])
        strays = self.advice({f"{number}.bak": b"old" for number in range(200)})
        self.assertEqual((len(strays), sum(item["count"] for item in strays)), (10, 200))

    def test_an_archive_and_a_pack_get_the_advice_of_their_folder(self):
        files = release({"a.bms": bms("#00013:0Z", RANK=None), "snare.wav": silence(61), "Thumbs.db": b"x"})
        self.write(".", {**below("song", files), "song.zip": zip_archive(below("song", files))})
        self.bmspack("song")
        self.bmspack("song", "--profile", "instant", "-o", "instant.ck")
        expected = self.report("check", "song")["advice"]
        rules = ["no-rank", "silent-note", "long-sound", "note-at-start", "stray-file"]
        self.assertEqual([item["rule"] for item in expected], rules)
        for source in ("song.zip", "song.ck", "instant.ck"):
            self.assertEqual(self.report("check", source)["advice"], expected, source)

    def test_text_from_a_song_cannot_steer_the_terminal(self):
        self.write("song", release({"b.bms": bms(TITLE="x\x1b[2J"), "\x1b[2J.bak": b"x"}))
        shown = self.bmspack("check", "song").out
        self.assertIn('"x\\x1B[2J"', shown)
        self.assertNotIn("\x1b", shown)


if __name__ == "__main__":
    unittest.main()
