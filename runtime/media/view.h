/* Media that a pack in memory holds ready to use. */
#ifndef BPKI_VIEW_H
#define BPKI_VIEW_H

#include "runtime/pack/pack.h"

/* Where the file's S16 frames or RGBA8 pixels lie, unchecked; NULL if it has to be decoded. */
const uint8_t *bpki_media_in_place(const bpk_pack *pack, const pack_file *file);

#endif
