#include "packer/source/survey.h"

#include "packer/text/names.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct open_folder {
    const struct open_folder *parent;
    struct stat status;
} open_folder;

typedef struct survey_state {
    survey_visitor visitor;
    bool stopped, failed;
} survey_state;

static void visit(survey_state *state, found_kind kind, const char *path, const char *name) {
    state->stopped |= !state->visitor.visit(state->visitor.user, kind, path, name);
}

static int is_real_name(const struct dirent *entry) {
    return bpki_path_stays_inside(entry->d_name) && !bpki_is_sidecar(entry->d_name);
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool holds_chart(const char *path, struct dirent **entries, int count) {
    bool found = false;
    for (int i = 0; i < count && !found; i++) {
        char *chart = bpki_is_chart_name(entries[i]->d_name) ? bpki_path_join(path, entries[i]->d_name) : NULL;
        struct stat status;
        found = chart && stat(chart, &status) == 0 && S_ISREG(status.st_mode);
        free(chart);
    }
    return found;
}

static void survey_entry(survey_state *state, const open_folder *parent, const char *path, const char *name);

static void survey_folder(survey_state *state, const open_folder *folder, const char *path, const char *name) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_real_name, by_bytes);
    bool is_song = holds_chart(path, entries, count);
    if (count < 0 || is_song) {
        visit(state, is_song ? FOUND_SONG_FOLDER : FOUND_UNREADABLE, path, name);
    }
    for (int i = 0; i < count; i++) {
        if (!state->stopped && (!is_song || state->visitor.enters_songs)) {
            char *entry_path = bpki_path_join(path, entries[i]->d_name),
                 *entry_name = bpki_path_join(name, entries[i]->d_name);
            state->stopped = state->failed = !entry_path || !entry_name;
            if (!state->failed) {
                survey_entry(state, folder, entry_path, entry_name);
            }
            free(entry_path);
            free(entry_name);
        }
        free(entries[i]);
    }
    free(entries);
}

static void survey_entry(survey_state *state, const open_folder *parent, const char *path, const char *name) {
    static const char *const packs[] = {".ck", NULL};
    open_folder folder = {.parent = parent};
    if (stat(path, &folder.status) != 0) {
        if (!parent || errno != ENOENT) {
            visit(state, FOUND_UNREADABLE, path, name);
        }
    } else if (S_ISDIR(folder.status.st_mode)) {
        while (parent &&
               (parent->status.st_dev != folder.status.st_dev || parent->status.st_ino != folder.status.st_ino)) {
            parent = parent->parent;
        }
        if (!parent) {
            survey_folder(state, &folder, path, name);
        }
    } else if (S_ISREG(folder.status.st_mode) && (bpki_is_archive_name(path) || bpki_has_extension(path, packs))) {
        visit(state, bpki_has_extension(path, packs) ? FOUND_PACK : FOUND_ARCHIVE, path, name);
    }
}

bpk_result bpki_survey(const char *root, survey_visitor visitor, bpk_error *error) {
    survey_state state = {.visitor = visitor};
    survey_entry(&state, NULL, root, "");
    return state.failed ? FAIL_MEMORY(error) : BPK_OK;
}

typedef struct folder_verdict {
    bpk_result result;
    const char *root;
    bpk_error *error;
} folder_verdict;

static bool judge_by_first_find(void *user, found_kind kind, const char *path, const char *name) {
    folder_verdict *verdict = user;
    if (!*name) {
        verdict->result = kind == FOUND_SONG_FOLDER ? BPK_OK
                                                    : FAIL_IN(verdict->error, path, BPK_ERROR_IO,
                                                              "cannot read the folder: %s", strerror(errno));
    } else if (kind == FOUND_SONG_FOLDER || kind == FOUND_ARCHIVE) {
        verdict->result = FAIL_IN(verdict->error, verdict->root, BPK_ERROR_SOURCE,
                                  "the folder holds no chart itself, but it holds songs such as %s: give one song, or "
                                  "use --recursive to pack them all",
                                  name);
    } else {
        return true;
    }
    return false;
}

bpk_result bpki_require_song_folder(const char *path, bpk_error *error) {
    folder_verdict verdict = {FAIL_IN(error, path, BPK_ERROR_SOURCE, "the folder holds " NO_CHART), path, error};
    bpk_result result = bpki_survey(path, (survey_visitor){.visit = judge_by_first_find, .user = &verdict}, error);
    return result == BPK_OK ? verdict.result : result;
}
