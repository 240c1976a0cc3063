/* Decoding one audio packet, stage by stage. */
#ifndef BPKI_VORBIS_PACKET_H
#define BPKI_VORBIS_PACKET_H

#include "runtime/codecs/vorbis/packet/floor0.h"
#include "runtime/codecs/vorbis/packet/floor1.h"
#include "runtime/codecs/vorbis/packet/imdct.h"
#include "runtime/codecs/vorbis/packet/overlap.h"
#include "runtime/codecs/vorbis/packet/residue.h"

static const floor_setup *floor_of(const channel_mapping *mapping, uint32_t channel) {
    return mapping->submaps[mapping->submap_of_channel[channel]].floor;
}

static void read_floor(bit_reader *reader, const floor_setup *floor, channel_floor *out) {
    if (!floor->is_floor1) {
        out->is_used = bpki_floor0_read_packet(reader, &floor->floor0, out);
        return;
    }
    bit_reader in = *reader; /* A copy can stay in registers. */
    out->is_used = read_floor1(&in, &floor->floor1, out);
    *reader = in;
}

/* Turns the residue in a channel's plane into its samples. */
static void finish_channel(vorbis_decoder *decoder, const packet_mode *mode, uint32_t channel, uint32_t coded_bins) {
    const transform_tables *tables = &decoder->setup->transforms[mode->is_long];
    const floor_setup *floor = floor_of(mode->mapping, channel);
    const channel_floor *curve = &decoder->floors[channel];
    float *plane = decoder->planes[channel], *head = decoder->scratch, *tail = decoder->spare_tail;
    if (curve->is_used && coded_bins > 0) {
        if (floor->is_floor1) {
            apply_floor1(decoder, &floor->floor1, curve, plane, coded_bins);
        } else {
            bpki_floor0_apply(&floor->floor0, curve, mode->is_long, plane, coded_bins);
        }
        inverse_mdct(tables, plane, head, tail);
    } else {
        memset(head, 0, tables->point_count * sizeof *head);
        memset(tail, 0, tables->point_count * sizeof *tail);
    }
    if (decoder->previous) {
        overlap_blocks(decoder->previous, decoder->tails[channel], tables, head, plane);
    }
    decoder->spare_tail = decoder->tails[channel];
    decoder->tails[channel] = tail;
}

/* Returns how many frames that completes. */
static uint32_t finish_packet(vorbis_decoder *decoder, const packet_mode *mode, uint32_t coded_bins) {
    const transform_tables *tables = &decoder->setup->transforms[mode->is_long];
    for (uint32_t channel = 0; channel < decoder->setup->format.channels; channel++) {
        finish_channel(decoder, mode, channel, coded_bins);
    }
    uint32_t frame_count = decoder->previous ? decoder->previous->point_count + tables->point_count : 0;
    decoder->previous = tables;
    return frame_count;
}

static uint32_t decode_packet(vorbis_decoder *decoder, byte_cursor packet) {
    const vorbis_setup *setup = decoder->setup;
    bit_reader in = bits_of(packet);
    const packet_mode *mode = read_packet_mode(&in, setup);
    if (mode && mode->is_long) {
        /* These foretell the sizes of the blocks on each side. The blocks themselves say so when they are joined. */
        read_bits(&in, 2);
    }
    if (!mode || has_overrun(&in)) {
        return 0;
    }
    const transform_tables *tables = &setup->transforms[mode->is_long];
    for (uint32_t channel = 0; channel < setup->format.channels; channel++) {
        read_floor(&in, floor_of(mode->mapping, channel), &decoder->floors[channel]);
    }
    uint32_t coded_bins = read_residues(&in, decoder, mode->mapping, 2 * tables->point_count);
    return finish_packet(decoder, mode, coded_bins);
}

#endif
