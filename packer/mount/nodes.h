/* How a mounted tree numbers what is in it. */
#ifndef BPKI_NODES_H
#define BPKI_NODES_H

#include "chunkspec/format.h"
#include "packer/mount/open_packs.h"
#include "packer/song/base/text.h"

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

static inline os_node file_node(const pack_shelf *shelf, const open_song *song, bpk_file_id id) {
    const pack_edition *edition = edition_at(shelf, song->edition);
    const source_file *file = source_at(&song->source, id);
    return (os_node){.id = FILE_NODE_MARK | (uint64_t)song->edition << FILE_ID_BITS | id,
                     .inode = inode_below(edition->folder_inode, text_cursor(file->disk_name)),
                     .size = file->size,
                     .change_stamp = edition->status.change_stamp};
}

#endif
