/* Paletted pictures, on every path: a byte each for the width, the height and the depth, a blob of the model, and the
 * block of the pixels. */
#include "runtime/codecs/paletted/picture.h"
#include "tests/faults/recoded.h"
#include "tests/fuzz/target.h"

bool fuzz_one(byte_cursor input) {
    file_record record = {.width = 64u + take_u8(&input)};
    record.height = 32u + take_u8(&input) % 64;
    record.parameters.paletted.bits = 1u << take_u8(&input) % 4;
    entropy_model *model;
    if (bpki_model_open(NULL, take_blob(&input), &model, NULL) != BPK_OK) {
        return false;
    }
    decoded_picture first, other;
    bpk_result result = bpki_picture_decode(NULL, bpki_paletted_path(0), &record, model, input, &first, NULL);
    require(result == BPK_OK || result == BPK_ERROR_CORRUPT);
    for (size_t i = 1; bpki_paletted_path(i); i++) {
        require(bpki_picture_decode(NULL, bpki_paletted_path(i), &record, model, input, &other, NULL) == result);
        require(result != BPK_OK || memcmp(first.wave.memory, other.wave.memory, wave_size(&first.wave)) == 0);
        free(other.wave.memory);
    }
    for (size_t y = 0; result == BPK_OK && y < record.height; y++) {
        bpki_picture_restore_row(&first, y, (uint8_t[64 + 256]){0});
    }
    free(first.wave.memory);
    bpki_model_close(model);
    return result == BPK_OK;
}

void fuzz_seeds(seed_taker take) {
    for (uint8_t depth = 1; depth < 4; depth++) {
        byte_buffer bmp = make_paletted_bmp(64 + 3, 32 + 5, 1u << depth, 1u << (1u << depth), depth), seed = {0};
        recoded_file file;
        require(recode_alone(buffer_cursor(&bmp), 10, &file));
        put_bytes(&seed, (uint8_t[]){3, 5, depth}, 3);
        put_blob(&seed, file.model.data, file.model.size);
        size_t start = bpki_payload_size(&file.stored.payload, PICTURE_PIXELS);
        put_bytes(&seed, file.stored.payload.bytes.data + start, file.stored.payload.bytes.size - start);
        take(seed);
        recoded_free(&file);
        bpki_buffer_free(&bmp);
    }
}
