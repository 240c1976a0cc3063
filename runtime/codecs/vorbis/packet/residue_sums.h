/* The quick way to read a residue, which real encoders' streams take. Their books hold small whole numbers, so the
 * passes are summed in 16 bits, and one plain addition takes up to four values. No carry crosses from one sum into the
 * next, since each starts at SUM_BIAS and stays within its bits. */
#ifndef BPKI_VORBIS_RESIDUE_SUMS_H
#define BPKI_VORBIS_RESIDUE_SUMS_H

#include "runtime/codecs/vorbis/packet/lanes.h"
#include "runtime/codecs/vorbis/packet/residue_passes.h"

static inline bool can_be_summed(const residue_job *job) {
    const residue_setup *residue = job->setup;
    bool has_whole_pairs = residue->begin % 2 == 0 && residue->partition_size % 2 == 0;
    return residue->has_small_sums && residue->type != RESIDUE_STRIDED &&
           (job->planes_per_vector == 1 || (job->planes_per_vector == 2 && has_whole_pairs));
}

static inline uint16_t *sums_of(const residue_job *job, uint32_t vector) {
    return (uint16_t *)job->scratch + (size_t)vector * job->bin_count;
}

/* `dimensions` is the book's, as a constant. */
static ALWAYS_INLINE void add_vectors(bit_reader *in, const codebook *book, size_t dimensions, uint16_t *sums,
                                      size_t size) {
    _Static_assert(WORDS_PER_REFILL >= 4, "four words are taken at a time");
    const huffman_code code = book->code;
    const uint16_t *packed = book->packed_vectors;
    for (size_t groups = size / (4 * dimensions); groups > 0; groups--) {
        refill(in);
        add_packed(sums, packed + take_word(in, &code) * dimensions, dimensions);
        add_packed(sums + dimensions, packed + take_word(in, &code) * dimensions, dimensions);
        add_packed(sums + 2 * dimensions, packed + take_word(in, &code) * dimensions, dimensions);
        add_packed(sums + 3 * dimensions, packed + take_word(in, &code) * dimensions, dimensions);
        sums += 4 * dimensions;
    }
    for (size_t words = size / dimensions % 4; words > 0; words--) {
        refill(in);
        add_packed(sums, packed + take_word(in, &code) * dimensions, dimensions);
        sums += dimensions;
    }
}

static ALWAYS_INLINE bool sum_partition(bit_reader *in, const residue_job *job, const codebook *book, uint32_t vector,
                                        uint32_t offset) {
    uint16_t *sums = sums_of(job, vector) + offset;
    size_t size = job->setup->partition_size;
    if (book->dimensions == 2) {
        add_vectors(in, book, 2, sums, size);
    } else if (book->dimensions == 4) {
        add_vectors(in, book, 4, sums, size);
    } else if (book->dimensions == 8) {
        add_vectors(in, book, 8, sums, size);
    } else {
        add_vectors(in, book, 1, sums, size);
    }
    return true;
}

/* How many bins of a vector's planes can be other than 0. */
static uint32_t count_coded_bins(const residue_job *job, uint32_t vector) {
    const residue_setup *residue = job->setup;
    uint32_t partitions = count_coded_partitions(residue, classes_of(job, vector), job->partition_count);
    if (partitions == 0) {
        return 0;
    }
    uint32_t bins = (residue->begin + partitions * residue->partition_size) / job->planes_per_vector;
    return (bins + BIN_GROUP - 1) / BIN_GROUP * BIN_GROUP;
}

static ALWAYS_INLINE void load_sums(const uint16_t *sums, float_lanes *even, float_lanes *odd) {
    int_lanes pairs;
    memcpy(&pairs, sums, sizeof pairs);
    *even = to_floats((pairs & 0xFFFF) - SUM_BIAS);
    *odd = to_floats((pairs >> 16 & 0xFFFF) - SUM_BIAS);
}

static void widen_one_plane(const uint16_t *sums, size_t bin_count, float *plane) {
    for (size_t bin = 0; bin < bin_count; bin += 2 * LANES) {
        float_lanes even, odd;
        load_sums(sums + bin, &even, &odd);
        store_interleaved(plane + bin, even, odd);
    }
}

static void widen_two_planes(const uint16_t *sums, size_t bin_count, float *first, float *second) {
    for (size_t bin = 0; bin < bin_count; bin += LANES) {
        float_lanes even, odd;
        load_sums(sums + 2 * bin, &even, &odd);
        store(first + bin, even);
        store(second + bin, odd);
    }
}

/* Fills the job's planes, and returns how many of their bins can be other than 0. */
static uint32_t widen_sums(const residue_job *job) {
    uint32_t most_bins = 0;
    for (uint32_t vector = 0; vector < job->vector_count; vector++) {
        uint32_t bins = count_coded_bins(job, vector);
        if (job->planes_per_vector == 2) {
            widen_two_planes(sums_of(job, vector), bins, job->planes[0], job->planes[1]);
        } else {
            widen_one_plane(sums_of(job, vector), bins, job->planes[vector]);
        }
        for (uint32_t plane = vector; plane < vector + job->planes_per_vector; plane++) {
            memset(job->planes[plane] + bins, 0, (job->bin_count - bins) * sizeof(float));
        }
        most_bins = bins > most_bins ? bins : most_bins;
    }
    return most_bins;
}

/* Does not watch for the packet's end, so it is of no use if it has run past that: then it returns false, and leaves
 * the reader as it was. */
static bool sum_residue(bit_reader *reader, const residue_job *shared_job) {
    /* The sums could alias anything, for all that the compiler knows, but not these copies. */
    const residue_job job = *shared_job;
    bit_reader in = *reader;
    memset(job.scratch, SUM_BIAS_BYTE, (size_t)job.vector_count * job.planes_per_vector * job.bin_count * 2);
    if (job.vector_count == 1) {
        read_passes(&in, &job, 1, sum_partition);
    } else {
        read_passes(&in, &job, job.vector_count, sum_partition);
    }
    if (has_overrun(&in)) {
        return false;
    }
    *reader = in;
    return true;
}

#endif
