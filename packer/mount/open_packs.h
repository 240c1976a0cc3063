/* The packs of a mounted library: a small record of each that has been seen, and a few of them open. One thread at a
 * time may use it. */
#ifndef BPKI_OPEN_PACKS_H
#define BPKI_OPEN_PACKS_H

#include "packer/mount/recency.h"
#include "packer/os/mount.h"
#include "packer/song/base/table.h"
#include "packer/song/source/source.h"

/* But for those of which a program has a file open. */
#define MAX_OPEN_PACKS 64u

/* One state of a pack's file. A pack that is replaced is a new edition. */
typedef struct pack_edition {
    char *path;
    os_status status;
    uint64_t folder_inode; /* of the folder that shows its song */
    struct open_song *song;
    bool is_readable, has_been_reported;
} pack_edition;

typedef struct open_song {
    recency_link link;
    uint32_t edition;
    song_source source; /* its files are in the pack's order, with the names and sizes that they are shown with */
} open_song;

/* Set the listener, and zero the rest. */
typedef struct pack_shelf {
    const bpk_packer_options *listener;
    lookup_table numbers; /* by path and status */
    byte_buffer editions;
    recency_list songs;
} pack_shelf;

/* Until the next edition is noted. */
static inline pack_edition *edition_at(const pack_shelf *shelf, uint32_t number) {
    return &ITEMS(shelf->editions, pack_edition)[number];
}

/* Gives the number of the pack's present edition. Tries it unless it is known to be readable, and says once if not. */
os_error bpki_shelf_note(pack_shelf *shelf, const char *path, const os_status *status, uint64_t folder_inode,
                         uint32_t *number);

/* The song lasts until the next is opened, or for as long as it has a user. Fails with OS_STALE_NODE if the edition is
 * neither open nor on the disk any more, and with EIO if it cannot be read. */
os_error bpki_shelf_open(pack_shelf *shelf, uint32_t number, open_song **song);

bool bpki_edition_is_current(const pack_edition *edition);
void bpki_shelf_close(pack_shelf *shelf);

#endif
