#include "packer/song/source/walk.h"

#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

typedef struct walk_state {
    folder_walker walker;
    char *song_root; /* in a song: its real path, and a '/' */
    bool stopped, out_of_memory;
} walk_state;

typedef struct folder_chain {
    const struct folder_chain *outer;
    const walk_entry *folder;
} folder_chain;

bool bpki_wants_all_but_sidecars(void *user, const char *name) {
    (void)user;
    return !bpki_is_sidecar(name);
}

static bool link_stays_in_song(const walk_state *state, const char *path) {
    char *target;
    bool stays = state->song_root && bpki_os_real_path(path, &target) == 0;
    if (stays) {
        stays = strncmp(target, state->song_root, strlen(state->song_root)) == 0;
        free(target);
    }
    return stays;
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
    os_status target;
    if (!link_stays_in_song(state, entry->path) || bpki_os_status(entry->path, &target) != 0) {
        entry->refusal = "it is a link that leads out of the song's folder, or nowhere";
    } else if (target.kind == OS_FOLDER) {
        entry->refusal = "it is a link to a folder";
    } else {
        entry->status = target;
    }
}

static bool is_in_chain(const folder_chain *chain, const os_status *status) {
    while (chain && !is_same_file(&chain->folder->status, status)) {
        chain = chain->outer;
    }
    return chain != NULL;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* The children point into `texts`, and their array is `sorted`. */
static void list_children(walk_entry *folder, byte_buffer *texts, byte_buffer *sorted) {
    folder->failure = bpki_os_list_folder(folder->path, texts);
    for (byte_cursor rest = buffer_cursor(texts); rest.left > 0 && !folder->failure;) {
        const char *name = take_text(&rest);
        put_bytes(sorted, &name, sizeof name);
    }
    if (sorted->failed) {
        folder->failure = ENOMEM;
    } else if (sorted->size > 0) {
        folder->children = ITEMS(*sorted, char *);
        folder->child_count = ITEM_COUNT(*sorted, char *);
        qsort(sorted->data, folder->child_count, sizeof(char *), compare_names);
    }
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
    byte_buffer texts = {0}, sorted = {0};
    examine(state, &entry);
    if (entry.status.kind == OS_FOLDER) {
        /* In a song no link leads to a folder, and so a disk that numbers its folders badly can hide none. */
        if (!state->walker.is_in_song && is_in_chain(outer, &entry.status)) {
            return;
        }
        list_children(&entry, &texts, &sorted);
    }
    state->out_of_memory = entry.failure == ENOMEM;
    walk_step step = state->out_of_memory ? WALK_STOP : state->walker.visit(state->walker.user, &entry);
    state->stopped = step == WALK_STOP;
    if (step == WALK_ON) {
        walk_children(state, &(folder_chain){outer, &entry});
    }
    bpki_buffer_free(&sorted);
    bpki_buffer_free(&texts);
}

bpk_result bpki_walk(const char *root, folder_walker walker, bpk_error *error) {
    walk_state state = {.walker = walker};
    char *real_root;
    if (walker.is_in_song && bpki_os_real_path(root, &real_root) == 0) {
        state.song_root = bpki_format("%s/", real_root);
        state.out_of_memory = !state.song_root;
        free(real_root);
    }
    if (!state.out_of_memory) {
        walk_from(&state, NULL, root, "");
    }
    free(state.song_root);
    return state.out_of_memory ? FAIL_MEMORY(error) : BPK_OK;
}
