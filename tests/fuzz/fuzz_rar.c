/* RAR headers, through the survey that comes before libarchive sees them. */
#include "chunkspec/base/deflate.h"
#include "packer/input/rar.h"
#include "tests/fuzz/target.h"

/* A span may lie inside another archive, whose bytes must not be taken for its own. */
#define MARGIN 16

static rar_fault survey_between(uint8_t filler, byte_cursor input, rar_survey *survey) {
    uint8_t margin[MARGIN];
    memset(margin, filler, sizeof margin);
    os_file file;
    require(bpki_os_open_scratch(&file) == 0);
    require(bpki_os_write_at(&file, 0, margin, MARGIN) == 0);
    require(bpki_os_write_at(&file, MARGIN, input.at, input.left) == 0);
    require(bpki_os_write_at(&file, MARGIN + input.left, margin, MARGIN) == 0);
    rar_fault fault = bpki_survey_rar((file_span){&file, MARGIN, input.left}, survey);
    bpki_os_file_close(&file);
    return fault;
}

static size_t count_texts(const byte_buffer *texts) {
    size_t count = 0;
    for (size_t i = 0; i < texts->size; i++) {
        count += texts->data[i] == 0;
    }
    assert_true(texts->size == 0 || texts->data[texts->size - 1] == 0);
    return count;
}

bool fuzz_one(byte_cursor input) {
    rar_survey first = {0}, second = {0};
    rar_fault fault = survey_between(0, input, &first);
    assert_int_equal(survey_between(0xFF, input, &second), fault);
    assert_int_equal(first.expanded_size, second.expanded_size);
    assert_int_equal(first.copies.size, second.copies.size);
    assert_int_equal(count_texts(&first.copies) % 2, 0);
    bpki_buffer_free(&first.copies);
    bpki_buffer_free(&second.copies);
    return fault == RAR_NO_FAULT;
}

#define PUT_TEXT(out, text) put_bytes(out, text, sizeof(text) - 1)

/* In both seeds, the headers' own checksums are left to libarchive, and are 0. */
static byte_buffer rar4_with_a_stored_file(void) {
    byte_buffer out = {0};
    PUT_TEXT(&out, "Rar!\x1A\7\0");
    PUT_TEXT(&out, "\0\0\x73\0\0\x0D\0\0\0\0\0\0\0");
    PUT_TEXT(&out, "\0\0\x74\0\x80\x21\0\4\0\0\0\4\0\0\0\2");
    put_u32(&out, bpki_crc32(0, "data", 4));
    PUT_TEXT(&out, "\0\0\x21\0\x14\x30\1\0\x20\0\0\0xdata");
    PUT_TEXT(&out, "\0\0\x7B\0\x40\7\0");
    return out;
}

static byte_buffer rar5_with_a_stored_file_and_its_copy(void) {
    byte_buffer out = {0};
    PUT_TEXT(&out, "Rar!\x1A\7\1\0");
    PUT_TEXT(&out, "\0\0\0\0\3\1\0\0");
    PUT_TEXT(&out, "\0\0\0\0\x0E\2\2\4\4\4\x20");
    put_u32(&out, bpki_crc32(0, "data", 4));
    PUT_TEXT(&out, "\0\0\1xdata");
    PUT_TEXT(&out, "\0\0\0\0\x11\2\3\6\0\0\4\x20\0\0\1y\5\5\5\0\1x");
    PUT_TEXT(&out, "\0\0\0\0\3\5\4\0");
    return out;
}

void fuzz_seeds(seed_taker take) {
    take(rar4_with_a_stored_file());
    take(rar5_with_a_stored_file_and_its_copy());
}
