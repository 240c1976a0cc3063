/* What the mixer asks of a loader. Neither locks. */
#ifndef BPKI_LOADER_H
#define BPKI_LOADER_H

#include <bmspack/loader.h>

const bpk_pack *bpki_loader_pack(const bpk_loader *loader);

/* Where a sound's frame 0 lies, and the frames that can be read. NULL if there are none. */
const int16_t *bpki_loader_frames(const bpk_loader *loader, bpk_file_id sound, int64_t *first, int64_t *end);

#endif
