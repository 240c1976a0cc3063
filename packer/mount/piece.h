/* The unit in which a mounted file is restored: one block of a file that the pack holds as it is, such as a video, and
 * else the whole file. */
#ifndef BPKI_PIECE_H
#define BPKI_PIECE_H

#include "packer/mount/open_packs.h"

#define WHOLE_FILE UINT32_MAX

typedef struct piece_place {
    uint32_t edition;
    bpk_file_id content;
    uint32_t block;       /* or WHOLE_FILE */
    uint64_t start, size; /* in the file */
} piece_place;

/* Zeroed, it is empty. A large piece lies in a scratch file. */
typedef struct piece_bytes {
    uint8_t *memory;
    os_file scratch;
    bool has_scratch;
} piece_bytes;

/* The piece that has this byte of the file. */
piece_place bpki_locate_piece(const open_song *song, bpk_file_id file, uint64_t offset);

/* What keeping it counts as, in bytes of memory. */
uint64_t bpki_piece_cost(const piece_place *place);

/* Free the bytes after a failure too. */
bpk_result bpki_restore_piece(const bpk_pack *pack, const piece_place *place, piece_bytes *bytes, bpk_error *error);
os_error bpki_read_piece(const piece_bytes *bytes, uint64_t offset, uint8_t *out, size_t size);
void bpki_piece_bytes_free(piece_bytes *bytes);

#endif
