/* What the mixer, the animation and the web binding ask of a loader. */
#ifndef BPKI_LOADER_H
#define BPKI_LOADER_H

#include <bmspack/loader.h>

#include "runtime/loader/piece_listener.h"

/* ---- For the mixer and the animation. None locks. */

/* Fails with BPK_ERROR_ARGUMENT unless there is a loader, and it is loading this chart. */
bpk_result bpki_loader_check_chart(const bpk_loader *loader, const bpk_chart *chart, bpk_error *error);

const bpk_pack *bpki_loader_pack(const bpk_loader *loader);

/* Where a sound's frame 0 lies, and the frames that can be read. NULL if there are none. */
const int16_t *bpki_loader_frames(const bpk_loader *loader, bpk_file_id sound, int64_t *first, int64_t *end);

/* ---- For threads that share no memory, as in a browser: one loader decodes, and another holds the sounds for a mixer.
 * Both have BPK_LOADER_NO_THREADS, the same chart and end_us, and a pack that is read through a callback. */

/* As bpk_loader_start(), but a listener gets each piece and the loader keeps none. One thread does all its work. */
bpk_result bpki_loader_start_handing_over(const bpk_pack *pack, const bpk_chart *chart,
                                          const bpk_loader_options *options, piece_listener listener,
                                          bpk_loader **loader, bpk_error *error);

/* Tells a loader that does no work itself of each piece of sound that was handed over, in order. Copy the piece's data
 * to the place that this returns, before the mixer runs again. */
void *bpki_loader_receive(bpk_loader *loader, const loaded_piece *piece);

/* As bpk_loader_ranges(), for the whole of each file that has failed, which is worth fetching again. */
bpk_result bpki_loader_failed_ranges(bpk_loader *loader, const bpk_chart *chart, bpk_range *ranges, size_t capacity,
                                     size_t *count, bpk_error *error);

#endif
