#include "format/code.h"
#include "tests/support.h"

static const char HEADER[] = {BML_FORMAT_VERSION, 'a'};
static const char SIMPLE_XML[] = DOCUMENT(TOP("<fire><bullet/></fire>"));

static bpk_result try_start(bml_library *library, const char *name) {
    bml_runner *runner = NULL;
    bpk_error error = {0};
    bpk_result result = bml_runner_start(library, name, &FIELD_HOST, &runner, &error);
    assert_int_equal(runner != NULL, result == BPK_OK);
    assert_int_equal(error.result, result);
    bml_runner_close(runner);
    return result;
}

static void add_leaf(test_pack *pack, uint16_t type, const char *name, const void *data, size_t size) {
    assert_int_equal(bpk_writer_add(pack->writer, type, name, data, size, BPK_WRITE_DEFLATE, NULL), BPK_OK);
}

static void begin_pattern(test_pack *pack) {
    begin_pack(pack);
    assert_int_equal(bpk_writer_begin(pack->writer, BML_CHUNK_PATTERN, PATTERN_NAME, NULL), BPK_OK);
}

static void finish_pattern(test_pack *pack) {
    assert_int_equal(bpk_writer_end(pack->writer, NULL), BPK_OK);
    finish_pack(pack);
}

/* The checksums of such a pack are right, so only the runner's own checks stand in the way. */
static bpk_result try_top_actions(const void *header, size_t header_size, size_t count, const void *code, size_t size) {
    test_pack pack;
    begin_pattern(&pack);
    add_leaf(&pack, header ? BML_CHUNK_HEADER : BPK_GAME_LEAF(1), BML_HEADER_NAME, header, header_size);
    add_leaf(&pack, BPK_GAME_LEAF(2), "top", "not code", 8);
    for (size_t i = 0; i < count; i++) {
        add_leaf(&pack, BML_CHUNK_ACTION, "top", code, size);
    }
    finish_pattern(&pack);
    bpk_result result = try_start(pack.library, PATTERN_NAME);
    close_pack(&pack);
    return result;
}

static bpk_result try_code(const bml_instruction *code, size_t count) {
    uint8_t bytes[4 * BML_MAX_VALUES * BML_INSTRUCTION_BYTES];
    for (size_t i = 0; i < count; i++) {
        bml_instruction_encode(&code[i], bytes + i * BML_INSTRUCTION_BYTES);
    }
    return try_top_actions(HEADER, sizeof HEADER, 1, bytes, count * BML_INSTRUCTION_BYTES);
}

typedef struct watched_pack {
    const bml_bytes *bytes;
    uint64_t read_count;
    uint64_t lowest_offset;
} watched_pack;

static bool watched_read(void *user, uint64_t offset, void *buffer, size_t size) {
    watched_pack *watched = user;
    watched->read_count++;
    watched->lowest_offset = offset < watched->lowest_offset ? offset : watched->lowest_offset;
    memcpy(buffer, watched->bytes->data + offset, size);
    return true;
}

static void open_two_patterns(test_pack *pack) {
    begin_pack(pack);
    assert_int_equal(bml_compile(pack->writer, "first", "a", SIMPLE_XML, strlen(SIMPLE_XML), NULL), BPK_OK);
    assert_int_equal(bml_compile(pack->writer, "second", "b", SIMPLE_XML, strlen(SIMPLE_XML), NULL), BPK_OK);
    finish_pack(pack);
}

static void only_the_pattern_in_use_is_read_and_only_once(void **state) {
    (void)state;
    test_pack pack;
    open_two_patterns(&pack);
    watched_pack watched = {.bytes = &pack.bytes};
    bpk_reader *reader = NULL;
    bml_library *library = NULL;
    assert_int_equal(bpk_reader_open_callback(watched_read, &watched, pack.bytes.size, NULL, &reader, NULL), BPK_OK);
    watched = (watched_pack){.bytes = &pack.bytes, .lowest_offset = UINT64_MAX};
    assert_int_equal(bml_library_open(reader, &library, NULL), BPK_OK);
    assert_int_equal(watched.read_count, 0);

    assert_int_equal(try_start(library, "second"), BPK_OK);
    assert_in_range(watched.lowest_offset, bpk_reader_find(reader, NULL, BML_CHUNK_PATTERN, "second")->offset,
                    pack.bytes.size);
    watched.read_count = 0;
    assert_int_equal(try_start(library, "second"), BPK_OK);
    assert_int_equal(watched.read_count, 0);
    bml_library_close(library);
    bpk_reader_close(reader);
    close_pack(&pack);
}

static void a_damaged_pattern_is_refused_and_its_neighbour_still_runs(void **state) {
    (void)state;
    test_pack pack;
    open_two_patterns(&pack);
    const bpk_chunk *first = bpk_reader_find(pack.reader, NULL, BML_CHUNK_PATTERN, "first");
    const bpk_chunk *top = bpk_reader_find(pack.reader, first, BML_CHUNK_ACTION, "top");
    pack.bytes.data[top->offset + top->stored_size - 10] ^= 1;
    assert_int_equal(try_start(pack.library, "first"), BPK_ERROR_CORRUPT);
    assert_int_equal(try_start(pack.library, "first"), BPK_ERROR_CORRUPT);
    assert_int_equal(try_start(pack.library, "second"), BPK_OK);
    close_pack(&pack);
}

static void an_unknown_name_or_a_missing_callback_is_refused(void **state) {
    (void)state;
    test_pack pack;
    open_two_patterns(&pack);
    assert_int_equal(try_start(pack.library, "third"), BPK_ERROR_NOT_FOUND);
    bml_host host = FIELD_HOST;
    host.speed_y = NULL;
    bml_runner *runner = NULL;
    assert_int_equal(bml_runner_start(pack.library, "first", &host, &runner, NULL), BPK_ERROR_ARGUMENT);
    close_pack(&pack);
}

static void unknown_chunks_in_a_pattern_are_skipped(void **state) {
    (void)state;
    assert_int_equal(try_top_actions(HEADER, sizeof HEADER, 1, "", 0), BPK_OK);
}

static void a_pattern_of_another_version_or_shape_is_refused(void **state) {
    (void)state;
    static const char LONG_HEADER[2 + BML_MAX_FILE_NAME] = {BML_FORMAT_VERSION};
    assert_int_equal(try_top_actions("\2", 1, 1, "", 0), BPK_ERROR_VERSION);
    assert_int_equal(try_top_actions(NULL, 0, 1, "", 0), BPK_ERROR_CORRUPT);
    assert_int_equal(try_top_actions(HEADER, 0, 1, "", 0), BPK_ERROR_CORRUPT);
    assert_int_equal(try_top_actions(LONG_HEADER, sizeof LONG_HEADER, 1, "", 0), BPK_ERROR_CORRUPT);
    assert_int_equal(try_top_actions(HEADER, sizeof HEADER, 0, "", 0), BPK_ERROR_CORRUPT);
    assert_int_equal(try_top_actions(HEADER, sizeof HEADER, BML_MAX_TOP_ACTIONS + 1, "", 0), BPK_ERROR_CORRUPT);
    assert_int_equal(try_top_actions(HEADER, sizeof HEADER, 1, "abc", 3), BPK_ERROR_CORRUPT);
}

static void code_that_would_leave_its_bounds_is_refused(void **state) {
    (void)state;
    const bml_instruction number = {.op = BML_OP_NUMBER};
    const bml_instruction wait = {.op = BML_OP_WAIT};
    assert_int_equal(try_code((bml_instruction[]){number, wait}, 2), BPK_OK);
    assert_int_equal(try_code(&number, 1), BPK_ERROR_CORRUPT);
    assert_int_equal(try_code(&wait, 1), BPK_ERROR_CORRUPT);
    assert_int_equal(try_code((bml_instruction[]){number, number, wait}, 3), BPK_ERROR_CORRUPT);
    assert_int_equal(try_code((bml_instruction[]){number, {.op = BML_OP_ADD}, wait}, 3), BPK_ERROR_CORRUPT);
    assert_int_equal(try_code(&(bml_instruction){.op = BML_OP_COUNT}, 1), BPK_ERROR_CORRUPT);
    assert_int_equal(try_code(&(bml_instruction){.op = BML_OP_ENTER, .index = 1}, 1), BPK_ERROR_CORRUPT);
    assert_int_equal(try_code((bml_instruction[]){number, {.op = BML_OP_SHOT_SPEED, .mode = BML_AIM}}, 2),
                     BPK_ERROR_CORRUPT);

    for (size_t depth = BML_MAX_VALUES; depth <= BML_MAX_VALUES + 1; depth++) {
        bml_instruction sum[2 * (BML_MAX_VALUES + 1)];
        for (size_t i = 0; i < 2 * depth - 1; i++) {
            sum[i] = i < depth ? number : (bml_instruction){.op = BML_OP_ADD};
        }
        sum[2 * depth - 1] = wait;
        assert_int_equal(try_code(sum, 2 * depth), depth == BML_MAX_VALUES ? BPK_OK : BPK_ERROR_CORRUPT);
    }
}

/* Copies the first pattern of `original`, with one byte of one of its chunks replaced. */
static void open_altered(test_pack *pack, const bpk_reader *original, const bpk_chunk *victim, size_t offset,
                         uint8_t value) {
    begin_pattern(pack);
    for (const bpk_chunk *leaf = bpk_reader_first(original)->first_child; leaf; leaf = leaf->next_sibling) {
        uint8_t bytes[1024];
        assert_int_equal(bpk_reader_read(original, leaf, bytes, sizeof bytes, NULL), BPK_OK);
        if (leaf == victim) {
            bytes[offset] = value;
        }
        assert_int_equal(bpk_writer_add(pack->writer, leaf->type, leaf->name, bytes, leaf->size, 0, NULL), BPK_OK);
    }
    finish_pattern(pack);
}

static bpk_result play_briefly(bml_library *library) {
    bml_runner *runner = NULL;
    bpk_result result = bml_runner_start(library, PATTERN_NAME, &FIELD_HOST, &runner, NULL);
    if (result != BPK_OK) {
        return result;
    }
    field *world = field_open(runner, 0.5, 1);
    for (int turn = 0; result == BPK_OK && turn < 6; turn++) {
        result = field_play_turn(world, NULL);
    }
    field_close(world);
    return result;
}

static void altered_code_is_refused_or_runs_to_an_orderly_end(void **state) {
    (void)state;
    static const char XML[] =
        "<bulletml><action label='top'><repeat><times>2</times><action>"
        "  <fire><direction>$rand</direction><bulletRef label='b'><param>3</param></bulletRef></fire><wait>1</wait>"
        "</action></repeat></action>"
        "<bullet label='b'><speed>-$1 / 2</speed><action>"
        "  <changeDirection><direction>1</direction><term>$1</term></changeDirection>"
        "</action><action><vanish/></action></bullet></bulletml>";
    static const uint8_t EXTREME_VALUES[] = {0, 1, 2, 3, 0x7F, 0xFF};
    test_pack original;
    open_compiled(&original, "a", XML, strlen(XML));
    size_t counts[BPK_ERROR_SOURCE + 1] = {0};
    size_t total = 0;
    for (const bpk_chunk *leaf = bpk_reader_first(original.reader)->first_child; leaf; leaf = leaf->next_sibling) {
        for (size_t offset = 0; offset < leaf->size; offset++) {
            bool is_op = offset % BML_INSTRUCTION_BYTES == 0;
            for (size_t i = 0; i < (is_op ? BML_OP_COUNT + 1 : sizeof EXTREME_VALUES); i++, total++) {
                test_pack altered;
                open_altered(&altered, original.reader, leaf, offset, is_op ? (uint8_t)i : EXTREME_VALUES[i]);
                counts[play_briefly(altered.library)]++;
                close_pack(&altered);
            }
        }
    }
    close_pack(&original);
    const bpk_result outcomes[] = {BPK_OK, BPK_ERROR_CORRUPT, BPK_ERROR_VERSION, BPK_ERROR_LIMIT, BPK_ERROR_SOURCE};
    for (size_t i = 0; i < sizeof outcomes / sizeof *outcomes; i++) {
        assert_int_not_equal(counts[outcomes[i]], 0);
        total -= counts[outcomes[i]];
    }
    assert_int_equal(total, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_pattern_in_use_is_read_and_only_once),
        cmocka_unit_test(a_damaged_pattern_is_refused_and_its_neighbour_still_runs),
        cmocka_unit_test(an_unknown_name_or_a_missing_callback_is_refused),
        cmocka_unit_test(unknown_chunks_in_a_pattern_are_skipped),
        cmocka_unit_test(a_pattern_of_another_version_or_shape_is_refused),
        cmocka_unit_test(code_that_would_leave_its_bounds_is_refused),
        cmocka_unit_test(altered_code_is_refused_or_runs_to_an_orderly_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
