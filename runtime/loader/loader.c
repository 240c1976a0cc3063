/* The loader keeps its files in a queue, by the chart time at which their next missing piece is needed. A worker takes
 * the most urgent, decodes a piece, and puts it back. The chart is ready up to the most urgent piece not yet done. */
#include "runtime/loader/loader.h"

#include "runtime/chart/chart.h"
#include "runtime/loader/queue.h"

struct bpk_loader {
    asset_list assets;
    chart_identity chart; /* which may be closed before the loader is */
    _Atomic int64_t ready_us;
    /* What was missing at the start, and what still is. Images in a window and files that failed do not count. */
    _Atomic uint64_t total_bytes, missing_bytes;
    os_thread *threads;
    uint32_t thread_count;
    /* The lock guards all that follows, and each asset that is not busy. */
    os_mutex lock;
    os_condition advanced, has_work;
    asset_queue queue;
    asset *busy;
    int64_t working_us;                /* the most urgent piece that is queued or busy */
    int64_t waiting_us;                /* and that waits for bytes */
    int64_t awaited_us;                /* the earliest time that someone waits for */
    uint32_t workers, resting_workers; /* of its own threads, which end once no more work can come */
    uint32_t retries;
    bool cancelled;
    bpk_error failure;
};

static int64_t earlier(int64_t a_us, int64_t b_us) {
    return a_us < b_us ? a_us : b_us;
}

static bool has_passed(int64_t reached_us, int64_t time_us) {
    return reached_us > time_us || reached_us == BPK_TIME_ALL;
}

static bool may_get_work(const bpk_loader *loader) {
    return !loader->cancelled && (loader->busy || loader->assets.options.image_window_us > 0 ||
                                  loader->waiting_us != BPK_TIME_ALL || loader->failure.result != BPK_OK);
}

/* Follows any change to the queue. */
static void publish(bpk_loader *loader) {
    loader->working_us = most_urgent_us(&loader->queue);
    for (const asset *item = loader->busy; item; item = item->next_busy) {
        loader->working_us = earlier(loader->working_us, item->needed_us);
    }
    loader->ready_us = earlier(loader->working_us, loader->waiting_us);
    /* With no workers, a waiter may have to take over a piece that was put back. */
    if (has_passed(loader->working_us, loader->awaited_us) || loader->workers == 0) {
        loader->awaited_us = BPK_TIME_ALL;
        bpki_os_wake_all(&loader->advanced);
    }
    if (loader->resting_workers > 0 && (loader->queue.count > 0 || !may_get_work(loader))) {
        bpki_os_wake_all(&loader->has_work);
    }
}

/* Files an asset that is in no list, by its state. */
static void file_asset(bpk_loader *loader, asset *item) {
    if (item->state == ASSET_QUEUED) {
        bpki_queue_put(&loader->queue, item);
    } else if (item->state == ASSET_WAITING) {
        loader->waiting_us = earlier(loader->waiting_us, item->needed_us);
    }
}

static void file_all_assets(bpk_loader *loader) {
    loader->queue.count = 0;
    loader->waiting_us = BPK_TIME_ALL;
    for (uint32_t id = 0; id < loader->assets.count; id++) {
        file_asset(loader, &loader->assets.items[id]);
    }
    publish(loader);
}

static uint64_t counted_bytes(const bpk_loader *loader, const asset *item) {
    bool counts = item->state != ASSET_IDLE && item->state != ASSET_FAILED && !item->is_windowed;
    return counts ? bpki_asset_missing(&loader->assets, item) : 0;
}

/* `was_retried` says that bytes may have arrived while the piece was being read. */
static asset_state state_after(const bpk_loader *loader, const asset *item, bpk_result result, bool was_retried) {
    if (result == BPK_ERROR_NOT_YET) {
        return was_retried ? ASSET_QUEUED : ASSET_WAITING;
    }
    if (result != BPK_OK) {
        return ASSET_FAILED;
    }
    return bpki_asset_missing(&loader->assets, item) > 0 ? ASSET_QUEUED : ASSET_IDLE;
}

static void unlink_busy(bpk_loader *loader, const asset *item) {
    asset **link = &loader->busy;
    while (*link != item) {
        link = &(*link)->next_busy;
    }
    *link = item->next_busy;
}

/* Called with the lock held, and returns with it. */
static bool work_once(bpk_loader *loader) {
    if (loader->cancelled || loader->queue.count == 0) {
        return false;
    }
    asset *item = bpki_queue_take(&loader->queue);
    item->state = ASSET_BUSY;
    item->next_busy = loader->busy;
    loader->busy = item;
    uint64_t bytes_before = counted_bytes(loader, item);
    uint32_t retries_before = loader->retries;

    bpki_os_unlock(&loader->lock);
    bpk_error error;
    bpk_result result = item->is_unread ? bpki_asset_read(&loader->assets, item, &error)
                                        : bpki_asset_load_piece(&loader->assets, item, &error);
    bpki_os_lock(&loader->lock);

    if (result == BPK_OK && item->is_unread) {
        result = bpki_asset_admit(&loader->assets, item, &error);
    }
    unlink_busy(loader, item);
    item->state = state_after(loader, item, result, loader->retries != retries_before);
    item->needed_us = bpki_asset_next_needed_us(item);
    if (item->state == ASSET_FAILED && loader->failure.result == BPK_OK) {
        loader->failure = error;
    }
    loader->missing_bytes -= bytes_before - counted_bytes(loader, item);
    file_asset(loader, item);
    publish(loader);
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
    for (;;) {
        if (work_once(loader)) {
            continue;
        }
        if (!may_get_work(loader)) {
            break;
        }
        loader->resting_workers++;
        bpki_os_wait(&loader->has_work, &loader->lock);
        loader->resting_workers--;
    }
    loader->workers--;
    bpki_os_unlock(&loader->lock);
}

/* Called with the lock held. */
static bpk_result start_threads(bpk_loader *loader, uint32_t count, bpk_error *error) {
    loader->threads = bpki_allocate(&loader->assets.pack->heap, count, sizeof *loader->threads, error);
    if (!loader->threads) {
        return BPK_ERROR_MEMORY;
    }
    for (; loader->thread_count < count; loader->thread_count++) {
        loader->threads[loader->thread_count] = (os_thread){.run = run_worker, .argument = loader};
        if (!bpki_os_thread_start(&loader->threads[loader->thread_count])) {
            break;
        }
    }
    loader->workers = loader->thread_count;
    return loader->thread_count ? BPK_OK : FAIL(error, BPK_ERROR_MEMORY, "cannot start a thread");
}

static void stop_threads(bpk_loader *loader) {
    bpk_loader_cancel(loader);
    for (; loader->thread_count > 0; loader->thread_count--) {
        bpki_os_thread_join(&loader->threads[loader->thread_count - 1]);
    }
    bpki_release(&loader->assets.pack->heap, loader->threads);
    loader->threads = NULL;
}

static bpk_result plan(bpk_loader *loader, const bpk_chart *chart, const bpk_loader_options *options,
                       bpk_error *error) {
    bpk_result result = bpki_assets_plan(&loader->assets, chart, options, loader->queue.items, error);
    if (result == BPK_OK) {
        loader->chart = chart->identity;
    }
    if (result == BPK_OK && options->image_window_us > 0) {
        result = bpki_image_window_move(&loader->assets, options->start_us, &(bool){false}, error);
    }
    uint64_t bytes = 0;
    for (uint32_t id = 0; id < loader->assets.count; id++) {
        bytes += counted_bytes(loader, &loader->assets.items[id]);
    }
    loader->total_bytes = loader->missing_bytes = bytes;
    loader->failure.result = BPK_OK;
    file_all_assets(loader);
    return result;
}

bpk_result bpk_loader_restart(bpk_loader *loader, const bpk_chart *chart, const bpk_loader_options *options,
                              bpk_error *error) {
    stop_threads(loader);
    bpk_loader_options chosen;
    bpk_result result = bpki_loader_options_choose(options, &chosen, error);
    bpki_os_lock(&loader->lock);
    if (result == BPK_OK) {
        result = plan(loader, chart, &chosen, error);
    }
    if (result == BPK_OK && !(chosen.flags & BPK_LOADER_NO_THREADS)) {
        result = start_threads(loader, bpki_os_thread_count(chosen.threads), error);
    }
    loader->cancelled = result != BPK_OK;
    if (loader->cancelled) {
        loader->ready_us = loader->working_us = 0;
    }
    bpki_os_unlock(&loader->lock);
    return result;
}

bpk_result bpki_loader_start_handing_over(const bpk_pack *pack, const bpk_chart *chart,
                                          const bpk_loader_options *options, piece_listener listener,
                                          bpk_loader **loader, bpk_error *error) {
    *loader = NULL;
    bpk_loader *started = bpki_allocate_zeroed(&pack->heap, 1, sizeof *started, error);
    if (!started) {
        return BPK_ERROR_MEMORY;
    }
    bpki_os_mutex_init(&started->lock);
    bpki_os_condition_init(&started->advanced);
    bpki_os_condition_init(&started->has_work);
    bpk_result result = bpki_assets_open(&started->assets, pack, error);
    started->assets.listener = listener;
    if (result == BPK_OK) {
        started->queue.items = bpki_allocate(&pack->heap, started->assets.count, sizeof(asset *), error);
        result = started->queue.items ? bpk_loader_restart(started, chart, options, error) : BPK_ERROR_MEMORY;
    }
    if (result != BPK_OK) {
        bpk_loader_close(started);
        return result;
    }
    *loader = started;
    return BPK_OK;
}

bpk_result bpk_loader_start(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                            bpk_loader **loader, bpk_error *error) {
    return bpki_loader_start_handing_over(pack, chart, options, (piece_listener){0}, loader, error);
}

void *bpki_loader_receive(bpk_loader *loader, const loaded_piece *piece) {
    return bpki_asset_receive_piece(&loader->assets.items[piece->file], piece);
}

bpk_result bpk_loader_wait(bpk_loader *loader, int64_t time_us, bpk_error *error) {
    bpki_os_lock(&loader->lock);
    while (!has_passed(loader->working_us, time_us) && !loader->cancelled) {
        if (loader->workers > 0 || !work_once(loader)) {
            loader->awaited_us = earlier(loader->awaited_us, time_us);
            bpki_os_wait(&loader->advanced, &loader->lock);
        }
    }
    bpk_result result = loader->failure.result;
    if (!has_passed(loader->ready_us, time_us)) {
        result = loader->cancelled ? FAIL(error, BPK_ERROR_CANCELLED, "loading was cancelled")
                                   : FAIL(error, BPK_ERROR_NOT_YET, "part of the pack has not arrived yet");
    } else if (result != BPK_OK && error) {
        *error = loader->failure;
    }
    bpki_os_unlock(&loader->lock);
    return result;
}

void bpk_loader_retry(bpk_loader *loader) {
    bpki_os_lock(&loader->lock);
    if (!loader->cancelled) {
        for (asset *item = loader->assets.items; item < loader->assets.items + loader->assets.count; item++) {
            if (item->state == ASSET_FAILED) {
                item->state = ASSET_QUEUED;
                loader->missing_bytes += counted_bytes(loader, item);
            } else if (item->state == ASSET_WAITING) {
                item->state = ASSET_QUEUED;
            }
        }
        loader->retries++;
        loader->failure.result = BPK_OK;
        file_all_assets(loader);
    }
    bpki_os_unlock(&loader->lock);
}

bpk_result bpk_loader_set_time(bpk_loader *loader, int64_t time_us, bpk_error *error) {
    bpk_result result = BPK_OK;
    bool has_changed = false;
    bpki_os_lock(&loader->lock);
    if (loader->assets.options.image_window_us > 0 && !loader->cancelled) {
        result = bpki_image_window_move(&loader->assets, earlier(time_us, NEEDED_LAST), &has_changed, error);
    }
    if (has_changed) {
        file_all_assets(loader);
    }
    bpki_os_unlock(&loader->lock);
    return result;
}

/* The ranges that a stretch of play needs, of the assets that `picks` says yes to. */
static bpk_result list_ranges(bpk_loader *loader, const bpk_chart *chart, int64_t start_us, int64_t end_us,
                              bool (*picks)(const asset_list *assets, const asset *item), bpk_range *ranges,
                              size_t capacity, size_t *count, bpk_error *error) {
    const asset_list *assets = &loader->assets;
    bpk_loader_options given = {.struct_size = sizeof given, .start_us = start_us, .end_us = end_us}, stretch;
    *count = 0;
    bpk_result result = bpki_loader_options_choose(&given, &stretch, error);
    if (result != BPK_OK) {
        return result;
    }
    chart_needs needs;
    result = bpki_needs_find(assets->pack, chart, &stretch, &needs, error);
    if (result == BPK_OK) {
        bpki_os_lock(&loader->lock);
        for (uint32_t id = 0; id < assets->count; id++) {
            const asset *item = &assets->items[id];
            file_need *need = &needs.files[id];
            need->is_needed &= picks(assets, item);
            /* A sound is decoded from the earliest frame that play needs, even if it needs that only later. */
            if (need->is_needed && stretch.start_us == assets->options.start_us) {
                need->first_frame = item->need->first_frame;
            }
        }
        bpki_os_unlock(&loader->lock);
        result = bpki_needs_list_ranges(assets->pack, &needs, ranges, capacity, count, error);
    }
    bpki_needs_free(&needs);
    return result;
}

bpk_result bpk_loader_ranges(bpk_loader *loader, const bpk_chart *chart, int64_t start_us, int64_t end_us,
                             bpk_range *ranges, size_t capacity, size_t *count, bpk_error *error) {
    *count = 0;
    bpk_result result = bpki_loader_check_chart(loader, chart, error);
    if (result != BPK_OK) {
        return result;
    }
    return list_ranges(loader, chart, start_us, end_us, may_be_loaded, ranges, capacity, count, error);
}

static bool has_failed(const asset_list *assets, const asset *item) {
    (void)assets;
    return item->state == ASSET_FAILED;
}

bpk_result bpki_loader_failed_ranges(bpk_loader *loader, const bpk_chart *chart, bpk_range *ranges, size_t capacity,
                                     size_t *count, bpk_error *error) {
    return list_ranges(loader, chart, 0, BPK_TIME_ALL, has_failed, ranges, capacity, count, error);
}

void bpk_loader_cancel(bpk_loader *loader) {
    bpki_os_lock(&loader->lock);
    loader->cancelled = true;
    bpki_os_wake_all(&loader->advanced);
    bpki_os_wake_all(&loader->has_work);
    bpki_os_unlock(&loader->lock);
}

void bpk_loader_close(bpk_loader *loader) {
    if (!loader) {
        return;
    }
    const memory_heap *heap = &loader->assets.pack->heap;
    stop_threads(loader);
    bpki_assets_close(&loader->assets);
    bpki_os_condition_destroy(&loader->has_work);
    bpki_os_condition_destroy(&loader->advanced);
    bpki_os_mutex_destroy(&loader->lock);
    bpki_release(heap, loader->queue.items);
    bpki_release(heap, loader);
}

double bpk_loader_progress(const bpk_loader *loader) {
    return loader->total_bytes ? 1 - (double)loader->missing_bytes / (double)loader->total_bytes : 1;
}

int64_t bpk_loader_ready_us(const bpk_loader *loader) {
    return loader->ready_us;
}

uint32_t bpk_loader_images_left_out(const bpk_loader *loader) {
    return loader->assets.images_left_out;
}

const int16_t *bpki_loader_frames(const bpk_loader *loader, bpk_file_id sound, int64_t *first, int64_t *end) {
    const asset *item = bpki_asset_find(&loader->assets, sound, BPK_FILE_SOUND);
    *first = item ? (int64_t)item->first : 0;
    *end = item ? (int64_t)item->ready : 0;
    return *end > *first ? (const int16_t *)(const void *)item->data : NULL;
}

const int16_t *bpk_loader_sound(const bpk_loader *loader, bpk_file_id sound, uint64_t *frames_ready) {
    int64_t first, end;
    const int16_t *samples = bpki_loader_frames(loader, sound, &first, &end);
    *frames_ready = first == 0 ? (uint64_t)end : 0;
    return first == 0 ? samples : NULL;
}

const uint8_t *bpk_loader_image(const bpk_loader *loader, bpk_file_id image, uint32_t flags) {
    const asset *item = bpki_asset_find(&loader->assets, image, BPK_FILE_IMAGE);
    if (flags == BPK_IMAGE_BLACK_TRANSPARENT) {
        return item && (item->ready & TRANSPARENT_READY) ? item->transparent : NULL;
    }
    return flags == 0 && item && (item->ready & PIXELS_READY) ? item->data : NULL;
}

const bpk_pack *bpki_loader_pack(const bpk_loader *loader) {
    return loader->assets.pack;
}

bpk_result bpki_loader_check_chart(const bpk_loader *loader, const bpk_chart *chart, bpk_error *error) {
    if (!loader) {
        return FAIL_IN(error, chart->info.name, BPK_ERROR_ARGUMENT, "the chart needs its loader");
    }
    bpk_result result = bpki_chart_check_pack(chart, loader->assets.pack, error);
    if (result == BPK_OK && loader->chart.name_and_draws != chart->identity.name_and_draws) {
        return FAIL_IN(error, chart->info.name, BPK_ERROR_ARGUMENT,
                       "the loader is loading another chart, or other draws of this one: restart it first");
    }
    return result;
}
