/* A sound or an image that has just been read, as the only file of a pack, so that the runtime's codecs decode it. The
 * pack is put together in memory, and none of its bytes are written or copied. */
#ifndef BPKI_SINGLE_PACK_H
#define BPKI_SINGLE_PACK_H

#include "packer/song/media/stored_file.h"
#include "runtime/pack/pack.h"

#define MAX_SHARED_SETUPS 32u

/* Reading a Vorbis setup costs more than decoding a keysound, so a song's sounds share them. */
typedef struct vorbis_setups {
    os_mutex lock;
    struct {
        byte_buffer headers;
        struct vorbis_setup *parsed;
    } items[MAX_SHARED_SETUPS];
    size_t count;
} vorbis_setups;

void bpki_setups_open(vorbis_setups *setups);
void bpki_setups_close(vorbis_setups *setups);

/* Takes over the stored file, unless it fails. It stands for the file `id` of `song`, which must outlive it, as the
 * setups must. Safe from many threads. */
bpk_result bpki_single_pack_open(const bpk_pack *song, bpk_file_id id, stored_file *stored, vorbis_setups *setups,
                                 bpk_pack **pack, bpk_error *error);

const stored_file *bpki_single_pack_file(const bpk_pack *pack);

#endif
