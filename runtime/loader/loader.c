/* The loader keeps its files in a queue, by the chart time at which their next missing piece is needed. A worker takes
 * the most urgent, decodes a piece, and puts it back. The chart is ready up to the most urgent piece not yet done. */
#include "runtime/loader/loader.h"

#include "runtime/loader/assets.h"

struct bpk_loader {
    asset_list assets;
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
    bool has_more = bpki_asset_load_piece(&loader->assets, item, &error);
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

static bpk_result plan(bpk_loader *loader, const bpk_chart *chart, uint64_t memory_limit, bpk_error *error) {
    bpk_result result = bpki_assets_open(&loader->assets, chart, memory_limit, error);
    if (result != BPK_OK) {
        return result;
    }
    loader->queue = bpki_allocate(&loader->assets.pack->heap, loader->assets.count, sizeof(asset *), error);
    if (!loader->queue) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < loader->assets.count; i++) {
        enqueue(loader, &loader->assets.items[i]);
    }
    publish_ready_time(loader);
    return BPK_OK;
}

static bpk_result start_threads(bpk_loader *loader, uint32_t count, bpk_error *error) {
    loader->threads = bpki_allocate(&loader->assets.pack->heap, count, sizeof *loader->threads, error);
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
    *started = (bpk_loader){.assets = {.pack = pack, .flags = chosen.flags}};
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
    const memory_heap *heap = &loader->assets.pack->heap;
    bpk_loader_cancel(loader);
    for (uint32_t i = 0; i < loader->thread_count; i++) {
        bpki_os_thread_join(&loader->threads[i]);
    }
    bpki_assets_close(&loader->assets);
    bpki_os_condition_destroy(&loader->advanced);
    bpki_os_mutex_destroy(&loader->lock);
    bpki_release(heap, loader->threads);
    bpki_release(heap, loader->queue);
    bpki_release(heap, loader);
}

double bpk_loader_progress(const bpk_loader *loader) {
    return loader->assets.total_bytes ? (double)loader->assets.done_bytes / (double)loader->assets.total_bytes : 1;
}

int64_t bpk_loader_ready_us(const bpk_loader *loader) {
    return loader->ready_us;
}

const int16_t *bpk_loader_sound(const bpk_loader *loader, bpk_file_id sound, uint64_t *frames_ready) {
    const asset *item = bpki_asset_find(&loader->assets, sound, BPK_FILE_SOUND);
    *frames_ready = item ? item->ready : 0;
    return *frames_ready ? (const int16_t *)(const void *)item->data : NULL;
}

const uint8_t *bpk_loader_image(const bpk_loader *loader, bpk_file_id image, uint32_t flags) {
    const asset *item = bpki_asset_find(&loader->assets, image, BPK_FILE_IMAGE);
    if (!item || !item->ready) {
        return NULL;
    }
    return flags & BPK_IMAGE_BLACK_TRANSPARENT ? item->transparent : item->data;
}

const bpk_pack *bpki_loader_pack(const bpk_loader *loader) {
    return loader->assets.pack;
}
