/* WebAssembly reads its host's files, and has no calls that write. The other side is src/song/files.ts of the web
 * package. */
#include "packer/song/os/files.h"

#include "packer/song/base/path.h"
#include "runtime/bindings/web/wasm/host.h"

#include <stdlib.h>

/* An index into `failures`. */
typedef unsigned host_failure;

/* The fields of an os_status, in their order. */
typedef uint64_t host_facts[5];

FROM_HOST("status") host_failure host_status(const char *path, bool follows_links, host_facts facts);
FROM_HOST("openStatus") host_failure host_open_status(intptr_t handle, host_facts facts);
/* These two give malloc's memory. An empty name ends the list. */
FROM_HOST("list") host_failure host_list(const char *path, char **names);
FROM_HOST("realPath") host_failure host_real_path(const char *path, char **real);
FROM_HOST("open") host_failure host_open(const char *path, intptr_t *handle);
FROM_HOST("readAt") host_failure host_read_at(intptr_t handle, uint64_t offset, void *buffer, size_t size);
FROM_HOST("close") void host_close(intptr_t handle);

static const os_error failures[] = {0, EIO, ENOENT, EACCES, ENOTDIR, ELOOP, EMFILE, ENAMETOOLONG, ENOMEM};

const char *bpki_os_message(os_error failure) {
    return failure == OS_TOO_DEEP ? "it " PAST_FOLDER_DEPTH : strerror(failure);
}

static os_error convert_facts(host_failure failure, const host_facts facts, os_status *status) {
    *status = (os_status){(os_kind)facts[0], facts[1], facts[2], facts[3], facts[4]};
    return failures[failure];
}

os_error bpki_os_status(const char *path, os_status *status) {
    host_facts facts = {OS_NOTHING};
    return convert_facts(host_status(path, true, facts), facts, status);
}

os_error bpki_os_link_status(const char *path, os_status *status) {
    host_facts facts = {OS_NOTHING};
    return convert_facts(host_status(path, false, facts), facts, status);
}

os_error bpki_os_open_status(const os_file *file, os_status *status) {
    host_facts facts = {OS_NOTHING};
    return convert_facts(host_open_status(file->handle, facts), facts, status);
}

os_error bpki_os_list_folder(const char *path, byte_buffer *names) {
    char *listed = NULL;
    os_error failure = failures[host_list(path, &listed)];
    for (const char *name = listed; name && *name; name += strlen(name) + 1) {
        if (bpki_path_stays_inside(name)) {
            put_text(names, name);
        }
    }
    free(listed);
    return names->failed ? ENOMEM : failure;
}

os_error bpki_os_real_path(const char *path, char **real) {
    *real = NULL;
    return failures[host_real_path(path, real)];
}

os_error bpki_os_open_for_reading(const char *path, os_file *file) {
    *file = (os_file){0};
    return failures[host_open(path, &file->handle)];
}

os_error bpki_os_can_read(const char *path) {
    os_file file;
    os_error failure = bpki_os_open_for_reading(path, &file);
    if (!failure) {
        bpki_os_file_close(&file);
    }
    return failure;
}

os_error bpki_os_read_at(const os_file *file, uint64_t offset, void *buffer, size_t size) {
    return failures[host_read_at(file->handle, offset, buffer, size)];
}

/* Only the packer's options have globs. */
bool bpki_os_glob_matches(const char *glob, const char *path) {
    (void)glob;
    (void)path;
    return false;
}

/* There is one thread. */
void bpki_os_lock_globals(void) {
}

void bpki_os_unlock_globals(void) {
}

/* ---- These three take the place of the runtime's. */

bpk_result bpki_os_file_open(const char *path, os_file *file, bpk_error *error) {
    os_error failure = bpki_os_open_for_reading(path, file);
    if (failure) {
        return FAIL(error, BPK_ERROR_IO, "cannot open: %s", bpki_os_message(failure));
    }
    os_status status;
    if (bpki_os_open_status(file, &status) != 0 || status.kind != OS_FILE) {
        bpki_os_file_close(file);
        return FAIL(error, BPK_ERROR_NOT_A_PACK, "it is not a regular file");
    }
    file->size = status.size;
    return BPK_OK;
}

bool bpki_os_file_read(void *file, uint64_t offset, void *buffer, size_t size) {
    return bpki_os_read_at(file, offset, buffer, size) == 0;
}

void bpki_os_file_close(os_file *file) {
    host_close(file->handle);
}
