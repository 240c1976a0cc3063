#include "runtime/codecs/vorbis/setup/floor0.h"

#include "runtime/codecs/vorbis/exact_math.h"

/* The bins are rounded down to bands, so what is a float here decides where a band ends. It is as encoders have it. */
static double bark_of(float hertz) {
    return 13.1f * bpki_arctangent(0.00074f * hertz) + 2.24f * bpki_arctangent(hertz * hertz * 1.85e-8f) +
           0.0001f * hertz;
}

static void place_bins(uint32_t rate, uint32_t band_count, uint32_t bin_count, float *positions) {
    float highest_hertz = (float)rate / 2;
    float bands_per_bark = (float)(band_count / bark_of(highest_hertz));
    float radians_per_band = (float)(RADIANS_PER_TURN / 2 / band_count);
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        uint32_t band = (uint32_t)(bark_of(highest_hertz / (float)bin_count * (float)bin) * bands_per_bark);
        if (band >= band_count) {
            band = band_count - 1;
        }
        positions[bin] = (float)(2 * bpki_cosine(radians_per_band * (float)band / RADIANS_PER_TURN));
    }
}

bpk_result bpki_floor0_read(header_reader *header, codebook_list books, const uint32_t block_sizes[2],
                            floor0_setup *floor) {
    floor->order = bpki_header_field(header, 8);
    uint32_t rate = bpki_header_field(header, 16);
    uint32_t band_count = bpki_header_field(header, 16);
    floor->amplitude_bits = bpki_header_field(header, 6);
    floor->amplitude_offset = bpki_header_field(header, 8);
    floor->book_count = bpki_header_field(header, 4) + 1;
    if (floor->order == 0 || rate == 0 || band_count == 0) {
        return FAIL_VORBIS(header->error);
    }
    for (uint32_t i = 0; i < floor->book_count; i++) {
        const codebook *book = codebook_at(books, bpki_header_field(header, 8));
        if (!book || !book->vectors || book->dimensions == 0) {
            return FAIL_VORBIS(header->error);
        }
        floor->books[i] = book;
    }
    for (size_t is_long = 0; is_long < 2; is_long++) {
        float *positions = take_table(header, block_sizes[is_long] / 2, sizeof *positions);
        if (!positions) {
            return BPK_ERROR_MEMORY;
        }
        place_bins(rate, band_count, block_sizes[is_long] / 2, positions);
        floor->bin_positions[is_long] = positions;
    }
    return BPK_OK;
}
