/* Storing a file with all of the packer's codecs, and taking it from a pack. */
#ifndef BPKI_ENCODE_H
#define BPKI_ENCODE_H

#include "packer/input/settings.h"
#include "packer/song/media/store.h"
#include "packer/song/media/stored_chunks.h"

extern const media_hooks bpki_packer_hooks;

/* A source that is read with those hooks. The options are final, but for the profile, the layout and the flags. */
static inline song_source empty_source(const char *label, const bpk_packer_options *options) {
    song_source source = {.label = label, .settings = settings_of(options), .options = options};
    source.settings.hooks = &bpki_packer_hooks;
    return source;
}

static inline bpk_result bpki_store_file(byte_cursor bytes, unsigned expected, bpk_profile profile, stored_file *file,
                                         bpk_error *fault, bpk_error *error) {
    return bpki_store_with(&bpki_packer_hooks, bytes, expected, profile, file, fault, error);
}

/* Takes a file from a pack as it is stored there, but with any blocks that it borrows. The pack must outlive it. */
bpk_result bpki_stored_load(const bpk_pack *pack, bpk_file_id id, stored_file *file, bpk_error *error);

#endif
