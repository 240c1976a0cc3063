#include "packer/mount/folders.h"

#include "packer/mount/nodes.h"
#include "packer/song/base/path.h"

#include <stdlib.h>

#define MAX_VIEWS 128u
#define MAX_ATTEMPTS 4u
/* A disk may date two changes alike that are up to two seconds apart. */
#define UNSURE_SECONDS 3

typedef struct shown_folder {
    char *path;
    folder_view *view; /* or NULL */
} shown_folder;

static shown_folder *folder_at(const shown_folders *shown, uint64_t id) {
    return &ITEMS(shown->folders, shown_folder)[id - OS_ROOT_NODE];
}

/* Takes over the path. */
static os_error add_folder(shown_folders *shown, char *path) {
    put_bytes(&shown->folders, &(shown_folder){.path = path}, path ? sizeof(shown_folder) : 0);
    if (!path || shown->folders.failed) {
        free(path);
        return ENOMEM;
    }
    return 0;
}

os_error bpki_folders_open(shown_folders *shown) {
    return add_folder(shown, bpki_copy_text(""));
}

/* Each spelling of a folder has an id of its own, since the system lets a folder have only one name. */
static os_error identify_folder(shown_folders *shown, uint64_t outer, const char *name, const char *spelling,
                                uint64_t *id) {
    byte_buffer key = {0};
    put_u64(&key, outer);
    put_text(&key, name);
    put_text(&key, spelling);
    os_error failure = key.failed ? ENOMEM : 0;
    *id = failure ? 0 : bpki_table_find(&shown->ids, key.data, key.size);
    if (*id == NOT_IN_TABLE) {
        *id = OS_ROOT_NODE + ITEM_COUNT(shown->folders, shown_folder);
        failure = add_folder(shown, bpki_path_join(folder_at(shown, outer)->path, name));
    }
    if (!failure) {
        bpki_table_add(&shown->ids, key.data, key.size, (uint32_t)*id);
    }
    bpki_buffer_free(&key);
    return shown->ids.failed ? ENOMEM : failure;
}

static void drop_view(shown_folders *shown, folder_view *view) {
    shown_folder *folder = folder_at(shown, view->folder);
    if (folder->view == view) {
        folder->view = NULL;
    }
    recency_remove(&shown->views, &view->link);
    bpki_buffer_free(&view->makeup.layers);
    bpki_listing_free(&view->listing);
    free(view);
}

/* Takes over the makeup, and makes the new view the folder's. */
static os_error add_view(shown_folders *shown, uint64_t id, folder_makeup *makeup, time_t first_seen) {
    folder_view *view = malloc(sizeof *view);
    if (!view) {
        return ENOMEM;
    }
    *view = (folder_view){.folder = id, .makeup = *makeup, .makeup_first_seen = first_seen, .listed = time(NULL)};
    *makeup = (folder_makeup){0};
    shown_folder *folder = folder_at(shown, id);
    if (folder->view && folder->view->link.user_count == 0) {
        drop_view(shown, folder->view);
    }
    folder->view = view;
    recency_append(&shown->views, &view->link);
    os_error failure = bpki_list_shown_folder(&view->listing, shown->library, folder->path, &view->makeup);
    if (failure) {
        drop_view(shown, view);
    }
    for (folder_view *idle; shown->views.count > MAX_VIEWS && (idle = recency_oldest_unused(&shown->views));) {
        drop_view(shown, idle);
    }
    return failure;
}

/* A folder's date does not show every change: a pack in it may have been copied to its end since. */
typedef enum disk_trust { TRUST_ITS_DATE, READ_IT_AGAIN } disk_trust;

static os_error try_to_view(shown_folders *shown, uint64_t id, disk_trust trust, folder_view **view) {
    folder_makeup makeup;
    os_error failure = bpki_find_makeup(shown->library, folder_at(shown, id)->path, &makeup);
    folder_view *known = folder_at(shown, id)->view;
    bool is_same = !failure && known && bpki_is_same_makeup(&known->makeup, &makeup);
    if (is_same && (trust == TRUST_ITS_DATE || makeup.disk_folder.kind == OS_NOTHING)) {
        recency_renew(&shown->views, &known->link);
    } else if (!failure) {
        failure = add_view(shown, id, &makeup, is_same ? known->makeup_first_seen : time(NULL));
    }
    bpki_buffer_free(&makeup.layers);
    *view = folder_at(shown, id)->view;
    return failure;
}

/* A pack may be replaced between seeing it and opening it. */
static os_error view_folder(shown_folders *shown, uint64_t id, disk_trust trust, folder_view **view) {
    os_error failure = OS_STALE_NODE;
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && failure == OS_STALE_NODE; attempt++) {
        failure = try_to_view(shown, id, trust, view);
    }
    return failure;
}

os_error bpki_folders_list(shown_folders *shown, uint64_t id, folder_view **view) {
    return view_folder(shown, id, READ_IT_AGAIN, view);
}

os_error bpki_folders_describe(const shown_folders *shown, uint64_t id, os_node *node) {
    const char *path = folder_at(shown, id)->path;
    folder_makeup makeup;
    os_error failure = bpki_find_makeup(shown->library, path, &makeup);
    *node = (os_node){.id = id,
                      .inode = inode_below(ROOT_INODE, text_cursor(path)),
                      .change_stamp = makeup.change_stamp,
                      .is_folder = true};
    bpki_buffer_free(&makeup.layers);
    /* The top has to stay, if only to be unmounted. */
    return failure == ENOENT && id == OS_ROOT_NODE ? 0 : failure;
}

static bool may_have_missed_a_change(const folder_view *view) {
    return view->makeup.disk_folder.kind == OS_FOLDER &&
           difftime(view->listed, view->makeup_first_seen) < UNSURE_SECONDS;
}

os_error bpki_folders_look_up(shown_folders *shown, uint64_t id, const char *name, os_node *node) {
    folder_view *view;
    os_error failure = view_folder(shown, id, TRUST_ITS_DATE, &view);
    if (!failure && may_have_missed_a_change(view) && !bpki_listing_find(&view->listing, name)) {
        failure = view_folder(shown, id, READ_IT_AGAIN, &view);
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
    failure = identify_folder(shown, id, name_of_entry(&view->listing, entry), name, &inner);
    return failure ? failure : bpki_folders_describe(shown, inner, node);
}

void bpki_folders_close(shown_folders *shown) {
    for (recency_link *link = shown->views.oldest, *next; link; link = next) {
        next = link->newer;
        drop_view(shown, (folder_view *)link);
    }
    for (size_t i = 0; i < ITEM_COUNT(shown->folders, shown_folder); i++) {
        free(ITEMS(shown->folders, shown_folder)[i].path);
    }
    bpki_buffer_free(&shown->folders);
    bpki_table_free(&shown->ids);
}
