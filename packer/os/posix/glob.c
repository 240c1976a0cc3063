#include "packer/os/glob.h"

#include <fnmatch.h>

bool bpki_os_glob_matches(const char *glob, const char *path) {
    return fnmatch(glob, path, FNM_LEADING_DIR) == 0;
}
