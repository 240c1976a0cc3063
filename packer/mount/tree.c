#include "packer/mount/tree.h"

#include "packer/mount/nodes.h"

#include <stdlib.h>

static pack_shelf *shelf_of(const library_tree *tree) {
    return &tree->shown.library->shelf;
}

static os_error look_up(void *user, uint64_t folder, const char *name, os_node *node) {
    library_tree *tree = user;
    bpki_os_lock(&tree->lock);
    os_error failure = bpki_folders_look_up(&tree->shown, folder, name, node);
    bpki_os_unlock(&tree->lock);
    return failure;
}

/* A pack can be written over so that its size and date stay, and then it may have fewer files. */
static os_error open_song_of(const library_tree *tree, uint64_t id, open_song **song) {
    os_error failure = bpki_shelf_open(shelf_of(tree), edition_of_node(id), song);
    return !failure && file_of_node(id) >= source_count(&(*song)->source) ? EIO : failure;
}

static os_error describe_file(const library_tree *tree, uint64_t id, os_node *node) {
    open_song *song;
    os_error failure = open_song_of(tree, id, &song);
    if (!failure) {
        *node = file_node(shelf_of(tree), song, file_of_node(id));
    }
    return failure;
}

static os_error describe(void *user, uint64_t id, os_node *node) {
    library_tree *tree = user;
    bpki_os_lock(&tree->lock);
    os_error failure = is_file_node(id) ? describe_file(tree, id, node) : bpki_folders_describe(&tree->shown, id, node);
    bpki_os_unlock(&tree->lock);
    return failure;
}

static os_error open_folder(void *user, uint64_t id, void **folder) {
    library_tree *tree = user;
    folder_view *view;
    bpki_os_lock(&tree->lock);
    os_error failure = bpki_folders_list(&tree->shown, id, &view);
    if (!failure) {
        view->link.user_count++;
        *folder = view;
    }
    bpki_os_unlock(&tree->lock);
    return failure;
}

static const char *entry_at(const void *folder, uint64_t index, os_node *node) {
    const folder_listing *listing = &((const folder_view *)folder)->listing;
    if (index >= ITEM_COUNT(listing->entries, listed_entry)) {
        return NULL;
    }
    const listed_entry *entry = &ITEMS(listing->entries, listed_entry)[index];
    *node = entry->node;
    return name_of_entry(listing, entry);
}

/* A file that is open goes on being read from its own edition, though the pack is replaced. */
static os_error open_file(void *user, uint64_t id, void **handle) {
    library_tree *tree = user;
    open_song *song = NULL;
    bpki_os_lock(&tree->lock);
    bool is_current = bpki_edition_is_current(edition_at(shelf_of(tree), edition_of_node(id)));
    os_error failure = is_current ? open_song_of(tree, id, &song) : OS_STALE_NODE;
    if (!failure) {
        song->link.user_count++;
        *handle = song;
    }
    bpki_os_unlock(&tree->lock);
    return failure;
}

static os_error read_file(void *user, uint64_t id, void *song, os_read_request *request) {
    return bpki_cache_read(&((library_tree *)user)->cache, song, file_of_node(id), request);
}

/* Of a folder's view, or of a file's song. */
static void end_use(void *user, void *link) {
    library_tree *tree = user;
    bpki_os_lock(&tree->lock);
    ((recency_link *)link)->user_count--;
    bpki_os_unlock(&tree->lock);
}

library_tree *bpki_tree_open(mounted_library *library) {
    library_tree *tree = calloc(1, sizeof *tree);
    if (!tree) {
        return NULL;
    }
    tree->calls = (os_tree){.user = tree,
                            .look_up = look_up,
                            .describe = describe,
                            .open_folder = open_folder,
                            .entry_at = entry_at,
                            .close_folder = end_use,
                            .open_file = open_file,
                            .read_file = read_file,
                            .close_file = end_use};
    tree->shown.library = library;
    bpki_os_mutex_init(&tree->lock);
    bpki_cache_open(&tree->cache);
    if (bpki_folders_open(&tree->shown) != 0) {
        bpki_tree_close(tree);
        return NULL;
    }
    return tree;
}

void bpki_tree_close(library_tree *tree) {
    bpki_cache_close(&tree->cache);
    bpki_folders_close(&tree->shown);
    bpki_os_mutex_destroy(&tree->lock);
    free(tree);
}
