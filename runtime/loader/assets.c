#include "runtime/loader/assets.h"

#include "runtime/chart/first_use.h"
#include "runtime/media/view.h"

#include <inttypes.h>

/* Memory comes in slabs of this size, so that the system can give it in large pages. */
#define SLAB_SIZE (64u << 20)
#define ALIGNMENT 64u

static void note_use(void *user, const file_use *use) {
    asset_list *assets = user;
    const pack_file *file;
    if (bpki_pack_media(assets->pack, use->file, use->is_image ? BPK_FILE_IMAGE : BPK_FILE_SOUND, &file, NULL) !=
            BPK_OK ||
        (use->is_image && (assets->flags & BPK_LOADER_NO_IMAGES))) {
        return;
    }
    uint32_t *number = &assets->of_file[file->info.content];
    if (*number == 0) {
        *number = ++assets->count;
        assets->items[*number - 1] = (asset){.file = file, .start_us = BPK_TIME_ALL, .needed_us = BPK_TIME_ALL};
    }
    asset *item = &assets->items[*number - 1];
    uint32_t rate = use->sample_rate ? use->sample_rate : file->info.sample_rate;
    item->start_us = use->time_us < item->start_us ? use->time_us : item->start_us;
    item->needed_us = use->heard_us < item->needed_us ? use->heard_us : item->needed_us;
    item->sample_rate = rate > item->sample_rate ? rate : item->sample_rate;
    item->wants_transparent |= use->on_upper_layer && (assets->flags & BPK_LOADER_TRANSPARENT_LAYERS);
}

static unsigned copies_of(const asset *item) {
    return (unsigned)!item->in_place + item->wants_transparent;
}

static uint64_t room_for_one_copy(const asset *item) {
    return (item->file->info.decoded_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Assets are listed in about the order of their first use, so the slabs fill from the front. */
static bpk_result give_memory(asset_list *assets, bpk_error *error) {
    const memory_heap *heap = &assets->pack->heap;
    uint64_t most = heap->max_allocation && heap->max_allocation < SLAB_SIZE ? heap->max_allocation : SLAB_SIZE;
    for (asset *item = assets->items, *end = item + assets->count, *last; item < end;) {
        uint64_t size = 0;
        for (last = item; last < end && (last == item || size + room_for_one_copy(last) * copies_of(last) <= most);
             last++) {
            size += room_for_one_copy(last) * copies_of(last);
        }
        uint8_t *next = item->slab = bpki_allocate(heap, size, 1, error);
        if (!next) {
            return BPK_ERROR_MEMORY;
        }
        bpki_os_prefer_large_pages(next, (size_t)size);
        for (; item < last; next += room_for_one_copy(item) * copies_of(item), item++) {
            item->data = item->decoded = item->in_place ? NULL : next;
            item->transparent = item->wants_transparent ? next + (item->in_place ? 0 : room_for_one_copy(item)) : NULL;
        }
    }
    return BPK_OK;
}

bpk_result bpki_assets_open(asset_list *assets, const bpk_chart *chart, uint64_t memory_limit, bpk_error *error) {
    const memory_heap *heap = &assets->pack->heap;
    uint32_t file_count = assets->pack->summary->file_count;
    assets->items = bpki_allocate(heap, file_count, sizeof *assets->items, error);
    assets->of_file = bpki_allocate_zeroed(heap, file_count, sizeof *assets->of_file, error);
    if (!assets->items || !assets->of_file) {
        return BPK_ERROR_MEMORY;
    }
    bpki_chart_visit_uses(chart, note_use, assets);
    uint64_t memory = 0;
    for (asset *item = assets->items; item < assets->items + assets->count; item++) {
        item->in_place = bpki_media_in_place(assets->pack, item->file) != NULL;
        assets->total_bytes += item->file->info.decoded_size;
        memory += item->file->info.decoded_size * copies_of(item);
    }
    if (memory_limit && memory > memory_limit) {
        return FAIL_IN(error, chart->info.name, BPK_ERROR_LIMIT,
                       "the chart's sounds and images need %" PRIu64 " bytes, and memory_limit is %" PRIu64, memory,
                       memory_limit);
    }
    return give_memory(assets, error);
}

void bpki_assets_close(asset_list *assets) {
    const memory_heap *heap = &assets->pack->heap;
    for (uint32_t i = 0; i < assets->count; i++) {
        bpk_stream_close(assets->items[i].stream);
        bpki_release(heap, assets->items[i].slab);
    }
    bpki_release(heap, assets->of_file);
    bpki_release(heap, assets->items);
}

const asset *bpki_asset_find(const asset_list *assets, bpk_file_id file, bpk_file_kind kind) {
    const bpk_file_info *info = bpk_file_get_info(assets->pack, file);
    uint32_t number = info && info->kind == kind ? assets->of_file[info->content] : 0;
    return number ? &assets->items[number - 1] : NULL;
}
