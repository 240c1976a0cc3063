/* The loader keeps its files in a queue, by the chart time at which their next missing piece is needed. A worker takes
 * the most urgent, decodes a piece, and puts it back. The chart is ready up to the most urgent piece not yet done. */
#include "runtime/loader.h"

#include "runtime/first_use.h"
#include "runtime/media/image.h"
#include "runtime/media/view.h"

#include <inttypes.h>
#include <stdatomic.h>

/* A piece of a sound lasts this long, or an eighth of the time until it is needed, since later pieces are in no hurry.
 */
#define SHORTEST_PIECE_US 400000

/* Memory comes in slabs of this size, so that the system can give it in large pages. */
#define SLAB_SIZE (64u << 20)
#define ALIGNMENT 64u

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

struct bpk_loader {
    const bpk_pack *pack;
    uint32_t flags;
    asset *assets;
    uint32_t asset_count;
    uint32_t *asset_of_file; /* by content id: an asset's number plus 1, or 0 */
    uint64_t total_bytes;
    _Atomic uint64_t done_bytes;
    _Atomic int64_t ready_us;
    os_thread *threads;
    uint32_t thread_count;
    /* The lock guards all that follows. */
    os_mutex lock;
    os_condition advanced;
    asset **queue; /* a binary heap */
    uint32_t queued;
    asset *busy;
    uint32_t workers;   /* of its own threads, which end when they find the queue empty */
    int64_t awaited_us; /* the earliest time that someone waits for */
    bool cancelled;
    bpk_error failure;
};

static void enqueue(bpk_loader *loader, asset *item) {
    uint32_t at = loader->queued++;
    for (; at > 0 && loader->queue[(at - 1) / 2]->needed_us > item->needed_us; at = (at - 1) / 2) {
        loader->queue[at] = loader->queue[(at - 1) / 2];
    }
    loader->queue[at] = item;
}

static asset *dequeue(bpk_loader *loader) {
    asset **queue = loader->queue, *first = queue[0], *last = queue[--loader->queued];
    uint32_t at = 0;
    for (uint32_t child = 1; child < loader->queued; at = child, child = 2 * child + 1) {
        child += child + 1 < loader->queued && queue[child + 1]->needed_us < queue[child]->needed_us;
        if (queue[child]->needed_us >= last->needed_us) {
            break;
        }
        queue[at] = queue[child];
    }
    queue[at] = last;
    return first;
}

static void publish_ready_time(bpk_loader *loader) {
    int64_t ready_us = loader->queued ? loader->queue[0]->needed_us : BPK_TIME_ALL;
    for (const asset *item = loader->busy; item; item = item->next_busy) {
        ready_us = item->needed_us < ready_us ? item->needed_us : ready_us;
    }
    loader->ready_us = ready_us;
    /* With no workers, a waiter may have to take over a piece that was put back. */
    if (ready_us > loader->awaited_us || ready_us == BPK_TIME_ALL || loader->workers == 0) {
        loader->awaited_us = BPK_TIME_ALL;
        bpki_os_wake_all(&loader->advanced);
    }
}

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
        int64_t piece_us = item->needed_us / 8 > SHORTEST_PIECE_US ? item->needed_us / 8 : SHORTEST_PIECE_US;
        double wanted = 1 + (double)piece_us * item->sample_rate / 1e6;
        size_t frames = wanted < (double)info->frame_count ? (size_t)wanted : (size_t)info->frame_count;
        uint8_t *out = item->decoded + item->ready * info->channels * sizeof(int16_t);
        result = bpk_stream_read(item->stream, out, frames, &frames, error);
        item->ready += frames;
    }
    return result;
}

/* Returns whether the asset has more to load. */
static bool load_piece(bpk_loader *loader, asset *item, bpk_error *error) {
    const bpk_file_info *info = &item->file->info;
    uint64_t frame_size = info->channels * sizeof(int16_t), bytes_before = item->ready * frame_size;
    bpk_result result = info->kind == BPK_FILE_IMAGE ? load_image(loader->pack, item, error)
                                                     : load_sound_piece(loader->pack, item, error);
    bool has_more = result == BPK_OK && item->ready < info->frame_count;
    loader->done_bytes += (has_more ? item->ready * frame_size : info->decoded_size) - bytes_before;
    if (!has_more) {
        bpk_stream_close(item->stream);
        item->stream = NULL;
    }
    return has_more;
}

/* Called with the lock held, and returns with it. */
static bool work_once(bpk_loader *loader) {
    if (loader->cancelled || loader->queued == 0) {
        return false;
    }
    asset *item = dequeue(loader);
    item->next_busy = loader->busy;
    loader->busy = item;
    bpki_os_unlock(&loader->lock);
    bpk_error error;
    error.result = BPK_OK;
    bool has_more = load_piece(loader, item, &error);
    bpki_os_lock(&loader->lock);
    if (error.result != BPK_OK && loader->failure.result == BPK_OK) {
        loader->failure = error;
    }
    asset **link = &loader->busy;
    while (*link != item) {
        link = &(*link)->next_busy;
    }
    *link = item->next_busy;
    if (has_more) {
        /* Two frames short, since the mixer's resampler looks that far ahead. */
        int64_t needed_us = item->start_us + (int64_t)(((double)item->ready - 2) * 1e6 / item->sample_rate);
        item->needed_us = needed_us > item->needed_us ? needed_us : item->needed_us;
        enqueue(loader, item);
    }
    publish_ready_time(loader);
    return true;
}

bool bpk_loader_work(bpk_loader *loader) {
    bpki_os_lock(&loader->lock);
    bool worked = work_once(loader);
    bpki_os_unlock(&loader->lock);
    return worked;
}

static void run_worker(void *argument) {
    bpk_loader *loader = argument;
    bpki_os_lock(&loader->lock);
    while (work_once(loader)) {
    }
    loader->workers--;
    bpki_os_unlock(&loader->lock);
}

static void note_use(void *user, const file_use *use) {
    bpk_loader *loader = user;
    const pack_file *file;
    if (bpki_pack_media(loader->pack, use->file, use->is_image ? BPK_FILE_IMAGE : BPK_FILE_SOUND, &file, NULL) !=
            BPK_OK ||
        (use->is_image && (loader->flags & BPK_LOADER_NO_IMAGES))) {
        return;
    }
    uint32_t *number = &loader->asset_of_file[file->info.content];
    if (*number == 0) {
        *number = ++loader->asset_count;
        loader->assets[*number - 1] = (asset){.file = file, .start_us = BPK_TIME_ALL, .needed_us = BPK_TIME_ALL};
    }
    asset *item = &loader->assets[*number - 1];
    uint32_t rate = use->sample_rate ? use->sample_rate : file->info.sample_rate;
    item->start_us = use->time_us < item->start_us ? use->time_us : item->start_us;
    item->needed_us = use->heard_us < item->needed_us ? use->heard_us : item->needed_us;
    item->sample_rate = rate > item->sample_rate ? rate : item->sample_rate;
    item->wants_transparent |= use->on_upper_layer && (loader->flags & BPK_LOADER_TRANSPARENT_LAYERS);
}

static unsigned copies_of(const asset *item) {
    return (unsigned)!item->in_place + item->wants_transparent;
}

static uint64_t room_for_one_copy(const asset *item) {
    return (item->file->info.decoded_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Assets are listed in about the order of their first use, so the slabs fill from the front. */
static bpk_result give_memory(bpk_loader *loader, bpk_error *error) {
    const memory_heap *heap = &loader->pack->heap;
    uint64_t most = heap->max_allocation && heap->max_allocation < SLAB_SIZE ? heap->max_allocation : SLAB_SIZE;
    for (asset *item = loader->assets, *end = item + loader->asset_count, *last; item < end;) {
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

static bpk_result plan(bpk_loader *loader, const bpk_chart *chart, uint64_t memory_limit, bpk_error *error) {
    const memory_heap *heap = &loader->pack->heap;
    uint32_t file_count = loader->pack->summary->file_count;
    loader->assets = bpki_allocate(heap, file_count, sizeof *loader->assets, error);
    loader->queue = bpki_allocate(heap, file_count, sizeof(asset *), error);
    loader->asset_of_file = bpki_allocate_zeroed(heap, file_count, sizeof *loader->asset_of_file, error);
    if (!loader->assets || !loader->queue || !loader->asset_of_file) {
        return BPK_ERROR_MEMORY;
    }
    bpki_chart_visit_uses(chart, note_use, loader);
    uint64_t memory = 0;
    for (uint32_t i = 0; i < loader->asset_count; i++) {
        asset *item = &loader->assets[i];
        item->in_place = bpki_media_in_place(loader->pack, item->file) != NULL;
        loader->total_bytes += item->file->info.decoded_size;
        memory += item->file->info.decoded_size * copies_of(item);
        enqueue(loader, item);
    }
    publish_ready_time(loader);
    if (memory_limit && memory > memory_limit) {
        return FAIL_IN(error, chart->info.name, BPK_ERROR_LIMIT,
                       "the chart's sounds and images need %" PRIu64 " bytes, and memory_limit is %" PRIu64, memory,
                       memory_limit);
    }
    return give_memory(loader, error);
}

static bpk_result start_threads(bpk_loader *loader, uint32_t count, bpk_error *error) {
    loader->threads = bpki_allocate(&loader->pack->heap, count, sizeof *loader->threads, error);
    if (!loader->threads) {
        return BPK_ERROR_MEMORY;
    }
    bpki_os_lock(&loader->lock);
    for (; loader->thread_count < count; loader->thread_count++) {
        loader->threads[loader->thread_count] = (os_thread){.run = run_worker, .argument = loader};
        if (!bpki_os_thread_start(&loader->threads[loader->thread_count])) {
            break;
        }
    }
    loader->workers = loader->thread_count;
    bpki_os_unlock(&loader->lock);
    return loader->thread_count ? BPK_OK : FAIL(error, BPK_ERROR_MEMORY, "cannot start a thread");
}

bpk_result bpk_loader_start(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                            bpk_loader **loader, bpk_error *error) {
    *loader = NULL;
    bpk_loader_options chosen;
    bpk_result result =
        bpki_options_copy(&chosen, sizeof chosen, SIZE_THROUGH(bpk_loader_options, flags), options, error);
    if (result != BPK_OK) {
        return result;
    }
    bpk_loader *started = bpki_allocate(&pack->heap, 1, sizeof *started, error);
    if (!started) {
        return BPK_ERROR_MEMORY;
    }
    *started = (bpk_loader){.pack = pack, .flags = chosen.flags};
    bpki_os_mutex_init(&started->lock);
    bpki_os_condition_init(&started->advanced);
    result = plan(started, chart, chosen.memory_limit, error);
    if (result == BPK_OK && !(chosen.flags & BPK_LOADER_NO_THREADS)) {
        result = start_threads(started, bpki_os_thread_count(chosen.threads), error);
    }
    if (result != BPK_OK) {
        bpk_loader_close(started);
        return result;
    }
    *loader = started;
    return BPK_OK;
}

static bool is_ready(const bpk_loader *loader, int64_t time_us) {
    return loader->ready_us > time_us || loader->ready_us == BPK_TIME_ALL;
}

bpk_result bpk_loader_wait(bpk_loader *loader, int64_t time_us, bpk_error *error) {
    bpki_os_lock(&loader->lock);
    while (!is_ready(loader, time_us) && !loader->cancelled) {
        if (loader->workers > 0 || !work_once(loader)) {
            loader->awaited_us = time_us < loader->awaited_us ? time_us : loader->awaited_us;
            bpki_os_wait(&loader->advanced, &loader->lock);
        }
    }
    bpk_result result = loader->failure.result;
    if (!is_ready(loader, time_us)) {
        result = FAIL(error, BPK_ERROR_CANCELLED, "loading was cancelled");
    } else if (result != BPK_OK && error) {
        *error = loader->failure;
    }
    bpki_os_unlock(&loader->lock);
    return result;
}

void bpk_loader_cancel(bpk_loader *loader) {
    bpki_os_lock(&loader->lock);
    loader->cancelled = true;
    bpki_os_wake_all(&loader->advanced);
    bpki_os_unlock(&loader->lock);
}

void bpk_loader_close(bpk_loader *loader) {
    if (!loader) {
        return;
    }
    const memory_heap *heap = &loader->pack->heap;
    bpk_loader_cancel(loader);
    for (uint32_t i = 0; i < loader->thread_count; i++) {
        bpki_os_thread_join(&loader->threads[i]);
    }
    for (uint32_t i = 0; i < loader->asset_count; i++) {
        bpk_stream_close(loader->assets[i].stream);
        bpki_release(heap, loader->assets[i].slab);
    }
    bpki_os_condition_destroy(&loader->advanced);
    bpki_os_mutex_destroy(&loader->lock);
    bpki_release(heap, loader->threads);
    bpki_release(heap, loader->queue);
    bpki_release(heap, loader->asset_of_file);
    bpki_release(heap, loader->assets);
    bpki_release(heap, loader);
}

double bpk_loader_progress(const bpk_loader *loader) {
    return loader->total_bytes ? (double)loader->done_bytes / (double)loader->total_bytes : 1;
}

int64_t bpk_loader_ready_us(const bpk_loader *loader) {
    return loader->ready_us;
}

static const asset *find_asset(const bpk_loader *loader, bpk_file_id file, bpk_file_kind kind) {
    const bpk_file_info *info = bpk_file_get_info(loader->pack, file);
    uint32_t number = info && info->kind == kind ? loader->asset_of_file[info->content] : 0;
    return number ? &loader->assets[number - 1] : NULL;
}

const int16_t *bpk_loader_sound(const bpk_loader *loader, bpk_file_id sound, uint64_t *frames_ready) {
    const asset *item = find_asset(loader, sound, BPK_FILE_SOUND);
    *frames_ready = item ? item->ready : 0;
    return *frames_ready ? (const int16_t *)(const void *)item->data : NULL;
}

const uint8_t *bpk_loader_image(const bpk_loader *loader, bpk_file_id image, uint32_t flags) {
    const asset *item = find_asset(loader, image, BPK_FILE_IMAGE);
    if (!item || !item->ready) {
        return NULL;
    }
    return flags & BPK_IMAGE_BLACK_TRANSPARENT ? item->transparent : item->data;
}

const bpk_pack *bpki_loader_pack(const bpk_loader *loader) {
    return loader->pack;
}
