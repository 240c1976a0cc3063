/* The tree of a mount, served through a pipe. docs/agent.md specifies the protocol. */
#include <bmspack/connect.h>

#include "packer/mount/tree.h"
#include "packer/os/programs.h"
#include "packer/pack/options.h"
#include "packer/song/base/path.h"

#include <stdlib.h>

#define MAX_REQUEST_SIZE (1u << 18)
#define MAX_DATA_SIZE (1u << 18)
#define FRAME_HEAD_SIZE 5u
#define MAX_ATTEMPTS 4u
/* A pack is closed after one or two such spells without use. */
#define IDLE_MS 400u
#define NAP_MS 50u

enum request_kind { REQUEST_DESCRIBE = 'D', REQUEST_LIST = 'L', REQUEST_READ = 'R' };
enum frame_kind { FRAME_DATA = 'd', FRAME_NOTE = 'n', FRAME_DONE = 'k', FRAME_ABSENT = 'a', FRAME_FAILED = 'f' };

typedef struct pipe_server {
    bpk_pipe_read_fn receive;
    bpk_pipe_write_fn send;
    void *user;
    bpk_packer_options listener; /* it makes each finding a note */
    byte_buffer request, reply;
    bool has_sent_data; /* in answer to this request */
    bool is_cut_off;

    os_mutex lock; /* of the rest, which the thread that closes idle packs uses too */
    os_condition has_changed;
    mounted_library library; /* the folder that was last asked about */
    os_tree *tree;           /* or NULL */
    bool is_ending;
} pipe_server;

/* ---- Replies. */

static void put_frame(byte_buffer *reply, enum frame_kind kind, byte_cursor body) {
    put_u8(reply, (uint8_t)kind);
    put_u32(reply, (uint32_t)body.left);
    put_bytes(reply, body.at, body.left);
}

static void put_note(void *user, const bpk_finding *finding) {
    char *note =
        bpki_format("%s%s%s: %s", finding->source, *finding->file ? ": " : "", finding->file, finding->message);
    if (note) {
        put_frame(&((pipe_server *)user)->reply, FRAME_NOTE, text_cursor(note));
    }
    free(note);
}

static void put_node(byte_buffer *reply, const os_node *node, const char *name) {
    size_t length = strlen(name);
    put_u8(reply, FRAME_DATA);
    put_u32(reply, (uint32_t)(1 + 2 * sizeof(uint64_t) + length));
    put_u8(reply, node->is_folder);
    put_u64(reply, node->size);
    put_u64(reply, (uint64_t)bpki_os_stamp_ms(node->change_stamp));
    put_bytes(reply, name, length);
}

static void send_reply(pipe_server *server) {
    byte_buffer *reply = &server->reply;
    server->is_cut_off = server->is_cut_off || reply->failed || !server->send(server->user, reply->data, reply->size);
    reply->size = 0;
}

/* ---- Answers. */

static void close_tree(pipe_server *server) {
    if (server->tree) {
        bpki_tree_close(server->tree);
    }
    bpki_close_packs(&server->library.packs);
    free(server->library.path);
    server->library = (mounted_library){0};
    server->tree = NULL;
}

static os_error open_tree(pipe_server *server, const char *folder) {
    if (server->tree && strcmp(server->library.path, folder) == 0) {
        return 0;
    }
    close_tree(server);
    server->library.path = bpki_copy_text(folder);
    server->library.packs =
        (open_packs){.listener = &server->listener, .names = bpki_os_portable_names, .misses_whole_packs = true};
    server->tree = server->library.path ? bpki_tree_open(&server->library) : NULL;
    bpki_os_wake_all(&server->has_changed);
    return server->tree ? 0 : ENOMEM;
}

static os_error find_node(os_tree *tree, const char *path, os_node *node) {
    *node = (os_node){.id = OS_ROOT_NODE, .is_folder = true};
    if (!*path) {
        return tree->describe(tree->user, OS_ROOT_NODE, node);
    }
    os_error failure = bpki_path_stays_inside(path) ? 0 : ENOENT;
    for (const char *rest = path; *rest && !failure;) {
        size_t length = strcspn(rest, "/");
        char *name = bpki_copy_start(rest, length);
        if (!name || !node->is_folder) {
            failure = name ? ENOENT : ENOMEM;
        } else {
            failure =
                rest == path ? bpki_tree_enter(tree, name, node) : tree->look_up(tree->user, node->id, name, node);
        }
        free(name);
        rest += length + (rest[length] == '/');
    }
    return failure;
}

static os_error list_folder(pipe_server *server, const os_node *folder) {
    os_tree *tree = server->tree;
    void *view;
    os_error failure = folder->is_folder ? tree->open_folder(tree->user, folder->id, &view) : ENOTDIR;
    if (failure) {
        return failure;
    }
    os_node node;
    const char *name;
    for (uint64_t index = 0; !failure && (name = tree->entry_at(view, index, &node)); index++) {
        /* A listing has no dates of folders. */
        failure = node.id ? 0 : tree->look_up(tree->user, folder->id, name, &node);
        if (!failure) {
            put_node(&server->reply, &node, name);
            server->has_sent_data = true;
        }
        failure = failure == ENOENT ? 0 : failure;
    }
    tree->close_folder(tree->user, view);
    return failure;
}

static os_error send_file(pipe_server *server, const os_node *file) {
    os_tree *tree = server->tree;
    uint8_t *piece = malloc(file->size < MAX_DATA_SIZE ? (size_t)file->size + 1 : MAX_DATA_SIZE);
    void *handle;
    os_error failure = piece ? tree->open_file(tree->user, file->id, &handle) : ENOMEM;
    if (failure) {
        free(piece);
        return failure;
    }
    put_node(&server->reply, file, "");
    server->has_sent_data = true;
    for (uint64_t offset = 0; offset < file->size && !failure && !server->is_cut_off; offset += MAX_DATA_SIZE) {
        if (offset > 0) {
            send_reply(server);
        }
        os_read_request request = {.offset = offset, .size = MAX_DATA_SIZE, .buffer = piece};
        failure = tree->read_file(tree->user, file->id, handle, &request);
        if (!failure) {
            put_frame(&server->reply, FRAME_DATA, cursor_over(piece, request.size));
        }
    }
    tree->close_file(tree->user, handle);
    free(piece);
    return failure;
}

static os_error try_to_answer(pipe_server *server, uint8_t kind, const char *folder, const char *path) {
    os_node node;
    os_error failure = open_tree(server, folder);
    if (failure || (failure = find_node(server->tree, path, &node))) {
        return failure;
    }
    if (kind == REQUEST_LIST) {
        return list_folder(server, &node);
    }
    if (kind == REQUEST_READ) {
        return node.is_folder ? EISDIR : send_file(server, &node);
    }
    put_node(&server->reply, &node, "");
    return 0;
}

static void answer(pipe_server *server, uint8_t kind, const char *folder, const char *path) {
    os_error failure = OS_STALE_NODE;
    server->has_sent_data = false;
    bpki_os_lock(&server->lock);
    /* A pack may be replaced between finding a file and opening it. */
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && failure == OS_STALE_NODE && !server->has_sent_data;
         attempt++) {
        failure = try_to_answer(server, kind, folder, path);
    }
    bpki_os_unlock(&server->lock);
    if (!failure || (failure == ENOENT && !server->has_sent_data)) {
        put_frame(&server->reply, failure ? FRAME_ABSENT : FRAME_DONE, text_cursor(""));
    } else {
        const char *reason = failure == OS_STALE_NODE ? "the pack keeps changing" : bpki_os_message(failure);
        put_frame(&server->reply, FRAME_FAILED, text_cursor(reason));
    }
    send_reply(server);
}

/* ---- The two threads. */

/* Windows cannot replace a pack that is open. */
static void close_idle_packs(void *user) {
    pipe_server *server = user;
    bpki_os_lock(&server->lock);
    for (uint32_t waited_ms = 0; !server->is_ending;) {
        if (!server->tree) {
            bpki_os_wait(&server->has_changed, &server->lock);
            continue;
        }
        bpki_os_unlock(&server->lock);
        bpki_os_sleep(NAP_MS);
        bpki_os_lock(&server->lock);
        waited_ms = (waited_ms + NAP_MS) % IDLE_MS;
        if (waited_ms == 0 && !bpki_close_idle_packs(&server->library.packs)) {
            close_tree(server);
        }
    }
    bpki_os_unlock(&server->lock);
}

#define FAIL_ON_REQUEST(error)                                                                                         \
    FAIL(error, BPK_ERROR_ARGUMENT, "the input is no request of protocol %u", BPK_SERVER_PROTOCOL)

static bpk_result answer_requests(pipe_server *server, bpk_error *error) {
    put_text(&server->reply, "bmspack");
    put_u32(&server->reply, BPK_SERVER_PROTOCOL);
    send_reply(server);
    uint8_t head[FRAME_HEAD_SIZE];
    while (!server->is_cut_off && server->receive(server->user, head, sizeof head)) {
        size_t size = (size_t)load_little_endian(head + 1, 4);
        bool is_known = head[0] == REQUEST_DESCRIBE || head[0] == REQUEST_LIST || head[0] == REQUEST_READ;
        if (!is_known || size == 0 || size > MAX_REQUEST_SIZE) {
            return FAIL_ON_REQUEST(error);
        }
        uint8_t *bytes = bpki_buffer_reserve(&server->request, size);
        if (!bytes) {
            return FAIL_MEMORY(error);
        }
        byte_cursor body = cursor_over(bytes, server->receive(server->user, bytes, size) ? size : 0);
        const char *folder = take_text(&body), *path = take_text(&body);
        if (body.failed || body.left > 0 || !*folder) {
            return FAIL_ON_REQUEST(error);
        }
        answer(server, head[0], folder, path);
    }
    if (server->reply.failed) {
        return FAIL_MEMORY(error);
    }
    return server->is_cut_off ? FAIL(error, BPK_ERROR_IO, "cannot send the answer") : BPK_OK;
}

bpk_result bpk_library_serve(bpk_pipe_read_fn receive, bpk_pipe_write_fn send, const bpk_packer_options *options,
                             bpk_error *error) {
    bpk_packer_options taken;
    bpk_result result = bpki_take_options(&taken, options, 0, error);
    if (result != BPK_OK) {
        return result;
    }
    pipe_server server = {.receive = receive, .send = send, .user = taken.user};
    server.listener = (bpk_packer_options){.hear = put_note, .user = &server};
    bpki_os_mutex_init(&server.lock);
    bpki_os_condition_init(&server.has_changed);
    os_thread closer = {.run = close_idle_packs, .argument = &server};
    if (bpki_os_thread_start(&closer)) {
        result = answer_requests(&server, error);
        bpki_os_lock(&server.lock);
        server.is_ending = true;
        bpki_os_wake_all(&server.has_changed);
        bpki_os_unlock(&server.lock);
        bpki_os_thread_join(&closer);
    } else {
        result = FAIL_MEMORY(error);
    }
    close_tree(&server);
    bpki_buffer_free(&server.request);
    bpki_buffer_free(&server.reply);
    bpki_os_condition_destroy(&server.has_changed);
    bpki_os_mutex_destroy(&server.lock);
    return result;
}
