#include "packer/library/pack_list.h"

#include <bmspack/packer.h>

#include "packer/song/base/blame.h"
#include "packer/song/base/text.h"
#include "packer/song/os/files.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/walk.h"

#include <stdlib.h>

typedef struct listing {
    pack_list *list;
    const bpk_packer_options *listener;
} listing;

void bpki_report_passed_over(const bpk_packer_options *listener, const char *path, const char *cause) {
    song_reporter reporter = {.listener = listener_of(listener), .source = path};
    bpki_report(&reporter, BPK_FINDING_UNDECODABLE, "", 0, "it is passed over: %s", cause);
}

void bpki_report_skipped(pack_list *list, const bpk_packer_options *listener, const bpk_error *fault) {
    bpki_report_passed_over(listener, fault->name, fault->message);
    list->fault_count++;
}

static bool take_found(void *user, const char *path, const bpk_error *failure) {
    const listing *job = user;
    if (failure) {
        bpki_report_skipped(job->list, job->listener, failure);
        return true;
    }
    char *copy = bpki_copy_text(path);
    if (!copy || !ARRAY_ADD(job->list->paths, copy)) {
        free(copy);
        job->list->paths.failed = true;
    }
    return !job->list->paths.failed;
}

bpk_result bpki_list_packs(pack_list *list, const char *library, const bpk_packer_options *listener, bpk_error *error) {
    os_status status;
    os_error failure = bpki_os_status(library, &status);
    if (failure) {
        return FAIL_TO_OPEN(error, library, failure);
    }
    list->library = library;
    listing job = {list, listener};
    size_t count_before = pack_count(list);
    bpk_result result = BPK_OK;
    if (status.kind == OS_FOLDER) {
        result = bpk_packer_find_packs(library, take_found, &job, error);
    } else {
        take_found(&job, library, NULL);
    }
    if (list->paths.failed) {
        return FAIL_MEMORY(error);
    }
    if (result == BPK_OK && pack_count(list) == count_before && !list->may_be_empty) {
        return FAIL_IN(error, library, BPK_ERROR_NOT_FOUND, "this is a folder, and there is no pack (.ck) below it");
    }
    return result;
}

bpk_result bpki_visit_packs(pack_list *list, const bpk_packer_options *options, pack_visitor visit, void *user,
                            bpk_error *error) {
    size_t count = pack_count(list), readable_count = 0;
    for (uint32_t number = 0; number < count; number++) {
        bpk_error fault;
        bpk_result result = blame_pack(visit(user, number, &fault), pack_at(list, number), &fault);
        if (result == BPK_ERROR_MEMORY) {
            return FAIL_MEMORY(error);
        }
        if (result == BPK_OK) {
            readable_count++;
        } else {
            bpki_report_skipped(list, options, &fault);
        }
        result = bpki_tell_progress(options, list->library, number + 1u, count, error);
        if (result != BPK_OK) {
            return result;
        }
    }
    if (readable_count == 0) {
        return FAIL_IN(error, list->library, BPK_ERROR_SOURCE, "there is no pack here that can be read");
    }
    return bpki_require_whole_list(list, options, error);
}

bpk_result bpki_require_whole_list(const pack_list *list, const bpk_packer_options *options, bpk_error *error) {
    if (list->fault_count > 0 && (options->flags & BPK_PACKER_STRICT)) {
        return FAIL_HINTING(error, BPK_HINT_STRICT, list->library, BPK_ERROR_SOURCE,
                            "a part of the library cannot be read");
    }
    return BPK_OK;
}

void bpki_pack_list_free(pack_list *list) {
    for (size_t i = 0; i < pack_count(list); i++) {
        free(list->paths.items[i]);
    }
    ARRAY_FREE(list->paths);
}

/* ---- Finding the packs below a folder. */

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
