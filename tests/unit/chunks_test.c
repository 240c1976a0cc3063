/* The generic reader and writer, and a game's chunks beside a song. */
#include <bmspack/history.h>

#include "chunkspec/base/deflate.h"
#include "chunkspec/writer.h"
#include "tests/support/support.h"

#include <stdio.h>

static void hash32_matches_the_published_vectors(void **state) {
    (void)state;
    assert_int_equal(bpk_hash32(""), 0);
    assert_int_equal(bpk_hash32("a"), 0x4DB26158);
    assert_int_equal(bpk_hash32("123456789"), 0x815E9BD3);
    assert_int_equal(bpk_hash32("kick.wav"), 0xF41BBDF1);
    assert_int_equal(bpk_hash32("ソロ表.wav"), 0x88529FFC);
}

static bpk_writer *write_into(byte_buffer *bytes) {
    bpk_writer *writer;
    assert_ok(bpk_writer_open(bpki_write_to_buffer, bytes, NULL, &writer, &error));
    return writer;
}

static bpk_reader *finish_and_read(bpk_writer *writer, const byte_buffer *bytes) {
    assert_ok(bpk_writer_finish(writer, &error));
    bpk_writer_close(writer);
    bpk_reader *reader;
    assert_ok(bpk_reader_open_memory(bytes->data, bytes->size, NULL, &reader, &error));
    assert_ok(bpk_reader_verify(reader, &error));
    return reader;
}

static void assert_holds(const bpk_reader *reader, const bpk_chunk *chunk, const void *expected, size_t size) {
    require(chunk);
    assert_int_equal(chunk->size, size);
    void *found = malloc(size + 1);
    assert_ok(bpk_reader_read(reader, chunk, found, size, &error));
    assert_true(size == 0 || memcmp(found, expected, size) == 0);
    free(found);
}

/* Makes the same tree from the same seed: into `writer` if there is one, and else by checking `chunk` and `file`. */
static void walk_random_tree(uint64_t *seed, int depth, bpk_writer *writer, const bpk_reader *reader,
                             const bpk_chunk *chunk, const uint8_t *file) {
    for (uint32_t left = depth ? random_below(seed, 5) : 80; left > 0; left--) {
        char name[16];
        (void)snprintf(name, sizeof name, "n%u", left);
        bool is_container = depth < 5 && random_below(seed, 3) == 0;
        uint16_t type =
            is_container ? BPK_GAME_CONTAINER(random_below(seed, 8192)) : BPK_GAME_LEAF(random_below(seed, 8192));
        byte_buffer data = make_pixels(random_below(seed, 200) ? random_below(seed, 30) : 300000, 1, *seed);
        uint32_t flags = random_below(seed, 2);
        if (writer) {
            assert_ok(is_container ? bpk_writer_begin(writer, type, name, &error)
                                   : bpk_writer_add(writer, type, name, data.data, data.size, flags, &error));
        } else {
            require(chunk);
            assert_true(chunk->type == type && strcmp(chunk->name, name) == 0);
            assert_true(!chunk->parent || bpk_reader_find(reader, chunk->parent, type, name) == chunk);
            assert_memory_equal(file + chunk->offset, "CK", 2);
            assert_int_equal(load_little_endian(file + chunk->offset + 2, 4), chunk->stored_size);
            assert_int_equal(load_little_endian(file + chunk->offset + 8, 4), bpk_hash32(name));
        }
        if (is_container) {
            walk_random_tree(seed, depth + 1, writer, reader, chunk ? chunk->first_child : NULL, file);
            assert_ok(writer ? bpk_writer_end(writer, &error) : BPK_OK);
        } else if (!writer) {
            assert_holds(reader, chunk, data.data, data.size);
        }
        chunk = chunk ? chunk->next_sibling : NULL;
        bpki_buffer_free(&data);
    }
    assert_null(chunk);
}

static void random_trees_come_back_and_copy_unchanged(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        byte_buffer bytes = {0}, copy = {0};
        bpk_writer *writer = write_into(&bytes);
        walk_random_tree(&(uint64_t){seed}, 0, writer, NULL, NULL, NULL);
        bpk_reader *reader = finish_and_read(writer, &bytes);
        walk_random_tree(&(uint64_t){seed}, 0, NULL, reader, bpk_reader_first(reader), bytes.data);
        writer = write_into(&copy);
        assert_ok(bpk_writer_copy(writer, reader, NULL, &error));
        bpk_reader_close(finish_and_read(writer, &copy));
        assert_int_equal(copy.size, bytes.size);
        assert_memory_equal(copy.data, bytes.data, bytes.size);
        bpk_reader_close(reader);
        bpki_buffer_free(&bytes);
        bpki_buffer_free(&copy);
    }
}

static void lookup_goes_by_type_name_and_parent_not_by_hash(void **state) {
    (void)state;
    byte_buffer bytes = {0};
    bpk_writer *writer = write_into(&bytes);
    assert_ok(bpk_writer_add(writer, BPK_GAME_LEAF(1), "aspjwwk.wav", "1", 1, 0, &error));
    assert_ok(bpk_writer_add(writer, BPK_GAME_LEAF(2), "rnrsgud.wav", "2", 1, 0, &error));
    assert_ok(bpk_writer_add(writer, BPK_GAME_LEAF(1), "rnrsgud.wav", "3", 1, 0, &error));
    assert_ok(bpk_writer_begin(writer, BPK_GAME_CONTAINER(1), "large", &error));
    for (int i = 0; i < 100; i++) {
        assert_ok(bpk_writer_add(writer, BPK_GAME_LEAF(1), i == 90 ? "rnrsgud.wav" : "", "4", 1, 0, &error));
    }
    assert_ok(bpk_writer_end(writer, &error));
    bpk_reader *reader = finish_and_read(writer, &bytes);
    const bpk_chunk *large = bpk_reader_find(reader, NULL, BPK_GAME_CONTAINER(1), "large");
    assert_holds(reader, bpk_reader_find(reader, NULL, BPK_GAME_LEAF(1), "rnrsgud.wav"), "3", 1);
    assert_holds(reader, bpk_reader_find(reader, large, BPK_GAME_LEAF(1), "rnrsgud.wav"), "4", 1);
    assert_null(bpk_reader_find(reader, large, BPK_GAME_LEAF(1), "aspjwwk.wav"));
    assert_int_equal(bpk_reader_read(reader, NULL, NULL, 0, NULL), BPK_ERROR_NOT_FOUND);
    assert_int_equal(bpk_reader_read(reader, large, NULL, 0, NULL), BPK_ERROR_ARGUMENT);
    assert_int_equal(bpk_reader_read(reader, large->first_child, NULL, 0, NULL), BPK_ERROR_ARGUMENT);
    bpk_reader_close(reader);
    bpki_buffer_free(&bytes);
}

static void a_misused_writer_never_finishes(void **state) {
    (void)state;
    for (int mistake = 0; mistake < 4; mistake++) {
        byte_buffer bytes = {0};
        bpk_writer *writer = write_into(&bytes);
        bpk_result result = mistake == 0   ? bpk_writer_add(writer, CHUNK_SOUND, "", "", 0, 0, NULL)
                            : mistake == 1 ? bpk_writer_begin(writer, BPK_GAME_LEAF(1), "", NULL)
                            : mistake == 2 ? bpk_writer_end(writer, NULL)
                                           : bpk_writer_begin(writer, BPK_GAME_CONTAINER(1), "left open", NULL);
        assert_int_equal(result, mistake == 3 ? BPK_OK : BPK_ERROR_ARGUMENT);
        assert_int_equal(bpk_writer_finish(writer, NULL), BPK_ERROR_ARGUMENT);
        bpk_writer_close(writer);
        bpki_buffer_free(&bytes);
    }
}

/* Rewrites the song's pack with a container of `type` after it, which holds a leaf of `inner_type`. */
static void append_chunks(test_song *song, uint16_t type, uint16_t inner_type) {
    song_add_text(song, "a.bms", "#WAV01 k.wav\n#00111:01");
    song_add_sound(song, "k.wav", 100, 1, 1);
    bpk_pack *pack = song_pack(song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED);
    byte_buffer bytes = {0};
    chunk_payload payload = {0};
    bpki_payload_add(&payload, "data", 4, LEVEL_STORE);
    bpk_writer *writer = write_into(&bytes);
    assert_ok(bpk_writer_copy(writer, bpk_pack_reader(pack), NULL, &error));
    assert_ok(bpki_writer_begin(writer, type, "outer", &error));
    assert_ok(bpki_writer_add(writer, inner_type, "k.wav", (byte_cursor){0}, &payload, &error));
    assert_ok(bpk_writer_end(writer, &error));
    assert_ok(bpk_writer_finish(writer, &error));
    bpk_writer_close(writer);
    bpk_pack_close(pack);
    write_whole_file(song->pack_path, bytes.data, bytes.size);
    bpki_payload_free(&payload);
    bpki_buffer_free(&bytes);
}

static void assert_song_and_chunks(const char *path, uint16_t type, uint16_t inner_type, uint32_t chart_count) {
    bpk_pack *pack;
    bpk_chart *chart;
    assert_ok(bpk_pack_open_file(path, NULL, &pack, &error));
    assert_ok(bpk_chart_load(pack, "a.bms", NULL, &chart, &error));
    assert_int_equal(bpk_pack_summary(pack)->chart_count, chart_count);
    assert_int_equal(bpk_file_get_info(pack, bpk_chart_sound_slot(chart, 1)->file)->frame_count, 100);
    const bpk_reader *reader = bpk_pack_reader(pack);
    assert_ok(bpk_reader_verify(reader, &error));
    const bpk_chunk *outer = bpk_reader_find(reader, NULL, type, "outer");
    require(outer);
    assert_holds(reader, bpk_reader_find(reader, outer, inner_type, "k.wav"), "data", 4);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
}

static void chunks_of_games_and_of_later_versions_are_skipped_and_kept(void **state) {
    (void)state;
    const uint16_t types[][2] = {
        {BPK_GAME_CONTAINER(1) | BPK_TYPE_MUST_UNDERSTAND, BPK_GAME_LEAF(2) | BPK_TYPE_MUST_UNDERSTAND},
        {0x9234, 0x1235 | BPK_TYPE_MUST_UNDERSTAND},
        {0x9234, CHUNK_SOUND}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        test_song song = song_create();
        append_chunks(&song, types[i][0], types[i][1]);
        assert_song_and_chunks(song.pack_path, types[i][0], types[i][1], 1);
        bpk_packer_options options = {
            .struct_size = sizeof options, .profile = BPK_PROFILE_INSTANT, .layout = BPK_LAYOUT_LINEAR};
        assert_ok(bpk_packer_pack(song.pack_path, song.pack_path, &options, &error));
        assert_song_and_chunks(song.pack_path, types[i][0], types[i][1], 1);
        char extra[320];
        (void)snprintf(extra, sizeof extra, "%s/b.bms", song.folder);
        song_add_text(&song, "b.bms", "#00111:01");
        assert_ok(bpk_packer_add(song.pack_path, (const char *[]){extra}, 1, NULL, &error));
        assert_song_and_chunks(song.pack_path, types[i][0], types[i][1], 2);
        song_remove(&song);
    }
}

static void count_status(void *counts, const bpk_song_outcome *outcome) {
    ((unsigned *)counts)[outcome->status]++;
}

/* The song's folder is the root, and the folder that holds it and its pack the library. */
static void assert_library_run(const test_song *song, uint32_t flags, bpk_song_status expected) {
    unsigned counts[BPK_SONG_ADDED + 1] = {0};
    bpk_packer_options options = {.struct_size = sizeof options, .flags = flags, .user = counts};
    assert_ok(bpk_packer_pack_library(song->folder, song->root, &options, count_status, &error));
    assert_int_equal(counts[expected], 1);
}

static void count_version(void *count, const bpk_history_version *version) {
    (void)version;
    ++*(unsigned *)count;
}

static unsigned count_versions(const test_song *song) {
    unsigned count = 0;
    bpk_packer_options options = {.struct_size = sizeof options, .user = &count};
    assert_ok(bpk_history_list(song->pack_path, &options, count_version, &error));
    return count;
}

static void a_library_run_carries_a_games_chunks_over(void **state) {
    (void)state;
    test_song song = song_create();
    append_chunks(&song, BPK_GAME_CONTAINER(1), BPK_GAME_LEAF(2));
    assert_library_run(&song, 0, BPK_SONG_UNCHANGED);
    assert_library_run(&song, BPK_PACKER_REPACK, BPK_SONG_PACKED);
    assert_song_and_chunks(song.pack_path, BPK_GAME_CONTAINER(1), BPK_GAME_LEAF(2), 1);
    song_add_text(&song, "b.bms", "#00111:01");
    assert_library_run(&song, 0, BPK_SONG_PACKED);
    assert_song_and_chunks(song.pack_path, BPK_GAME_CONTAINER(1), BPK_GAME_LEAF(2), 2);
    assert_library_run(&song, 0, BPK_SONG_UNCHANGED);
    assert_int_equal(count_versions(&song), 0);
    song_remove(&song);
}

static void a_damaged_chunk_of_a_game_does_not_stop_a_library_run(void **state) {
    (void)state;
    test_song song = song_create();
    append_chunks(&song, BPK_GAME_CONTAINER(1), BPK_GAME_LEAF(2));
    byte_buffer bytes = read_whole_file(song.pack_path);
    bpk_reader *reader;
    assert_ok(bpk_reader_open_memory(bytes.data, bytes.size, NULL, &reader, &error));
    const bpk_chunk *leaf = bpk_reader_find(reader, NULL, BPK_GAME_LEAF(2), "k.wav");
    require(leaf);
    bytes.data[leaf->offset + leaf->stored_size - 1] ^= 1;
    write_whole_file(song.pack_path, bytes.data, bytes.size);
    assert_library_run(&song, 0, BPK_SONG_PACKED);
    assert_ok(bpk_packer_verify(song.pack_path, NULL, &error));
    assert_int_equal(count_versions(&song), 1);
    bpk_reader_close(reader);
    bpki_buffer_free(&bytes);
    song_remove(&song);
}

static void packing_the_unchanged_song_alone_keeps_a_games_chunks_in_the_history(void **state) {
    (void)state;
    test_song song = song_create();
    append_chunks(&song, BPK_GAME_CONTAINER(1), BPK_GAME_LEAF(2));
    assert_ok(bpk_packer_pack(song.folder, song.pack_path, NULL, &error));
    assert_ok(bpk_history_restore(song.pack_path, 1, NULL, &error));
    assert_song_and_chunks(song.pack_path, BPK_GAME_CONTAINER(1), BPK_GAME_LEAF(2), 1);
    song_remove(&song);
}

static void assert_needs_newer(const byte_buffer *bytes, const char *words) {
    bpk_pack *pack;
    bpk_error error;
    assert_int_equal(bpk_pack_open_memory(bytes->data, bytes->size, NULL, &pack, &error), BPK_ERROR_VERSION);
    assert_non_null(strstr(error.message, words));
}

static void what_must_be_understood_is_refused_and_says_so(void **state) {
    (void)state;
    test_song song = song_create();
    append_chunks(&song, 0x9234 | BPK_TYPE_MUST_UNDERSTAND, 0x1235);
    byte_buffer bytes = read_whole_file(song.pack_path);
    assert_needs_newer(&bytes, "must-understand chunk (type 0xD234) that needs a newer version");
    bytes.data[24] = 4;
    store_little_endian(bytes.data + 60, bpki_crc32(0, bytes.data, 60), 4);
    assert_needs_newer(&bytes, "features (0x4) of a newer version");
    bytes.data[20] = 3;
    store_little_endian(bytes.data + 60, bpki_crc32(0, bytes.data, 60), 4);
    assert_needs_newer(&bytes, "needs format version 3");
    bpki_buffer_free(&bytes);
    song_remove(&song);
}

static void a_pack_may_hold_no_song(void **state) {
    (void)state;
    byte_buffer bytes = {0};
    bpk_reader_close(finish_and_read(write_into(&bytes), &bytes));
    bpk_pack *pack;
    bpk_chart *chart;
    assert_ok(bpk_pack_open_memory(bytes.data, bytes.size, NULL, &pack, &error));
    assert_null(bpk_reader_first(bpk_pack_reader(pack)));
    assert_int_equal(bpk_pack_summary(pack)->chart_count, 0);
    assert_int_equal(bpk_chart_load(pack, NULL, NULL, &chart, NULL), BPK_ERROR_NOT_FOUND);
    bpk_pack_close(pack);
    bpki_buffer_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hash32_matches_the_published_vectors),
        cmocka_unit_test(random_trees_come_back_and_copy_unchanged),
        cmocka_unit_test(lookup_goes_by_type_name_and_parent_not_by_hash),
        cmocka_unit_test(a_misused_writer_never_finishes),
        cmocka_unit_test(chunks_of_games_and_of_later_versions_are_skipped_and_kept),
        cmocka_unit_test(a_library_run_carries_a_games_chunks_over),
        cmocka_unit_test(a_damaged_chunk_of_a_game_does_not_stop_a_library_run),
        cmocka_unit_test(packing_the_unchanged_song_alone_keeps_a_games_chunks_in_the_history),
        cmocka_unit_test(what_must_be_understood_is_refused_and_says_so),
        cmocka_unit_test(a_pack_may_hold_no_song),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
