/* Opening packs, their summaries and files, and how little each call reads. */
#include "chunkspec/format.h"
#include "packer/song/base/path.h"
#include "tests/support/support.h"

static test_song make_song(void) {
    test_song song = song_create();
    song_add_text(&song, "a.bms",
                  "#TITLE A\n#BPM 120\n#STAGEFILE cover.png\n#WAV01 late.wav\n#WAV02 early.ogg\n#WAV03 gone.wav\n"
                  "#WAV04 GONE2.wav\n#BMP01 movie.mpg\n#00211:01\n#00111:02\n#00103:F0");
    song_add_text(&song, "b.bms", "abc\n#RANDOM 2");
    song_add_sound(&song, "late.wav", 9000, 2, 1);
    song_add_sound(&song, "same.wav", 9000, 2, 1);
    song_add_sound(&song, "early.ogg", 9000, 1, 2);
    song_add_sound(&song, "preview.ogg", 400000, 2, 3);
    song_add_image(&song, "cover.png", 20, 10, 4);
    song_add_text(&song, "movie.mpg",
                  "a video that deflate could shrink, shrink, shrink, shrink, shrink, shrink, shrink");
    song_add_text(&song, "empty.txt", "");
    return song;
}

static void every_file_comes_back_in_both_layouts(void **state) {
    (void)state;
    test_song song = make_song();
    for (int layout = BPK_LAYOUT_NESTED; layout <= BPK_LAYOUT_LINEAR; layout++) {
        bpk_pack *pack = song_pack(&song, BPK_PROFILE_COMPACT, (bpk_layout)layout);
        assert_int_equal(bpk_pack_summary(pack)->file_count, 9);
        const bpk_file_info *info;
        for (bpk_file_id id = 0; (info = bpk_file_get_info(pack, id)); id++) {
            char *path = bpki_path_join(song.folder, info->name);
            byte_buffer original = read_whole_file(path);
            void *found = malloc(original.size + 1);
            assert_int_equal(bpk_file_find(pack, info->name), id);
            assert_int_equal(info->size, original.size);
            assert_ok(bpk_file_read(pack, id, found, original.size, &error));
            assert_memory_equal(found, original.data, original.size);
            free(found);
            free(path);
            bpki_buffer_free(&original);
        }
        assert_int_equal(bpk_file_find(pack, "LATE.wav"), BPK_NO_FILE);
        assert_int_equal(bpk_file_read(pack, BPK_NO_FILE, NULL, 0, NULL), BPK_ERROR_NOT_FOUND);
        assert_int_equal(bpk_file_read(pack, 0, NULL, 0, NULL), BPK_ERROR_ARGUMENT);
        bpk_pack_close(pack);
    }
    song_remove(&song);
}

static void the_summary_has_what_a_song_list_shows(void **state) {
    (void)state;
    test_song song = make_song();
    bpk_pack_close(song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED));
    bpk_summary *summary;
    assert_ok(bpk_summary_open_file(song.pack_path, NULL, &summary, &error));
    assert_string_equal(summary->cover, "cover.png");
    assert_string_equal(summary->preview, "preview.ogg");
    assert_true(summary->chart_count == 2 && summary->sound_count == 4 && summary->image_count == 1);
    assert_int_equal(summary->decoded_size, 9000 * 4 + 9000 * 2 + 400000 * 4 + 20 * 10 * 4);
    const bpk_chart_summary *chart = bpk_summary_chart(summary, 0);
    assert_string_equal(chart->title, "A");
    assert_true(chart->total_notes == 2 && chart->missing_files == 2 && chart->max_bpm == 240 &&
                chart->length_us == 4000000);
    assert_int_equal(bpk_summary_chart(summary, 1)->draw_count, 1);
    assert_null(bpk_summary_chart(summary, 2));
    bpk_summary_close(summary);
    song_remove(&song);
}

static void equal_files_and_vorbis_headers_are_stored_once_in_order_of_use(void **state) {
    (void)state;
    test_song song = make_song();
    song_add_sound(&song, "unused.ogg", 5000, 1, 7);
    bpk_pack *pack = song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_LINEAR);
    const bpk_reader *reader = bpk_pack_reader(pack);
    assert_int_equal(bpk_file_get_info(pack, bpk_file_find(pack, "same.wav"))->content,
                     bpk_file_find(pack, "late.wav"));
    assert_int_equal(bpk_reader_find(reader, NULL, CHUNK_SOUND, "same.wav")->stored_size, 12);
    assert_true(bpk_reader_find(reader, NULL, CHUNK_SOUND, "early.ogg")->offset <
                bpk_reader_find(reader, NULL, CHUNK_SOUND, "late.wav")->offset);
    int setups = 0, comments = 0;
    for (const bpk_chunk *chunk = bpk_reader_first(reader); chunk; chunk = chunk->next_sibling) {
        setups += chunk->type == CHUNK_VORBIS_SETUP;
        comments += chunk->type == CHUNK_VORBIS_COMMENT;
    }
    assert_int_equal(setups, 2); /* mono and stereo */
    assert_int_equal(comments, 1);
    bpk_pack_close(pack);
    song_remove(&song);
}

typedef struct counted_file {
    byte_buffer bytes;
    uint8_t *was_read;
} counted_file;

static bool read_and_mark(void *user, uint64_t offset, void *buffer, size_t size) {
    counted_file *file = user;
    require(offset + size <= file->bytes.size);
    memcpy(buffer, file->bytes.data + offset, size);
    memset(file->was_read + offset, 1, size);
    return true;
}

static size_t bytes_read_of(const counted_file *file, uint64_t offset, uint64_t size) {
    size_t count = 0;
    for (uint64_t i = offset; i < offset + size; i++) {
        count += file->was_read[i];
    }
    return count;
}

/* How many bytes have been read of the chunks whose types lie in this range, other than the one called `except`. */
static size_t read_of_types(const counted_file *file, const bpk_chunk *chunk, uint16_t first, uint16_t last,
                            const char *except) {
    size_t count = 0;
    for (; chunk; chunk = chunk->next_sibling) {
        bool counts = chunk->type >= first && chunk->type <= last && strcmp(chunk->name, except) != 0;
        count += counts ? bytes_read_of(file, chunk->offset, chunk->stored_size)
                        : read_of_types(file, chunk->first_child, first, last, except);
    }
    return count;
}

static void each_call_reads_only_what_it_needs(void **state) {
    (void)state;
    test_song song = make_song();
    for (int layout = BPK_LAYOUT_NESTED; layout <= BPK_LAYOUT_LINEAR; layout++) {
        bpk_pack_close(song_pack(&song, BPK_PROFILE_COMPACT, (bpk_layout)layout));
        counted_file file = {read_whole_file(song.pack_path), NULL};
        file.was_read = calloc(file.bytes.size, 1);
        bpk_summary *summary;
        assert_ok(bpk_summary_open_callback(read_and_mark, &file, file.bytes.size, NULL, &summary, &error));
        size_t summary_end = bytes_read_of(&file, 0, file.bytes.size);
        bpk_pack *pack;
        assert_ok(bpk_pack_open_callback(read_and_mark, &file, file.bytes.size, NULL, &pack, &error));
        const bpk_chunk *first = bpk_reader_first(bpk_pack_reader(pack));
        assert_int_equal(summary_end, first->offset + first->stored_size);
        assert_int_equal(read_of_types(&file, first, CHUNK_FILE, CHUNK_VORBIS_COMMENT, "?"), 0);

        bpk_chart *chart;
        assert_ok(bpk_chart_load(pack, "a.bms", NULL, &chart, &error));
        assert_int_equal(read_of_types(&file, first, CHUNK_FILE, CHUNK_VIDEO, "?"), 0);
        assert_int_equal(read_of_types(&file, first, CHUNK_BRANCHES, CHUNK_VORBIS_COMMENT, "a.bms"), 0);

        static int16_t samples[9000];
        assert_ok(
            bpk_sound_decode(pack, bpk_file_find(pack, "early.ogg"), BPK_SAMPLES_S16, samples, sizeof samples, &error));
        assert_int_equal(read_of_types(&file, first, CHUNK_FILE, CHUNK_VIDEO, "early.ogg"), 0);

        bpk_stream *stream;
        size_t frames;
        assert_ok(bpk_stream_open(pack, bpk_file_find(pack, "preview.ogg"), BPK_SAMPLES_S16, &stream, &error));
        assert_ok(bpk_stream_read(stream, samples, 100, &frames, &error));
        const bpk_chunk *preview = bpk_reader_find(bpk_pack_reader(pack), NULL, CHUNK_SOUND, "preview.ogg");
        assert_in_range(bytes_read_of(&file, preview->offset, preview->stored_size), 1, preview->stored_size * 3 / 4);
        bpk_stream_close(stream);
        bpk_chart_close(chart);
        bpk_pack_close(pack);
        bpk_summary_close(summary);
        free(file.was_read);
        bpki_buffer_free(&file.bytes);
    }
    song_remove(&song);
}

static void a_pack_opens_inside_another_file_and_a_video_lies_in_it_as_it_is(void **state) {
    (void)state;
    test_song song = make_song();
    bpk_pack_close(song_pack(&song, BPK_PROFILE_INSTANT, BPK_LAYOUT_NESTED));
    byte_buffer inner = read_whole_file(song.pack_path), outer = {0};
    put_bytes(&outer, "7 bytes", 7);
    put_buffer(&outer, &inner);
    put_text(&outer, "and more");
    write_whole_file(song.pack_path, outer.data, outer.size);
    bpk_pack *pack;
    assert_int_equal(bpk_pack_open_file(song.pack_path, NULL, &pack, NULL), BPK_ERROR_NOT_A_PACK);
    assert_ok(bpk_pack_open_file(
        song.pack_path, &(bpk_open_options){.struct_size = sizeof(bpk_open_options), .offset = 7}, &pack, &error));
    assert_ok(bpk_reader_verify(bpk_pack_reader(pack), &error));
    const bpk_file_info *video = bpk_file_get_info(pack, bpk_file_find(pack, "movie.mpg"));
    assert_int_equal(video->kind, BPK_FILE_VIDEO);
    assert_memory_equal(inner.data + video->offset, "a video that", 12);
    const void *view;
    assert_int_equal(bpk_media_view(pack, bpk_file_find(pack, "late.wav"), &view, NULL), BPK_ERROR_UNSUPPORTED);
    bpk_pack_close(pack);
    bpki_buffer_free(&inner);
    bpki_buffer_free(&outer);
    song_remove(&song);
}

static void options_of_an_earlier_or_later_version_are_taken(void **state) {
    (void)state;
    test_song song = make_song();
    bpk_pack *pack = song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED), *again;
    struct {
        bpk_open_options known;
        uint64_t later;
    } options = {{.struct_size = sizeof options}, 0};
    assert_ok(bpk_pack_open_file(song.pack_path, &options.known, &again, &error));
    bpk_pack_close(again);
    options.later = 1;
    assert_int_equal(bpk_pack_open_file(song.pack_path, &options.known, &again, NULL), BPK_ERROR_ARGUMENT);
    options.known = (bpk_open_options){.struct_size = offsetof(bpk_open_options, offset), .offset = 99};
    assert_ok(bpk_pack_open_file(song.pack_path, &options.known, &again, &error));
    bpk_pack_close(again);
    bpk_pack_close(pack);
    song_remove(&song);
}

static void skipping_checksums_hands_out_a_damaged_file(void **state) {
    (void)state;
    test_song song = make_song();
    bpk_pack *pack = song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED);
    bpk_file_id video = bpk_file_find(pack, "movie.mpg");
    byte_buffer bytes = read_whole_file(song.pack_path);
    bytes.data[bpk_file_get_info(pack, video)->offset] = 'A';
    bpk_pack_close(pack);
    for (int skips = 0; skips < 2; skips++) {
        bpk_open_options options = {.struct_size = sizeof options, .flags = skips ? BPK_OPEN_SKIP_CHECKSUMS : 0};
        assert_ok(bpk_pack_open_memory(bytes.data, bytes.size, &options, &pack, &error));
        char text[256];
        assert_int_equal(bpk_file_read(pack, video, text, sizeof text, NULL), skips ? BPK_OK : BPK_ERROR_CORRUPT);
        assert_true(!skips || memcmp(text, "A video that", 12) == 0);
        bpk_pack_close(pack);
    }
    bpki_buffer_free(&bytes);
    song_remove(&song);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_comes_back_in_both_layouts),
        cmocka_unit_test(the_summary_has_what_a_song_list_shows),
        cmocka_unit_test(equal_files_and_vorbis_headers_are_stored_once_in_order_of_use),
        cmocka_unit_test(each_call_reads_only_what_it_needs),
        cmocka_unit_test(a_pack_opens_inside_another_file_and_a_video_lies_in_it_as_it_is),
        cmocka_unit_test(skipping_checksums_hands_out_a_damaged_file),
        cmocka_unit_test(options_of_an_earlier_or_later_version_are_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
