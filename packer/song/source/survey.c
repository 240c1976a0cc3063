#include "packer/song/source/survey.h"

#include "packer/input/archive_kinds.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/song_rules.h"

#include <stdlib.h>

bool bpki_holds_a_chart(const walk_entry *folder) {
    bool holds_one = false;
    for (size_t i = 0; i < folder->child_count && !holds_one; i++) {
        /* Looking at its thousands of other files would settle nothing. */
        if (bpki_is_chart_name(folder->children[i])) {
            char *path = bpki_disk_join(folder->path, folder->children[i]);
            /* Without memory the name has to do, and listing the song will fail. */
            holds_one = !path || kind_at(path) == OS_FILE;
            free(path);
        }
    }
    return holds_one;
}

typedef struct folder_verdict {
    bpk_result result;
    const char *root;
    bpk_error *error;
} folder_verdict;

static walk_step judge_by_first_find(void *user, const walk_entry *entry) {
    folder_verdict *verdict = user;
    bool is_root = !*entry->name;
    if (is_root && entry->failure) {
        verdict->result = FAIL_TO_LIST(verdict->error, entry);
    } else if (!bpki_holds_a_chart(entry) && !is_archive(entry->path, entry->status.kind)) {
        return WALK_ON;
    } else if (is_root) {
        verdict->result = BPK_OK;
    } else {
        verdict->result = FAIL_HINTING(verdict->error, BPK_HINT_MANY_SONGS, verdict->root, BPK_ERROR_SOURCE,
                                       "the folder holds no chart itself, but it holds songs such as %s", entry->name);
    }
    return WALK_STOP;
}

bpk_result bpki_require_song_folder(const char *path, bpk_error *error) {
    folder_verdict verdict = {FAIL_IN(error, path, BPK_ERROR_SOURCE, "the folder holds " NO_CHART), path, error};
    folder_walker walker = {.wants = bpki_wants_all_but_sidecars, .visit = judge_by_first_find, .user = &verdict};
    bpk_result result = bpki_walk(path, walker, error);
    return result == BPK_OK ? verdict.result : result;
}
