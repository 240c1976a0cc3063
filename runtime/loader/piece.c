/* Decoding the next piece of an asset. */
#include "runtime/loader/assets.h"
#include "runtime/media/image.h"

/* A piece of a sound lasts this long, or a sixteenth of the time until it is needed, since later pieces are in no
 * hurry.
 */
#define SHORTEST_PIECE_US 200000

static bpk_result view_in_place(const bpk_pack *pack, asset *item, bpk_error *error) {
    const void *view;
    bpk_result result = bpk_media_view(pack, item->file->info.content, &view, error);
    item->data = view;
    return result;
}

static bpk_result load_image(const bpk_pack *pack, asset *item, bpk_error *error) {
    size_t size = (size_t)item->file->info.decoded_size;
    bpk_result result = item->in_place
                            ? view_in_place(pack, item, error)
                            : bpk_image_decode(pack, item->file->info.content, 0, item->decoded, size, error);
    if (result == BPK_OK && item->wants_transparent) {

        bpki_make_black_transparent(memcpy(item->transparent, item->data, size), size);
    }
    item->ready = result == BPK_OK;
    return result;
}

static bpk_result load_sound_piece(const bpk_pack *pack, asset *item, bpk_error *error) {
    const bpk_file_info *info = &item->file->info;
    bpk_result result = BPK_OK;
    if (item->in_place) {
        result = view_in_place(pack, item, error);
        item->ready = result == BPK_OK ? info->frame_count : 0;
        return result;
    }
    if (!item->stream) {
        result = bpk_stream_open(pack, info->content, BPK_SAMPLES_S16, &item->stream, error);
    }
    if (result == BPK_OK) {
        int64_t piece_us = item->needed_us / 16 > SHORTEST_PIECE_US ? item->needed_us / 16 : SHORTEST_PIECE_US;
        double wanted = 1 + (double)piece_us * item->sample_rate / 1e6;
        size_t frames = wanted < (double)info->frame_count ? (size_t)wanted : (size_t)info->frame_count;
        uint8_t *out = item->decoded + item->ready * info->channels * sizeof(int16_t);
        result = bpk_stream_read(item->stream, out, frames, &frames, error);
        item->ready += frames;
    }
    return result;
}

bool bpki_asset_load_piece(asset_list *assets, asset *item, bpk_error *error) {
    const bpk_file_info *info = &item->file->info;
    uint64_t frame_size = info->channels * sizeof(int16_t), bytes_before = item->ready * frame_size;
    bpk_result result = info->kind == BPK_FILE_IMAGE ? load_image(assets->pack, item, error)
                                                     : load_sound_piece(assets->pack, item, error);
    bool has_more = result == BPK_OK && item->ready < info->frame_count;
    assets->done_bytes += (has_more ? item->ready * frame_size : info->decoded_size) - bytes_before;
    if (!has_more) {
        bpk_stream_close(item->stream);
        item->stream = NULL;
    }
    return has_more;
}
