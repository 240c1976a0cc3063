#include "packer/jobs/pack_list.h"

#include "packer/base/text.h"
#include "packer/os/files.h"

#include <stdlib.h>

typedef struct listing {
    pack_list *list;
    const bpk_packer_options *listener;
} listing;

void bpki_report_skipped(pack_list *list, const bpk_packer_options *listener, const bpk_error *fault) {
    song_reporter reporter = {.listener = listener, .source = fault->name};
    bpki_report(&reporter, BPK_FINDING_UNDECODABLE, "", 0, "it is passed over: %s", fault->message);
    list->fault_count++;
}

static bool take_found(void *user, const char *path, const bpk_error *failure) {
    const listing *job = user;
    byte_buffer *paths = &job->list->paths;
    if (failure) {
        bpki_report_skipped(job->list, job->listener, failure);
        return true;
    }
    char *copy = bpki_copy_text(path);
    paths->failed |= !copy;
    put_bytes(paths, &copy, sizeof copy);
    if (paths->failed) {
        free(copy);
    }
    return !paths->failed;
}

bpk_result bpki_list_packs(pack_list *list, const char *library, const bpk_packer_options *listener, bpk_error *error) {
    os_status status;
    os_error failure = bpki_os_status(library, &status);
    if (failure) {
        return FAIL_TO_OPEN(error, library, failure);
    }
    listing job = {list, listener};
    size_t count_before = pack_count(list);
    bpk_result result = BPK_OK;
    if (status.kind == OS_FOLDER) {
        result = bpk_packer_find_packs(library, take_found, &job, error);
    } else {
        take_found(&job, library, NULL);
    }
    if (result == BPK_OK) {
        result = buffer_result(&list->paths, error);
    }
    if (result == BPK_OK && pack_count(list) == count_before) {
        return FAIL_IN(error, library, BPK_ERROR_NOT_FOUND, "this is a folder, and there is no pack (.ck) below it");
    }
    return result;
}

void bpki_pack_list_free(pack_list *list) {
    for (size_t i = 0; i < pack_count(list); i++) {
        free(ITEMS(list->paths, char *)[i]);
    }
    bpki_buffer_free(&list->paths);
}
