/* The names that a disk can hold. */
#ifndef BPKI_VALID_NAMES_H
#define BPKI_VALID_NAMES_H

#include "packer/song/base/text.h"
#include "packer/song/text/name_key.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct name_rules {
    bool is_like_windows; /* it refuses some characters, device names and endings, or gives them a meaning */
    bool ignores_case;
    bool needs_unicode;
    bool counts_utf16;   /* and not bytes, in a name's length */
    uint32_t max_length; /* of one name; or 0 */
} name_rules;

/* The path, with '/' between its names, changed as little as makes each a plain name under these rules. Returns
 * malloc's memory, or NULL. */
char *bpki_valid_path(const char *path, name_rules rules);

/* Equal for two names that a disk with these rules takes for one. Returns malloc's memory, or NULL. */
static inline char *disk_key(const char *name, name_rules rules) {
    if (!rules.ignores_case) {
        return bpki_copy_text(name);
    }
    /* The other disks that ignore case, those of macOS above all, ignore the Unicode form too. */
    return rules.is_like_windows ? bpki_name_upper(name) : bpki_name_key(name);
}

#endif
