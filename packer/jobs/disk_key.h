#ifndef BPKI_DISK_KEY_H
#define BPKI_DISK_KEY_H

#include "packer/base/text.h"
#include "packer/os/valid_names.h"
#include "packer/text/name_key.h"

/* Equal for two names that a disk with these rules takes for one. Returns malloc's memory, or NULL. */
static inline char *disk_key(const char *name, name_rules rules) {
    if (!rules.ignores_case) {
        return bpki_copy_text(name);
    }
    /* The other disks that ignore case, those of macOS above all, ignore the Unicode form too. */
    return rules.is_like_windows ? bpki_name_upper(name) : bpki_name_key(name);
}

#endif
