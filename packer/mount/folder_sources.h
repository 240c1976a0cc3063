/* What a shown folder is made of. "event/song/bga" shows the library's folder of that name, if there is one, together
 * with the pack event/song/bga.ck, the folder bga of event/song.ck, and the folder song/bga of event.ck. */
#ifndef BPKI_FOLDER_SOURCES_H
#define BPKI_FOLDER_SOURCES_H

#include "packer/mount/open_packs.h"

typedef struct mounted_library {
    char *path; /* a real one */
    bool is_one_pack;
    open_packs packs;
} mounted_library;

typedef struct pack_layer {
    uint32_t edition;
    uint32_t inner_start; /* where in the shown path the part inside the pack starts */
} pack_layer;

typedef struct folder_sources {
    ARRAY(pack_layer) layers; /* the innermost first */
    os_status disk_folder;    /* OS_NOTHING if there is none */
    uint64_t change_stamp;    /* the latest of them all */
} folder_sources;

/* Looks at the disk as it is now. Fails with ENOENT if nothing makes the folder. Free the layers after a failure too.
 */
os_error bpki_find_folder_sources(mounted_library *library, const char *shown_path, folder_sources *sources);
bool bpki_are_same_sources(const folder_sources *a, const folder_sources *b);

/* Notes the pack whose path from the library is `name`, and tells whether it is shown. */
os_error bpki_note_library_pack(mounted_library *library, const char *name, const os_status *status, bool *is_shown);

#endif
