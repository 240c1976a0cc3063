/* Living with a library of packs, as `bmspack find`, `add`, `unpack -r` and `mount` do. It is part of the packing
 * library, and the rules of packer.h hold.
 *
 * A `library` is a folder with packs below it, or one pack. A pack that cannot be read is reported as a warning and
 * passed over, unless a call says otherwise. Whatever a callback is given lasts until it returns, and every callback
 * gets the options' `user`. */
#ifndef BMSPACK_LIBRARY_H
#define BMSPACK_LIBRARY_H

#include <bmspack/packer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Searching. It reads only the packs' summaries. */

/* A chart fits if it has one of the terms for its MD5 or SHA-256, or if it has all the other terms. Each of those is a
 * part of its title, subtitle, artists or genre, in any case and character width, or 8 or more digits that start one of
 * its hashes. Every chart fits a query that is NULL or empty. */
typedef struct bpk_query {
    size_t struct_size;
    const char *const *terms;
    size_t term_count;
    /* Whatever the terms, it also has to have these. */
    const char *level; /* as it is written, as a number, or in a range such as "10-12"; NULL for any */
    bpk_mode mode;     /* 0 for any. A table's entries have none, so there it is a BPK_ERROR_ARGUMENT. */
} bpk_query;

typedef void (*bpk_chart_found_fn)(void *user, const char *pack, const bpk_chart_summary *chart);

/* Calls `found` for each chart that fits, in the order of the packs' paths. */
BPK_API bpk_result bpk_library_find(const char *library, const bpk_query *query, const bpk_packer_options *options,
                                    bpk_chart_found_fn found, bpk_error *error);

/* An entry of a difficulty table. A text that it lacks is "". */
typedef struct bpk_table_entry {
    const char *level, *title, *artist;
    const char *md5, *sha256;
    const char *url, *url_diff; /* where to get the song, and the add-on chart */
    const char *json;           /* all of its members but "pack" and "chart", as ASCII JSON without the braces */
    const char *pack, *chart;   /* the first pack that has it, and its name there; or NULL */
} bpk_table_entry;

typedef void (*bpk_table_entry_fn)(void *user, const bpk_table_entry *entry);

/* Calls `listed`, in the table's order, for each entry that fits the query. `table` is the path of the table's data
 * file, a JSON array. Fails with BPK_ERROR_SOURCE if it is anything else, and with _LIMIT past 64 MiB. */
BPK_API bpk_result bpk_library_match_table(const char *library, const char *table, const bpk_query *query,
                                           const bpk_packer_options *options, bpk_table_entry_fn listed,
                                           bpk_error *error);

/* A pack that has a chart in common with another. */
typedef struct bpk_duplicate {
    const char *pack;
    uint32_t rank, group_size; /* rank 0 opens a group, and is its most complete pack */
    uint32_t chart_count, file_count;
    uint32_t missing_files; /* the fewest that one of its shared charts lacks */
    uint32_t own_charts;    /* that the most complete pack does not have */
} bpk_duplicate;

typedef void (*bpk_duplicate_fn)(void *user, const bpk_duplicate *duplicate);

/* Calls `found` for each pack of each group that shared charts tie together, of those charts that fit the query. The
 * most complete has the fewest missing files, then the most charts, then the most files, then the most bytes. */
BPK_API bpk_result bpk_library_find_duplicates(const char *library, const bpk_query *query,
                                               const bpk_packer_options *options, bpk_duplicate_fn found,
                                               bpk_error *error);

/* ---- Taking songs in. */

typedef enum bpk_route_status {
    BPK_ROUTE_ADDED = 0,    /* to a pack that was there; or it would be, under BPK_PACKER_DRY_RUN */
    BPK_ROUTE_PRESENT = 1,  /* its pack has all of it already */
    BPK_ROUTE_NO_MATCH = 2, /* there is too little to say that any pack is the add-on's song */
    BPK_ROUTE_TIE = 3,      /* the best two suit it equally */
    BPK_ROUTE_FAILED = 4,   /* it cannot be read, or its pack cannot be written */
    BPK_ROUTE_NEW = 5,      /* the song has a pack of its own now */
    BPK_ROUTE_CLASH = 6,    /* the add-on would change what a chart of its song plays or shows */
    BPK_ROUTE_REMOVED = 7   /* the add-on was removed from its pack, and stays out unless it is one of `paths` itself */
} bpk_route_status;

#define BPK_ROUTE_CANDIDATES 4

/* What became of a song, or of an add-on chart. */
typedef struct bpk_route {
    const char *source;     /* its path; in an archive, the archive's path, a '/' and its name */
    const char *pack;       /* its song's, or NULL if there is an error */
    const bpk_error *error; /* why it is left out, or NULL */
    bpk_route_status status;
    bool is_add_on;
    bool is_sure; /* the pack has nearly all of its sounds, the evidence is ample, and no other pack suits it */
    /* Only of an add-on: the sounds that it names and does not bring along, the packs that suit it best, best first,
     * and how many of those sounds each has. */
    uint32_t sound_count, candidate_count;
    const char *packs[BPK_ROUTE_CANDIDATES];
    uint32_t found_counts[BPK_ROUTE_CANDIDATES];
} bpk_route;

typedef void (*bpk_route_fn)(void *user, const bpk_route *route);

/* Takes the songs and add-on charts among `paths` into the folder `library`, which may be empty. A path is a song's
 * folder, an archive, a pack, a chart, or a folder of any of those. It only ever adds, and no chart that is there
 * changes what it plays or shows; but under BPK_PACKER_OVERWRITE an add-on's files replace their namesakes. It waits
 * while another call changes the library. docs/commands.md has the rules.
 *
 * Calls `routed` (which may be NULL) for each song in the order of the paths, and then for each add-on chart. Any other
 * file that goes into no pack is a BPK_FINDING_LEFT_OUT. Progress counts folders, archives and packs.
 *
 * Bad input is only an outcome. The call fails if the library cannot be opened, or if it is cancelled. */
BPK_API bpk_result bpk_library_add(const char *library, const char *const *paths, size_t path_count,
                                   const bpk_packer_options *options, bpk_route_fn routed, bpk_error *error);

/* ---- Back to folders. */

/* `output` is the song's folder or zip. `failure` is NULL if all of the song is there. */
typedef void (*bpk_unpacked_fn)(void *user, const char *pack, const char *output, const bpk_error *failure);

/* Unpacks each pack, as bpk_packer_unpack() does, into the same place below `folder`, without its ".ck"; or under
 * BPK_PACKER_ZIP with ".zip" in place of that. In a folder, a file that has the same bytes already is not in the way.
 * Progress counts packs. A pack that fails is only an outcome for `done`, which may be NULL. */
BPK_API bpk_result bpk_library_unpack(const char *library, const char *folder, const bpk_packer_options *options,
                                      bpk_unpacked_fn done, bpk_error *error);

/* Shows in `folder`, read-only, what unpacking would write there, through FUSE. The folder is made if it is missing,
 * and else must be empty. Calls `ready` (which may be NULL) once the folder can be read and before any thread starts,
 * so that may fork. Returns BPK_OK when the folder has been unmounted, by another program or because the options'
 * `progress` returned false. Fails with BPK_ERROR_UNSUPPORTED if the build or the system has no FUSE, and with _IO if
 * mounting is not allowed; libfuse may print a line of its own then. */
BPK_API bpk_result bpk_library_mount(const char *library, const char *folder, const bpk_packer_options *options,
                                     void (*ready)(void *user), bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
