#include "runtime/codecs/vorbis/setup/setup.h"

#define MIN_BLOCK_SIZE 64u
#define MAX_BLOCK_SIZE 8192u
#define IDENTIFICATION_MARK "\1vorbis"
#define SETUP_MARK "\5vorbis"
#define MARK_SIZE 7u

/* The lists of a setup header. Each refers to those before it by number. */
typedef struct setup_parser {
    header_reader header;
    vorbis_setup *setup;
    codebook_list books;
    floor_setup *floors;
    residue_setup *residues;
    channel_mapping *mappings;
    uint32_t floor_count, residue_count, mapping_count;
} setup_parser;

static bool take_mark(byte_cursor *packet, const char *mark) {
    const uint8_t *found = take_bytes(packet, MARK_SIZE);
    return found && memcmp(found, mark, MARK_SIZE) == 0;
}

bool bpki_vorbis_identify(byte_cursor packet, vorbis_format *format) {
    bool is_vorbis_1 = take_mark(&packet, IDENTIFICATION_MARK) && take_u32(&packet) == 0;
    format->channels = take_u8(&packet);
    format->sample_rate = take_u32(&packet);
    take_bytes(&packet, 3 * sizeof(uint32_t)); /* bit rates, which are only hints */
    uint8_t exponents = take_u8(&packet);
    uint32_t short_size = 1u << (exponents & 15), long_size = 1u << (exponents >> 4);
    format->block_sizes[0] = short_size;
    format->block_sizes[1] = long_size;
    bool is_framed = take_u8(&packet) & 1;
    return is_vorbis_1 && is_framed && format->channels > 0 && format->sample_rate > 0 &&
           short_size >= MIN_BLOCK_SIZE && short_size <= long_size && long_size <= MAX_BLOCK_SIZE;
}

static uint32_t read_list_length(header_reader *header) {
    return bpki_header_field(header, 6) + 1;
}

static bpk_result read_codebooks(setup_parser *parser) {
    return bpki_codebooks_read(&parser->header, &parser->books);
}

/* Vorbis I has no transforms in time, only their places. */
static bpk_result read_placeholders(setup_parser *parser) {
    for (uint32_t count = read_list_length(&parser->header); count > 0; count--) {
        if (bpki_header_field(&parser->header, 16) != 0) {
            return FAIL_VORBIS(parser->header.error);
        }
    }
    return BPK_OK;
}

static bpk_result read_floors(setup_parser *parser) {
    header_reader *header = &parser->header;
    parser->floor_count = read_list_length(header);
    parser->floors = take_table(header, parser->floor_count, sizeof *parser->floors);
    bpk_result result = parser->floors ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < parser->floor_count && result == BPK_OK; i++) {
        floor_setup *floor = &parser->floors[i];
        uint32_t type = bpki_header_field(header, 16);
        floor->is_floor1 = type == 1;
        if (type == 0) {
            result = bpki_floor0_read(header, parser->books, parser->setup->format.block_sizes, &floor->floor0);
        } else if (type == 1) {
            result = bpki_floor1_read(header, parser->books, &floor->floor1);
        } else {
            result = FAIL_VORBIS(header->error);
        }
    }
    return result;
}

static bpk_result read_residues(setup_parser *parser) {
    header_reader *header = &parser->header;
    parser->residue_count = read_list_length(header);
    parser->residues = take_table(header, parser->residue_count, sizeof *parser->residues);
    bpk_result result = parser->residues ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < parser->residue_count && result == BPK_OK; i++) {
        result = bpki_residue_read(header, parser->books, &parser->residues[i]);
    }
    return result;
}

static bool read_couplings(header_reader *header, uint32_t channels, channel_mapping *mapping) {
    mapping->coupling_count = bpki_header_field(header, 1) ? bpki_header_field(header, 8) + 1 : 0;
    for (uint32_t i = 0; i < mapping->coupling_count; i++) {
        uint32_t magnitude = bpki_header_field(header, bit_width(channels - 1));
        uint32_t angle = bpki_header_field(header, bit_width(channels - 1));
        if (magnitude == angle || magnitude >= channels || angle >= channels) {
            return false;
        }
        mapping->couplings[i] = (channel_coupling){(uint8_t)magnitude, (uint8_t)angle};
    }
    return true;
}

static bool read_submaps(setup_parser *parser, channel_mapping *mapping) {
    header_reader *header = &parser->header;
    uint32_t channels = parser->setup->format.channels;
    for (uint32_t channel = 0; channel < MAX_SOUND_CHANNELS; channel++) {
        uint32_t number = channel < channels && mapping->submap_count > 1 ? bpki_header_field(header, 4) : 0;
        if (number >= mapping->submap_count) {
            return false;
        }
        mapping->submap_of_channel[channel] = (uint8_t)number;
    }
    for (uint32_t i = 0; i < mapping->submap_count; i++) {
        bpki_header_field(header, 8); /* its transform in time */
        uint32_t floor = bpki_header_field(header, 8);
        uint32_t residue = bpki_header_field(header, 8);
        if (floor >= parser->floor_count || residue >= parser->residue_count) {
            return false;
        }
        mapping->submaps[i] = (submap){&parser->floors[floor], &parser->residues[residue]};
    }
    return true;
}

static bool read_mapping(setup_parser *parser, channel_mapping *mapping) {
    header_reader *header = &parser->header;
    uint32_t type = bpki_header_field(header, 16);
    mapping->submap_count = bpki_header_field(header, 1) ? bpki_header_field(header, 4) + 1 : 1;
    if (type != 0 || !read_couplings(header, parser->setup->format.channels, mapping)) {
        return false;
    }
    uint32_t reserved = bpki_header_field(header, 2);
    return reserved == 0 && read_submaps(parser, mapping);
}

static bpk_result read_mappings(setup_parser *parser) {
    header_reader *header = &parser->header;
    parser->mapping_count = read_list_length(header);
    parser->mappings = take_table(header, parser->mapping_count, sizeof *parser->mappings);
    if (!parser->mappings) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < parser->mapping_count; i++) {
        if (!read_mapping(parser, &parser->mappings[i])) {
            return FAIL_VORBIS(header->error);
        }
    }
    return BPK_OK;
}

static bpk_result read_modes(setup_parser *parser) {
    header_reader *header = &parser->header;
    vorbis_setup *setup = parser->setup;
    setup->mode_count = read_list_length(header);
    setup->mode_bits = bit_width(setup->mode_count - 1);
    for (uint32_t i = 0; i < setup->mode_count; i++) {
        bool is_long = bpki_header_field(header, 1);
        uint32_t window_and_transform_types = bpki_header_field(header, 32);
        uint32_t mapping = bpki_header_field(header, 8);
        if (window_and_transform_types != 0 || mapping >= parser->mapping_count) {
            return FAIL_VORBIS(header->error);
        }
        setup->modes[i] = (packet_mode){is_long, &parser->mappings[mapping]};
    }
    return BPK_OK;
}

/* A header that is cut short reads as zeroes from there on, so it fails here at the latest. */
static bpk_result read_framing_bit(setup_parser *parser) {
    return bpki_header_field(&parser->header, 1) ? BPK_OK : FAIL_VORBIS(parser->header.error);
}

static bpk_result make_constants(setup_parser *parser) {
    vorbis_setup *setup = parser->setup;
    bpki_floor1_make_gains(&setup->gains);
    bpk_result result = BPK_OK;
    for (size_t is_long = 0; is_long < 2 && result == BPK_OK; is_long++) {
        result = bpki_transform_make(&parser->header, setup->format.block_sizes[is_long], &setup->transforms[is_long]);
    }
    return result;
}

bpk_result bpki_vorbis_setup_open(const memory_heap *heap, const vorbis_format *format, byte_cursor packet,
                                  vorbis_setup **setup, bpk_error *error) {
    static bpk_result (*const steps[])(setup_parser *) = {read_codebooks,   read_placeholders, read_floors,
                                                          read_residues,    read_mappings,     read_modes,
                                                          read_framing_bit, make_constants};
    *setup = NULL;
    if (format->channels > MAX_SOUND_CHANNELS) {
        return FAIL(error, BPK_ERROR_LIMIT, "the Vorbis stream passes the limit of %u channels", MAX_SOUND_CHANNELS);
    }
    if (!take_mark(&packet, SETUP_MARK)) {
        return FAIL_VORBIS(error);
    }
    setup_parser parser = {.header = {.bits = bits_of(packet), .pool.heap = heap, .error = error}};
    parser.setup = take_table(&parser.header, 1, sizeof *parser.setup);
    if (!parser.setup) {
        return BPK_ERROR_MEMORY;
    }
    parser.setup->format = *format;
    parser.setup->plan = NULL;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        bpk_result result = steps[i](&parser);
        if (result != BPK_OK) {
            bpki_pool_free(&parser.header.pool);
            return result;
        }
    }
    parser.setup->books = parser.books;
    parser.setup->pool = parser.header.pool;
    *setup = parser.setup;
    return BPK_OK;
}

void bpki_vorbis_setup_close(vorbis_setup *setup) {
    if (setup) {
        bpki_pool_free(&setup->pool);
    }
}
