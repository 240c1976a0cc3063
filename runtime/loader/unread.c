/* The assets of a song that is not packed, whose sizes are known only once their files are read. Reading one is a piece
 * of work like any other, and gives it room. Until then a guess holds room for each sound, since sounds come first.
 * Where the guesses leave too little, all the sounds are read ahead of their time, and the truth decides. */
#include "runtime/loader/assets.h"

#include <inttypes.h>

/* What an image counts for in the progress: 256 by 256. */
#define LIKELY_IMAGE_SIZE (1u << 18)

void bpki_asset_await_reading(asset *item) {
    item->is_unread = true;
    item->may_be_sound = item->need->is_heard;
    item->weight = 1 + (item->may_be_sound ? item->file->likely_size : LIKELY_IMAGE_SIZE);
}

void bpki_assets_reserve(asset_list *assets) {
    assets->reserved = 0;
    for (asset *item = assets->items; item < assets->items + assets->count; item++) {
        const pack_file *file = item->file;
        if (!item->is_unread || !item->may_be_sound) {
            item->reserved = 0;
        } else if (file->is_unread) {
            item->reserved = assets->has_read_sounds ? 0 : file->likely_size;
        } else {
            item->reserved = file->info.kind == BPK_FILE_SOUND ? file->info.decoded_size : 0;
        }
        assets->reserved += item->reserved;
    }
}

bpk_result bpki_assets_read_sounds(const asset_list *assets, bpk_error *error) {
    const bpk_pack *pack = assets->pack;
    uint64_t size = 0;
    for (uint32_t id = 0; id < assets->count && size <= assets->options.memory_limit; id++) {
        if (!assets->items[id].may_be_sound) {
            continue;
        }
        bpk_result result = pack->files[id].is_unread ? pack->supplier->read(pack, id, error) : BPK_OK;
        /* Any other failure is the file's alone, and is met again in its turn. */
        if (result == BPK_ERROR_MEMORY || result == BPK_ERROR_LIMIT) {
            return result;
        }
        size += result == BPK_OK && pack->files[id].info.kind == BPK_FILE_SOUND ? pack->files[id].info.decoded_size : 0;
    }
    return BPK_OK;
}

bpk_result bpki_asset_read(const asset_list *assets, const asset *item, bpk_error *error) {
    if (item->awaits_sounds) {
        return bpki_assets_read_sounds(assets, error);
    }
    return item->file->is_unread ? assets->pack->supplier->read(assets->pack, item->file->info.content, error) : BPK_OK;
}

static bpk_result admit_sound(asset_list *assets, asset *item, bpk_error *error) {
    uint64_t limit = assets->options.memory_limit;
    if (assets->memory + bytes_lacking(item) > limit) {
        return FAIL_IN(error, item->file->info.name, BPK_ERROR_LIMIT,
                       "the sound needs %" PRIu64 " bytes, which passes the loader's memory limit of %" PRIu64,
                       bytes_lacking(item), limit);
    }
    bpk_result result = bpki_asset_give_room(assets, item, error);
    if (result == BPK_OK) {
        item->first = item->ready = item->need->first_frame;
        item->needed_us = item->need->needed_us;
    }
    return result;
}

static bpk_result admit_image(asset_list *assets, asset *item, bpk_error *error) {
    if (has_room_for(assets, item)) {
        return (item->is_windowed ? bpki_image_window_admit : bpki_asset_give_room)(assets, item, error);
    }
    item->awaits_sounds = assets->reserved > 0 && !assets->has_read_sounds;
    if (!item->awaits_sounds && !item->is_windowed) {
        item->need = NULL;
        assets->images_left_out++;
    }
    return BPK_OK;
}

bpk_result bpki_asset_admit(asset_list *assets, asset *item, bpk_error *error) {
    if (item->awaits_sounds) {
        item->awaits_sounds = false;
        assets->has_read_sounds = true;
        bpki_assets_reserve(assets);
    }
    assets->reserved -= item->reserved;
    item->reserved = 0;
    bpki_need_settle(&assets->needs, &assets->options, &item->file->info);
    bpk_result result = BPK_OK;
    if (!item->need->is_needed) {
        item->need = NULL;
        item->is_windowed = false;
    } else {
        result = (item->file->info.kind == BPK_FILE_SOUND ? admit_sound : admit_image)(assets, item, error);
    }
    item->is_unread = result != BPK_OK || item->awaits_sounds;
    return result;
}
