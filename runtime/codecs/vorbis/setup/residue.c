#include "runtime/codecs/vorbis/setup/residue.h"

static bool read_class_book(header_reader *header, codebook_list books, residue_setup *residue) {
    const codebook *book = codebook_at(books, bpki_header_field(header, 8));
    if (!book || book->dimensions == 0) {
        return false;
    }
    residue->class_book = book;
    residue->class_reciprocal = ((UINT64_C(1) << 32) + residue->class_count - 1) / residue->class_count;
    residue->class_word_limit = 1;
    for (uint32_t i = 0; i < book->dimensions && residue->class_word_limit <= book->entry_count; i++) {
        residue->class_word_limit *= residue->class_count;
    }
    return residue->class_word_limit <= book->entry_count;
}

static bool read_books(header_reader *header, codebook_list books, residue_setup *residue) {
    uint32_t passes_of_class[MAX_RESIDUE_CLASSES], all_passes = 0;
    for (uint32_t kind = 0; kind < residue->class_count; kind++) {
        passes_of_class[kind] = bpki_header_field(header, 3);
        if (bpki_header_field(header, 1)) {
            passes_of_class[kind] |= bpki_header_field(header, 5) << 3;
        }
        all_passes |= passes_of_class[kind];
    }
    residue->pass_count = bit_width(all_passes);
    for (uint32_t kind = 0; kind < residue->class_count; kind++) {
        for (uint32_t pass = 0; pass < residue->pass_count; pass++) {
            if (!(passes_of_class[kind] >> pass & 1)) {
                continue;
            }
            const codebook *book = codebook_at(books, bpki_header_field(header, 8));
            if (!book || !book->vectors) {
                return false;
            }
            /* Early encoders name books without words, which add nothing. */
            if (book->code.word_count > 0) {
                residue->books[pass][kind] = book;
                residue->classes_with_books |= UINT64_C(1) << kind;
            }
        }
    }
    return true;
}

static bool has_small_sums(const residue_setup *residue, uint32_t kind) {
    float largest_sum = 0;
    for (uint32_t pass = 0; pass < residue->pass_count; pass++) {
        const codebook *book = residue->books[pass][kind];
        if (!book) {
            continue;
        }
        if (!book->packed_vectors || residue->partition_size % book->dimensions != 0) {
            return false;
        }
        largest_sum += book->largest_value;
    }
    return largest_sum <= UINT16_MAX - SUM_BIAS;
}

bpk_result bpki_residue_read(header_reader *header, codebook_list books, residue_setup *residue) {
    *residue = (residue_setup){.type = bpki_header_field(header, 16)};
    residue->begin = bpki_header_field(header, 24);
    residue->end = bpki_header_field(header, 24);
    residue->partition_size = bpki_header_field(header, 24) + 1;
    residue->class_count = bpki_header_field(header, 6) + 1;
    if (residue->type > RESIDUE_INTERLEAVED || !read_class_book(header, books, residue) ||
        !read_books(header, books, residue)) {
        return FAIL_VORBIS(header->error);
    }
    residue->has_small_sums = true;
    for (uint32_t kind = 0; kind < residue->class_count; kind++) {
        residue->has_small_sums &= has_small_sums(residue, kind);
    }
    return BPK_OK;
}
