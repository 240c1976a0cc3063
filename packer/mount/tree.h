/* A library as a tree that many threads may use. Names and open packs are behind one lock, which reading never holds.
 */
#ifndef BPKI_TREE_H
#define BPKI_TREE_H

#include "packer/mount/cache.h"
#include "packer/mount/folders.h"

typedef struct library_tree {
    os_tree calls;
    os_mutex lock;
    shown_folders shown;
    piece_cache cache;
} library_tree;

/* The library outlives the tree. Returns NULL for lack of memory. */
library_tree *bpki_tree_open(mounted_library *library);
void bpki_tree_close(library_tree *tree);

#endif
