/* A pack's earlier versions, as `bmspack history` shows them. It is part of the packing library, and the rules of
 * packer.h hold.
 *
 * Whenever a call replaces or changes a pack, each file that the new pack cannot give back is kept, with the list of
 * what the pack held, in the folder .bmspack-history beside it. The pack at a path below need not exist any more.
 * Whatever a callback is given lasts until it returns, and every callback gets the options' `user`. */
#ifndef BMSPACK_HISTORY_H
#define BMSPACK_HISTORY_H

#include <bmspack/packer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bpk_history_version {
    uint32_t number;     /* from 1; it stays until the history is cleared */
    uint32_t file_count; /* that the pack held then */
    int64_t replaced_at; /* in seconds since 1970, UTC */
    const char *path;    /* of a pack that holds the files which were dropped then */
    uint64_t size;       /* of that, in bytes */
    /* The version's files whose bytes the pack lacks now. */
    const char *const *lacking;
    uint32_t lacking_count;
    bool lacks_chunks;      /* the version also had chunks of a game that the pack lacks */
    const bpk_error *error; /* NULL unless the version cannot be read, and then both counts are 0 */
} bpk_history_version;

typedef void (*bpk_history_version_fn)(void *user, const bpk_history_version *version);

/* Calls `listed` for each earlier version, oldest first. Fails with BPK_ERROR_IO if there is neither a pack nor a
 * history at that path. */
BPK_API bpk_result bpk_history_list(const char *pack, const bpk_packer_options *options, bpk_history_version_fn listed,
                                    bpk_error *error);

/* Makes the pack hold that version's files again, in its profile and layout. That too is a change, and is kept. Fails
 * with BPK_ERROR_NOT_FOUND if there is no such version, or if it needs a file that has been dropped since and was not
 * kept; the pack then stays as it is. */
BPK_API bpk_result bpk_history_restore(const char *pack, uint32_t number, const bpk_packer_options *options,
                                       bpk_error *error);

typedef struct bpk_history_total {
    const char *pack;
    uint64_t size; /* of its history, in bytes */
    uint32_t version_count;
} bpk_history_total;

typedef void (*bpk_history_total_fn)(void *user, const bpk_history_total *total);

/* Calls `found` for each pack that has a history, of the one pack or the folder of packs at `path`. */
BPK_API bpk_result bpk_history_find(const char *path, const bpk_packer_options *options, bpk_history_total_fn found,
                                    bpk_error *error);

/* Deletes those histories for good, and calls `cleared` (which may be NULL) for each. */
BPK_API bpk_result bpk_history_clear(const char *path, const bpk_packer_options *options, bpk_history_total_fn cleared,
                                     bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
