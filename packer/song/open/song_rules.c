#include "packer/song/open/song_rules.h"

#include "packer/song/open/listing.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

bool bpki_holds_a_chart(const song_settings *settings, const walk_entry *folder) {
    bool holds_one = false;
    for (size_t i = 0; i < folder->child_count && !holds_one; i++) {
        /* Looking at its thousands of other files would settle nothing. */
        if (bpki_is_chart_name(folder->children[i]) && !is_hidden(settings, folder->children[i])) {
            char *path = bpki_disk_join(folder->path, folder->children[i]);
            /* Without memory the name has to do, and listing the song will fail. */
            holds_one = !path || kind_at(path) == OS_FILE;
            free(path);
        }
    }
    return holds_one;
}

typedef struct first_find {
    bpk_result result;
    const song_settings *settings;
    const char *root;
    bpk_error *error;
} first_find;

static bool may_hold_a_song(void *verdict, const char *name) {
    return !bpki_is_sidecar(name) && !is_hidden(((const first_find *)verdict)->settings, name);
}

static walk_step judge_by_first_find(void *user, const walk_entry *entry) {
    first_find *verdict = user;
    bool is_root = !*entry->name;
    if (is_root && entry->failure) {
        verdict->result = FAIL_TO_LIST(verdict->error, entry);
    } else if (!bpki_holds_a_chart(verdict->settings, entry) && !is_archive(entry->path, entry->status.kind)) {
        return WALK_ON;
    } else if (is_root) {
        verdict->result = BPK_OK;
    } else {
        verdict->result = FAIL_HINTING(verdict->error, BPK_HINT_MANY_SONGS, verdict->root, BPK_ERROR_SOURCE,
                                       "the folder holds no chart itself, but it holds songs such as %s", entry->name);
    }
    return WALK_STOP;
}

static bpk_result require_song_folder(const song_settings *settings, const char *path, bpk_error *error) {
    first_find verdict = {FAIL_IN(error, path, BPK_ERROR_SOURCE, "the folder holds " NO_CHART), settings, path, error};
    folder_walker walker = {.wants = may_hold_a_song, .visit = judge_by_first_find, .user = &verdict};
    bpk_result result = bpki_walk(path, walker, error);
    return result == BPK_OK ? verdict.result : result;
}

bpk_result bpki_list_song_folder(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    bpk_result result = require_song_folder(&source->settings, source->label, error);
    if (result == BPK_OK) {
        result = bpki_list_path(source, source->label, output, reporter, error);
    }
    return result == BPK_OK ? bpki_settle_listing(source, reporter, error) : result;
}

bool bpki_ignores_hidden(const song_source *tree) {
    for (uint32_t i = 0; i < source_count(tree) && !tree->settings.takes_hidden; i++) {
        const char *name = source_at(tree, i)->name;
        if ((bpki_is_chart_name(name) || bpki_is_archive_name(name)) && !bpki_is_hidden_name(name)) {
            return true;
        }
    }
    return false;
}

song_finder bpki_songs_open(const song_source *tree) {
    lookup_table folders = {0};
    bool ignores_hidden = bpki_ignores_hidden(tree);
    for (uint32_t i = 0; i < source_count(tree); i++) {
        const char *name = source_at(tree, i)->name;
        if (bpki_is_chart_name(name) && !(ignores_hidden && bpki_is_hidden_name(name))) {
            bpki_table_add(&folders, name, folder_length_of(name), (uint32_t)folders.count);
        }
    }
    return (song_finder){folders};
}

bpk_result bpki_songs_close(song_finder *finder, bpk_error *error) {
    bool failed = finder->chart_folders.failed;
    bpki_table_free(&finder->chart_folders);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

uint32_t bpki_topmost_chart_folder(const song_finder *finder, const char *name, size_t *length) {
    for (size_t end = 0;; end++) {
        uint32_t number = bpki_table_find(&finder->chart_folders, name, end);
        if (number != NOT_IN_TABLE) {
            *length = end;
            return number;
        }
        end += strcspn(name + end, "/");
        if (!name[end]) {
            return NOT_IN_TABLE;
        }
    }
}

static void note_folders(folder_verdict *verdict, const char *name) {
    if (!strchr(name, '/') || is_too_deep(name)) {
        return;
    }
    char *key = bpki_name_key(name);
    verdict->named_folders.failed |= !key;
    if (key && bpki_path_tidy(key)) {
        bpki_table_add_folders(&verdict->named_folders, key, 0);
        verdict->names_foreign_folder |= !is_ascii(key);
    }
    free(key);
}

static chart_reach reach_by(name_index *index, const char *chart, byte_cursor names, bool *is_named) {
    chart_reach reach = {.names = names};
    candidate_list found = {0};
    while (names.left > 0) {
        const char *name = take_text(&names);
        bool is_sound = bpki_names_a_sound(name);
        found.count = 0;
        bpki_list_candidates(index, &(file_reference){.chart = chart, .role = is_sound ? ROLE_SOUND : ROLE_VISUAL},
                             name, &found);
        reach.sound_count += is_sound;
        reach.found_count += is_sound && found.count > 0;
        for (size_t i = 0; is_named && i < found.count; i++) {
            is_named[found.items[i].file] = true;
        }
    }
    ARRAY_FREE(found);
    return reach;
}

chart_reach bpki_reach_in(name_index *index, const char *chart, const named_files *named, bool *is_named) {
    chart_reach best = {0};
    for (size_t i = 0; i < READING_COUNT; i++) {
        chart_reach reach = reach_by(index, chart, buffer_cursor(&named->readings[i]), is_named);
        best = i == 0 || reach.found_count > best.found_count ? reach : best;
    }
    return best;
}

static void judge_chart(name_index *index, const char *chart, const named_files *named, folder_verdict *verdict) {
    chart_reach reach = bpki_reach_in(index, chart, named, NULL);
    verdict->finds_any |= reach.found_count > 0;
    verdict->stands_alone |= stands_alone(reach);
    verdict->finds_most |= finds_most(reach);
    for (size_t reading = 0; reading < READING_COUNT; reading++) {
        for (byte_cursor names = buffer_cursor(&named->readings[reading]); names.left > 0;) {
            note_folders(verdict, take_text(&names));
        }
    }
}

bpk_result bpki_judge_folder(const song_source *folder, folder_verdict *verdict, bpk_error *error) {
    name_index index;
    bpki_name_index_open(&index, folder);
    bool failed = index.failed;
    for (uint32_t i = 0; i < source_count(folder) && !failed; i++) {
        const source_file *file = source_at(folder, i);
        if (strchr(file->name, '/') || !bpki_is_chart_name(file->name) || is_hidden(&folder->settings, file->name)) {
            continue;
        }
        named_files named = {0};
        failed = bpki_list_named_files(folder, file, &named, NULL) == BPK_ERROR_MEMORY;
        if (!failed) {
            judge_chart(&index, file->name, &named, verdict);
        }
        bpki_named_files_free(&named);
    }
    failed |= index.failed || verdict->named_folders.failed;
    bpki_name_index_close(&index);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

bool bpki_names_files_in(const folder_verdict *verdict, const char *name, size_t length) {
    if (!bpki_is_utf8(cursor_over(name, length))) {
        return verdict->names_foreign_folder;
    }
    char *folder = bpki_copy_start(name, length), *key = folder ? bpki_name_key(folder) : NULL;
    bool is_named = !key || bpki_table_find(&verdict->named_folders, key, strlen(key)) != NOT_IN_TABLE;
    free(key);
    free(folder);
    return is_named;
}

/* ---- Around a chart file. */

/* As deep as "song/add-ons/7keys/a.bms". */
#define MAX_FOLDERS_UP 2

bool bpki_is_chart_file(const char *path) {
    return bpki_is_chart_name(bpki_disk_base_name(path)) && kind_at(path) == OS_FILE;
}

bpk_file_id bpki_find_chart_on_disk(const song_source *source, const char *path) {
    os_status wanted, status;
    (void)bpki_os_status(path, &wanted);
    bpk_file_id found = BPK_NO_FILE;
    int best_fit = 0;
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        if (!file->path || !bpki_is_chart_name(file->name) || bpki_os_status(file->path, &status) != 0 ||
            !is_same_file(&status, &wanted)) {
            continue;
        }
        /* Of several links to one file, or files with one number, the one that was named. */
        bool has_its_name = strcmp(bpki_disk_base_name(file->path), bpki_disk_base_name(path)) == 0;
        int fit = 1 + has_its_name + 2 * bpki_is_same_place(file->path, path);
        if (fit > best_fit) {
            found = i;
            best_fit = fit;
        }
    }
    return found;
}

typedef struct chart_search {
    const char *path;
    const song_source *model;
} chart_search;

/* One guess at the song, and how well the chart does in it. */
typedef struct song_guess {
    chart_song song;
    uint64_t found_count;
    uint32_t missing_count;
    bool misses_a_path;
} song_guess;

static void close_guess(song_guess *guess) {
    bpki_source_close(&guess->song.source);
    free(guess->song.folder);
}

/* A chart that cannot be read misses nothing. Loading it says why. */
static bpk_result try_chart(song_guess *guess, bpk_error *error) {
    const song_source *source = &guess->song.source;
    file_resolver resolver;
    bpk_result result = bpki_rehearse_chart(&resolver, source, source_at(source, guess->song.chart),
                                            &guess->missing_count, &(bpk_error){0});
    guess->found_count = resolver.found_count;
    guess->misses_a_path = resolver.misses_a_path;
    bpki_resolver_close(&resolver);
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

static bool lies_below(const void *user, const char *name) {
    (void)user;
    return strchr(name, '/') != NULL;
}

/* Close the guess after a failure too. */
static bpk_result open_guess(const chart_search *search, const char *folder, bool goes_below, song_guess *guess,
                             bpk_error *error) {
    char *label = bpki_copy_text(folder);
    *guess = (song_guess){.song = {label, source_like(search->model, label), BPK_NO_FILE}};
    if (!label) {
        return FAIL_MEMORY(error);
    }
    song_source *source = &guess->song.source;
    source->settings.takes_hidden |= bpki_is_hidden_name(bpki_disk_base_name(search->path));
    song_reporter silent = {.source = label, .muted = true};
    song_bounds bounds = {.is_foreign = goes_below ? NULL : lies_below};
    bpk_result result = bpki_list_folder_within(source, bounds, &silent, error);
    if (result == BPK_OK) {
        result = bpki_settle_listing(source, &silent, error);
    }
    result = result == BPK_OK ? bpki_apply_reading_options(source, error) : result;
    if (result != BPK_OK) {
        return result;
    }
    guess->song.chart = bpki_find_chart_on_disk(source, search->path);
    if (guess->song.chart == BPK_NO_FILE) {
        os_error failure = bpki_os_can_read(search->path);
        return failure ? FAIL_TO_OPEN(error, search->path, failure)
                       : FAIL_IN(error, search->path, BPK_ERROR_SOURCE, "the chart is left out of its song");
    }
    return try_chart(guess, error);
}

/* A wider listing that cannot be had, or finds no more, changes nothing. */
static bpk_result try_wider(const chart_search *search, const char *folder, song_guess *best, bpk_error *error) {
    song_guess wider;
    bpk_result result = open_guess(search, folder, true, &wider, &(bpk_error){0});
    if (result == BPK_OK && wider.missing_count < best->missing_count) {
        close_guess(best);
        *best = wider;
    } else {
        close_guess(&wider);
    }
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

static bpk_result look_above(const chart_search *search, const char *folder, int folders_left, song_guess *best,
                             bpk_error *error) {
    if (folders_left == 0 || best->missing_count == 0) {
        return BPK_OK;
    }
    char *above = bpki_disk_join(folder, "..");
    byte_buffer names = {0};
    os_error failure = above ? bpki_os_list_folder(above, &names) : ENOMEM;
    bool holds_a_chart = false;
    for (byte_cursor rest = buffer_cursor(&names); !failure && rest.left > 0 && !holds_a_chart;) {
        holds_a_chart = bpki_is_chart_name(take_text(&rest));
    }
    bpki_buffer_free(&names);
    bpk_result result = failure == ENOMEM ? FAIL_MEMORY(error)
                        : holds_a_chart   ? try_wider(search, above, best, error)
                                          : look_above(search, above, folders_left - 1, best, error);
    free(above);
    return result;
}

/* A song's link may not lead out of it, so a chart that is a link is taken where it really lies. */
static char *folder_of(const char *chart) {
    os_status status;
    char *real = NULL;
    if (bpki_os_link_status(chart, &status) == 0 && status.kind == OS_LINK && bpki_os_real_path(chart, &real) == 0) {
        chart = real;
    }
    size_t length = (size_t)(bpki_disk_base_name(chart) - chart);
    char *folder = length > 0 ? bpki_copy_start(chart, length) : bpki_copy_text(".");
    free(real);
    return folder;
}

bpk_result bpki_find_song_of_chart(const char *path, const song_source *model, chart_song *song, bpk_error *error) {
    chart_search search = {path, model};
    song_guess best = {.song.chart = BPK_NO_FILE};
    char *folder = folder_of(path);
    bpk_result result = folder ? open_guess(&search, folder, false, &best, error) : FAIL_MEMORY(error);
    if (result == BPK_OK && best.misses_a_path) {
        result = try_wider(&search, folder, &best, error);
    }
    if (result == BPK_OK && (best.misses_a_path || best.missing_count >= best.found_count)) {
        result = look_above(&search, folder, MAX_FOLDERS_UP, &best, error);
    }
    free(folder);
    *song = best.song;
    return result;
}
