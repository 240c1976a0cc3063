/* What is a song in a library, on a disk and in an archive alike.
 *
 * The topmost folder that holds a chart is a song, with all that lies below it. But a folder whose charts find most of
 * their sounds in it is a song of its own wherever it lies, and charts that find none hide nothing below them. */
#ifndef BPKI_SONG_MAP_H
#define BPKI_SONG_MAP_H

#include "packer/input/settings.h"
#include "packer/library/scan/folder_verdict.h"
#include "packer/song/source/file_kinds.h"

#define NO_SITE UINT32_MAX

typedef enum site_kind { SITE_CHART_FOLDER, SITE_ARCHIVE, SITE_UNREADABLE } site_kind;

typedef enum site_role {
    SITE_TAKEN,  /* it is a song, or an archive to look for songs in */
    SITE_INSIDE, /* it belongs to the song around it */
    SITE_LOOSE   /* its charts are add-ons that have lost their song */
} site_role;

/* A place that may be a song, or hold some. */
typedef struct song_site {
    char *name; /* from the top of the tree; a folder's is "" or ends with '/' */
    site_kind kind;
    os_error failure; /* why it is unreadable */
    site_role role;
    uint32_t outer; /* the nearest song that it lies in, or NO_SITE */
    bool is_shared; /* that song has files here, and so takes all of this one too */
    bool is_judged;
    folder_verdict verdict;
} song_site;

/* How to look into a tree. */
typedef struct tree_examiner {
    bpk_result (*judge_folder)(void *user, const char *name, folder_verdict *verdict, bpk_error *error);
    /* Whether a folder in the archive finds most of its sounds. */
    bpk_result (*holds_a_song)(void *user, const char *name, bool *holds_one, bpk_error *error);
    void *user;
} tree_examiner;

typedef struct song_map {
    byte_buffer sites;
    lookup_table taken; /* once it is settled: the names of the sites that are taken, with their numbers */
    tree_examiner examiner;
    const bpk_packer_options *options;
} song_map;

static inline uint32_t site_count(const song_map *map) {
    return (uint32_t)ITEM_COUNT(map->sites, song_site);
}

static inline song_site *site_at(const song_map *map, uint32_t number) {
    return &ITEMS(map->sites, song_site)[number];
}

/* Takes over `name`, which is NULL for lack of memory. */
void bpki_map_add(song_map *map, char *name, site_kind kind, os_error failure);

/* Fills the verdict of a chart folder, unless it has one. */
bpk_result bpki_map_judge(const song_map *map, song_site *site, bpk_error *error);

/* Sorts the sites, each folder before all that is in it, and gives each its role. Charts are read only where one site
 * lies in another. */
bpk_result bpki_map_settle(song_map *map, bpk_error *error);

/* Whether the file lies in a song or is an archive that is taken. */
bool bpki_map_takes(const song_map *map, const char *name);

/* For a file that the map does not take: if it is a chart, reports it as a loose one and returns true. */
bool bpki_report_if_loose(const char *name, song_reporter *reporter);

/* What a song leaves to the songs inside it. */
typedef struct inner_songs {
    lookup_table names; /* from the song's folder, without a last '/'; to be freed */
} inner_songs;

bpk_result bpki_list_inner_songs(const song_map *map, uint32_t song, inner_songs *inner, bpk_error *error);
bool bpki_is_in_inner_song(const void *inner, const char *name);

void bpki_map_free(song_map *map);

#endif
