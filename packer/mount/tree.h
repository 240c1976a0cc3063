/* A library as a tree of folders, which many threads may use. Each call sees the library as it is now. */
#ifndef BPKI_TREE_H
#define BPKI_TREE_H

#include "packer/mount/folder_sources.h"

/* The library outlives the tree. Returns NULL for lack of memory. */
os_tree *bpki_tree_open(mounted_library *library);
void bpki_tree_close(os_tree *calls);

#endif
