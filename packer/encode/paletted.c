/* Coding a paletted BMP: putting its colours in an order in which neighbours differ little, and listing its symbols. */
#include "packer/encode/recode.h"

#include "packer/encode/logarithm.h"
#include "runtime/codecs/palette.h"
#include "runtime/codecs/paletted/picture.h"

#include <stdlib.h>

/* Its symbols take four bytes for each pixel. */
#define MAX_PIXELS (1u << 22)
/* Inflating a flat picture is several times as quick, so coding one has to save a byte for each so many pixels. */
#define PIXELS_PER_SAVED_BYTE 256u
#define IMPROVING_ROUNDS 4

typedef struct picture_coder {
    const raster_layout *layout;
    byte_cursor original;
    wavefront wave;
    uint32_t colour_count;
    uint8_t order[PALETTE_SIZE];       /* the indexes that are used */
    uint32_t (*touches)[PALETTE_SIZE]; /* how often two lie side by side, by their places in the first order */
    token_list tokens;
} picture_coder;

static size_t size_of_rows(const file_record *record) {
    return (size_t)raster_stride(record->width, record->parameters.raster.bits) * record->height;
}

static uint32_t list_used_indexes(const file_record *record, byte_cursor original, uint8_t *indexes) {
    const raster_layout *layout = &record->parameters.raster;
    bool has_byte[256] = {0}, is_used[PALETTE_SIZE] = {0};
    const uint8_t *rows = original.at + layout->pixel_offset;
    for (size_t i = 0, size = size_of_rows(record); i < size; i++) {
        has_byte[rows[i]] = true;
    }
    for (uint32_t byte = 0; byte < 256; byte++) {
        for (uint32_t shift = 0; has_byte[byte] && shift < 8; shift += layout->bits) {
            is_used[byte >> shift & ((1u << layout->bits) - 1)] = true;
        }
    }
    uint32_t count = 0;
    for (uint32_t index = 0; index < PALETTE_SIZE; index++) {
        indexes[count] = (uint8_t)index;
        count += is_used[index];
    }
    return count;
}

/* ---- The order of the colours. */

static uint32_t brightness(const picture_coder *coder, size_t index) {
    const raster_layout *layout = coder->layout;
    if (index >= layout->palette_count) {
        return 0;
    }
    const uint8_t *bgr = coder->original.at + layout->palette_offset + index * layout->palette_entry_size;
    return 29u * bgr[0] + 150u * bgr[1] + 77u * bgr[2];
}

static void order_by_brightness(picture_coder *coder) {
    uint32_t keys[PALETTE_SIZE];
    for (size_t i = 0; i < coder->colour_count; i++) {
        uint32_t key = brightness(coder, coder->order[i]) << 8 | coder->order[i];
        size_t place = i;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
        }
        keys[place] = key;
    }
    for (size_t i = 0; i < coder->colour_count; i++) {
        coder->order[i] = (uint8_t)keys[i];
    }
}

/* `bits` is a constant. */
static ALWAYS_INLINE void spread_row(const uint8_t *row, size_t size, uint32_t bits, const uint8_t *pixel_of_index,
                                     uint8_t *pixel) {
    for (size_t i = 0; i < size; i++) {
        for (uint32_t shift = 8, byte = row[i]; shift > 0; shift -= bits, pixel += STEP_SIZE) {
            *pixel = pixel_of_index[byte >> (shift - bits) & ((1u << bits) - 1)];
        }
    }
}

static void fill_wave(const picture_coder *coder) {
    uint8_t pixel_of_index[PALETTE_SIZE] = {0};
    for (size_t i = 0; i < coder->colour_count; i++) {
        pixel_of_index[coder->order[i]] = (uint8_t)i;
    }
    uint32_t bits = coder->layout->bits;
    size_t stride = coder->wave.width * bits / 8;
    for (size_t y = 0; y < coder->wave.height; y++) {
        const uint8_t *row = coder->original.at + coder->layout->pixel_offset + y * stride;
        if (bits == 8) {
            spread_row(row, stride, 8, pixel_of_index, first_of_row(&coder->wave, y));
        } else if (bits == 4) {
            spread_row(row, stride, 4, pixel_of_index, first_of_row(&coder->wave, y));
        } else {
            spread_row(row, stride, bits, pixel_of_index, first_of_row(&coder->wave, y));
        }
    }
}

static void count_touches(const picture_coder *coder) {
    uint32_t(*touches)[PALETTE_SIZE] = coder->touches;
    memset(touches, 0, coder->colour_count * sizeof *touches);
    /* Few colours make for runs of the same two, each of which waits for the last; but a part of those is plenty. */
    for (size_t y = 1; y<coder->wave.height; y += coder->colour_count> 16 ? 1 : 3) {
        const uint8_t *row = first_of_row(&coder->wave, y), *above = first_of_row(&coder->wave, y - 1);
        for (size_t at = STEP_SIZE; at < coder->wave.width * STEP_SIZE; at += STEP_SIZE) {
            touches[row[at]][row[at - STEP_SIZE]]++;
            touches[above[at]][row[at]]++;
        }
    }
    for (size_t a = 0; a < coder->colour_count; a++) {
        for (size_t b = 0; b < a; b++) {
            touches[a][b] = touches[b][a] = touches[a][b] + touches[b][a];
        }
        touches[a][a] = 0;
    }
}

/* Grows a chain at both ends, each time by the colour that most touches the last few there. */
static void order_by_touches(const picture_coder *coder, uint8_t *places) {
    size_t count = coder->colour_count, ends[2] = {PALETTE_SIZE, PALETTE_SIZE}, next = 0, side = 1;
    uint8_t chain[2 * PALETTE_SIZE];
    uint64_t pulls[2][PALETTE_SIZE] = {{0}}, most = 0;
    bool is_placed[PALETTE_SIZE] = {0};
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < a; b++) {
            next = coder->touches[a][b] > most ? a : next;
            most = coder->touches[a][b] > most ? coder->touches[a][b] : most;
        }
    }
    for (size_t placed = 0; placed < count; placed++) {
        size_t colour = next, grown = side;
        chain[side ? ends[1]++ : --ends[0]] = (uint8_t)colour;
        is_placed[colour] = true;
        most = 0;
        for (size_t other = 0; other < count; other++) {
            uint64_t touches = (uint64_t)coder->touches[colour][other] << 16;
            pulls[grown][other] += touches - pulls[grown][other] / (count > 16 ? 8 : 2);
            pulls[1 - grown][other] += touches / (placed + 1);
            for (size_t end = 0; end < 2 && !is_placed[other]; end++) {
                if (pulls[end][other] >= most) {
                    most = pulls[end][other];
                    next = other;
                    side = end;
                }
            }
        }
    }
    memcpy(places, chain + ends[0], count);
}

/* A difference takes about its logarithm in bits. */
static uint64_t cost_of_order(const picture_coder *coder, const uint32_t *costs, const uint8_t *places) {
    uint64_t cost = 0;
    for (size_t a = 0; a < coder->colour_count; a++) {
        for (size_t b = 0; b < a; b++) {
            cost += (uint64_t)coder->touches[places[a]][places[b]] * costs[a - b];
        }
    }
    return cost;
}

/* What it costs to swap the colours at `place` and the next. */
static int64_t cost_of_swap(const picture_coder *coder, const uint32_t *costs, const uint8_t *places, size_t place) {
    const uint32_t *first = coder->touches[places[place]], *second = coder->touches[places[place + 1]];
    int64_t cost = 0;
    for (size_t i = 0; i < place; i++) {
        cost += ((int64_t)first[places[i]] - second[places[i]]) * (costs[place + 1 - i] - costs[place - i]);
    }
    for (size_t i = place + 2; i < coder->colour_count; i++) {
        cost += ((int64_t)second[places[i]] - first[places[i]]) * (costs[i - place] - costs[i - place - 1]);
    }
    return cost;
}

static void swap_places(uint8_t *places, size_t place) {
    uint8_t first = places[place];
    places[place] = places[place + 1];
    places[place + 1] = first;
}

/* Moves each colour up to where it costs least, and turns the order round for the next time. */
static void improve_order(const picture_coder *coder, const uint32_t *costs, uint8_t *places) {
    size_t count = coder->colour_count, reach = count > 16 ? 2 : count;
    for (size_t start = 0; start + 1 < count; start++) {
        int64_t cost = 0, least = 0;
        size_t at = start, best = start;
        for (; at + 1 < count && at < start + reach; at++) {
            cost += cost_of_swap(coder, costs, places, at);
            swap_places(places, at);
            best = cost < least ? at + 1 : best;
            least = cost < least ? cost : least;
        }
        while (at > best) {
            swap_places(places, --at);
        }
    }
    for (size_t i = 0; i < count / 2; i++) {
        uint8_t first = places[i];
        places[i] = places[count - 1 - i];
        places[count - 1 - i] = first;
    }
}

/* The wave is in the order of brightness, before. */
static void choose_order(picture_coder *coder) {
    uint32_t costs[PALETTE_SIZE];
    uint8_t by_brightness[PALETTE_SIZE], by_touches[PALETTE_SIZE], order[PALETTE_SIZE];
    for (size_t i = 0; i < coder->colour_count; i++) {
        costs[i] = (uint32_t)(256 * steady_log2(1 + (double)i));
        by_brightness[i] = (uint8_t)i;
    }
    count_touches(coder);
    order_by_touches(coder, by_touches);
    bool is_better = cost_of_order(coder, costs, by_touches) < cost_of_order(coder, costs, by_brightness);
    uint8_t *places = is_better ? by_touches : by_brightness;
    for (int round = 0; round < IMPROVING_ROUNDS; round++) {
        improve_order(coder, costs, places);
    }
    /* Dark ones first, so that pictures are alike. */
    size_t last = coder->colour_count - 1;
    bool is_reversed = places[0] > places[last];
    for (size_t i = 0; i <= last; i++) {
        order[i] = coder->order[places[is_reversed ? last - i : i]];
    }
    memcpy(coder->order, order, coder->colour_count);
}

/* ---- Symbols. */

static void list_tokens(picture_coder *coder, uint32_t symbol_count) {
    symbol_token *next = coder->tokens.items;
    for (size_t step = 0; step < step_count(&coder->wave); step++, next += WAVE_ROWS) {
        step_forecast forecast;
        forecast_step(&coder->wave, step, (uint8_t)(symbol_count - 1), &forecast);
        const uint8_t *pixels = pixels_of_step(&coder->wave, step);
        for (size_t row = 0; row < WAVE_ROWS; row++) {
            next[row] =
                token_of(forecast.contexts[row], (uint8_t)(pixels[row] - forecast.guesses[row]) & forecast.masks[row]);
        }
        fill_rows_above(&coder->wave, step);
    }
    coder->tokens.count = (size_t)(next - coder->tokens.items);
}

/* Close it after a failure too. */
static bpk_result open_coder(picture_coder *coder, const file_family *family, const file_record *record,
                             byte_cursor original, bpk_error *error) {
    const raster_layout *layout = &record->parameters.raster;
    *coder = (picture_coder){
        .layout = layout, .original = original, .wave = wave_of(record->width, record->height, layout->bits)};
    coder->colour_count = list_used_indexes(record, original, coder->order);
    coder->wave.memory = bpki_allocate_zeroed(NULL, wave_size(&coder->wave), 1, error);
    coder->touches = bpki_allocate(NULL, coder->colour_count, sizeof *coder->touches, error);
    if (!coder->wave.memory || !coder->touches ||
        !bpki_tokens_reserve(&coder->tokens, step_count(&coder->wave) * WAVE_ROWS)) {
        return FAIL_MEMORY(error);
    }
    order_by_brightness(coder);
    fill_wave(coder);
    choose_order(coder);
    fill_wave(coder);
    list_tokens(coder, family->shape.coders->symbol_count);
    return BPK_OK;
}

static void close_coder(picture_coder *coder) {
    free(coder->wave.memory);
    free(coder->touches);
    free(coder->tokens.items);
}

/* ---- The scheme. */

/* A family's pictures have about as many colours. Its digest is just the logarithm of its model's count of symbols. */
static bool identify_paletted(const stored_file *file, byte_cursor original, family_key *key) {
    const file_record *record = &file->record;
    const raster_layout *layout = &record->parameters.raster;
    if (record->codec != CODEC_RASTER || record->restore != RESTORE_MEDIA || layout->bits > 8) {
        return false;
    }
    wavefront wave = wave_of(record->width, record->height, layout->bits);
    uint64_t palette_end = layout->palette_offset + (uint64_t)layout->palette_count * layout->palette_entry_size;
    if (!is_wave(&wave) || wave.width * wave.height > MAX_PIXELS || palette_end > layout->pixel_offset ||
        layout->pixel_offset == 0 || (uint64_t)layout->pixel_offset + size_of_rows(record) > original.left) {
        return false;
    }
    uint8_t indexes[PALETTE_SIZE];
    uint32_t colour_count = list_used_indexes(record, original, indexes);
    key->digest[0] = colour_count <= 4 ? 2 : colour_count <= 16 ? 4 : 8;
    return true;
}

static bpk_result found_paletted(file_family *family, const stored_file *file, bpk_error *error) {
    (void)file;
    (void)error;
    family->shape = (model_shape){1, {{WAVE_CONTEXTS, 1u << family->key.digest[0]}}};
    return BPK_OK;
}

static size_t least_saving(const file_record *record) {
    return (size_t)record->width * record->height / PIXELS_PER_SAVED_BYTE;
}

static bool is_too_flat(const stored_file *file) {
    return file->payload.bytes.size < 4 * least_saving(&file->record);
}

static bpk_result sample_paletted(const file_family *family, const stored_file *file, byte_cursor original,
                                  size_t stride, token_taker *take, void *user, bpk_error *error) {
    (void)stride;
    size_t size = file->payload.bytes.size;
    if (is_too_flat(file)) {
        take(user, &(token_list){0}, original.left, 0);
        return BPK_OK;
    }
    picture_coder coder;
    bpk_result result = open_coder(&coder, family, &file->record, original, error);
    if (result == BPK_OK) {
        size_t beside_symbols = least_saving(&file->record) + 4 * (size_t)coder.colour_count;
        take(user, &coder.tokens, original.left, size > beside_symbols ? size - beside_symbols : 0);
    }
    close_coder(&coder);
    return result;
}

/* Fails with BPK_ERROR_CORRUPT unless the block gives the rows back. */
static bpk_result prove_rows(const file_family *family, const file_record *record, byte_cursor block, byte_cursor rows,
                             bpk_error *error) {
    decoded_picture picture;
    bpk_result result = bpki_picture_decode(NULL, bpki_paletted_path(0), record, family->model, block, &picture, error);
    size_t stride = rows.left / record->height;
    uint8_t *row = malloc(stride);
    result = row ? result : FAIL_MEMORY(error);
    for (size_t y = 0; y < record->height && result == BPK_OK; y++) {
        bpki_picture_restore_row(&picture, y, row);
        result = memcmp(row, rows.at + y * stride, stride) == 0 ? BPK_OK : BPK_ERROR_CORRUPT;
    }
    free(row);
    free(picture.wave.memory);
    return result;
}

static bpk_result store_paletted(const file_family *family, const picture_coder *coder, stored_file *file,
                                 bpk_error *error) {
    const raster_layout *layout = coder->layout;
    byte_cursor rows = cursor_over(coder->original.at + layout->pixel_offset, size_of_rows(&file->record));
    byte_buffer block = {0};
    put_blob(&block, coder->order, coder->colour_count);
    bpki_encode_symbols(&family->encoder, &coder->tokens, WAVE_STATES, &block);
    file->record.codec = CODEC_PALETTED;
    file->record.parameters.paletted.model = 0;
    bpk_result result =
        block.failed ? FAIL_MEMORY(error) : prove_rows(family, &file->record, buffer_cursor(&block), rows, error);
    if (result == BPK_OK) {
        bpki_payload_add_block(&file->payload, coder->original.at, layout->pixel_offset, LEVEL_DEFAULT, 0);
        bpki_payload_add_block(&file->payload, block.data, block.size, LEVEL_STORE, 0);
        file->record.media_blocks = PICTURE_BLOCK_COUNT;
        file->record.restore = RESTORE_DECODED;
        byte_cursor body = cursor_over(coder->original.at, layout->pixel_offset + rows.left);
        if (body.left < coder->original.left) {
            bpki_add_wrapper(file, RESTORE_DECODED, coder->original, body, (byte_cursor){0});
        }
        result = payload_failed(&file->payload) ? FAIL_MEMORY(error) : BPK_OK;
    }
    bpki_buffer_free(&block);
    return result;
}

static bpk_result recode_paletted(const file_family *family, stored_file *file, byte_cursor original,
                                  bpk_error *error) {
    if (is_too_flat(file)) {
        return BPK_OK;
    }
    picture_coder coder;
    stored_file coded = *file;
    coded.payload = (chunk_payload){0};
    bpk_result result = open_coder(&coder, family, &file->record, original, error);
    if (result == BPK_OK) {
        result = store_paletted(family, &coder, &coded, error);
    }
    close_coder(&coder);
    if (result == BPK_OK && coded.payload.bytes.size + least_saving(&file->record) < file->payload.bytes.size &&
        bpki_stored_is_valid(&coded)) {
        bpki_payload_free(&file->payload);
        *file = coded;
        return BPK_OK;
    }
    bpki_payload_free(&coded.payload);
    return result == BPK_ERROR_CORRUPT ? BPK_OK : result;
}

const recoding_scheme bpki_paletted_scheme = {.least_size = 64u << 10,
                                              .sample_size = 3u << 20,
                                              .identify = identify_paletted,
                                              .found = found_paletted,
                                              .sample = sample_paletted,
                                              .recode = recode_paletted};
