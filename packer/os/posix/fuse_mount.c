/* A FUSE session and its threads. libfuse's own loop can only be ended by a signal, which is not a library's to send.
 */
#include "packer/os/mount.h"
#include "packer/os/posix/fuse_requests.h"

#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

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
    struct fuse_session *session = fuse_session_new(&arguments, &bpki_fuse_requests, sizeof bpki_fuse_requests, tree);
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
