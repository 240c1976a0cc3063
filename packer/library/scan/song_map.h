/* Where the songs of a tree lie, on a disk and in an archive alike, by the rules of song_rules.h. */
#ifndef BPKI_SONG_MAP_H
#define BPKI_SONG_MAP_H

#include "chunkspec/base/array.h"
#include "packer/input/settings.h"
#include "packer/song/base/table.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/source/file_kinds.h"

#define NO_SITE UINT32_MAX

/* Of the songs inside it that a song takes along. Else a chain of them, each with files in the next, would fill packs
 * with the square of its length. */
#define MAX_SHARED_DEPTH 4u

typedef enum site_kind { SITE_CHART_FOLDER, SITE_ARCHIVE, SITE_PACK, SITE_UNREADABLE } site_kind;

typedef enum site_role {
    SITE_TAKEN,  /* it is a song, or an archive to look for songs in */
    SITE_INSIDE, /* it belongs to the song around it */
    SITE_LOOSE   /* its charts are add-ons, which lie among other things and own only what is beside them */
} site_role;

/* A place that may be a song, or hold some. */
typedef struct song_site {
    char *name; /* from the top of the tree; a folder's is "" or ends with '/' */
    site_kind kind;
    os_error failure; /* why it is unreadable */
    site_role role;
    uint32_t outer; /* the nearest song that it lies in, or NO_SITE */
    uint32_t depth; /* how many songs it lies in */
    /* That song has files here, and so takes all of this one too. It counts how many songs in a row do the same. */
    uint32_t sharer_count;
    bool is_judged;
    folder_verdict verdict;
    lookup_table inner; /* what it leaves to other sites: names from its folder, without a last '/' */
} song_site;

/* How to look into a tree. */
typedef struct tree_examiner {
    bpk_result (*judge_folder)(void *user, const char *name, folder_verdict *verdict, bpk_error *error);
    /* Whether a folder in the archive finds most of its sounds. */
    bpk_result (*holds_a_song)(void *user, const char *name, bool *holds_one, bpk_error *error);
    void *user;
} tree_examiner;

/* What a map takes. */
typedef enum map_scope { MAP_SONGS, MAP_ALL /* packs and loose add-ons too */ } map_scope;

typedef struct song_map {
    ARRAY(song_site) sites;
    lookup_table taken; /* once it is settled: the names of the sites that it takes, with their numbers */
    tree_examiner examiner;
    const bpk_packer_options *options;
    map_scope scope;
} song_map;

static inline uint32_t site_count(const song_map *map) {
    return (uint32_t)map->sites.count;
}

static inline song_site *site_at(const song_map *map, uint32_t number) {
    assert(number < map->sites.count);
    return &map->sites.items[number];
}

static inline bool takes_site(const song_map *map, const song_site *site) {
    return site->role == SITE_TAKEN || (site->role == SITE_LOOSE && map->scope == MAP_ALL);
}

/* Whether all of it is in the pack of a song around it for which that is not so. */
static inline bool is_covered(const song_site *site) {
    return site->sharer_count % (MAX_SHARED_DEPTH + 1) != 0;
}

/* Takes over `name`, which is NULL for lack of memory. */
void bpki_map_add(song_map *map, char *name, site_kind kind, os_error failure);

/* Fills the verdict of a chart folder, unless it has one. */
bpk_result bpki_map_judge(const song_map *map, song_site *site, bpk_error *error);

/* Sorts the sites, each folder before all that is in it, and gives each its role. Charts are read only where one site
 * lies in another. */
bpk_result bpki_map_settle(song_map *map, bpk_error *error);

/* What of a chart folder is its site's. */
song_bounds bpki_bounds_of(const song_site *site);

/* The site that takes the file, or NULL. */
const song_site *bpki_site_of(const song_map *map, const char *name);

/* Whether all that has this name, be it a file or a folder, goes to some site. */
bool bpki_map_takes_all_of(const song_map *map, const char *name);

/* For a file that the map does not take: if it is a chart, reports it as a loose one and returns true. */
bool bpki_report_if_loose(const char *name, song_reporter *reporter);

void bpki_map_free(song_map *map);

#endif
