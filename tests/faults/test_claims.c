/* Small packs that are crafted to claim more than they hold, or to pass a limit. */
#include "chunkspec/writer.h"
#include "runtime/chart/chart.h"
#include "tests/faults/forge.h"

#define GIGABYTE (1u << 30)
#define DEEPEST 32u

/* With these, a claim that is believed shows as BPK_ERROR_MEMORY. */
static const bpk_open_options frugal = {.struct_size = sizeof frugal, .max_allocation = 1 << 20};

/* Frees `bytes`. */
static bpk_result try_opening(byte_buffer bytes, bpk_error *error) {
    assert_true(bytes.size < 700);
    bpk_pack *pack;
    bpk_result result = bpk_pack_open_memory(bytes.data, bytes.size, &frugal, &pack, error);
    bpk_pack_close(pack);
    bpki_buffer_free(&bytes);
    return result;
}

/* Frees `entries`. The chunks take `body_size` bytes, all zeroes, which opening does not look at. */
static byte_buffer pack_with_index(byte_buffer entries, uint32_t entry_count, uint32_t block_count, size_t body_size) {
    byte_buffer loose = {0};
    bpki_head_encode(&loose, &(pack_head){.version = 1, .index_offset = HEAD_SIZE + body_size});
    for (size_t i = 0; i < body_size; i++) {
        put_u8(&loose, 0);
    }
    bpki_index_encode(&loose, &entries, entry_count, block_count);
    byte_buffer pack = forge_seal(buffer_cursor(&loose));
    bpki_buffer_free(&loose);
    bpki_buffer_free(&entries);
    return pack;
}

static void the_writer_nests_32_deep_and_refuses_33_by_name(void **state) {
    (void)state;
    byte_buffer pack = {0};
    bpk_writer *writer;
    assert_ok(bpk_writer_open(bpki_write_to_buffer, &pack, NULL, &writer, &error));
    for (uint32_t depth = 0; depth < DEEPEST; depth++) {
        assert_ok(bpk_writer_begin(writer, BPK_GAME_CONTAINER(1), "", &error));
    }
    bpk_error refusal;
    assert_int_equal(bpk_writer_add(writer, BPK_GAME_LEAF(1), "deep", "x", 1, 0, &refusal), BPK_ERROR_LIMIT);
    assert_non_null(strstr(refusal.message, "nesting would pass the limit of 32"));
    assert_string_equal(refusal.name, "deep");
    bpk_writer_close(writer);
    bpki_buffer_free(&pack);
}

static byte_buffer nested_pack(uint32_t levels) {
    byte_buffer entries = {0};
    for (uint32_t depth = 0; depth < levels; depth++) {
        index_entry entry = {.chunk = {.name = "", .type = BPK_GAME_CONTAINER(1)}, .depth = (uint8_t)depth};
        bpki_index_entry_encode(&entries, &entry);
    }
    return pack_with_index(entries, levels, 0, levels * CHUNK_HEADER_SIZE);
}

static void the_reader_nests_32_deep_and_refuses_33_by_name(void **state) {
    (void)state;
    assert_ok(try_opening(nested_pack(DEEPEST), &error));
    bpk_error refusal;
    assert_int_equal(try_opening(nested_pack(DEEPEST + 1), &refusal), BPK_ERROR_LIMIT);
    assert_non_null(strstr(refusal.message, "nesting is deeper than the limit of 32"));
}

static void max_allocation_is_named_when_it_is_the_cause(void **state) {
    (void)state;
    byte_buffer bytes = nested_pack(DEEPEST);
    bpk_open_options options = {.struct_size = sizeof options, .max_allocation = 100};
    bpk_reader *reader;
    bpk_error refusal;
    assert_int_equal(bpk_reader_open_memory(bytes.data, bytes.size, &options, &reader, &refusal), BPK_ERROR_MEMORY);
    assert_non_null(strstr(refusal.message, "max_allocation is 100"));
    bpki_buffer_free(&bytes);
}

static void a_head_cannot_claim_a_gigabyte(void **state) {
    (void)state;
    static const enum head_offset fields[] = {AT_PACK_SIZE, AT_INDEX_OFFSET, AT_INDEX_SIZE, AT_SUMMARY_SIZE};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        byte_buffer pack = nested_pack(1);
        store_little_endian(pack.data + fields[i], GIGABYTE, 4);
        forge_head_checksum(pack.data);
        assert_int_equal(try_opening(pack, NULL), BPK_ERROR_CORRUPT);
    }
}

static void an_index_cannot_claim_a_billion_entries_or_blocks(void **state) {
    (void)state;
    assert_int_equal(try_opening(pack_with_index((byte_buffer){0}, GIGABYTE, 0, 0), NULL), BPK_ERROR_CORRUPT);
    assert_int_equal(try_opening(pack_with_index((byte_buffer){0}, 0, GIGABYTE, 0), NULL), BPK_ERROR_CORRUPT);
}

static bpk_result try_block_of(uint32_t size) {
    data_block block = {.stored_size = 100, .size = size};
    index_entry leaf = {.chunk = {.name = "", .type = BPK_GAME_LEAF(1)}, .blocks = &block, .block_count = 1};
    byte_buffer entries = {0};
    bpki_index_entry_encode(&entries, &leaf);
    return try_opening(pack_with_index(entries, 1, 1, CHUNK_HEADER_SIZE + block.stored_size), NULL);
}

static void a_block_cannot_claim_more_than_deflate_can_give(void **state) {
    (void)state;
    assert_int_equal(try_block_of(100 * 1032), BPK_OK);
    assert_int_equal(try_block_of(100 * 1032 + 1), BPK_ERROR_CORRUPT);
}

/* The file has one media block of 100 bytes. */
static byte_buffer pack_claiming(uint16_t type, file_record record, uint32_t frame_count, uint64_t decoded_size) {
    static const uint8_t media[100] = {0};
    stored_file file = {.type = type, .record = record, .decoded_size = decoded_size};
    bpki_add_media(&file, cursor_over(media, sizeof media), LEVEL_STORE);
    put_u32(&file.block_frames, frame_count);
    byte_buffer pack = forge_pack_of(&file);
    bpki_stored_free(&file);
    return pack;
}

static const file_record sound = {.restore = RESTORE_NONE, .codec = CODEC_VORBIS, .sample_rate = 8000, .channels = 1};

static void a_sound_cannot_claim_more_than_32768_samples_to_a_byte(void **state) {
    (void)state;
    assert_ok(try_opening(pack_claiming(CHUNK_SOUND, sound, 100 * 32768, 0), &error));
    assert_int_equal(try_opening(pack_claiming(CHUNK_SOUND, sound, 100 * 32768 + 1, 0), NULL), BPK_ERROR_CORRUPT);
}

static void skipped_frames_count_as_claimed(void **state) {
    (void)state;
    file_record skipping = sound;
    skipping.parameters.vorbis.skipped_frames = 100 * 32768;
    assert_int_equal(try_opening(pack_claiming(CHUNK_SOUND, skipping, 1, 0), NULL), BPK_ERROR_CORRUPT);
}

static void an_image_cannot_claim_more_than_32768_pixels_to_a_byte(void **state) {
    (void)state;
    file_record image = {.restore = RESTORE_NONE, .codec = CODEC_IMAGE_FILE, .width = 32768, .height = 100};
    assert_ok(try_opening(pack_claiming(CHUNK_IMAGE, image, 0, 0), &error));
    image.height = 120;
    assert_int_equal(try_opening(pack_claiming(CHUNK_IMAGE, image, 0, 0), NULL), BPK_ERROR_CORRUPT);
}

static void an_original_cannot_claim_a_gigabyte(void **state) {
    (void)state;
    file_record record = sound;
    record.size = GIGABYTE;
    for (record.restore = RESTORE_MEDIA; record.restore < RESTORE_NONE; record.restore++) {
        assert_int_equal(try_opening(pack_claiming(CHUNK_SOUND, record, 1, 0), NULL), BPK_ERROR_CORRUPT);
    }
}

static void no_buffer_is_asked_for_an_original_that_cannot_be_given(void **state) {
    (void)state;
    file_record record = sound;
    record.size = GIGABYTE;
    for (; record.restore <= RESTORE_NONE + 1; record.restore++) {
        byte_buffer bytes = pack_claiming(CHUNK_SOUND, record, 1, 0);
        bpk_pack *pack;
        assert_ok(bpk_pack_open_memory(bytes.data, bytes.size, NULL, &pack, &error));
        assert_int_equal(bpk_file_read(pack, 0, NULL, 0, NULL),
                         record.restore == RESTORE_NONE ? BPK_ERROR_UNSUPPORTED : BPK_ERROR_VERSION);
        bpk_pack_close(pack);
        bpki_buffer_free(&bytes);
    }
}

static void a_summary_cannot_claim_a_gigabyte_of_media(void **state) {
    (void)state;
    assert_int_equal(try_opening(pack_claiming(CHUNK_SOUND, sound, 1, GIGABYTE), NULL), BPK_ERROR_CORRUPT);
}

/* Every count in the records of an empty chart is one byte, which is replaced by a billion. */
static void chart_records_cannot_claim_a_billion_of_anything(void **state) {
    (void)state;
    byte_buffer parts[PART_COUNT] = {0};
    bpki_chart_encode(&(chart_records){.id_base = 36}, parts);
    memory_heap heap = {.max_allocation = frugal.max_allocation};
    chart_input empty = {.name = "chart"};
    for (size_t part = 0; part < PART_COUNT; part++) {
        empty.parts[part] = buffer_cursor(&parts[part]);
    }
    bpk_chart *chart;
    assert_ok(bpki_chart_build(&empty, &heap, &chart, &error));
    bpk_chart_close(chart);
    for (size_t part = 0; part < PART_COUNT; part++) {
        for (size_t place = part == PART_HEADERS ? 2 : 0; place < parts[part].size; place++) {
            byte_buffer claim = {0};
            put_bytes(&claim, parts[part].data, place);
            put_varint(&claim, GIGABYTE);
            put_bytes(&claim, parts[part].data + place + 1, parts[part].size - place - 1);
            chart_input input = empty;
            input.parts[part] = buffer_cursor(&claim);
            assert_int_equal(bpki_chart_build(&input, &heap, &chart, NULL), BPK_ERROR_CORRUPT);
            bpki_buffer_free(&claim);
        }
    }
    for (size_t part = 0; part < PART_COUNT; part++) {
        bpki_buffer_free(&parts[part]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_writer_nests_32_deep_and_refuses_33_by_name),
        cmocka_unit_test(the_reader_nests_32_deep_and_refuses_33_by_name),
        cmocka_unit_test(max_allocation_is_named_when_it_is_the_cause),
        cmocka_unit_test(a_head_cannot_claim_a_gigabyte),
        cmocka_unit_test(an_index_cannot_claim_a_billion_entries_or_blocks),
        cmocka_unit_test(a_block_cannot_claim_more_than_deflate_can_give),
        cmocka_unit_test(a_sound_cannot_claim_more_than_32768_samples_to_a_byte),
        cmocka_unit_test(skipped_frames_count_as_claimed),
        cmocka_unit_test(an_image_cannot_claim_more_than_32768_pixels_to_a_byte),
        cmocka_unit_test(an_original_cannot_claim_a_gigabyte),
        cmocka_unit_test(no_buffer_is_asked_for_an_original_that_cannot_be_given),
        cmocka_unit_test(a_summary_cannot_claim_a_gigabyte_of_media),
        cmocka_unit_test(chart_records_cannot_claim_a_billion_of_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
