/* Showing a read-only tree of our own in a folder. */
#ifndef BPKI_OS_MOUNT_H
#define BPKI_OS_MOUNT_H

#include "packer/song/os/files.h"

#define OS_ROOT_NODE 1u
#define OS_MAX_NAME_LENGTH 255u

/* An os_error for a node that has been replaced, so that the system looks its name up again. */
#define OS_STALE_NODE (-1)

typedef struct os_node {
    uint64_t id;    /* by which the system asks for it. A file's bytes never change under one id. */
    uint64_t inode; /* what programs see */
    uint64_t size;
    uint64_t change_stamp; /* of a real file, whose date it takes */
    bool is_folder;
} os_node;

typedef struct os_read_request {
    uint64_t offset;
    size_t size; /* on return, how much was read */
    uint8_t *buffer;
} os_read_request;

/* Many threads call these at once. */
typedef struct os_tree {
    void *user;
    os_error (*look_up)(void *user, uint64_t folder, const char *name, os_node *node);
    os_error (*describe)(void *user, uint64_t id, os_node *node);
    os_error (*open_folder)(void *user, uint64_t id, void **folder);
    /* Gives the entry's name, or NULL past the last. A node with an id of 0 has only its inode and kind. */
    const char *(*entry_at)(const void *folder, uint64_t index, os_node *node);
    void (*close_folder)(void *user, void *folder);
    os_error (*open_file)(void *user, uint64_t id, void **handle);
    os_error (*read_file)(void *user, uint64_t id, void *handle, os_read_request *request);
    void (*close_file)(void *user, void *handle);
} os_tree;

typedef struct os_mount os_mount;

/* Fails, saying what to do, if this build or this system cannot mount anything. */
bpk_result bpki_os_can_mount(const char *folder, bpk_error *error);

/* `folder` is a real path, and the tree stays in place. Whoever looks in waits until the mount is started. */
bpk_result bpki_os_mount_open(const char *folder, os_tree *tree, os_mount **mount, bpk_error *error);

/* Starts the threads that answer. Returns false if there is not even one. */
bool bpki_os_mount_start(os_mount *mount, uint32_t thread_count);

/* Waits for a moment, and returns whether the tree is still mounted. */
bool bpki_os_mount_wait(os_mount *mount);

/* Unmounts, without closing what programs still have open. */
void bpki_os_mount_close(os_mount *mount);

#endif
