/* The files that a chart uses, their memory, and decoding them piece by piece. */
#ifndef BPKI_ASSETS_H
#define BPKI_ASSETS_H

#include <bmspack/loader.h>

#include "runtime/pack/pack.h"

#include <stdatomic.h>

typedef struct asset {
    const pack_file *file;
    int64_t start_us;     /* when its first frame plays */
    int64_t needed_us;    /* when its next missing piece does */
    uint32_t sample_rate; /* the highest that it is played at */
    bool wants_transparent, in_place;
    bpk_stream *stream;
    struct asset *next_busy;
    uint8_t *slab;                  /* if it is the first in one */
    uint8_t *decoded, *transparent; /* in a slab */
    const uint8_t *data;
    /* Frames of a sound, or 1 for an image. Storing it publishes the pointers above. */
    _Atomic uint64_t ready;
} asset;

typedef struct asset_list {
    const bpk_pack *pack;
    uint32_t flags; /* the loader's */
    asset *items;
    uint32_t count;
    uint32_t *of_file; /* by content id: an asset's number plus 1, or 0 */
    uint64_t total_bytes;
    _Atomic uint64_t done_bytes;
} asset_list;

/* `pack` and `flags` are set. Close the list after a failure too. */
bpk_result bpki_assets_open(asset_list *assets, const bpk_chart *chart, uint64_t memory_limit, bpk_error *error);
void bpki_assets_close(asset_list *assets);

/* NULL if the chart does not use the file as that kind. */
const asset *bpki_asset_find(const asset_list *assets, bpk_file_id file, bpk_file_kind kind);

/* Returns whether the asset has more to load. One thread at a time may work on an asset. */
bool bpki_asset_load_piece(asset_list *assets, asset *item, bpk_error *error);

#endif
