/* The files of a pack as a loader holds them: their memory, and how much of each is decoded. */
#ifndef BPKI_ASSETS_H
#define BPKI_ASSETS_H

#include "runtime/loader/needs.h"
#include "runtime/loader/piece_listener.h"

#include <stdatomic.h>

/* What `ready` holds for an image. */
#define PIXELS_READY 1u
#define TRANSPARENT_READY 2u

typedef enum asset_state {
    ASSET_IDLE, /* it has all that is needed of it, which may be nothing */
    ASSET_QUEUED,
    ASSET_BUSY,
    ASSET_WAITING, /* for bytes to arrive */
    ASSET_FAILED
} asset_state;

typedef struct asset {
    const pack_file *file;
    const file_need *need;
    asset_state state;
    int64_t needed_us; /* when its next missing piece is */
    struct asset *next_busy;
    bool in_place;
    bool is_windowed, is_in_window;

    /* If its file was unread when the plan was made. */
    bool is_unread;     /* it has no room yet, and nothing of its file's info may be looked at */
    bool may_be_sound;  /* set once for the plan */
    bool awaits_sounds; /* it is an image that fits only if the sounds are smaller than they seem */
    uint64_t reserved;  /* of the memory limit */
    uint64_t weight;    /* what it counts for in the progress; else 0 */

    bpk_stream *stream;
    uint64_t frames_behind; /* decoded from the beginning on, toward `first` */

    uint8_t *decoded, *transparent; /* its room, in a slab or else in `own_memory` */
    void *own_memory;
    const uint8_t *data;
    /* A sound has the frames from `first` to `ready`. Storing these publishes the pointers above. */
    _Atomic uint64_t first, ready;
} asset;

typedef struct asset_list {
    const bpk_pack *pack;
    bpk_loader_options options; /* chosen ones */
    chart_needs needs;
    asset *items; /* by content id */
    uint32_t count;
    struct slab *slabs;
    uint64_t memory;          /* the decoded bytes that it has room for */
    uint64_t room_for_images; /* what the sounds leave of the limit */
    _Atomic uint32_t images_left_out;
    uint64_t reserved; /* by the unread assets together */
    bool has_read_sounds;
    uint8_t *spare; /* the end of a slab, which those share */
    uint64_t spare_size;
    /* If there is one, it takes each piece away, and the assets outside an image window share one room. */
    piece_listener listener;
} asset_list;

/* Close the list after a failure too. */
bpk_result bpki_assets_open(asset_list *assets, const bpk_pack *pack, bpk_error *error);
void bpki_assets_close(asset_list *assets);

/* Finds what the chart needs, gives it memory, and marks as queued what is missing. Images in a window get neither,
 * nor do those that pass the limit. `order` is scratch, with room for every asset. After a failure, all are idle. */
bpk_result bpki_assets_plan(asset_list *assets, const bpk_chart *chart, const bpk_loader_options *options,
                            asset **order, bpk_error *error);

/* NULL if the file is not of that kind. */
const asset *bpki_asset_find(const asset_list *assets, bpk_file_id file, bpk_file_kind kind);

/* How many copies of its decoded bytes an asset needs room for, and has none. */
static inline unsigned copies_lacking(const asset *item) {
    return (unsigned)(!item->in_place && !item->decoded) + (item->need->wants_transparent && !item->transparent);
}

/* The same in bytes, as memory_limit counts them. */
static inline uint64_t bytes_lacking(const asset *item) {
    return item->file->info.decoded_size * copies_lacking(item);
}

/* False if the plan does not need it, or if it is an image for which there will never be room. */
static inline bool may_be_loaded(const asset_list *assets, const asset *item) {
    return item->need && !(item->is_windowed && !item->is_unread && bytes_lacking(item) > assets->room_for_images);
}

/* For an image, whose claim comes after those of all sounds. */
static inline bool has_room_for(const asset_list *assets, const asset *item) {
    return assets->memory + assets->reserved + bytes_lacking(item) <= assets->options.memory_limit;
}

/* Gives it the room that it lacks, after the plan has been made. */
bpk_result bpki_asset_give_room(asset_list *assets, asset *item, bpk_error *error);

/* Gives it the room that it lacks, from `memory` on. Returns the end of what it took. */
uint8_t *bpki_asset_place(asset *item, uint8_t *memory);
uint64_t bpki_asset_room(const asset *item);

/* ---- piece.c. One thread at a time may work on an asset. */

/* The decoded bytes that are needed and not there, or their share of its weight. */
uint64_t bpki_asset_missing(const asset_list *assets, const asset *item);

/* When the next piece is needed, which is no earlier than `needed_us` says. */
int64_t bpki_asset_next_needed_us(const asset *item);

bpk_result bpki_asset_load_piece(const asset_list *assets, asset *item, bpk_error *error);

/* In place of that, counts in the piece of a sound that another loader decoded next. Returns where it belongs. */
void *bpki_asset_receive_piece(asset *item, const loaded_piece *piece);

/* ---- image_window.c */

/* Frees the images outside the window at this time, and marks as queued those that it makes room for. Sets
 * `has_changed` if any asset's state or time has. */
bpk_result bpki_image_window_move(asset_list *assets, int64_t time_us, bool *has_changed, bpk_error *error);

bpk_result bpki_image_window_admit(asset_list *assets, asset *item, bpk_error *error);

/* The asset is not busy. */
void bpki_image_window_drop(asset_list *assets, asset *item);

/* ---- unread.c */

void bpki_asset_await_reading(asset *item);

/* Sets what each asset has reserved, by what is known now. */
void bpki_assets_reserve(asset_list *assets);

/* Reads the files that may be sounds, until they pass the limit. It changes nothing in the list, like the next. */
bpk_result bpki_assets_read_sounds(const asset_list *assets, bpk_error *error);

/* The piece of work for an unread asset. If that succeeds, the next follows, with the list locked. */
bpk_result bpki_asset_read(const asset_list *assets, const asset *item, bpk_error *error);
bpk_result bpki_asset_admit(asset_list *assets, asset *item, bpk_error *error);

#endif
