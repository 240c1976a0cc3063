#include "packer/library/scan/song_map.h"

#include "packer/song/base/path.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"

#include <stdlib.h>

void bpki_map_add(song_map *map, char *name, site_kind kind, os_error failure) {
    song_site site = {.name = name, .kind = kind, .failure = failure, .outer = NO_SITE};
    map->sites.failed |= !name;
    song_site *added = (void *)buffer_extend(&map->sites, sizeof site);
    if (added) {
        *added = site;
    } else {
        free(name);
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

static bpk_result settle_topmost(const song_map *map, uint32_t number, bpk_error *error) {
    song_site *site = site_at(map, number);
    site->role = SITE_TAKEN;
    if (!has_sites_below(map, number)) {
        return BPK_OK;
    }
    bpk_result result = bpki_map_judge(map, site, error);
    if (!site->verdict.finds_any) {
        site->role = SITE_LOOSE;
    }
    return result;
}

static bpk_result settle_inner(const song_map *map, song_site *site, bpk_error *error) {
    const song_site *outer = site_at(map, site->outer);
    const char *name = site->name + strlen(outer->name);
    site->role = SITE_INSIDE;
    if (site->kind == SITE_UNREADABLE || bpki_is_excluded(map->options, name)) {
        return BPK_OK;
    }
    bool is_own_song = false;
    bpk_result result;
    if (site->kind == SITE_ARCHIVE) {
        result = map->examiner.holds_a_song(map->examiner.user, site->name, &is_own_song, error);
    } else {
        result = bpki_map_judge(map, site, error);
        is_own_song = site->verdict.finds_most;
        site->is_shared = bpki_names_files_in(&outer->verdict, name, strlen(name) - 1);
    }
    if (is_own_song) {
        site->role = SITE_TAKEN;
    }
    return result;
}

bpk_result bpki_map_settle(song_map *map, bpk_error *error) {
    bpk_result result = buffer_result(&map->sites, error);
    if (result == BPK_OK && site_count(map) > 1) {
        qsort(map->sites.data, site_count(map), sizeof(song_site), compare_sites);
    }
    uint32_t outer = NO_SITE;
    for (uint32_t i = 0; i < site_count(map) && result == BPK_OK; i++) {
        song_site *site = site_at(map, i);
        while (outer != NO_SITE && !contains(site_at(map, outer), site)) {
            outer = site_at(map, outer)->outer;
        }
        site->outer = outer;
        result = outer == NO_SITE ? settle_topmost(map, i, error) : settle_inner(map, site, error);
        if (site->role == SITE_TAKEN) {
            bpki_table_add(&map->taken, site->name, strlen(site->name), i);
            outer = i;
        }
    }
    return result == BPK_OK && map->taken.failed ? FAIL_MEMORY(error) : result;
}

bool bpki_map_takes(const song_map *map, const char *name) {
    for (size_t length = 0;; length++) {
        bool ends_a_name = length == 0 || name[length - 1] == '/' || !name[length];
        if (ends_a_name && bpki_table_find(&map->taken, name, length) != NOT_IN_TABLE) {
            return true;
        }
        if (!name[length]) {
            return false;
        }
    }
}

bool bpki_report_if_loose(const char *name, song_reporter *reporter) {
    if (!bpki_is_chart_name(name)) {
        return false;
    }
    bpki_report_hinting(reporter, BPK_HINT_ADD, BPK_FINDING_ODD_FILE, name, 0,
                        "a loose add-on chart, which finds none of its sounds");
    bpki_report_left_out(reporter, name, "it is a loose add-on chart");
    return true;
}

bpk_result bpki_list_inner_songs(const song_map *map, uint32_t song, inner_songs *inner, bpk_error *error) {
    const song_site *outer = site_at(map, song);
    for (uint32_t i = song + 1; i < site_count(map) && contains(outer, site_at(map, i)); i++) {
        const song_site *site = site_at(map, i);
        if (site->outer == song && site->role == SITE_TAKEN && !site->is_shared) {
            const char *name = site->name + strlen(outer->name);
            bpki_table_add(&inner->names, name, strlen(name) - (site->kind == SITE_CHART_FOLDER), i);
        }
    }
    return inner->names.failed ? FAIL_MEMORY(error) : BPK_OK;
}

bool bpki_is_in_inner_song(const void *inner, const char *name) {
    const lookup_table *names = &((const inner_songs *)inner)->names;
    for (size_t length = 0; names->count > 0; length++) {
        length += strcspn(name + length, "/");
        if (bpki_table_find(names, name, length) != NOT_IN_TABLE) {
            return true;
        }
        if (!name[length]) {
            break;
        }
    }
    return false;
}

void bpki_map_free(song_map *map) {
    for (uint32_t i = 0; i < site_count(map); i++) {
        free(site_at(map, i)->name);
        bpki_table_free(&site_at(map, i)->verdict.named_folders);
    }
    bpki_buffer_free(&map->sites);
    bpki_table_free(&map->taken);
}
