/* Mounting through FUSE: answering the kernel's requests from an os_tree, which is the session's user data.
 *
 * This is libfuse's low-level interface: the other one keeps a record of every file that was ever looked at, and a
 * library has millions. */
#include "packer/os/mount.h"
#include "packer/song/os/posix/status.h"

#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define FUSE_USE_VERSION 31
#include <fuse_lowlevel.h>

/* How long the kernel may go on believing a name or a size. Opening a file always asks. */
#define TRUSTED_SECONDS 1.0
#define NANOSECONDS 1000000000u
#define DOT_ENTRY_COUNT 2u

static const os_tree *tree_of(fuse_req_t request) {
    return fuse_req_userdata(request);
}

static void *handle_of(const struct fuse_file_info *info) {
    void *handle;
    memcpy(&handle, &info->fh, sizeof handle);
    return handle;
}

static void set_handle(struct fuse_file_info *info, void *handle) {
    memcpy(&info->fh, &handle, sizeof handle);
}

static void refuse(fuse_req_t request, os_error failure) {
    fuse_reply_err(request, failure == OS_STALE_NODE ? ESTALE : failure);
}

/* What all entries have in common. */
static struct fuse_entry_param blank_entry(void) {
    return (struct fuse_entry_param){.attr = {.st_nlink = 1, .st_uid = getuid(), .st_gid = getgid()},
                                     .attr_timeout = TRUSTED_SECONDS,
                                     .entry_timeout = TRUSTED_SECONDS};
}

/* The modes allow writing, though the mount does not, so that copies of the files are ordinary ones. */
static void fill_entry(struct fuse_entry_param *entry, const os_node *node) {
    entry->ino = node->id;
    struct stat *status = &entry->attr;
    status->st_ino = node->inode;
    status->st_mode = node->is_folder ? S_IFDIR | 0755 : S_IFREG | 0644;
    status->st_size = (off_t)node->size;
    status->st_blocks = (blkcnt_t)((node->size + 511) / 512);
    status->st_mtim.tv_sec = (time_t)(node->change_stamp / NANOSECONDS);
    status->st_mtim.tv_nsec = (long)(node->change_stamp % NANOSECONDS);
    status->st_atim = status->st_ctim = status->st_mtim;
}

static void begin(void *tree, struct fuse_conn_info *connection) {
    (void)tree;
    /* Whoever lists a song goes on to read it, so sizes always come with the names. Bytes never change under one id, so
     * the kernel need not ask before each read. */
    connection->want &= ~(unsigned)(FUSE_CAP_READDIRPLUS_AUTO | FUSE_CAP_AUTO_INVAL_DATA);
}

static void look_up(fuse_req_t request, fuse_ino_t folder, const char *name) {
    const os_tree *tree = tree_of(request);
    os_node node;
    os_error failure = tree->look_up(tree->user, folder, name, &node);
    if (failure) {
        refuse(request, failure);
        return;
    }
    struct fuse_entry_param entry = blank_entry();
    fill_entry(&entry, &node);
    fuse_reply_entry(request, &entry);
}

static void describe(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info) {
    (void)info;
    const os_tree *tree = tree_of(request);
    os_node node;
    os_error failure = tree->describe(tree->user, id, &node);
    if (failure) {
        refuse(request, failure);
        return;
    }
    struct fuse_entry_param entry = blank_entry();
    fill_entry(&entry, &node);
    fuse_reply_attr(request, &entry.attr, TRUSTED_SECONDS);
}

static void open_folder(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info) {
    const os_tree *tree = tree_of(request);
    void *folder;
    os_error failure = tree->open_folder(tree->user, id, &folder);
    if (failure) {
        refuse(request, failure);
        return;
    }
    set_handle(info, folder);
    /* If the caller has been interrupted meanwhile, nobody will ask to close it. */
    if (fuse_reply_open(request, info) != 0) {
        tree->close_folder(tree->user, folder);
    }
}

static const char *entry_or_dot(const os_tree *tree, const void *folder, uint64_t index, os_node *node) {
    if (index >= DOT_ENTRY_COUNT) {
        return tree->entry_at(folder, index - DOT_ENTRY_COUNT, node);
    }
    *node = (os_node){.inode = OS_ROOT_NODE, .is_folder = true};
    return index == 0 ? "." : "..";
}

static void send_entries(fuse_req_t request, size_t capacity, off_t first, const void *folder, bool with_nodes) {
    char *buffer = malloc(capacity);
    if (!buffer) {
        refuse(request, ENOMEM);
        return;
    }
    size_t used = 0;
    struct fuse_entry_param entry = blank_entry();
    os_node node;
    const char *name;
    for (off_t index = first; (name = entry_or_dot(tree_of(request), folder, (uint64_t)index, &node)); index++) {
        fill_entry(&entry, &node);
        size_t room = capacity - used;
        size_t size = with_nodes ? fuse_add_direntry_plus(request, buffer + used, room, name, &entry, index + 1)
                                 : fuse_add_direntry(request, buffer + used, room, name, &entry.attr, index + 1);
        if (size > room) {
            break;
        }
        used += size;
    }
    fuse_reply_buf(request, buffer, used);
    free(buffer);
}

static void list_names(fuse_req_t request, fuse_ino_t id, size_t capacity, off_t first, struct fuse_file_info *info) {
    (void)id;
    send_entries(request, capacity, first, handle_of(info), false);
}

static void list_nodes(fuse_req_t request, fuse_ino_t id, size_t capacity, off_t first, struct fuse_file_info *info) {
    (void)id;
    send_entries(request, capacity, first, handle_of(info), true);
}

static void close_folder(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info) {
    (void)id;
    const os_tree *tree = tree_of(request);
    tree->close_folder(tree->user, handle_of(info));
    fuse_reply_err(request, 0);
}

static void open_file(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info) {
    const os_tree *tree = tree_of(request);
    void *handle;
    os_error failure = (info->flags & O_ACCMODE) == O_RDONLY ? tree->open_file(tree->user, id, &handle) : EROFS;
    if (failure) {
        refuse(request, failure);
        return;
    }
    set_handle(info, handle);
    info->keep_cache = 1;
    if (fuse_reply_open(request, info) != 0) {
        tree->close_file(tree->user, handle);
    }
}

static void read_file(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset, struct fuse_file_info *info) {
    const os_tree *tree = tree_of(request);
    os_read_request wanted = {.offset = (uint64_t)offset, .size = size, .buffer = malloc(size + 1)};
    os_error failure = wanted.buffer ? tree->read_file(tree->user, id, handle_of(info), &wanted) : ENOMEM;
    if (failure) {
        refuse(request, failure);
    } else {
        fuse_reply_buf(request, (const char *)wanted.buffer, wanted.size);
    }
    free(wanted.buffer);
}

static void close_file(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info) {
    (void)id;
    const os_tree *tree = tree_of(request);
    tree->close_file(tree->user, handle_of(info));
    fuse_reply_err(request, 0);
}

static const struct fuse_lowlevel_ops requests = {
    .init = begin,
    .lookup = look_up,
    .getattr = describe,
    .opendir = open_folder,
    .readdir = list_names,
    .readdirplus = list_nodes,
    .releasedir = close_folder,
    .open = open_file,
    .read = read_file,
    .release = close_file,
};

/* ---- A FUSE session and its threads. libfuse's own loop can only be ended by a signal, which is not a library's to
 * send. */

#define DEVICE "/dev/fuse"
#define WAIT_MILLISECONDS 200
#define MAX_SERVERS 16u

struct os_mount {
    struct fuse_session *session;
    os_mutex listening; /* held by the one thread that waits for a request, so that a request wakes no other */
    atomic_bool has_ended;
    os_thread servers[MAX_SERVERS];
    uint32_t server_count;
};

bpk_result bpki_os_can_mount(const char *folder, bpk_error *error) {
    if (kind_at(DEVICE) == OS_NOTHING) {
        return FAIL_HINTING(error, BPK_HINT_UNPACK_ALL, folder, BPK_ERROR_UNSUPPORTED,
                            "this system has no " DEVICE
                            ": install fuse3 and run `sudo modprobe fuse`, or unpack the songs");
    }
    if (access(DEVICE, R_OK | W_OK) != 0) {
        return FAIL_HINTING(error, BPK_HINT_UNPACK_ALL, folder, BPK_ERROR_IO,
                            "you may not use " DEVICE ": ask for access to it, or unpack the songs");
    }
    os_status status;
    if (bpki_os_status(folder, &status) == ENOTCONN) {
        return FAIL_IN(error, folder, BPK_ERROR_IO, "an earlier mount has died here: clear it with `fusermount3 -u`");
    }
    return BPK_OK;
}

static struct fuse_session *open_session(os_tree *tree) {
    char program[] = "bmspack", options[] = "-oro,noatime,fsname=bmspack,subtype=bmspack";
    char *words[] = {program, options, NULL};
    struct fuse_args arguments = FUSE_ARGS_INIT(2, words);
    struct fuse_session *session = fuse_session_new(&arguments, &requests, sizeof requests, tree);
    fuse_opt_free_args(&arguments);
    return session;
}

bpk_result bpki_os_mount_open(const char *folder, os_tree *tree, os_mount **mount, bpk_error *error) {
    *mount = NULL;
    struct fuse_session *session = open_session(tree);
    if (!session) {
        return FAIL_MEMORY(error);
    }
    if (fuse_session_mount(session, folder) != 0) {
        fuse_session_destroy(session);
        return FAIL_HINTING(
            error, BPK_HINT_UNPACK_ALL, folder, BPK_ERROR_IO,
            "the system refuses to mount here: install fuse3 and choose a folder of your own, or unpack the songs");
    }
    *mount = calloc(1, sizeof **mount);
    if (!*mount) {
        fuse_session_unmount(session);
        fuse_session_destroy(session);
        return FAIL_MEMORY(error);
    }
    (*mount)->session = session;
    bpki_os_mutex_init(&(*mount)->listening);
    /* A request may be withdrawn between poll() and read(). */
    (void)fcntl(fuse_session_fd(session), F_SETFL, O_NONBLOCK);
    return BPK_OK;
}

/* Returns false once the mount has ended. */
static bool receive(os_mount *mount, struct fuse_buf *request) {
    struct pollfd device = {.fd = fuse_session_fd(mount->session), .events = POLLIN};
    bpki_os_lock(&mount->listening);
    while (!mount->has_ended) {
        int size =
            poll(&device, 1, WAIT_MILLISECONDS) > 0 ? fuse_session_receive_buf(mount->session, request) : -EAGAIN;
        if (size > 0) {
            break;
        }
        if (size != -EAGAIN && size != -EINTR) {
            mount->has_ended = true;
        }
    }
    bpki_os_unlock(&mount->listening);
    return !mount->has_ended;
}

static void serve(void *argument) {
    os_mount *mount = argument;
    struct fuse_buf request = {0};
    while (receive(mount, &request)) {
        fuse_session_process_buf(mount->session, &request);
    }
    free(request.mem);
}

bool bpki_os_mount_start(os_mount *mount, uint32_t thread_count) {
    for (; mount->server_count < thread_count && mount->server_count < MAX_SERVERS; mount->server_count++) {
        os_thread *server = &mount->servers[mount->server_count];
        *server = (os_thread){.run = serve, .argument = mount};
        if (!bpki_os_thread_start(server)) {
            break;
        }
    }
    return mount->server_count > 0;
}

bool bpki_os_mount_wait(os_mount *mount) {
    (void)poll(NULL, 0, WAIT_MILLISECONDS);
    return !mount->has_ended;
}

void bpki_os_mount_close(os_mount *mount) {
    mount->has_ended = true;
    for (uint32_t i = 0; i < mount->server_count; i++) {
        bpki_os_thread_join(&mount->servers[i]);
    }
    fuse_session_unmount(mount->session);
    fuse_session_destroy(mount->session);
    bpki_os_mutex_destroy(&mount->listening);
    free(mount);
}
