/* A folder that a stranger's names are written into. No link inside it is followed, so nothing lands outside. */
#ifndef BPKI_OS_FOLDER_H
#define BPKI_OS_FOLDER_H

#include "packer/os/valid_names.h"
#include "packer/song/os/files.h"

typedef struct os_folder os_folder;

/* The folder is NULL after a failure. */
os_error bpki_os_folder_open(const char *path, os_folder **folder);

/* Opens the folder `name` directly inside another, after making it if `create`. Fails with ENOTDIR if a file or a link
 * has that name. */
os_error bpki_os_folder_enter(const os_folder *outer, const char *name, bool create, os_folder **inner);

/* Takes NULL too. */
void bpki_os_folder_close(os_folder *folder);

/* What is called `name` there. */
os_kind bpki_os_folder_look_up(const os_folder *folder, const char *name);

/* The rules of the disk that the folder lies on. */
name_rules bpki_os_folder_name_rules(const os_folder *folder);

/* The same for the folder at `path`. One that cannot be opened has none, and writing there will say why. */
static inline name_rules name_rules_at(const char *path) {
    os_folder *folder;
    name_rules rules = {0};
    if (bpki_os_folder_open(path, &folder) == 0) {
        rules = bpki_os_folder_name_rules(folder);
        bpki_os_folder_close(folder);
    }
    return rules;
}

#endif
