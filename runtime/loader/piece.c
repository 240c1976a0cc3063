/* Decoding the next piece of an asset. A sound goes from where play meets it to its end, and its beginning comes
 * last. */
#include "runtime/chart/chart.h"
#include "runtime/loader/assets.h"
#include "runtime/media/image.h"
#include "runtime/media/stream.h"

/* A piece of a sound lasts a sixteenth of the time until it is needed, within these bounds: later ones are in no
 * hurry. */
#define SHORTEST_PIECE_US 200000
#define LONGEST_PIECE_US 10000000

static uint64_t frames_missing_ahead(const asset *item) {
    return item->need->end_frame > item->ready ? item->need->end_frame - item->ready : 0;
}

static uint64_t wanted_readiness(const asset *item) {
    return PIXELS_READY | (item->need->wants_transparent ? TRANSPARENT_READY : 0);
}

static uint64_t bytes_missing(const asset_list *assets, const asset *item) {
    const bpk_file_info *info = &item->file->info;
    if (info->kind == BPK_FILE_IMAGE) {
        return wanted_readiness(item) & ~item->ready ? info->decoded_size : 0;
    }
    uint64_t frames = frames_missing_ahead(item);
    if (assets->options.end_us == BPK_TIME_ALL && item->first > 0) {
        frames += item->first - item->frames_behind;
    }
    return frames * info->channels * sizeof(int16_t);
}

uint64_t bpki_asset_missing(const asset_list *assets, const asset *item) {
    if (item->is_unread) {
        return item->weight;
    }
    bool has_room = item->need && (item->own_memory || !item->is_windowed);
    uint64_t size = has_room ? bytes_missing(assets, item) : 0;
    if (size == 0 || item->weight == 0) {
        return size;
    }
    return 1 + (uint64_t)((double)(item->weight - 1) * ((double)size / (double)item->file->info.decoded_size));
}

int64_t bpki_asset_next_needed_us(const asset *item) {
    if (item->is_unread || !item->need || item->file->info.kind == BPK_FILE_IMAGE) {
        return item->needed_us;
    }
    if (frames_missing_ahead(item) == 0 || item->needed_us == NEEDED_LAST) {
        return NEEDED_LAST;
    }
    double ready_us = ((double)item->ready - MARGIN_FRAMES) * 1e6 / item->need->sample_rate;
    int64_t needed_us = item->need->origin_us + round_time(ready_us);
    return needed_us > item->needed_us ? needed_us : item->needed_us;
}

static bpk_result view_in_place(const bpk_pack *pack, asset *item, bpk_error *error) {
    const void *view;
    bpk_result result = bpk_media_view(pack, item->file->info.content, &view, error);
    item->data = view;
    return result;
}

static void hand_over(const asset_list *assets, loaded_piece piece) {
    if (assets->listener.take) {
        assets->listener.take(assets->listener.user, &piece);
    }
}

static bpk_result load_image(const asset_list *assets, asset *item, bpk_error *error) {
    const bpk_pack *pack = assets->pack;
    size_t size = (size_t)item->file->info.decoded_size;
    bpk_result result = BPK_OK;
    if (!(item->ready & PIXELS_READY)) {
        result = item->in_place ? view_in_place(pack, item, error)
                                : bpk_image_decode(pack, item->file->info.content, 0, item->decoded, size, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    if (item->need->wants_transparent) {
        bpki_make_black_transparent(memcpy(item->transparent, item->data, size), size);
    }
    item->ready |= wanted_readiness(item);
    hand_over(assets, (loaded_piece){item->file->info.content, 0, size, item->data, item->transparent, 0, 0});
    return BPK_OK;
}

static uint64_t frames_in_piece(const asset_list *assets, const asset *item) {
    int64_t piece_us = (item->needed_us - assets->options.start_us) / 16;
    if (piece_us < SHORTEST_PIECE_US) {
        piece_us = SHORTEST_PIECE_US;
    } else if (piece_us > LONGEST_PIECE_US) {
        piece_us = LONGEST_PIECE_US;
    }
    return 1 + (uint64_t)piece_us * item->need->sample_rate / 1000000;
}

/* Moves `*frame` on by what it gets, which may be something even if it fails. */
static bpk_result decode_frames(const asset_list *assets, asset *item, uint64_t *frame, uint64_t end,
                                bpk_error *error) {
    const bpk_file_info *info = &item->file->info;
    if (!item->stream) {
        bpk_result result = bpk_stream_open(assets->pack, info->content, BPK_SAMPLES_S16, &item->stream, error);
        if (result != BPK_OK) {
            return result;
        }
    }
    uint64_t most = bpki_stream_round_up(item->stream, *frame + frames_in_piece(assets, item)) - *frame;
    size_t count = (size_t)(end - *frame < most ? end - *frame : most);
    bpk_stream_seek(item->stream, *frame);
    uint8_t *out = item->decoded + *frame * info->channels * sizeof(int16_t);
    bpk_result result = bpk_stream_read(item->stream, out, count, &count, error);
    *frame += count;
    return result;
}

static bpk_result load_sound_piece(const asset_list *assets, asset *item, bpk_error *error) {
    const bpk_file_info *info = &item->file->info;
    if (item->in_place) {
        bpk_result result = view_in_place(assets->pack, item, error);
        item->ready = result == BPK_OK ? info->frame_count : 0;
        return result;
    }
    bool is_ahead = frames_missing_ahead(item) > 0;
    uint64_t from = is_ahead ? item->ready : item->frames_behind, to = from;
    bpk_result result = decode_frames(assets, item, &to, is_ahead ? item->need->end_frame : item->first, error);
    if (is_ahead) {
        item->ready = to;
    } else if (to == item->first) {
        item->first = item->frames_behind = 0;
    } else {
        item->frames_behind = to;
    }
    if (to > from) {
        size_t frame_size = info->channels * sizeof(int16_t);
        hand_over(assets, (loaded_piece){info->content, from, (size_t)(to - from) * frame_size,
                                         item->decoded + from * frame_size, NULL, item->first, item->ready});
    }
    return result;
}

void *bpki_asset_receive_piece(asset *item, const loaded_piece *piece) {
    item->first = piece->run_first;
    item->ready = piece->run_end;
    return item->decoded + piece->first_frame * item->file->info.channels * sizeof(int16_t);
}

bpk_result bpki_asset_load_piece(const asset_list *assets, asset *item, bpk_error *error) {
    if (item->file->info.kind == BPK_FILE_IMAGE) {
        return load_image(assets, item, error);
    }
    bpk_result result = load_sound_piece(assets, item, error);
    if (result != BPK_OK || frames_missing_ahead(item) == 0) {
        bpk_stream_close(item->stream);
        item->stream = NULL;
    }
    return result;
}
