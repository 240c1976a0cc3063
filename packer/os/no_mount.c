/* For a build without FUSE. */
#include "packer/os/mount.h"

#ifdef _WIN32
#define REMEDY "bmspack cannot mount on Windows: to play them, unpack the songs"
#else
#define REMEDY "this bmspack was built without FUSE: install libfuse3-dev and build it again, or unpack the songs"
#endif

bpk_result bpki_os_can_mount(const char *folder, bpk_error *error) {
    return FAIL_HINTING(error, BPK_HINT_UNPACK_ALL, folder, BPK_ERROR_UNSUPPORTED, REMEDY);
}

bpk_result bpki_os_mount_open(const char *folder, os_tree *tree, os_mount **mount, bpk_error *error) {
    (void)tree;
    *mount = NULL;
    return bpki_os_can_mount(folder, error);
}

bool bpki_os_mount_start(os_mount *mount, uint32_t thread_count) {
    (void)mount;
    (void)thread_count;
    return false;
}

bool bpki_os_mount_wait(os_mount *mount) {
    (void)mount;
    return false;
}

void bpki_os_mount_close(os_mount *mount) {
    (void)mount;
}
