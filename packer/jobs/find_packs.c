/* Finding the packs below a folder. */
#include <bmspack/packer.h>

#include "packer/source/file_kind.h"
#include "packer/source/walk.h"

typedef struct pack_search {
    bpk_found_fn found;
    void *user;
} pack_search;

static walk_step visit(void *user, const walk_entry *entry) {
    const pack_search *search = user;
    bool goes_on = true;
    if (is_unreadable(entry)) {
        bpk_error failure;
        (void)FAIL_IN(&failure, entry->path, BPK_ERROR_IO, "%s", bpki_os_message(entry->failure));
        goes_on = search->found(search->user, entry->path, &failure);
    } else if (entry->status.kind == OS_FILE && bpki_is_pack_name(entry->path)) {
        goes_on = search->found(search->user, entry->path, NULL);
    }
    return goes_on ? WALK_ON : WALK_STOP;
}

bpk_result bpk_packer_find_packs(const char *folder, bpk_found_fn found, void *user, bpk_error *error) {
    pack_search search = {found, user};
    folder_walker walker = {.wants = bpki_wants_all_but_sidecars, .visit = visit, .user = &search};
    return bpki_walk(folder, walker, error);
}
