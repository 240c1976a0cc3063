/* The plain way to read a residue, for what residue_sums.h does not take: fractional books, residue 0, more than two
 * interleaved channels, odd sizes, and packets that were cut short. Where the specification leaves such a case open,
 * the result is that of libvorbis. */
#include "runtime/codecs/vorbis/packet/residue_passes.h"

/* NULL past the end of the packet. */
static const float *read_vector(bit_reader *in, const codebook *book) {
    uint32_t entry = read_word(in, &book->code);
    return has_overrun(in) ? NULL : book->vectors + (size_t)entry * book->dimensions;
}

static bool holds_vectors(bit_reader in, const codebook *book, uint32_t count) {
    while (count > 0 && read_vector(&in, book)) {
        count--;
    }
    return count == 0;
}

/* A partition that the packet ends in adds nothing. */
static bool read_strided(bit_reader *in, const residue_job *job, const codebook *book, uint32_t vector,
                         uint32_t offset) {
    uint32_t stride = book->dimensions > 0 ? job->setup->partition_size / book->dimensions : UINT32_MAX;
    bool is_whole = holds_vectors(*in, book, stride);
    float *out = job->planes[vector] + offset;
    for (uint32_t first = 0; first < stride; first++) {
        const float *values = read_vector(in, book);
        if (!values) {
            return false;
        }
        for (uint32_t i = 0; is_whole && i < book->dimensions; i++) {
            out[first + i * stride] += values[i];
        }
    }
    return true;
}

/* A partition's ends are rounded down to whole bins of all its planes, and its last vector is cut off there. */
static bool read_in_order(bit_reader *in, const residue_job *job, const codebook *book, uint32_t vector,
                          uint32_t offset) {
    uint32_t plane_count = job->planes_per_vector, plane = 0;
    uint32_t bin = offset / plane_count, end = (offset + job->setup->partition_size) / plane_count;
    float *const *planes = job->planes + (size_t)vector * plane_count;
    while (bin < end) {
        const float *values = read_vector(in, book);
        if (!values) {
            return false;
        }
        for (uint32_t i = 0; i < book->dimensions && bin < end; i++) {
            planes[plane++][bin] += values[i];
            if (plane == plane_count) {
                plane = 0;
                bin++;
            }
        }
    }
    return true;
}

void bpki_residue_read_floats(bit_reader *in, const residue_job *job) {
    for (uint32_t plane = 0; plane < job->vector_count * job->planes_per_vector; plane++) {
        memset(job->planes[plane], 0, job->bin_count * sizeof(float));
    }
    read_passes(in, job, job->vector_count, job->setup->type == RESIDUE_STRIDED ? read_strided : read_in_order);
}
