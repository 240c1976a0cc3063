#include "packer/library/scan/song_map.h"

#include "packer/song/base/path.h"

#include <stdlib.h>

void bpki_map_add(song_map *map, char *name, site_kind kind, os_error failure) {
    if (!name ||
        !ARRAY_ADD(map->sites, (song_site){.name = name, .kind = kind, .failure = failure, .outer = NO_SITE})) {
        free(name);
        map->sites.failed = true;
    }
}

bpk_result bpki_map_judge(const song_map *map, song_site *site, bpk_error *error) {
    if (site->is_judged) {
        return BPK_OK;
    }
    site->is_judged = true;
    return map->examiner.judge_folder(map->examiner.user, site->name, &site->verdict, error);
}

/* A separator comes before any letter, so that "song/" and all in it stand before "song.zip". */
static int rank_of(char character) {
    return character == '/' ? 1 : 2 * (unsigned char)character;
}

static int compare_sites(const void *left, const void *right) {
    const char *a = ((const song_site *)left)->name, *b = ((const song_site *)right)->name;
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return rank_of(*a) - rank_of(*b);
}

static bool contains(const song_site *folder, const song_site *site) {
    return folder->kind == SITE_CHART_FOLDER && lies_in(site->name, folder->name);
}

static bool has_sites_below(const song_map *map, uint32_t number) {
    return number + 1 < site_count(map) && contains(site_at(map, number), site_at(map, number + 1));
}

static bool has_files_in(const song_site *song, const song_site *inner) {
    const char *name = inner->name + strlen(song->name);
    return inner->kind == SITE_CHART_FOLDER && bpki_names_files_in(&song->verdict, name, strlen(name) - 1);
}

static bpk_result settle_topmost(const song_map *map, uint32_t number, bpk_error *error) {
    song_site *site = site_at(map, number);
    site->role = SITE_TAKEN;
    if (!has_sites_below(map, number)) {
        return BPK_OK;
    }
    bpk_result result = bpki_map_judge(map, site, error);
    if (!site->verdict.stands_alone) {
        site->role = SITE_LOOSE;
    }
    return result;
}

static bpk_result settle_inner(const song_map *map, song_site *site, bpk_error *error) {
    const song_site *outer = site_at(map, site->outer);
    const char *name = site->name + strlen(outer->name);
    site->role = SITE_INSIDE;
    site->depth = outer->depth + 1;
    if (site->kind == SITE_UNREADABLE || site->kind == SITE_PACK || bpki_is_excluded(map->options, name)) {
        return BPK_OK;
    }
    bool is_own_song = false;
    bpk_result result;
    if (site->kind == SITE_ARCHIVE) {
        result = map->examiner.holds_a_song(map->examiner.user, site->name, &is_own_song, error);
    } else {
        result = bpki_map_judge(map, site, error);
        is_own_song = site->verdict.finds_most;
        site->sharer_count = has_files_in(outer, site) ? outer->sharer_count + 1 : 0;
    }
    if (is_own_song) {
        site->role = SITE_TAKEN;
    }
    return result;
}

/* Returns false for lack of memory. */
static bool list_inner_sites(const song_map *map, uint32_t number) {
    song_site *outer = site_at(map, number);
    for (uint32_t i = number + 1; i < site_count(map) && contains(outer, site_at(map, i)); i++) {
        const song_site *site = site_at(map, i);
        const char *name = site->name + strlen(outer->name);
        bool is_at_a_border = site->outer == number || site->depth == outer->depth + MAX_SHARED_DEPTH + 1;
        if (outer->role == SITE_LOOSE) {
            bpki_table_add(&outer->inner, name, strcspn(name, "/"), i);
        } else if (site->role == SITE_TAKEN && is_at_a_border && !has_files_in(outer, site)) {
            bpki_table_add(&outer->inner, name, strlen(name) - (site->kind == SITE_CHART_FOLDER), i);
        }
    }
    return !outer->inner.failed;
}

bpk_result bpki_map_settle(song_map *map, bpk_error *error) {
    ARRAY_SORT(map->sites, compare_sites);
    uint32_t outer = NO_SITE;
    for (uint32_t i = 0; i < site_count(map); i++) {
        song_site *site = site_at(map, i);
        while (outer != NO_SITE && !contains(site_at(map, outer), site)) {
            outer = site_at(map, outer)->outer;
        }
        site->outer = outer;
        bpk_result result = outer == NO_SITE ? settle_topmost(map, i, error) : settle_inner(map, site, error);
        if (result != BPK_OK) {
            return result;
        }
        outer = site->role == SITE_TAKEN ? i : outer;
    }
    bool has_memory = !map->sites.failed;
    for (uint32_t i = 0; i < site_count(map) && has_memory; i++) {
        if (takes_site(map, site_at(map, i))) {
            bpki_table_add(&map->taken, site_at(map, i)->name, strlen(site_at(map, i)->name), i);
            has_memory = !map->taken.failed && list_inner_sites(map, i);
        }
    }
    return has_memory ? BPK_OK : FAIL_MEMORY(error);
}

static bool is_outside_site(const void *user, const char *name) {
    const song_site *site = user;
    for (size_t length = 0; site->inner.count > 0; length++) {
        length += strcspn(name + length, "/");
        if (bpki_table_find(&site->inner, name, length) != NOT_IN_TABLE) {
            return true;
        }
        if (!name[length]) {
            break;
        }
    }
    return site->role == SITE_LOOSE && strchr(name, '/') &&
           !bpki_names_files_in(&site->verdict, name, strcspn(name, "/"));
}

song_bounds bpki_bounds_of(const song_site *site) {
    return (song_bounds){is_outside_site, site};
}

const song_site *bpki_site_of(const song_map *map, const char *name) {
    for (size_t length = strlen(name) + 1; length-- > 0;) {
        bool ends_a_name = length == 0 || name[length - 1] == '/' || !name[length];
        uint32_t number = ends_a_name ? bpki_table_find(&map->taken, name, length) : NOT_IN_TABLE;
        if (number != NOT_IN_TABLE && !is_outside_site(site_at(map, number), name + length)) {
            return site_at(map, number);
        }
    }
    return NULL;
}

bool bpki_map_takes_all_of(const song_map *map, const char *name) {
    char *as_folder = bpki_format("%s/", name);
    const song_site *file = bpki_site_of(map, name), *folder = as_folder ? bpki_site_of(map, as_folder) : NULL;
    free(as_folder);
    return (file && file->role == SITE_TAKEN) || (folder && folder->role == SITE_TAKEN);
}

bool bpki_report_if_loose(const char *name, song_reporter *reporter) {
    if (!bpki_is_chart_name(name) || bpki_is_hidden_name(name)) {
        return false;
    }
    bpki_report_hinting(reporter, BPK_HINT_ADD, BPK_FINDING_ODD_FILE, name, 0,
                        "a loose add-on chart, which lacks its sounds");
    bpki_report_left_out(reporter, name, "it is a loose add-on chart");
    return true;
}

void bpki_map_free(song_map *map) {
    for (uint32_t i = 0; i < site_count(map); i++) {
        free(site_at(map, i)->name);
        bpki_table_free(&site_at(map, i)->verdict.named_folders);
        bpki_table_free(&site_at(map, i)->inner);
    }
    ARRAY_FREE(map->sites);
    bpki_table_free(&map->taken);
}
