/* Re-coding Vorbis: from a packet's Huffman words to its symbols. */
#include "packer/encode/recode.h"

#include "chunkspec/base/deflate.h"
#include "runtime/codecs/vorbis/packets.h"

#include <stdlib.h>

typedef uint32_t port_coder; /* its first context */

typedef struct symbol_port {
    symbol_token *next;
    const uint32_t *first_contexts;
} symbol_port;

static ALWAYS_INLINE port_coder coder_of(const symbol_port *port, uint32_t number) {
    return port->first_contexts[number];
}

static ALWAYS_INLINE void prepare_symbols(const symbol_port *port) {
    (void)port;
}

static ALWAYS_INLINE uint32_t pass_symbol(symbol_port *port, const port_coder *coder, size_t context,
                                          const uint16_t *given) {
    *port->next++ = token_of(*coder + context, *given);
    return *given;
}

#include "runtime/codecs/vorbis/recoded/symbols.h"

/* ---- Taking a packet apart. Each step returns false if its symbols would not give the same bits again. */

static ALWAYS_INLINE bool parse_floor(bit_reader *in, const floor1_setup *floor, uint8_t *values) {
    *values++ = (uint8_t)read_bits(in, floor->height_bits);
    *values++ = (uint8_t)read_bits(in, floor->height_bits);
    for (uint32_t partition = 0; partition < floor->partition_count; partition++) {
        const floor1_class *kind = &floor->classes[floor->class_of_partition[partition]];
        uint32_t choices = read_word(in, &kind->chooser);
        for (uint32_t i = 0; i < kind->post_count; i++, choices >>= kind->choice_bits) {
            uint32_t choice = choices & ((1u << kind->choice_bits) - 1),
                     departure = read_word(in, &kind->choices[choice]);
            if (departure >= FLOOR_SYMBOLS || floor_choice(kind, departure) != choice) {
                return false;
            }
            *values++ = (uint8_t)departure;
        }
        if (choices != 0) {
            return false;
        }
    }
    return true;
}

static ALWAYS_INLINE void parse_partition(bit_reader *in, const recoding_plan *plan, const codebook *book, size_t size,
                                          uint16_t *symbols) {
    const huffman_code code = book->code;
    const uint16_t *symbol_of_entry = symbols_of(plan, book)->symbol_of_entry;
    for (size_t i = 0, count = size >> lowest_set_bit(book->dimensions); i < count; i++) {
        if (i % WORDS_PER_REFILL == 0) {
            refill(in);
        }
        symbols[i] = symbol_of_entry[take_word(in, &code)];
    }
}

static ALWAYS_INLINE bool parse_pass(bit_reader *in, const vorbis_recoder *recoder, uint32_t pass) {
    const mode_plan *mode = mode_at_hand(recoder);
    const residue_setup *residue = mode->residue;
    uint32_t vector_count = count_vectors(recoder), next_class_word = pass == 0 ? 0 : UINT32_MAX;
    uint8_t *const classes[] = {classes_at_hand(recoder, 0), classes_at_hand(recoder, vector_count - 1)};
    uint16_t *symbols = words_of(recoder, pass) + residue->begin;
    for (uint32_t partition = 0; partition < mode->partition_count; partition++, symbols += residue->partition_size) {
        for (size_t vector = 0; partition == next_class_word && vector < vector_count; vector++) {
            if (!read_class_word(in, residue, classes[vector] + partition)) {
                return false;
            }
        }
        next_class_word += partition == next_class_word ? residue->class_book->dimensions : 0;
        for (size_t vector = 0; vector < vector_count; vector++) {
            const codebook *book = residue->books[pass][classes[vector][partition]];
            if (book) {
                parse_partition(in, recoder->plan, book, residue->partition_size, symbols + vector * mode->vector_size);
            }
        }
    }
    return true;
}

static ALWAYS_INLINE bool parse_residue(bit_reader *in, const vorbis_recoder *recoder) {
    const mode_plan *mode = mode_at_hand(recoder);
    uint32_t vector_count = count_vectors(recoder);
    memset(recoder->classes, 0, (size_t)vector_count * (mode->partition_count + BUFFER_SLACK));
    for (uint32_t pass = 0; pass < mode->residue->pass_count && vector_count > 0; pass++) {
        if (!parse_pass(in, recoder, pass)) {
            return false;
        }
    }
    static const uint8_t no_spare_digits[BUFFER_SLACK] = {0};
    for (size_t vector = 0; vector < vector_count; vector++) {
        if (memcmp(classes_at_hand(recoder, vector) + mode->partition_count, no_spare_digits, BUFFER_SLACK) != 0) {
            return false;
        }
    }
    return true;
}

/* Makes it the packet at hand. */
static bool parse_packet(vorbis_recoder *recoder, byte_cursor packet) {
    const vorbis_setup *setup = recoder->plan->setup;
    bit_reader in = bits_of(packet);
    const packet_mode *mode = read_packet_mode(&in, setup);
    if (!mode) {
        return false;
    }
    uint32_t head = (uint32_t)(mode - setup->modes);
    const floor1_setup *floor = recoder->plan->modes[head].floor;
    head |= mode->is_long ? read_bits(&in, 2) << HEAD_WINDOW_SHIFT : 0;
    for (uint32_t channel = 0; channel < setup->format.channels; channel++) {
        bool has_floor = read_flag(&in);
        head |= (uint32_t)has_floor << (HEAD_FLOORS_SHIFT + channel);
        if (has_floor && !parse_floor(&in, floor, recoder->floors[channel])) {
            return false;
        }
    }
    if (head >> HEAD_FLOORS_SHIFT == 3 && memcmp(recoder->floors[0], recoder->floors[1], floor->post_count) == 0) {
        head |= HEAD_SAME_FLOORS;
    }
    recoder->head = head + 1;
    return parse_residue(&in, recoder) && !has_overrun(&in) && bits_left(&in) < 8 && read_bits(&in, 8) == 0;
}

/* ---- Blocks. */

typedef struct block_parser {
    const stored_file *file;
    vorbis_recoder *recoder;
    uint32_t first_contexts[MAX_CODERS + 1];
    byte_buffer inflated;
    /* Of the block at hand: */
    byte_cursor run;
    token_list tokens;
    packet_writer raw;
    uint32_t packet_count;
} block_parser;

/* Close it after a failure too. */
static bpk_result open_parser(block_parser *parser, const file_family *family, const stored_file *file,
                              bpk_error *error) {
    *parser = (block_parser){.file = file};
    number_contexts(&family->shape, parser->first_contexts);
    return bpki_recoder_open(NULL, family->setup->plan, family->model, NULL, &parser->recoder, error);
}

static void close_parser(block_parser *parser) {
    bpki_recoder_close(parser->recoder);
    bpki_buffer_free(&parser->inflated);
    bpki_buffer_free(&parser->raw.sizes);
    bpki_buffer_free(&parser->raw.bytes);
    free(parser->tokens.items);
}

static bpk_result view_run(block_parser *parser, const data_block *block, const uint8_t *stored, bpk_error *error) {
    parser->run = cursor_over(stored, block->size);
    if (block->size == block->stored_size) {
        return BPK_OK;
    }
    uint8_t *room = bpki_buffer_reserve(&parser->inflated, block->size);
    parser->run.at = room;
    return room ? bpki_inflate(NULL, stored, block->stored_size, room, block->size, error) : FAIL_MEMORY(error);
}

static bpk_result parse_block(block_parser *parser, const data_block *block, const uint8_t *stored, bpk_error *error) {
    bpk_result result = view_run(parser, block, stored, error);
    if (result != BPK_OK) {
        return result;
    }
    vorbis_recoder *recoder = parser->recoder;
    const vorbis_format *format = &recoder->plan->setup->format;
    size_t most_tokens =
        1 + (size_t)format->channels * (MAX_FLOOR1_POSTS + (MAX_RESIDUE_PASSES + 1) * format->block_sizes[1] / 2);
    bpki_recoder_forget(recoder);
    parser->tokens.count = parser->raw.sizes.size = parser->raw.bytes.size = parser->packet_count = 0;
    byte_cursor packet;
    for (packet_reader packets = packets_in(parser->run); take_packet(&packets, &packet); parser->packet_count++) {
        if (!bpki_tokens_reserve(&parser->tokens, most_tokens)) {
            return FAIL_MEMORY(error);
        }
        uint32_t last_head = recoder->head, head = parse_packet(recoder, packet) ? recoder->head : RAW_HEAD;
        if (head == RAW_HEAD) {
            put_packet(&parser->raw, packet.at, packet.left);
        }
        recoder->head = last_head;
        symbol_port port = {parser->tokens.items + parser->tokens.count, parser->first_contexts};
        pass_packet(&port, recoder, head);
        parser->tokens.count = (size_t)(port.next - parser->tokens.items);
    }
    return BPK_OK;
}

static void encode_block(block_parser *parser, const symbol_encoder *encoder, uint64_t samples, byte_buffer *out) {
    out->size = 0;
    put_varint(out, parser->packet_count);
    byte_buffer raw = {0};
    if (parser->raw.sizes.size > 0 || parser->raw.sizes.failed) {
        move_packets(&raw, &parser->raw);
    }
    move_blob(out, &raw);
    bpki_encode_symbols(encoder, &parser->tokens, RECODED_STATES, out);
    while (!out->failed &&
           (out->size * MAX_PACKETS_PER_BYTE < parser->packet_count || out->size * MAX_MEDIA_RATIO < samples)) {
        put_u8(out, 0);
    }
}

/* The run is known to give the file back, so a block that gives the run does too. */
static bool gives_run_back(const block_parser *parser, byte_cursor block) {
    bool is_same = bpki_recoder_start(parser->recoder, block, block.left);
    byte_cursor packet, rebuilt;
    for (packet_reader packets = packets_in(parser->run); is_same && take_packet(&packets, &packet);) {
        is_same = bpki_recoder_rebuild(parser->recoder, bpki_vorbis_path(0), &rebuilt) && rebuilt.left == packet.left &&
                  (packet.left == 0 || memcmp(rebuilt.at, packet.at, packet.left) == 0);
    }
    return is_same;
}

/* ---- The scheme. */

/* The bit rates and the sample rate have no part in a packet's symbols. */
static bool identify_vorbis(const stored_file *file, byte_cursor original, family_key *key) {
    (void)original;
    packet_reader packets = packets_in(buffer_cursor(&file->vorbis_setup));
    byte_cursor identification, setup;
    vorbis_format format;
    if (file->record.codec != CODEC_VORBIS || file->record.media_blocks == 0 ||
        !take_packet(&packets, &identification) || !take_packet(&packets, &setup) ||
        !bpki_vorbis_identify(identification, &format)) {
        return false;
    }
    format.sample_rate = 0;
    running_digest running = digest_start();
    digest_add(&running, cursor_over(&format, sizeof format));
    digest_add(&running, setup);
    digest_finish(&running, key->digest);
    return true;
}

static bpk_result found_vorbis(file_family *family, const stored_file *file, bpk_error *error) {
    bpk_result result = bpki_vorbis_setup_read(NULL, buffer_cursor(&file->vorbis_setup), true, &family->setup, error);
    if (result == BPK_OK && family->setup->plan) {
        family->shape = family->setup->plan->shape;
    }
    return result;
}

static bpk_result sample_vorbis(const file_family *family, const stored_file *file, byte_cursor original, size_t stride,
                                token_taker *take, void *user, bpk_error *error) {
    (void)original;
    block_parser parser;
    bpk_result result = open_parser(&parser, family, file, error);
    const data_block *blocks = payload_blocks(&file->payload);
    const uint8_t *stored = file->payload.bytes.data;
    for (uint32_t i = 0; i < file->record.media_blocks && result == BPK_OK; stored += blocks[i++].stored_size) {
        if (i % stride == 0 && (result = parse_block(&parser, &blocks[i], stored, error)) == BPK_OK) {
            take(user, &parser.tokens, blocks[i].size,
                 blocks[i].stored_size - parser.raw.bytes.size * blocks[i].stored_size / blocks[i].size);
        }
    }
    close_parser(&parser);
    return result;
}

/* Leaves `media` with fewer blocks than the file's if one cannot be rebuilt, or the work is cancelled. */
static bpk_result recode_blocks(block_parser *parser, const file_family *family, chunk_payload *media,
                                bpk_error *error) {
    const stored_file *file = parser->file;
    file_record record = file->record;
    record.block_frames = buffer_cursor(&file->block_frames);
    const data_block *blocks = payload_blocks(&file->payload);
    const uint8_t *stored = file->payload.bytes.data;
    byte_buffer block = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < record.media_blocks && result == BPK_OK; stored += blocks[i++].stored_size) {
        uint64_t frames =
            (uint64_t)frames_in_block(&record, i) + (i == 0 ? record.parameters.vorbis.skipped_frames : 0);
        result = parse_block(parser, &blocks[i], stored, error);
        if (result == BPK_OK) {
            encode_block(parser, &family->encoder, frames * record.channels, &block);
            result = buffer_result(&block, error);
        }
        if (result != BPK_OK || bpki_is_cancelled(blocks[i].size) || !gives_run_back(parser, buffer_cursor(&block))) {
            break;
        }
        bpki_payload_add_block(media, block.data, block.size, LEVEL_STORE, 0);
    }
    bpki_buffer_free(&block);
    return result == BPK_OK && payload_failed(media) ? FAIL_MEMORY(error) : result;
}

static bpk_result recode_vorbis(const file_family *family, stored_file *file, byte_cursor original, bpk_error *error) {
    (void)original;
    block_parser parser;
    chunk_payload media = {0};
    bpk_result result = open_parser(&parser, family, file, error);
    if (result == BPK_OK) {
        result = recode_blocks(&parser, family, &media, error);
    }
    close_parser(&parser);
    uint32_t count = file->record.media_blocks;
    if (result == BPK_OK && payload_block_count(&media) == count &&
        media.bytes.size < bpki_payload_size(&file->payload, count)) {
        bpki_payload_append(&media, &file->payload, count, payload_block_count(&file->payload));
        chunk_payload old = file->payload;
        file->payload = media;
        file->record.codec = CODEC_RECODED_VORBIS;
        media = old;
    }
    bpki_payload_free(&media);
    return result;
}

const recoding_scheme bpki_vorbis_scheme = {.least_size = 48u << 10,
                                            .sample_size = 3u << 20,
                                            .identify = identify_vorbis,
                                            .found = found_vorbis,
                                            .sample = sample_vorbis,
                                            .recode = recode_vorbis};
