#include "packer/song/source/walk.h"

#include "chunkspec/base/array.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

typedef struct walk_state {
    folder_walker walker;
    const char *root;
    bool stopped, out_of_memory;
} walk_state;

typedef struct folder_chain {
    const struct folder_chain *outer;
    const walk_entry *folder;
    uint32_t depth; /* 0 for the root */
} folder_chain;

bool bpki_wants_all_but_sidecars(void *user, const char *name) {
    (void)user;
    return !bpki_is_sidecar(name);
}

static void examine(const walk_state *state, walk_entry *entry) {
    if (!state->walker.is_in_song || !*entry->name) {
        entry->failure = bpki_os_status(entry->path, &entry->status);
        return;
    }
    entry->failure = bpki_os_link_status(entry->path, &entry->status);
    if (entry->status.kind != OS_LINK) {
        return;
    }
    char *real = NULL, *real_root;
    os_error failure = bpki_os_real_path(state->root, &real_root);
    failure = failure ? failure : bpki_os_real_path(entry->path, &real);
    bool stays_in_song = !failure && lies_in(real, real_root) && real[strlen(real_root)] == '/';
    free(real_root);
    free(real);
    os_status target;
    if (failure == ENOMEM) {
        entry->failure = failure;
    } else if (!stays_in_song || bpki_os_status(entry->path, &target) != 0) {
        entry->refusal = "it is a link that leads out of the song's folder, or nowhere";
    } else if (target.kind == OS_FOLDER) {
        entry->refusal = "it is a link to a folder";
    } else {
        entry->status = target;
    }
}

/* Numbers only rule a circle out, since some disks repeat them. One that goes unseen ends in a path that is too long.
 */
static bool closes_a_circle(const folder_chain *chain, const walk_entry *folder) {
    for (; chain; chain = chain->outer) {
        if (is_same_file(&chain->folder->status, &folder->status) &&
            bpki_is_same_place(chain->folder->path, folder->path)) {
            return true;
        }
    }
    return false;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

typedef ARRAY(char *) name_list;

/* The children point into `texts`, and their array is `sorted`. */
static void list_children(walk_entry *folder, byte_buffer *texts, name_list *sorted) {
    folder->failure = bpki_os_list_folder(folder->path, texts);
    for (byte_cursor rest = buffer_cursor(texts); rest.left > 0 && !folder->failure;) {
        folder->failure = ARRAY_ADD(*sorted, (char *)take_text(&rest)) ? 0 : ENOMEM;
    }
    ARRAY_SORT(*sorted, compare_names);
    folder->children = sorted->items;
    folder->child_count = sorted->count;
}

static void walk_from(walk_state *state, const folder_chain *outer, const char *path, const char *name);

static void walk_children(walk_state *state, const folder_chain *chain) {
    const walk_entry *folder = chain->folder;
    for (size_t i = 0; i < folder->child_count && !state->stopped; i++) {
        char *path = bpki_disk_join(folder->path, folder->children[i]);
        char *name = bpki_path_join(folder->name, folder->children[i]);
        if (!path || !name) {
            state->stopped = state->out_of_memory = true;
        } else if (state->walker.wants(state->walker.user, name)) {
            walk_from(state, chain, path, name);
        }
        free(path);
        free(name);
    }
}

static void walk_from(walk_state *state, const folder_chain *outer, const char *path, const char *name) {
    walk_entry entry = {.path = path, .name = name};
    examine(state, &entry);
    bool is_folder = entry.status.kind == OS_FOLDER;
    /* In a song no link leads to a folder. */
    if (is_folder && !state->walker.is_in_song && closes_a_circle(outer, &entry)) {
        return;
    }
    uint32_t depth = outer ? outer->depth + 1 : 0;
    byte_buffer texts = {0};
    name_list sorted = {0};
    if (is_folder && equals_in_any_case(bpki_base_name(name), HISTORY_FOLDER)) {
        entry.refusal = "it is the history of the packs beside it";
    } else if (is_folder && depth > MAX_FOLDER_DEPTH) {
        entry.failure = OS_TOO_DEEP;
    } else if (is_folder) {
        list_children(&entry, &texts, &sorted);
    }
    state->out_of_memory = entry.failure == ENOMEM;
    walk_step step = state->out_of_memory ? WALK_STOP : state->walker.visit(state->walker.user, &entry);
    state->stopped = step == WALK_STOP;
    if (step == WALK_ON) {
        walk_children(state, &(folder_chain){outer, &entry, depth});
    }
    ARRAY_FREE(sorted);
    bpki_buffer_free(&texts);
}

bpk_result bpki_walk(const char *root, folder_walker walker, bpk_error *error) {
    walk_state state = {.walker = walker, .root = root};
    walk_from(&state, NULL, root, "");
    return state.out_of_memory ? FAIL_MEMORY(error) : BPK_OK;
}
