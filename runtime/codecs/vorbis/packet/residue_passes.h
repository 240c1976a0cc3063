/* The order in which a residue's classes and partitions come in a packet. What a partition is added to is left to
 * residue_sums.h and residue_floats.c. */
#ifndef BPKI_VORBIS_RESIDUE_PASSES_H
#define BPKI_VORBIS_RESIDUE_PASSES_H

#include "runtime/codecs/vorbis/decoder.h"

/* A residue as it applies to one packet. It codes one or more vectors, each of which interleaves one or more planes. */
typedef struct residue_job {
    const residue_setup *setup;
    float *planes[MAX_SOUND_CHANNELS];
    uint32_t vector_count, planes_per_vector;
    uint32_t bin_count;       /* of a plane */
    uint32_t partition_count; /* of a vector */
    uint8_t *classes;         /* zeroed, and then each vector's after the last one's slack */
    void *scratch;
} residue_job;

/* Adds the partition that starts at `offset` in a vector. Returns false to end the residue there. */
typedef bool partition_reader(bit_reader *in, const residue_job *job, const codebook *book, uint32_t vector,
                              uint32_t offset);

static inline uint8_t *classes_of(const residue_job *job, uint32_t vector) {
    return job->classes + (size_t)vector * (job->partition_count + BUFFER_SLACK);
}

static inline uint32_t count_partitions(const residue_setup *residue, uint32_t vector_size) {
    uint32_t end = residue->end < vector_size ? residue->end : vector_size;
    return end > residue->begin ? (end - residue->begin) / residue->partition_size : 0;
}

/* Up to the last that has any words. */
static inline uint32_t count_coded_partitions(const residue_setup *residue, const uint8_t *classes, uint32_t count) {
    while (count > 0 && !(residue->classes_with_books >> classes[count - 1] & 1)) {
        count--;
    }
    return count;
}

/* Adds a packed vector to sums of 16 bits: see residue_sums.h. */
static ALWAYS_INLINE void add_packed(uint16_t *sums, const uint16_t *packed, size_t dimensions) {
    if (dimensions == 1) {
        *sums = (uint16_t)(*sums + *packed);
    } else if (dimensions == 2) {
        uint32_t sum, term;
        memcpy(&sum, sums, sizeof sum);
        memcpy(&term, packed, sizeof term);
        sum += term;
        memcpy(sums, &sum, sizeof sum);
    } else {
        for (size_t i = 0; i < dimensions; i += 4) {
            uint64_t sum, term;
            memcpy(&sum, sums + i, sizeof sum);
            memcpy(&term, packed + i, sizeof term);
            sum += term;
            memcpy(sums + i, &sum, sizeof sum);
        }
    }
}

/* Returns false for a word that stands for no classes. */
static ALWAYS_INLINE bool read_class_word(bit_reader *in, const residue_setup *residue, uint8_t *classes) {
    uint32_t digits = read_word(in, &residue->class_book->code);
    if (UNLIKELY(digits >= residue->class_word_limit)) {
        return false;
    }
    /* A word has more digits than the slack only if there is one class. Then they are all 0, as the classes are. */
    uint8_t *next = classes + (residue->class_count > 1 ? residue->class_book->dimensions : 0);
    while (next > classes) {
        uint32_t higher_digits = (uint32_t)(digits * residue->class_reciprocal >> 32);
        *--next = (uint8_t)(digits - higher_digits * residue->class_count);
        digits = higher_digits;
    }
    return true;
}

/* Returns false where the residue ends early. `vector_count` is the job's, given apart so that it can be a constant. */
static ALWAYS_INLINE bool read_pass(bit_reader *in, const residue_job *job, uint32_t vector_count, uint32_t pass,
                                    partition_reader *read_partition) {
    const residue_setup *residue = job->setup;
    const codebook *const *books = residue->books[pass];
    uint32_t offset = residue->begin, next_class_word = pass == 0 ? 0 : UINT32_MAX;
    for (uint32_t partition = 0; partition < job->partition_count; partition++) {
        if (partition == next_class_word) {
            for (uint32_t vector = 0; vector < vector_count; vector++) {
                if (!read_class_word(in, residue, classes_of(job, vector) + partition)) {
                    return false;
                }
            }
            next_class_word += residue->class_book->dimensions;
        }
        for (uint32_t vector = 0; vector < vector_count; vector++) {
            const codebook *book = books[classes_of(job, vector)[partition]];
            if (book && !read_partition(in, job, book, vector, offset)) {
                return false;
            }
        }
        offset += residue->partition_size;
    }
    return !has_overrun(in);
}

static ALWAYS_INLINE void read_passes(bit_reader *in, const residue_job *job, uint32_t vector_count,
                                      partition_reader *read_partition) {
    for (uint32_t pass = 0; pass < job->setup->pass_count; pass++) {
        if (!read_pass(in, job, vector_count, pass, read_partition)) {
            return;
        }
    }
}

/* Reads any residue into the job's planes, whole, and stops exactly where a packet ends. */
void bpki_residue_read_floats(bit_reader *in, const residue_job *job);

#endif
