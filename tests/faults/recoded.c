#include "tests/faults/recoded.h"

#include "packer/encode/encode.h"
#include "packer/encode/training.h"
#include "runtime/codecs/raster.h"
#include "runtime/codecs/vorbis/setup/setup.h"

byte_buffer make_paletted_bmp(uint32_t width, int32_t height, uint32_t bits, uint32_t colour_count, uint64_t seed) {
    uint32_t rows = (uint32_t)abs(height), stride = (uint32_t)raster_stride(width, bits), start = 54 + (4u << bits);
    const uint32_t header[13] = {start + stride * rows + 3, 0, start, 40, width, (uint32_t)height, 1 | bits << 16};
    byte_buffer bmp = {0};
    put_bytes(&bmp, "BM", 2);
    put_bytes(&bmp, header, sizeof header);
    for (uint32_t i = 0; i < 1u << bits; i++) {
        put_u32(&bmp, random_below(&seed, 1u << 24));
    }
    for (uint32_t y = 0; y < rows; y++) {
        for (uint32_t x = 0, byte = 0; x < stride * 8 / bits; x++) {
            uint32_t noise = random_below(&seed, x < width ? 12 : 2) == 0 ? random_below(&seed, 3) : 0;
            byte = byte << bits | ((x * x / 61 + y * x / 23 + y) / 4 + noise) * 5 % colour_count;
            if ((x + 1) * bits % 8 == 0) {
                put_u8(&bmp, (uint8_t)byte);
            }
        }
    }
    put_bytes(&bmp, "end", 3);
    return bmp;
}

static void count_tokens(void *counts, const token_list *tokens, size_t size, size_t stored_size) {
    (void)size;
    (void)stored_size;
    bpki_counts_add(counts, tokens);
}

static void train(recoded_file *file, byte_cursor original, double copies) {
    file_family *family = &file->family;
    symbol_counts counts;
    trained_coder coders[MAX_CODERS];
    assert_ok(bpki_counts_open(&counts, &family->shape, &error));
    assert_ok(family->key.scheme->sample(family, &file->stored, original, 1, count_tokens, &counts, &error));
    for (uint32_t i = 0; i < family->shape.coder_count; i++) {
        assert_ok(bpki_train_coder(&counts, i, copies, &coders[i], &error));
    }
    bpki_model_encode(&file->model, &family->shape, coders);
    for (uint32_t i = 0; i < family->shape.coder_count; i++) {
        bpki_buffer_free(&coders[i].bytes);
    }
    bpki_counts_close(&counts);
    bpki_payload_add(&family->stored_model, file->model.data, file->model.size, LEVEL_DEFAULT);
    assert_ok(bpki_model_open(NULL, buffer_cursor(&file->model), &family->model, &error));
    assert_ok(bpki_symbol_encoder_open(&family->encoder, family->model, &error));
}

bool recode_alone(byte_cursor original, double copies, recoded_file *file) {
    *file = (recoded_file){0};
    /* Not deflated, so that it is never the smaller. */
    assert_ok(bpki_store_with(NULL, original, 0, BPK_PROFILE_INSTANT, &file->stored, &(bpk_error){0}, &error));
    file_family *family = &file->family;
    const recoding_scheme *scheme = file->stored.type == CHUNK_SOUND ? &bpki_vorbis_scheme : &bpki_paletted_scheme;
    family->key.scheme = scheme;
    if (!scheme->identify(&file->stored, original, &family->key)) {
        return false;
    }
    assert_ok(scheme->found(family, &file->stored, &error));
    if (family->shape.coder_count == 0) {
        return false;
    }
    train(file, original, copies);
    file->stored.model.trained = &family->stored_model;
    assert_ok(scheme->recode(family, &file->stored, original, &error));
    return version_of_record(&file->stored.record) == 2;
}

void recoded_free(recoded_file *file) {
    bpki_stored_free(&file->stored);
    bpki_symbol_encoder_close(&file->family.encoder);
    bpki_model_close(file->family.model);
    bpki_payload_free(&file->family.stored_model);
    bpki_vorbis_setup_close(file->family.setup);
    bpki_buffer_free(&file->model);
}

void copy_with_models(const bpk_pack *pack, bpk_writer *writer) {
    recoded_file files[8];
    size_t count = 0;
    written_headers headers = {0};
    for (const bpk_chunk *chunk = bpk_reader_first(bpk_pack_reader(pack)); chunk; chunk = chunk->next_sibling) {
        bool is_recoded = false;
        if (chunk->type == CHUNK_SOUND || chunk->type == CHUNK_IMAGE) {
            bpk_file_id id = bpk_file_find(pack, chunk->name);
            size_t size = (size_t)bpk_file_get_info(pack, id)->size;
            uint8_t *original = malloc(size);
            require(original && count < COUNT_OF(files));
            assert_ok(bpk_file_read(pack, id, original, size, &error));
            stored_file *stored = &files[count].stored;
            is_recoded = recode_alone(cursor_over(original, size), 10, &files[count++]);
            stored->record.number = stored->record.content = id;
            stored->record.disk_name = "";
            if (is_recoded) {
                assert_ok(bpki_stored_write(writer, chunk->name, stored, &headers, &error));
            }
            free(original);
        }
        if (!is_recoded && !is_shared_type(chunk->type) && chunk->type != CHUNK_SPARE_INDEX &&
            chunk->type != CHUNK_SPARE_HEADERS) {
            assert_ok(bpk_writer_copy(writer, bpk_pack_reader(pack), chunk, &error));
        }
    }
    assert_int_equal(headers.of_kind[SHARED_MODEL].count, 2);
    bpki_written_headers_free(&headers);
    while (count > 0) {
        recoded_free(&files[--count]);
    }
}
