/* Reading the residues of a packet into the planes, and undoing the coupling between channels. */
#ifndef BPKI_VORBIS_RESIDUE_H
#define BPKI_VORBIS_RESIDUE_H

#include "runtime/codecs/vorbis/packet/residue_sums.h"

/* Clears the planes of the submap that are not coded, and lists the others. */
static residue_job plan_residue(const vorbis_decoder *decoder, const channel_mapping *mapping, uint32_t submap_number,
                                uint32_t coded_channels, uint32_t bin_count) {
    residue_job job = {.setup = mapping->submaps[submap_number].residue,
                       .bin_count = bin_count,
                       .classes = decoder->classes,
                       .scratch = decoder->scratch};
    uint32_t channel_count = decoder->setup->format.channels, members = 0, plane_count = 0;
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        members |= (uint32_t)(mapping->submap_of_channel[channel] == submap_number) << channel;
    }
    bool is_interleaved = job.setup->type == RESIDUE_INTERLEAVED && (coded_channels & members) != 0;
    if (is_interleaved) {
        coded_channels = members; /* They come all together, or not at all. */
    }
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        if ((members & coded_channels) >> channel & 1) {
            job.planes[plane_count++] = decoder->planes[channel];
        } else if (members >> channel & 1) {
            memset(decoder->planes[channel], 0, bin_count * sizeof(float));
        }
    }
    job.vector_count = is_interleaved ? 1 : plane_count;
    job.planes_per_vector = is_interleaved ? plane_count : 1;
    job.partition_count = count_partitions(job.setup, bin_count * job.planes_per_vector);
    return job;
}

/* Returns how many bins of the job's planes can be other than 0. */
static uint32_t read_residue(bit_reader *in, const residue_job *job) {
    if (job->vector_count == 0) {
        return 0;
    }
    memset(job->classes, 0, (size_t)job->vector_count * (job->partition_count + BUFFER_SLACK));
    if (can_be_summed(job) && sum_residue(in, job)) {
        return widen_sums(job);
    }
    bpki_residue_read_floats(in, job);
    return job->bin_count;
}

/* A bit for each channel whose residue is in the packet: those with a floor, and those coupled to one. */
static uint32_t find_coded_channels(const vorbis_decoder *decoder, const channel_mapping *mapping) {
    uint32_t coded = 0;
    for (uint32_t channel = 0; channel < decoder->setup->format.channels; channel++) {
        coded |= (uint32_t)decoder->floors[channel].is_used << channel;
    }
    for (uint32_t i = 0; i < mapping->coupling_count; i++) {
        uint32_t pair = 1u << mapping->couplings[i].magnitude | 1u << mapping->couplings[i].angle;
        if (coded & pair) {
            coded |= pair;
        }
    }
    return coded;
}

/* The angle moves one of the two channels away from the magnitude: which one goes by its own sign, and which way by
 * the magnitude's. */
static void uncouple(float *restrict magnitudes, float *restrict angles, size_t bin_count) {
    const float_lanes none = {0};
    for (size_t bin = 0; bin < bin_count; bin += LANES) {
        float_lanes magnitude = load(magnitudes + bin), angle = load(angles + bin);
        float_lanes shift = select_if_positive(magnitude, angle, -angle);
        store(magnitudes + bin, magnitude + select_if_positive(angle, none, shift));
        store(angles + bin, magnitude - select_if_positive(angle, shift, none));
    }
}

static void uncouple_all(const vorbis_decoder *decoder, const channel_mapping *mapping, uint32_t coded_bins) {
    for (uint32_t i = mapping->coupling_count; i > 0; i--) {
        channel_coupling pair = mapping->couplings[i - 1];
        uncouple(decoder->planes[pair.magnitude], decoder->planes[pair.angle], coded_bins);
    }
}

/* Fills every plane, and returns how many of their bins can be other than 0: a multiple of BIN_GROUP. */
static uint32_t read_residues(bit_reader *in, const vorbis_decoder *decoder, const channel_mapping *mapping,
                              uint32_t bin_count) {
    uint32_t coded_channels = find_coded_channels(decoder, mapping), coded_bins = 0;
    for (uint32_t i = 0; i < mapping->submap_count; i++) {
        residue_job job = plan_residue(decoder, mapping, i, coded_channels, bin_count);
        uint32_t bins = read_residue(in, &job);
        coded_bins = bins > coded_bins ? bins : coded_bins;
    }
    uncouple_all(decoder, mapping, coded_bins);
    return coded_bins;
}

#endif
