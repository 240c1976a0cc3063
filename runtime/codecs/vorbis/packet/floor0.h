/* Floor 0: reading its filter's coefficients, and multiplying a spectrum by the filter's response. */
#ifndef BPKI_VORBIS_FLOOR0_H
#define BPKI_VORBIS_FLOOR0_H

#include "runtime/codecs/vorbis/decoder.h"

/* Returns whether the channel has a floor in this packet. */
bool bpki_floor0_read_packet(bit_reader *in, const floor0_setup *floor, channel_floor *out);

void bpki_floor0_apply(const floor0_setup *floor, const channel_floor *filter, bool is_long, float *spectrum,
                       uint32_t bin_count);

#endif
