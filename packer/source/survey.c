#include "packer/source/survey.h"

#include "packer/os/paths.h"
#include "packer/source/archive_kinds.h"
#include "packer/source/file_kind.h"
#include "packer/source/songs.h"

#include <stdlib.h>

typedef struct survey_state {
    survey_visitor visit;
    void *user;
    song_finder finder;
    bool out_of_memory;
} survey_state;

/* Notes one of a folder's children, and returns whether the folder is then known to be a song. */
static bool note_child(survey_state *state, const walk_entry *folder, const char *child) {
    char *path = bpki_disk_join(folder->path, child), *name = bpki_path_join(folder->name, child);
    state->out_of_memory |= !path || !name;
    bool is_song = false;
    if (path && name && kind_at(path) == OS_FILE) {
        bpki_songs_note_file(&state->finder, name);
        is_song = bpki_songs_find(&state->finder, name, &(size_t){0});
    }
    free(path);
    free(name);
    return is_song;
}

static bool is_song_folder(survey_state *state, const walk_entry *folder) {
    for (size_t i = 0; i < folder->child_count; i++) {
        /* Looking at its thousands of other files would settle nothing. */
        if (bpki_is_chart_name(folder->children[i]) && note_child(state, folder, folder->children[i])) {
            return true;
        }
    }
    return false;
}

static walk_step visit_entry(void *user, const walk_entry *entry) {
    survey_state *state = user;
    found_kind kind;
    if (is_unreadable(entry)) {
        kind = FOUND_UNREADABLE;
    } else if (is_song_folder(state, entry)) {
        kind = FOUND_SONG_FOLDER;
    } else if (bpki_is_archive(entry->path, entry->status.kind)) {
        kind = FOUND_ARCHIVE;
    } else {
        return WALK_ON;
    }
    return state->visit(state->user, kind, entry) ? WALK_PAST_FOLDER : WALK_STOP;
}

bpk_result bpki_survey(const char *root, survey_visitor visit, void *user, bpk_error *error) {
    survey_state state = {.visit = visit, .user = user};
    folder_walker walker = {.wants = bpki_wants_all_but_sidecars, .visit = visit_entry, .user = &state};
    state.out_of_memory |= bpki_walk(root, walker, NULL) != BPK_OK;
    state.out_of_memory |= bpki_songs_close(&state.finder, NULL) != BPK_OK;
    return state.out_of_memory ? FAIL_MEMORY(error) : BPK_OK;
}

typedef struct folder_verdict {
    bpk_result result;
    const char *root;
    bpk_error *error;
} folder_verdict;

static bool judge_by_first_find(void *user, found_kind kind, const walk_entry *entry) {
    folder_verdict *verdict = user;
    if (!*entry->name) {
        verdict->result = kind == FOUND_SONG_FOLDER ? BPK_OK : FAIL_TO_LIST(verdict->error, entry);
        return false;
    }
    if (kind == FOUND_UNREADABLE) {
        return true;
    }
    verdict->result = FAIL_IN(verdict->error, verdict->root, BPK_ERROR_SOURCE,
                              "the folder holds no chart itself, but it holds songs such as %s: give one song, or "
                              "use --recursive to pack them all",
                              entry->name);
    return false;
}

bpk_result bpki_require_song_folder(const char *path, bpk_error *error) {
    folder_verdict verdict = {FAIL_IN(error, path, BPK_ERROR_SOURCE, "the folder holds " NO_CHART), path, error};
    bpk_result result = bpki_survey(path, judge_by_first_find, &verdict, error);
    return result == BPK_OK ? verdict.result : result;
}
