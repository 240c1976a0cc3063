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

static bpk_result visit_history(const history_search *search, const char *pack, bool must_exist) {
    pack_history history;
    bpk_result result = bpki_history_open(&history, pack, search->error);
    bpk_history_total total = {.pack = pack, .version_count = (uint32_t)history.versions.count};
    for (size_t i = 0; i < history.versions.count; i++) {
        total.size += history.versions.items[i].size;
    }
    if (result == BPK_OK && must_exist && total.version_count == 0) {
        result = bpk_packer_detect_pack(pack, search->error);
    }
    if (result == BPK_OK && search->clears) {
        result = delete_versions(&history, search->error);
    }
    if (result == BPK_OK && search->found && total.version_count > 0) {
        search->found(search->options.user, &total);
    }
    bpki_history_close(&history);
    return result;
}

static bpk_result visit_pack(const history_search *search, const char *pack, bool must_exist) {
    song_reporter reporter = {.listener = listener_of(&search->options), .source = pack};
    pack_lock lock = no_pack_lock();
    bpk_result result = search->clears ? bpki_lock_pack(&lock, pack, &reporter, search->error)
                                       : check_for_cancel(&reporter, search->error);
    if (result == BPK_OK) {
        result = visit_history(search, pack, must_exist);
    }
    bpki_unlock_pack(&lock);
    return result;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bpk_result visit_packs_of(const history_search *search, const char *folder) {
    char *histories = bpki_disk_join(folder, HISTORY_FOLDER);
    byte_buffer texts = {0};
    os_error failure = histories ? bpki_os_list_folder(histories, &texts) : ENOMEM;
    ARRAY(const char *) names = {.failed = texts.failed};
    for (byte_cursor rest = buffer_cursor(&texts); !failure && rest.left > 0;) {
        const char *name = take_text(&rest);
        char *path = bpki_disk_join(histories, name);
        failure = !path || (kind_at(path) == OS_FOLDER && !ARRAY_ADD(names, name)) ? ENOMEM : 0;
        free(path);
    }
    ARRAY_SORT(names, compare_names);
    bpk_result result = failure == ENOMEM || names.failed ? FAIL_MEMORY(search->error)
                        : failure && failure != ENOENT    ? FAIL_TO_OPEN(search->error, histories, failure)
                                                          : BPK_OK;
    for (size_t i = 0; i < names.count && result == BPK_OK; i++) {
        char *pack = bpki_disk_join(folder, names.items[i]);
        result = pack ? visit_pack(search, pack, false) : FAIL_MEMORY(search->error);
        free(pack);
    }
    ARRAY_FREE(names);
    bpki_buffer_free(&texts);
    free(histories);
    return result;
}

static walk_step visit_entry(void *user, const walk_entry *entry) {
    history_search *search = user;
    if (entry->status.kind == OS_FOLDER) {
        search->result = entry->failure ? FAIL_TO_LIST(search->error, entry) : visit_packs_of(search, entry->path);
    }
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
