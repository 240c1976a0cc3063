/* Windows has no fnmatch(). This takes its '*', '?' and sets such as [!a-z], but no named classes. */
#include "packer/song/os/glob.h"

#include <string.h>

/* Returns what follows the glob's first element if that matches the byte, and else NULL. */
static const char *match_byte(const char *glob, unsigned char byte) {
    bool is_negated = glob[0] == '[' && (glob[1] == '!' || glob[1] == '^');
    const char *set = glob + 1 + is_negated;
    /* A ']' that comes first is one of the set, and a '[' that is never closed is itself. */
    const char *end = glob[0] == '[' && *set ? strchr(set + 1, ']') : NULL;
    if (!end) {
        return *glob == '?' || (unsigned char)*glob == byte ? glob + 1 : NULL;
    }
    bool is_in_set = false;
    while (set < end) {
        const char *last = set + 2 < end && set[1] == '-' ? set + 2 : set;
        is_in_set |= byte >= (unsigned char)*set && byte <= (unsigned char)*last;
        set = last + 1;
    }
    return is_in_set != is_negated ? end + 1 : NULL;
}

bool bpki_os_glob_matches(const char *glob, const char *path) {
    /* After a mismatch the latest '*' takes one more byte. Earlier ones never need to. */
    const char *after_star = NULL, *star_end = NULL;
    while (*glob || (*path && *path != '/')) {
        if (*glob == '*') {
            after_star = ++glob;
            star_end = path;
            continue;
        }
        const char *rest = *glob && *path ? match_byte(glob, (unsigned char)*path) : NULL;
        if (rest) {
            glob = rest;
            path++;
        } else if (after_star && *star_end) {
            glob = after_star;
            path = ++star_end;
        } else {
            return false;
        }
    }
    return true;
}
