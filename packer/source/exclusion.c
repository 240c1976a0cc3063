#include "packer/source/exclusion.h"

#include "packer/base/path.h"
#include "packer/os/glob.h"
#include "packer/text/name_key.h"

#include <stdlib.h>

/* A glob is also tried as it stands, since names like "song[ANOTHER].bms" are common. */
static bool matches_start(const char *glob, const char *path) {
    size_t length = strlen(glob);
    bool is_literal_match = strncmp(glob, path, length) == 0 && (!path[length] || path[length] == '/');
    return is_literal_match || bpki_os_glob_matches(glob, path);
}

/* A glob may match the whole name, or any run of its components. */
static bool matches(const char *glob, const char *name) {
    while (!matches_start(glob, name)) {
        name = strchr(name, '/');
        if (!name) {
            return false;
        }
        name++;
    }
    return true;
}

bool bpki_is_excluded(const bpk_packer_options *options, const char *name) {
    char *key = options->exclude_count > 0 ? bpki_name_key(name) : NULL;
    bool is_excluded = false;
    for (size_t i = 0; key && i < options->exclude_count && !is_excluded; i++) {
        char *glob = bpki_name_key(options->exclude[i]);
        is_excluded = glob && bpki_path_tidy(glob) && *glob && matches(glob, key);
        free(glob);
    }
    free(key);
    return is_excluded;
}
