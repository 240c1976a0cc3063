/* Finding and clearing the histories of a library's packs, also of those that are gone. */
#include <bmspack/history.h>

#include "packer/pack/history/version.h"
#include "packer/pack/lock.h"
#include "packer/pack/options.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/walk.h"

typedef struct history_search {
    bpk_packer_options options;
    bool clears;
    bpk_history_total_fn found;
    bpk_result result;
    bpk_error *error;
} history_search;

/* The oldest goes first, since a version needs only the later ones: what a kill leaves can still be restored. */
static bpk_result delete_versions(const pack_history *history, bpk_error *error) {
    for (size_t i = 0; i < history->versions.count; i++) {
        const char *path = history->versions.items[i].path;
        os_error failure = bpki_os_delete_file(path);
        if (failure && failure != ENOENT) {
            return FAIL_IN(error, path, BPK_ERROR_IO, "cannot delete: %s", bpki_os_message(failure));
        }
    }
    bpki_history_tidy(history);
    return BPK_OK;
}

static bpk_result visit_history(const history_search *search, const pack_history *history, const char *pack,
                                bool must_exist) {
    bpk_history_total total = {.pack = pack, .version_count = (uint32_t)history->versions.count};
    for (size_t i = 0; i < history->versions.count; i++) {
        total.size += history->versions.items[i].size;
    }
    bpk_result result = must_exist && total.version_count == 0 ? bpk_packer_detect_pack(pack, search->error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    result = search->clears ? delete_versions(history, search->error) : BPK_OK;
    if (result == BPK_OK && search->found && total.version_count > 0) {
        search->found(search->options.user, &total);
    }
    return result;
}

static bpk_result visit_pack(const history_search *search, const char *pack, bool must_exist) {
    song_reporter reporter = {.listener = listener_of(&search->options), .source = pack};
    pack_lock lock = no_pack_lock();
    bpk_result result = search->clears ? bpki_lock_pack(&lock, pack, &reporter, search->error)
                                       : check_for_cancel(&reporter, search->error);
    pack_history history = {0};
    if (result != BPK_OK) {
        goto done;
    }
    result = bpki_history_open(&history, pack, search->error);
    if (result != BPK_OK) {
        goto done;
    }
    result = visit_history(search, &history, pack, must_exist);
done:
    bpki_history_close(&history);
    bpki_unlock_pack(&lock);
    return result;
}

/* Each folder in a HISTORY_FOLDER has the name of a pack beside that. */
static walk_step visit_packs(void *user, const walk_entry *histories) {
    history_search *search = user;
    if (histories->failure && histories->failure != ENOENT) {
        search->result = FAIL_TO_OPEN(search->error, histories->path, histories->failure);
    }
    int length = (int)(bpki_disk_base_name(histories->path) - histories->path);
    for (size_t i = 0; i < histories->child_count && search->result == BPK_OK; i++) {
        char *history = bpki_disk_join(histories->path, histories->children[i]);
        char *pack = bpki_format("%.*s%s", length, histories->path, histories->children[i]);
        if (!history || !pack) {
            search->result = FAIL_MEMORY(search->error);
        } else if (kind_at(history) == OS_FOLDER) {
            search->result = visit_pack(search, pack, false);
        }
        free(history);
        free(pack);
    }
    return WALK_STOP;
}

static walk_step visit_entry(void *user, const walk_entry *entry) {
    history_search *search = user;
    if (entry->status.kind != OS_FOLDER) {
        return WALK_ON;
    }
    char *histories = bpki_disk_join(entry->path, HISTORY_FOLDER);
    if (entry->failure) {
        search->result = FAIL_TO_LIST(search->error, entry);
    } else if (!histories ||
               bpki_walk(histories, (folder_walker){.visit = visit_packs, .user = search}, NULL) != BPK_OK) {
        search->result = FAIL_MEMORY(search->error);
    }
    free(histories);
    return search->result == BPK_OK ? WALK_ON : WALK_STOP;
}

static bpk_result search_histories(history_search search, const char *path, const bpk_packer_options *options) {
    bpk_result result = bpki_take_options(&search.options, options, 0, search.error);
    if (result != BPK_OK) {
        return result;
    }
    if (kind_at(path) != OS_FOLDER) {
        return visit_pack(&search, path, true);
    }
    folder_walker walker = {.wants = bpki_wants_all_but_sidecars, .visit = visit_entry, .user = &search};
    result = bpki_walk(path, walker, search.error);
    return result == BPK_OK ? search.result : result;
}

bpk_result bpk_history_find(const char *path, const bpk_packer_options *options, bpk_history_total_fn found,
                            bpk_error *error) {
    return search_histories((history_search){.found = found, .error = error}, path, options);
}

bpk_result bpk_history_clear(const char *path, const bpk_packer_options *options, bpk_history_total_fn cleared,
                             bpk_error *error) {
    return search_histories((history_search){.clears = true, .found = cleared, .error = error}, path, options);
}
