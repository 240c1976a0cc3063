/* The names that a disk can hold. */
#ifndef BPKI_OS_VALID_NAMES_H
#define BPKI_OS_VALID_NAMES_H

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

#endif
