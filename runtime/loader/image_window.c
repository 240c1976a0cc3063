/* Holding only the images that are about to be shown. Each has an allocation of its own, so that it can go alone. */
#include "runtime/loader/assets.h"

void bpki_image_window_drop(asset_list *assets, asset *item) {
    item->ready = 0;
    item->data = item->decoded = item->transparent = NULL;
    assets->memory -= bytes_lacking(item);
    bpki_release(&assets->pack->heap, item->own_memory);
    item->own_memory = NULL;
    item->state = ASSET_IDLE;
}

bpk_result bpki_image_window_admit(asset_list *assets, asset *item, bpk_error *error) {
    item->own_memory = bpki_allocate(&assets->pack->heap, bpki_asset_room(item), 1, error);
    if (!item->own_memory) {
        return BPK_ERROR_MEMORY;
    }
    assets->memory += bytes_lacking(item);
    bpki_asset_place(item, item->own_memory);
    return BPK_OK;
}

/* The windowed asset of a showing, if that reaches into the window. */
static asset *shown_asset(const asset_list *assets, const image_showing *showing, int64_t time_us) {
    asset *item = &assets->items[showing->content];
    return item->is_windowed && showing->until_us > time_us ? item : NULL;
}

bpk_result bpki_image_window_move(asset_list *assets, int64_t time_us, bool *has_changed, bpk_error *error) {
    const image_showing *first = ITEMS(assets->needs.showings, image_showing);
    size_t total = ITEM_COUNT(assets->needs.showings, image_showing), count = 0;
    double horizon_us = (double)time_us + (double)assets->options.image_window_us;
    for (; count < total && (double)first[count].from_us <= horizon_us; count++) {
        asset *item = shown_asset(assets, &first[count], time_us);
        if (item) {
            item->is_in_window = true;
        }
    }
    for (asset *item = assets->items; item < assets->items + assets->count; item++) {
        if (item->own_memory && !item->is_in_window && item->state != ASSET_BUSY) {
            *has_changed |= item->state != ASSET_IDLE;
            bpki_image_window_drop(assets, item);
        }
    }
    bpk_result result = BPK_OK;
    uint32_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        asset *item = shown_asset(assets, &first[i], time_us);
        if (!item || !item->is_in_window) {
            continue;
        }
        item->is_in_window = false; /* so that it counts once, however often it is shown */
        /* One that is unread asks for its room later. */
        bool is_due = item->is_unread ? item->state == ASSET_IDLE : !item->own_memory && has_room_for(assets, item);
        if (is_due && result == BPK_OK) {
            item->needed_us = first[i].from_us > time_us ? first[i].from_us : time_us;
            result = item->is_unread ? BPK_OK : bpki_image_window_admit(assets, item, error);
            item->state = result == BPK_OK ? ASSET_QUEUED : ASSET_IDLE;
            *has_changed = true;
        }
        left_out += !item->own_memory && !item->is_unread;
    }
    assets->images_left_out = left_out;
    return result;
}
