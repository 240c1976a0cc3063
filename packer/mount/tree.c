#include "packer/mount/tree.h"

#include "packer/mount/cache.h"
#include "packer/mount/listing.h"
#include "packer/song/base/path.h"

#include <stdlib.h>
#include <time.h>

#define MAX_VIEWS 128u
#define MAX_ATTEMPTS 4u
/* A disk may date two changes alike that are up to two seconds apart. */
#define UNSURE_SECONDS 3

/* The listing of a folder, of which the latest few are kept. */
typedef struct folder_view {
    recency_link link;
    uint64_t folder; /* its id */
    folder_sources sources;
    folder_listing listing; /* its entries never change */
    time_t sources_first_seen, listed;
} folder_view;

/* One that a program has come to. */
typedef struct shown_folder {
    char *path;
    folder_view *view; /* or NULL */
} shown_folder;

typedef struct library_tree {
    os_tree calls;
    os_mutex lock; /* of the names and the open packs; reading never holds it */
    mounted_library *library;
    ARRAY(shown_folder) folders; /* by id, from OS_ROOT_NODE on */
    lookup_table ids;
    recency_list views;
    piece_cache cache;
} library_tree;

static shown_folder *folder_at(const library_tree *tree, uint64_t id) {
    assert(id - OS_ROOT_NODE < tree->folders.count);
    return &tree->folders.items[id - OS_ROOT_NODE];
}

/* Takes over the path. */
static os_error add_folder(library_tree *tree, char *path) {
    if (!path || !ARRAY_ADD(tree->folders, (shown_folder){.path = path})) {
        free(path);
        return ENOMEM;
    }
    return 0;
}

/* Each spelling of a folder has an id of its own, since the system lets a folder have only one name. */
static os_error identify_folder(library_tree *tree, uint64_t outer, const char *name, const char *spelling,
                                uint64_t *id) {
    byte_buffer key = {0};
    put_u64(&key, outer);
    put_text(&key, name);
    put_text(&key, spelling);
    os_error failure = key.failed ? ENOMEM : 0;
    *id = failure ? 0 : bpki_table_find(&tree->ids, key.data, key.size);
    if (*id == NOT_IN_TABLE) {
        *id = OS_ROOT_NODE + tree->folders.count;
        failure = add_folder(tree, bpki_path_join(folder_at(tree, outer)->path, name));
    }
    if (!failure) {
        bpki_table_add(&tree->ids, key.data, key.size, (uint32_t)*id);
    }
    bpki_buffer_free(&key);
    return tree->ids.failed ? ENOMEM : failure;
}

static void drop_view(library_tree *tree, folder_view *view) {
    shown_folder *folder = folder_at(tree, view->folder);
    if (folder->view == view) {
        folder->view = NULL;
    }
    recency_remove(&tree->views, &view->link);
    ARRAY_FREE(view->sources.layers);
    bpki_listing_free(&view->listing);
    free(view);
}

/* Takes over the sources, and makes the new view the folder's. */
static os_error add_view(library_tree *tree, uint64_t id, folder_sources *sources, time_t first_seen) {
    folder_view *view = malloc(sizeof *view);
    if (!view) {
        return ENOMEM;
    }
    *view = (folder_view){.folder = id, .sources = *sources, .sources_first_seen = first_seen, .listed = time(NULL)};
    *sources = (folder_sources){0};
    shown_folder *folder = folder_at(tree, id);
    if (folder->view && folder->view->link.user_count == 0) {
        drop_view(tree, folder->view);
    }
    folder->view = view;
    recency_append(&tree->views, &view->link);
    os_error failure = bpki_list_shown_folder(&view->listing, tree->library, folder->path, &view->sources);
    if (failure) {
        drop_view(tree, view);
    }
    for (folder_view *idle; tree->views.count > MAX_VIEWS && (idle = recency_oldest_unused(&tree->views));) {
        drop_view(tree, idle);
    }
    return failure;
}

/* A folder's date does not show every change: a pack in it may have been copied to its end since. */
typedef enum disk_trust { TRUST_ITS_DATE, READ_IT_AGAIN } disk_trust;

static os_error try_to_view(library_tree *tree, uint64_t id, disk_trust trust, folder_view **view) {
    folder_sources sources;
    os_error failure = bpki_find_folder_sources(tree->library, folder_at(tree, id)->path, &sources);
    folder_view *known = folder_at(tree, id)->view;
    bool is_same = !failure && known && bpki_are_same_sources(&known->sources, &sources);
    if (is_same && (trust == TRUST_ITS_DATE || sources.disk_folder.kind == OS_NOTHING)) {
        recency_renew(&tree->views, &known->link);
    } else if (!failure) {
        failure = add_view(tree, id, &sources, is_same ? known->sources_first_seen : time(NULL));
    }
    ARRAY_FREE(sources.layers);
    *view = folder_at(tree, id)->view;
    return failure;
}

/* A pack may be replaced between seeing it and opening it. */
static os_error view_folder(library_tree *tree, uint64_t id, disk_trust trust, folder_view **view) {
    os_error failure = OS_STALE_NODE;
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && failure == OS_STALE_NODE; attempt++) {
        failure = try_to_view(tree, id, trust, view);
    }
    return failure;
}

static os_error describe_folder(const library_tree *tree, uint64_t id, os_node *node) {
    const char *path = folder_at(tree, id)->path;
    folder_sources sources;
    os_error failure = bpki_find_folder_sources(tree->library, path, &sources);
    *node = (os_node){.id = id,
                      .inode = inode_below(ROOT_INODE, text_cursor(path)),
                      .change_stamp = sources.change_stamp,
                      .is_folder = true};
    ARRAY_FREE(sources.layers);
    /* The top has to stay, if only to be unmounted. */
    return failure == ENOENT && id == OS_ROOT_NODE ? 0 : failure;
}

static bool may_have_missed_a_change(const folder_view *view) {
    return view->sources.disk_folder.kind == OS_FOLDER &&
           difftime(view->listed, view->sources_first_seen) < UNSURE_SECONDS;
}

static os_error look_up_in_folder(library_tree *tree, uint64_t id, const char *name, os_node *node) {
    folder_view *view;
    os_error failure = view_folder(tree, id, TRUST_ITS_DATE, &view);
    if (!failure && may_have_missed_a_change(view) && !bpki_listing_find(&view->listing, name)) {
        failure = view_folder(tree, id, READ_IT_AGAIN, &view);
    }
    if (failure) {
        return failure;
    }
    const listed_entry *entry = bpki_listing_find(&view->listing, name);
    if (!entry) {
        return ENOENT;
    }
    *node = entry->node;
    if (!node->is_folder) {
        return 0;
    }
    uint64_t inner;
    failure = identify_folder(tree, id, name_of_entry(&view->listing, entry), name, &inner);
    return failure ? failure : describe_folder(tree, inner, node);
}

/* ---- The calls of the tree. */

static os_error look_up(void *user, uint64_t folder, const char *name, os_node *node) {
    library_tree *tree = user;
    bpki_os_lock(&tree->lock);
    os_error failure = look_up_in_folder(tree, folder, name, node);
    bpki_os_unlock(&tree->lock);
    return failure;
}

os_error bpki_tree_enter(os_tree *calls, const char *name, os_node *node) {
    library_tree *tree = calls->user;
    uint64_t id;
    bpki_os_lock(&tree->lock);
    os_error failure = bpki_is_never_shown(name) ? ENOENT : identify_folder(tree, OS_ROOT_NODE, name, name, &id);
    if (!failure) {
        failure = describe_folder(tree, id, node);
    }
    bpki_os_unlock(&tree->lock);
    return failure;
}

/* A pack can be written over so that its size and date stay, and then it may have fewer files. */
static os_error open_song_of(const library_tree *tree, uint64_t id, open_song **song) {
    os_error failure = bpki_open_edition(&tree->library->packs, edition_of_node(id), song);
    return !failure && file_of_node(id) >= source_count(&(*song)->source) ? EIO : failure;
}

static os_error describe_file(const library_tree *tree, uint64_t id, os_node *node) {
    open_song *song;
    os_error failure = open_song_of(tree, id, &song);
    if (!failure) {
        *node = file_node(&tree->library->packs, song, file_of_node(id));
    }
    return failure;
}

static os_error describe(void *user, uint64_t id, os_node *node) {
    library_tree *tree = user;
    bpki_os_lock(&tree->lock);
    os_error failure = is_file_node(id) ? describe_file(tree, id, node) : describe_folder(tree, id, node);
    bpki_os_unlock(&tree->lock);
    return failure;
}

static os_error open_folder(void *user, uint64_t id, void **folder) {
    library_tree *tree = user;
    folder_view *view;
    bpki_os_lock(&tree->lock);
    os_error failure = view_folder(tree, id, READ_IT_AGAIN, &view);
    if (!failure) {
        view->link.user_count++;
        *folder = view;
    }
    bpki_os_unlock(&tree->lock);
    return failure;
}

static const char *entry_at(const void *folder, uint64_t index, os_node *node) {
    const folder_listing *listing = &((const folder_view *)folder)->listing;
    if (index >= listing->entries.count) {
        return NULL;
    }
    const listed_entry *entry = &listing->entries.items[index];
    *node = entry->node;
    return name_of_entry(listing, entry);
}

/* A file that is open goes on being read from its own edition, though the pack is replaced. */
static os_error open_file(void *user, uint64_t id, void **handle) {
    library_tree *tree = user;
    open_song *song = NULL;
    bpki_os_lock(&tree->lock);
    bool is_current = bpki_edition_is_current(edition_at(&tree->library->packs, edition_of_node(id)));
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
    recency_link *used = link;
    assert(used->user_count > 0);
    used->user_count--;
    bpki_os_unlock(&tree->lock);
}

os_tree *bpki_tree_open(mounted_library *library) {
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
    tree->library = library;
    bpki_os_mutex_init(&tree->lock);
    bpki_cache_open(&tree->cache);
    if (add_folder(tree, bpki_copy_text("")) != 0) {
        bpki_tree_close(&tree->calls);
        return NULL;
    }
    return &tree->calls;
}

void bpki_tree_close(os_tree *calls) {
    library_tree *tree = calls->user;
    bpki_cache_close(&tree->cache);
    for (recency_link *link = tree->views.oldest, *next; link; link = next) {
        next = link->newer;
        drop_view(tree, (folder_view *)link);
    }
    for (size_t i = 0; i < tree->folders.count; i++) {
        free(tree->folders.items[i].path);
    }
    ARRAY_FREE(tree->folders);
    bpki_table_free(&tree->ids);
    bpki_os_mutex_destroy(&tree->lock);
    free(tree);
}
