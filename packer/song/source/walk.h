/* The one walk through a tree of folders, in the byte order of names.
 *
 * A link is followed, but never round in a circle. In a song it is followed only to another file of that song, since
 * all that a song's links reach would be given away with its pack. A HISTORY_FOLDER below the root is
 * visited, but never entered. */
#ifndef BPKI_WALK_H
#define BPKI_WALK_H

#include "packer/song/os/files.h"

typedef struct walk_entry {
    const char *path;
    const char *name;    /* the path from the root, and "" for the root itself */
    os_status status;    /* of what a link leads to */
    const char *refusal; /* why a link is not followed or a folder not entered, or NULL */
    os_error failure;    /* why it cannot be looked at or, if it is a folder, listed */
    char *const *children;
    size_t child_count;
} walk_entry;

typedef enum walk_step { WALK_ON, WALK_PAST_FOLDER, WALK_STOP } walk_step;

typedef struct folder_walker {
    /* Asked of each name below the root before anything is looked at. */
    bool (*wants)(void *user, const char *name);
    /* A folder is visited before its children. */
    walk_step (*visit)(void *user, const walk_entry *entry);
    void *user;
    bool is_in_song;
} folder_walker;

/* Fails only for lack of memory. */
bpk_result bpki_walk(const char *root, folder_walker walker, bpk_error *error);

/* For `wants`, outside a song. */
bool bpki_wants_all_but_sidecars(void *user, const char *name);

/* Outside a song, a link that leads nowhere is no more than a missing file. */
static inline bool is_unreadable(const walk_entry *entry) {
    return entry->failure && (entry->failure != ENOENT || !*entry->name);
}

#define FAIL_TO_LIST(error, entry)                                                                                     \
    FAIL_IN(error, (entry)->path, BPK_ERROR_IO, "cannot read the folder: %s", bpki_os_message((entry)->failure))

#endif
