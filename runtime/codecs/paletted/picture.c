#include "runtime/codecs/paletted/picture.h"

#include "runtime/codecs/codec.h"
#include "runtime/codecs/palette.h"
#include "runtime/codecs/processor.h"

#define FAIL_PICTURE(error) FAIL(error, BPK_ERROR_CORRUPT, "the paletted picture is damaged")

/* In SSE2, NEON or WebAssembly SIMD where the build's target has them. */
static bool decode_portably(const wavefront *wave, const symbol_coder *coder, byte_cursor stream) {
    return decode_steps(wave, coder, stream);
}

const paletted_path *bpki_paletted_path(size_t index) {
    static const paletted_path portable = {"portable", decode_portably};
#ifdef BPK_HAVE_AVX2
    extern const paletted_path bpki_paletted_avx2_path;
    if (processor_has_avx2() && index-- == 0) {
        return &bpki_paletted_avx2_path;
    }
#endif
    return index == 0 ? &portable : NULL;
}

static bool suits_pictures(const entropy_model *model) {
    if (model->coder_count != 1) {
        return false;
    }
    coder_shape shape = model->coders->shape;
    return shape.context_count == WAVE_CONTEXTS && shape.symbol_count <= PALETTE_SIZE &&
           (shape.symbol_count & (shape.symbol_count - 1)) == 0;
}

bpk_result bpki_picture_decode(const memory_heap *heap, const paletted_path *path, const file_record *record,
                               const entropy_model *model, byte_cursor block, decoded_picture *picture,
                               bpk_error *error) {
    uint32_t bits = record->parameters.paletted.bits;
    *picture = (decoded_picture){.wave = wave_of(record->width, record->height, bits), .bits = bits};
    byte_cursor order = take_blob(&block);
    if (block.failed || order.left > 1u << bits || !suits_pictures(model)) {
        return FAIL_PICTURE(error);
    }
    for (size_t pixel = 0; pixel < order.left; pixel++) {
        picture->index_of_pixel[pixel] = (uint8_t)(order.at[pixel] & ((1u << bits) - 1));
    }
    picture->wave.memory = bpki_allocate(heap, wave_size(&picture->wave), 1, error);
    if (!picture->wave.memory) {
        return BPK_ERROR_MEMORY;
    }
    return path->decode(&picture->wave, model->coders, block) ? BPK_OK : FAIL_PICTURE(error);
}

/* `bits` is a constant. */
static ALWAYS_INLINE void pack_indexes(const decoded_picture *picture, uint32_t bits, const uint8_t *pixel,
                                       uint8_t *row) {
    for (const uint8_t *end = row + picture->wave.width * bits / 8; row < end; row++) {
        uint32_t byte = 0;
        for (uint32_t i = 0; i < 8 / bits; i++, pixel += STEP_SIZE) {
            byte = byte << bits | picture->index_of_pixel[*pixel];
        }
        *row = (uint8_t)byte;
    }
}

void bpki_picture_restore_row(const decoded_picture *picture, size_t y, uint8_t *row) {
    const uint8_t *first = first_of_row(&picture->wave, y);
    if (picture->bits == 8) {
        pack_indexes(picture, 8, first, row);
    } else if (picture->bits == 4) {
        pack_indexes(picture, 4, first, row);
    } else {
        pack_indexes(picture, picture->bits, first, row);
    }
}

/* ---- The descriptor. */

static bool validate_paletted(const bpk_pack *pack, const pack_file *file) {
    const file_record *record = &file->record;
    const paletted_layout *layout = &record->parameters.paletted;
    uint32_t bits = layout->bits;
    if ((bits != 1 && bits != 2 && bits != 4 && bits != 8) || record->media_blocks != PICTURE_BLOCK_COUNT ||
        layout->model >= pack->shared[SHARED_MODEL].count || layout->palette_count > PALETTE_SIZE ||
        (layout->palette_count > 0 && layout->palette_entry_size < 3)) {
        return false;
    }
    wavefront wave = wave_of(record->width, record->height, bits);
    return is_wave(&wave) && layout->palette_offset + (uint64_t)layout->palette_count * layout->palette_entry_size <=
                                 file->entry->blocks[PICTURE_HEAD].size;
}

typedef struct open_picture {
    decoded_picture decoded;
    byte_buffer scratch;
    byte_cursor head;
} open_picture;

/* Close it after a failure too. */
static bpk_result open_from_pack(const bpk_pack *pack, const pack_file *file, open_picture *picture, bpk_error *error) {
    *picture = (open_picture){.scratch.heap = &pack->heap};
    byte_cursor media;
    bpk_result result = view_media(pack, file, &picture->scratch, &media, error);
    if (result != BPK_OK) {
        return result;
    }
    size_t head_size = file->entry->blocks[PICTURE_HEAD].size;
    picture->head = take_part(&media, head_size);
    shared_use model;
    result = bpki_model_use(pack, file->record.parameters.paletted.model, &model, error);
    if (result == BPK_OK) {
        result = bpki_picture_decode(&pack->heap, bpki_paletted_path(0), &file->record, model.parsed, media,
                                     &picture->decoded, error);
    }
    end_shared_use(&model);
    return result;
}

static void close_picture(open_picture *picture) {
    bpki_release(picture->scratch.heap, picture->decoded.wave.memory);
    bpki_buffer_free(&picture->scratch);
}

static void write_colours(const open_picture *picture, const file_record *record, uint8_t *restrict out) {
    const paletted_layout *layout = &record->parameters.paletted;
    uint32_t colours[PALETTE_SIZE];
    for (size_t pixel = 0; pixel < PALETTE_SIZE; pixel++) {
        size_t index = picture->decoded.index_of_pixel[pixel];
        colours[pixel] = OPAQUE_BLACK;
        if (index < layout->palette_count) {
            const uint8_t *bgr = picture->head.at + layout->palette_offset + index * layout->palette_entry_size;
            colours[pixel] = opaque_pixel(bgr[2], bgr[1], bgr[0]);
        }
    }
    for (size_t y = 0, width = record->width; y < record->height; y++) {
        const uint8_t *row = first_of_row(&picture->decoded.wave, layout->top_down ? y : record->height - 1 - y);
        UNROLLED
        for (size_t x = 0; x < width; x++, out += sizeof *colours) {
            memcpy(out, &colours[row[x * STEP_SIZE]], sizeof *colours);
        }
    }
}

static bpk_result decode_paletted(const bpk_pack *pack, const pack_file *file, uint8_t *pixels, bpk_error *error) {
    open_picture picture;
    bpk_result result = open_from_pack(pack, file, &picture, error);
    if (result == BPK_OK) {
        write_colours(&picture, &file->record, pixels);
    }
    close_picture(&picture);
    return result;
}

/* Many rows at a time, since a sink may be a file. */
static bpk_result send_rows(open_picture *picture, byte_sink sink, bpk_error *error) {
    const wavefront *wave = &picture->decoded.wave;
    size_t stride = wave->width * picture->decoded.bits / 8;
    byte_buffer *rows = &picture->scratch;
    bpk_result result = BPK_OK;
    for (size_t y = 0; y < wave->height && result == BPK_OK;) {
        for (rows->size = 0; y < wave->height && rows->size < 1u << 16; y++) {
            uint8_t *row = buffer_extend(rows, stride);
            if (!row) {
                return FAIL_MEMORY(error);
            }
            bpki_picture_restore_row(&picture->decoded, y, row);
        }
        result = sink.take(sink.user, rows->data, rows->size, error);
    }
    return result;
}

static bpk_result restore_paletted(const bpk_pack *pack, const pack_file *file, const file_wrapper *wrapper,
                                   byte_sink sink, bpk_error *error) {
    (void)wrapper;
    open_picture picture;
    bpk_result result = open_from_pack(pack, file, &picture, error);
    if (result == BPK_OK) {
        result = sink.take(sink.user, picture.head.at, picture.head.left, error);
    }
    if (result == BPK_OK) {
        result = send_rows(&picture, sink, error);
    }
    close_picture(&picture);
    return result;
}

const codec_descriptor bpki_paletted_codec = {.name = "paletted picture",
                                              .kind = BPK_FILE_IMAGE,
                                              .validate = validate_paletted,
                                              .decode = decode_paletted,
                                              .restore_method = RESTORE_DECODED,
                                              .restore = restore_paletted};
