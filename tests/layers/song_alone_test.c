/* Reads a song with bmspack_song and nothing above it. CMake links all of that library, so this does not even build if
 * any part of it needs the packer. */
#include "packer/song/media/store.h"
#include "packer/song/open/plan.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static const char wav[] =
    "RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1F\0\0\x80\x3E\0\0\2\0\x10\0data\4\0\0\0\1\0\2\0";
static const char chart[] = "#TITLE \x93\xFA\n#WAV01 KICK.ogg\n#WAV02 gone.wav\n#00111:0102\n";

static void put_file(const char *name, const char *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void count_missing(void *count, const bpk_finding *finding) {
    *(int *)count += finding->kind == BPK_FINDING_MISSING;
}

static void a_folder_is_listed_and_its_chart_compiled(void **state) {
    (void)state;
    char folder[] = "song-alone-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    put_file("a.bms", chart, sizeof chart - 1);
    put_file("kick.wav", wav, sizeof wav - 1);
    int missing_count = 0;
    song_source source = {.label = "."};
    song_reporter reporter = {.listener = {.hear = count_missing, .user = &missing_count}, .source = "."};
    song_plan plan;
    assert_int_equal(bpki_list_path(&source, ".", NULL, &reporter, NULL), BPK_OK);
    assert_int_equal(bpki_decode_names(&source, NULL), BPK_OK);
    assert_int_equal(bpki_plan_open(&plan, &source, &reporter, NULL), BPK_OK);
    assert_string_equal(plan.summary.charts[0].title, "\u65E5");
    assert_int_equal(plan.summary.charts[0].total_notes, 2);
    assert_int_equal(missing_count, 1);
    bpki_plan_close(&plan);
    bpki_source_close(&source);
    assert_int_equal(unlink("a.bms") | unlink("kick.wav") | chdir("..") | rmdir(folder), 0);
}

static void without_hooks_a_wav_stays_pcm_and_an_mp3_says_why_it_is_silent(void **state) {
    (void)state;
    stored_file file = {0};
    bpk_error fault;
    byte_cursor bytes = cursor_over(wav, sizeof wav - 1);
    assert_int_equal(bpki_store_with(NULL, bytes, EXPECT_SOUND, BPK_PROFILE_COMPACT, &file, &fault, NULL), BPK_OK);
    assert_int_equal(file.record.codec, CODEC_PCM);
    assert_int_equal(file.decoded_size, 4);
    bpki_stored_free(&file);
    bytes = cursor_over("\xFF\xFB\x90\x64", 4);
    assert_int_equal(bpki_store_with(NULL, bytes, EXPECT_SOUND, BPK_PROFILE_COMPACT, &file, &fault, NULL), BPK_OK);
    assert_int_equal(file.type, CHUNK_FILE);
    assert_non_null(strstr(fault.message, "this build cannot decode"));
    bpki_stored_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_is_listed_and_its_chart_compiled),
        cmocka_unit_test(without_hooks_a_wav_stays_pcm_and_an_mp3_says_why_it_is_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
