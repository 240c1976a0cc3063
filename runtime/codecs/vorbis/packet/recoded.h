/* Decoding a re-coded packet from its symbols. The later stages are those of any packet, so the samples are too. */
#ifndef BPKI_VORBIS_RECODED_H
#define BPKI_VORBIS_RECODED_H

#include "runtime/codecs/vorbis/packet/packet.h"
#include "runtime/codecs/vorbis/recoded/recoder.h"

static uint32_t decode_symbols(vorbis_decoder *decoder, const vorbis_recoder *recoder) {
    const mode_plan *mode = mode_at_hand(recoder);
    for (uint32_t channel = 0; channel < decoder->setup->format.channels; channel++) {
        channel_floor *floor = &decoder->floors[channel];
        floor->is_used = floors_at_hand(recoder) >> channel & 1;
        if (channel == 1 && floors_at_hand(recoder) == 3 && ((recoder->head - 1) & HEAD_SAME_FLOORS)) {
            floor->floor1 = decoder->floors[0].floor1;
        } else if (floor->is_used) {
            for (size_t post = 0; post < mode->floor->post_count; post++) {
                floor->floor1.heights[post] = recoder->floors[channel][post];
            }
            settle_heights(mode->floor, floor);
        }
    }
    const channel_mapping *mapping = mode->mode->mapping;
    residue_job job = plan_residue(decoder, mapping, 0, find_coded_channels(decoder, mapping),
                                   mode->vector_size / mode->planes_per_vector);
    job.classes = recoder->classes;
    uint32_t coded_bins = widen_sums(&job);
    uncouple_all(decoder, mapping, coded_bins);
    return finish_packet(decoder, mode->mode, coded_bins);
}

#endif
