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
 * its hashes. Every chart fits a query that is NULL or has no terms. */
typedef struct bpk_query {
    size_t struct_size;
    const char *const *terms;
    size_t term_count;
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

/* ---- Add-on charts. */

typedef enum bpk_route_status {
    BPK_ROUTE_ADDED = 0,    /* or would be, under BPK_PACKER_DRY_RUN */
    BPK_ROUTE_PRESENT = 1,  /* its pack has it already, and all that it names and brings along */
    BPK_ROUTE_NO_MATCH = 2, /* no pack has four fifths of the sounds that it needs */
    BPK_ROUTE_TIE = 3,      /* the best two have equally many */
    BPK_ROUTE_FAILED = 4    /* its pack could not take it */
} bpk_route_status;

#define BPK_ROUTE_CANDIDATES 4

typedef struct bpk_route {
    const char *chart;      /* its path; in an archive, the archive's path, a '/' and its name */
    const bpk_error *error; /* NULL unless it failed */
    bpk_route_status status;
    uint32_t sound_count; /* that it needs of a pack: those that it names and does not bring along */
    /* The packs that have the most of those, best first, and how many each has. A chart goes to the first. */
    uint32_t candidate_count;
    const char *packs[BPK_ROUTE_CANDIDATES];
    uint32_t found_counts[BPK_ROUTE_CANDIDATES];
} bpk_route;

typedef void (*bpk_route_fn)(void *user, const bpk_route *route);

/* Adds each chart among `paths`, which are files, folders and archives, to the pack that holds the sounds that it
 * names, and calls `routed` (which may be NULL) for it. The files that a chart names go where it goes, and so do the
 * others in its folder if all the charts there are for one song. Any other file is a BPK_FINDING_LEFT_OUT.
 *
 * A chart that is left out is only an outcome. The call fails if there is no chart or no pack, or if a path cannot be
 * read, and in those cases before it has changed anything. */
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
