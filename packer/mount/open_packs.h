/* The packs of a mounted library: a small record of each that has been seen, and a few of them open. One thread at a
 * time may use it. */
#ifndef BPKI_OPEN_PACKS_H
#define BPKI_OPEN_PACKS_H

#include "chunkspec/base/array.h"
#include "chunkspec/format.h"
#include "packer/input/settings.h"
#include "packer/mount/recency.h"
#include "packer/os/mount.h"
#include "packer/os/valid_names.h"
#include "packer/song/base/table.h"
#include "packer/song/base/text.h"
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
    bool may_be_whole; /* though it cannot be read: it is locked, say, or of a later format */
} pack_edition;

typedef struct open_song {
    recency_link link;
    uint32_t edition;
    bool is_idle;       /* since bpki_close_idle_packs() */
    song_source source; /* its files are in the pack's order, with the names and sizes that they are shown with */
} open_song;

/* Set the first three, and zero the rest. */
typedef struct open_packs {
    const bpk_packer_options *listener;
    name_rules names;        /* that the shown files obey */
    bool misses_whole_packs; /* since a game would take the song for deleted, and forget it */
    lookup_table numbers;    /* by path and status */
    ARRAY(pack_edition) editions;
    recency_list songs;
} open_packs;

/* Until the next edition is noted. */
static inline pack_edition *edition_at(const open_packs *packs, uint32_t number) {
    assert(number < packs->editions.count);
    return &packs->editions.items[number];
}

/* Whether what shows the edition has to fail, and not do without it. */
static inline bool is_missed(const open_packs *packs, const pack_edition *edition) {
    return packs->misses_whole_packs && !edition->is_readable && edition->may_be_whole;
}

/* Gives the number of the pack's present edition. Tries it unless it is known to be readable, and says once if not.
 * Fails with EIO if it is missed. */
os_error bpki_note_edition(open_packs *packs, const char *path, const os_status *status, uint64_t folder_inode,
                           uint32_t *number);

/* The song lasts until the next is opened, or for as long as it has a user. Fails with OS_STALE_NODE if the edition is
 * neither open nor on the disk any more, and with EIO if it cannot be read. */
os_error bpki_open_edition(open_packs *packs, uint32_t number, open_song **song);

bool bpki_edition_is_current(const pack_edition *edition);

/* Closes those that have not been used since the last call, and returns whether any is left open. */
bool bpki_close_idle_packs(open_packs *packs);
void bpki_close_packs(open_packs *packs);

/* ---- How a mounted tree numbers what is in it. */

/* A file's id says where it lies, so nothing has to be remembered of it. Folders have the small ids. */
#define FILE_ID_BITS 20u
#define FILE_NODE_MARK ((uint64_t)1 << 62)
_Static_assert(MAX_SONG_FILES <= 1u << FILE_ID_BITS, "a file's number fits its id");

static inline bool is_file_node(uint64_t id) {
    return id & FILE_NODE_MARK;
}

static inline uint32_t edition_of_node(uint64_t id) {
    return (uint32_t)(id >> FILE_ID_BITS);
}

static inline bpk_file_id file_of_node(uint64_t id) {
    return (bpk_file_id)(id & ((1u << FILE_ID_BITS) - 1));
}

/* An inode is the FNV-1a hash of a path, so it is the same at each mount and after a pack is replaced. */
#define ROOT_INODE 0xCBF29CE484222325u

static inline uint64_t inode_below(uint64_t folder_inode, byte_cursor path) {
    const uint64_t prime = 0x100000001B3u;
    uint64_t hash = path.left > 0 ? (folder_inode ^ '/') * prime : folder_inode;
    for (size_t i = 0; i < path.left; i++) {
        hash = (hash ^ path.at[i]) * prime;
    }
    return hash;
}

static inline os_node file_node(const open_packs *packs, const open_song *song, bpk_file_id id) {
    const pack_edition *edition = edition_at(packs, song->edition);
    const source_file *file = source_at(&song->source, id);
    return (os_node){.id = FILE_NODE_MARK | (uint64_t)song->edition << FILE_ID_BITS | id,
                     .inode = inode_below(edition->folder_inode, text_cursor(file->disk_name)),
                     .size = file->size,
                     .change_stamp = edition->status.change_stamp};
}

#endif
