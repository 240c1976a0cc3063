#include "packer/song/open/song_rules.h"

#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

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

static walk_step judge_the_root(void *holds_one, const walk_entry *entry) {
    *(bool *)holds_one = bpki_holds_a_chart(entry);
    return WALK_STOP;
}

bool bpki_is_chart_folder(const char *path) {
    bool holds_one = false;
    folder_walker walker = {.wants = bpki_wants_all_but_sidecars, .visit = judge_the_root, .user = &holds_one};
    return bpki_walk(path, walker, NULL) == BPK_OK && holds_one;
}

typedef struct first_find {
    bpk_result result;
    const char *root;
    bpk_error *error;
} first_find;

static walk_step judge_by_first_find(void *user, const walk_entry *entry) {
    first_find *verdict = user;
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
    first_find verdict = {FAIL_IN(error, path, BPK_ERROR_SOURCE, "the folder holds " NO_CHART), path, error};
    folder_walker walker = {.wants = bpki_wants_all_but_sidecars, .visit = judge_by_first_find, .user = &verdict};
    bpk_result result = bpki_walk(path, walker, error);
    return result == BPK_OK ? verdict.result : result;
}

void bpki_songs_note_file(song_finder *finder, const char *name) {
    if (bpki_is_chart_name(name)) {
        bpki_table_add(&finder->chart_folders, name, folder_length_of(name), 0);
    }
}

bool bpki_songs_find(const song_finder *finder, const char *name, size_t *root_length) {
    *root_length = 0;
    while (bpki_table_find(&finder->chart_folders, name, *root_length) == NOT_IN_TABLE) {
        const char *slash = strchr(name + *root_length, '/');
        if (!slash) {
            return false;
        }
        *root_length = (size_t)(slash - name) + 1;
    }
    return true;
}

bpk_result bpki_songs_close(song_finder *finder, bpk_error *error) {
    bool failed = finder->chart_folders.failed;
    bpki_table_free(&finder->chart_folders);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}
