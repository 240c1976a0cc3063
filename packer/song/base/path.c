#include "packer/song/base/path.h"

#include <inttypes.h>

char *bpki_path_join(const char *folder, const char *name) {
    bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    return bpki_format("%s%s%s", folder, needs_slash ? "/" : "", name);
}

const char *bpki_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *bpki_extension(const char *path) {
    const char *dot = strrchr(bpki_base_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *bpki_whole_extension(const char *path) {
    const char *extension = bpki_extension(path);
    size_t stem_length = (size_t)(extension - bpki_base_name(path)), tar_length = strlen(".tar");
    bool follows_tar = stem_length > tar_length && after_word(extension - tar_length, ".tar.");
    return follows_tar ? extension - tar_length : extension;
}

bool bpki_has_extension(const char *path, const char *const *extensions) {
    const char *extension = bpki_extension(path);
    while (*extensions && !equals_in_any_case(extension, *extensions)) {
        extensions++;
    }
    return *extensions != NULL;
}

char *bpki_numbered_name(const char *path, uint32_t number) {
    return bpki_format("%.*s~%" PRIu32 "%s", (int)stem_length_of(path), path, number, bpki_extension(path));
}

/* True for "", "." and "..", whose lengths tell them apart. */
static bool is_dots(const char *component, size_t length) {
    return length <= 2 && strncmp(component, "..", length) == 0;
}

bool bpki_path_stays_inside(const char *path) {
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (is_dots(path, length)) {
            return false;
        }
        path += length;
        if (!*path) {
            return true;
        }
    }
}

bool bpki_path_tidy(char *path) {
    size_t kept = 0;
    for (const char *next = path; *next;) {
        size_t length = strcspn(next, "/");
        const char *component = next;
        next += length + (next[length] == '/');
        if (!is_dots(component, length)) {
            if (kept > 0) {
                path[kept++] = '/';
            }
            memmove(path + kept, component, length);
            kept += length;
        } else if (length == 2) {
            if (kept == 0) {
                return false;
            }
            while (--kept > 0 && path[kept] != '/') {
            }
        }
    }
    path[kept] = '\0';
    return true;
}

void bpki_turn_backslashes(char *path) {
    while ((path = strchr(path, '\\'))) {
        *path = '/';
    }
}

void bpki_drop_folders(char *path, const char *model, size_t length) {
    const char *rest = path;
    for (size_t i = 0; i < length; i++) {
        const char *slash = model[i] == '/' ? strchr(rest, '/') : NULL;
        if (slash) {
            rest = slash + 1;
        }
    }
    memmove(path, rest, strlen(rest) + 1);
}
