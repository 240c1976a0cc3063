/* Pairing the sounds of two charts. */
#ifndef BPKI_MATCH_H
#define BPKI_MATCH_H

#include <bmspack/review.h>

#include "packer/review/diff/sound_events.h"

/* Takes two lists of bpki_list_played(), and uses them up. Appends each bpk_difference in order of time, and returns
 * how many sounds are the same. */
uint64_t bpki_match_played(byte_buffer *first, byte_buffer *second, const sound_names *names, byte_buffer *differences);

#endif
