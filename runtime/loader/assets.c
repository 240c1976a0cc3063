#include "runtime/loader/assets.h"

#include "runtime/media/view.h"

#include <inttypes.h>
#include <stdlib.h>

/* Memory comes in slabs of this size, so that the system can give it in large pages. */
#define SLAB_SIZE (64u << 20)
/* For assets that come one at a time. */
#define SHARED_SLAB_SIZE (16u << 20)
#define ALIGNMENT 64u

typedef struct slab {
    struct slab *previous;
    uint8_t *memory;
} slab;

bpk_result bpki_assets_open(asset_list *assets, const bpk_pack *pack, bpk_error *error) {
    *assets = (asset_list){.pack = pack};
    assets->items = bpki_allocate(&pack->heap, pack->summary->file_count, sizeof *assets->items, error);
    if (!assets->items) {
        return BPK_ERROR_MEMORY;
    }
    for (; assets->count < pack->summary->file_count; assets->count++) {
        assets->items[assets->count] = (asset){.file = &pack->files[assets->count]};
    }
    return BPK_OK;
}

static void forget_plan(asset_list *assets) {
    for (asset *item = assets->items; item < assets->items + assets->count; item++) {
        if (item->own_memory) {
            bpki_image_window_drop(assets, item);
        }
        bpk_stream_close(item->stream);
        item->stream = NULL;
        item->need = NULL;
        item->state = ASSET_IDLE;
        item->is_windowed = item->is_unread = item->may_be_sound = item->awaits_sounds = false;
        item->weight = 0;
    }
    bpki_needs_free(&assets->needs);
    assets->images_left_out = 0;
    assets->has_read_sounds = false;
}

/* Lets go of all that is decoded. No image in a window has memory. */
static void empty_assets(asset_list *assets) {
    while (assets->slabs) {
        slab *last = assets->slabs;
        assets->slabs = last->previous;
        bpki_release(&assets->pack->heap, last->memory);
        bpki_release(&assets->pack->heap, last);
    }
    for (asset *item = assets->items; item < assets->items + assets->count; item++) {
        item->data = item->decoded = item->transparent = NULL;
        item->first = item->ready = item->frames_behind = 0;
    }
    assets->memory = assets->spare_size = 0;
}

void bpki_assets_close(asset_list *assets) {
    if (!assets->items) {
        return;
    }
    forget_plan(assets);
    empty_assets(assets);
    bpki_release(&assets->pack->heap, assets->items);
}

static uint64_t room_for_one_copy(const asset *item) {
    return (item->file->info.decoded_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

uint64_t bpki_asset_room(const asset *item) {
    return room_for_one_copy(item) * copies_lacking(item);
}

uint8_t *bpki_asset_place(asset *item, uint8_t *memory) {
    if (!item->in_place && !item->decoded) {
        item->data = item->decoded = memory;
        memory += room_for_one_copy(item);
    }
    if (item->need->wants_transparent && !item->transparent) {
        item->transparent = memory;
        memory += room_for_one_copy(item);
    }
    return memory;
}

static uint8_t *add_slab(asset_list *assets, uint64_t size, bpk_error *error) {
    slab *added = bpki_allocate(&assets->pack->heap, 1, sizeof *added, error);
    if (!added) {
        return NULL;
    }
    /* Faults on small pages take longer than decoding lossless sound, so a slab starts on a large page, and ends on one
     * unless most of that would go unused. The rest of the allocation is never touched, but a game's own allocator
     * may count it, so that is asked for no more than is needed. */
    const memory_heap *heap = &assets->pack->heap;
    uint64_t paged = (size + LARGE_PAGE_SIZE * 3 / 4) / LARGE_PAGE_SIZE * LARGE_PAGE_SIZE;
    uint64_t padded = (paged > size ? paged : size) + LARGE_PAGE_SIZE - 1;
    bool is_paged = size >= LARGE_PAGE_SIZE && !heap->allocator.allocate &&
                    (heap->max_allocation == 0 || padded <= heap->max_allocation);
    *added = (slab){assets->slabs, bpki_allocate(heap, is_paged ? padded : size, 1, error)};
    assets->slabs = added;
    if (!added->memory) {
        return NULL;
    }
    uint8_t *start = added->memory + (is_paged ? (0 - (uintptr_t)added->memory) % LARGE_PAGE_SIZE : 0);
    bpki_os_prefer_large_pages(start, (size_t)(is_paged ? paged : size));
    return start;
}

static int compare_needs(const void *left, const void *right) {
    const asset *a = *(const asset *const *)left, *b = *(const asset *const *)right;
    if (a->need->needed_us != b->need->needed_us) {
        return a->need->needed_us < b->need->needed_us ? -1 : 1;
    }
    return (a > b) - (a < b);
}

/* They are in the order of their first use, so the slabs fill from the front. */
static bpk_result give_memory(asset_list *assets, asset **lacking, size_t count, bpk_error *error) {
    uint64_t limit = assets->pack->heap.max_allocation, most = limit && limit < SLAB_SIZE ? limit : SLAB_SIZE;
    for (size_t first = 0, end = 0; first < count;) {
        uint64_t size = 0;
        do {
            size += bpki_asset_room(lacking[end++]);
        } while (end < count && size + bpki_asset_room(lacking[end]) <= most);
        uint8_t *next = add_slab(assets, size, error);
        if (!next) {
            return BPK_ERROR_MEMORY;
        }
        for (; first < end; first++) {
            assets->memory += bytes_lacking(lacking[first]);
            next = bpki_asset_place(lacking[first], next);
        }
    }
    return BPK_OK;
}

bpk_result bpki_asset_give_room(asset_list *assets, asset *item, bpk_error *error) {
    const memory_heap *heap = &assets->pack->heap;
    uint64_t room = bpki_asset_room(item);
    if (room >= assets->spare_size) {
        bool is_counted = heap->allocator.allocate || heap->max_allocation;
        uint64_t size = is_counted || room > SHARED_SLAB_SIZE ? room : SHARED_SLAB_SIZE;
        assets->spare = add_slab(assets, size, error);
        assets->spare_size = assets->spare ? size : 0;
        if (!assets->spare) {
            return BPK_ERROR_MEMORY;
        }
    }
    assets->memory += bytes_lacking(item);
    assets->spare = bpki_asset_place(item, assets->spare);
    assets->spare_size -= room;
    return BPK_OK;
}

/* A piece is taken away before the next is decoded, so one room, as large as the largest, serves them all. */
static bpk_result give_shared_memory(asset_list *assets, asset **lacking, size_t count, bpk_error *error) {
    uint64_t size = ALIGNMENT;
    for (size_t i = 0; i < count; i++) {
        if (bpki_asset_room(lacking[i]) > size) {
            size = bpki_asset_room(lacking[i]);
        }
    }
    uint8_t *room = add_slab(assets, size, error);
    if (!room) {
        return BPK_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        assets->memory += bytes_lacking(lacking[i]);
        bpki_asset_place(lacking[i], room);
    }
    return BPK_OK;
}

static bool is_image(const asset *item) {
    return item->file->info.kind == BPK_FILE_IMAGE;
}

/* What a plan takes, in bytes. */
typedef struct memory_need {
    uint64_t all_sounds; /* whether they have room or not */
    uint64_t held;       /* of what has room, the part that the plan would give room again */
    uint64_t lacking_sounds, lacking_images;
} memory_need;

static memory_need apply_needs(asset_list *assets) {
    memory_need sum = {0};
    for (uint32_t id = 0; id < assets->count; id++) {
        asset *item = &assets->items[id];
        if (!assets->needs.files[id].is_needed) {
            continue;
        }
        item->need = &assets->needs.files[id];
        if (item->need->is_unread) {
            bpki_asset_await_reading(item);
            item->is_windowed = assets->options.image_window_us > 0 && !item->may_be_sound;
            continue;
        }
        item->in_place = bpki_media_in_place(assets->pack, item->file) != NULL;
        item->is_windowed =
            assets->options.image_window_us > 0 && is_image(item) && copies_lacking(item) > 0 && !item->decoded;
        uint64_t size = item->file->info.decoded_size;
        if (!is_image(item) || assets->options.image_window_us == 0) {
            sum.held += (item->decoded ? size : 0) + (item->transparent && item->need->wants_transparent ? size : 0);
        }
        if (is_image(item)) {
            sum.lacking_images += bytes_lacking(item);
        } else {
            sum.all_sounds += item->in_place ? 0 : size;
            sum.lacking_sounds += bytes_lacking(item);
        }
    }
    bpki_assets_reserve(assets);
    return sum;
}

/* Slabs go only all at once. That is worth it if the sounds do not fit otherwise, or if what an earlier plan left
 * behind takes room that images lack. */
static bool should_start_afresh(const asset_list *assets, memory_need need) {
    uint64_t with_sounds = assets->memory + need.lacking_sounds, limit = assets->options.memory_limit;
    return with_sounds > limit || (with_sounds + need.lacking_images > limit && assets->memory > need.held);
}

/* Lists the assets that are to get memory now, in the order of their first use. Returns how many there are. */
static size_t choose_what_fits(asset_list *assets, uint64_t room_for_images, asset **lacking) {
    size_t count = 0, kept = 0;
    for (asset *item = assets->items; item < assets->items + assets->count; item++) {
        if (item->need && !item->is_unread && copies_lacking(item) > 0 && !item->is_windowed) {
            lacking[count++] = item;
        }
    }
    qsort(lacking, count, sizeof(asset *), compare_needs);
    for (size_t i = 0; i < count; i++) {
        uint64_t size = is_image(lacking[i]) ? bytes_lacking(lacking[i]) : 0;
        if (size > room_for_images) {
            lacking[i]->need = NULL;
            assets->images_left_out++;
        } else {
            room_for_images -= size;
            lacking[kept++] = lacking[i];
        }
    }
    return kept;
}

/* Finds the needs anew once the sounds have been read, if guesses at their sizes would decide what fits. */
static bpk_result resolve_doubt(asset_list *assets, const bpk_chart *chart, bpk_error *error) {
    memory_need need = apply_needs(assets);
    if (assets->reserved == 0 ||
        assets->memory + assets->reserved + need.lacking_sounds + need.lacking_images <= assets->options.memory_limit) {
        return BPK_OK;
    }
    bpk_result result = bpki_assets_read_sounds(assets, error);
    forget_plan(assets);
    assets->has_read_sounds = true;
    return result == BPK_OK ? bpki_needs_find(assets->pack, chart, &assets->options, &assets->needs, error) : result;
}

static bpk_result make_room(asset_list *assets, const bpk_chart *chart, asset **lacking, bpk_error *error) {
    uint64_t limit = assets->options.memory_limit;
    memory_need need = apply_needs(assets);
    if (need.all_sounds > limit) {
        return FAIL_IN(error, bpk_chart_get_info(chart)->name, BPK_ERROR_LIMIT,
                       "the chart's sounds need %" PRIu64 " bytes, and the loader's memory limit is %" PRIu64,
                       need.all_sounds, limit);
    }
    if (should_start_afresh(assets, need)) {
        empty_assets(assets);
        need = apply_needs(assets);
    }
    assets->room_for_images = limit - assets->memory - need.lacking_sounds;
    size_t count = choose_what_fits(assets, assets->room_for_images, lacking);
    if (count == 0) {
        return BPK_OK;
    }
    return (assets->listener.take ? give_shared_memory : give_memory)(assets, lacking, count, error);
}

/* What a sound has is one run of frames, which is of no use unless play begins within it. */
static void keep_useful_frames(asset *item) {
    uint64_t wanted = item->need->first_frame;
    if (!item->in_place && (wanted < item->first || wanted > item->ready)) {
        item->first = item->ready = wanted;
        item->frames_behind = 0;
    }
}

bpk_result bpki_assets_plan(asset_list *assets, const bpk_chart *chart, const bpk_loader_options *options,
                            asset **order, bpk_error *error) {
    forget_plan(assets);
    assets->options = *options;
    bpk_result result = bpki_needs_find(assets->pack, chart, options, &assets->needs, error);
    if (result == BPK_OK && assets->pack->supplier) {
        result = resolve_doubt(assets, chart, error);
    }
    if (result == BPK_OK) {
        result = make_room(assets, chart, order, error);
    }
    if (result != BPK_OK) {
        forget_plan(assets);
        return result;
    }
    for (asset *item = assets->items; item < assets->items + assets->count; item++) {
        if (!item->need || item->is_windowed) {
            continue;
        }
        if (!item->is_unread && item->file->info.kind == BPK_FILE_SOUND) {
            keep_useful_frames(item);
        }
        if (bpki_asset_missing(assets, item) > 0) {
            item->state = ASSET_QUEUED;
            item->needed_us = item->need->needed_us;
            item->needed_us = bpki_asset_next_needed_us(item);
        }
    }
    return BPK_OK;
}

const asset *bpki_asset_find(const asset_list *assets, bpk_file_id file, bpk_file_kind kind) {
    const bpk_file_info *info = known_info(assets->pack, file);
    return info && info->kind == kind ? &assets->items[info->content] : NULL;
}
