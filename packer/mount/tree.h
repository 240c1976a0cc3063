/* A library as a tree of folders, which many threads may use. Each call sees the library as it is now. */
#ifndef BPKI_TREE_H
#define BPKI_TREE_H

#include "packer/mount/folder_sources.h"

/* The library outlives the tree. Returns NULL for lack of memory. */
os_tree *bpki_tree_open(mounted_library *library);
void bpki_tree_close(os_tree *calls);

/* Finds the folder of exactly that name at the top. Unlike `look_up`, it tries none of the packs beside it. */
os_error bpki_tree_enter(os_tree *calls, const char *name, os_node *node);

#endif
