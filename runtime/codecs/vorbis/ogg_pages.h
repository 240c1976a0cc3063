/* Putting a sound's Vorbis packets back on the Ogg pages that they came from. */
#ifndef BPKI_OGG_PAGES_H
#define BPKI_OGG_PAGES_H

#include "runtime/codecs/codec.h"

/* The sound's setup is one that the pack has. */
bpk_result bpki_ogg_restore(const bpk_pack *pack, const pack_file *file, const file_wrapper *wrapper, byte_sink sink,
                            bpk_error *error);

#endif
