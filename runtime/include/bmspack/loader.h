/* Decodes the sounds and images of one chart in the order in which play needs them, so that a game can start while
 * the rest loads. Each file is decoded once, and the start of a long sound is handed over before its end. From an
 * instant pack, it only checks them and points into the pack.
 *
 * Every call but bpk_loader_restart() and bpk_loader_close() is safe from any thread. */
#ifndef BMSPACK_LOADER_H
#define BMSPACK_LOADER_H

#include <bmspack/chart.h>
#include <bmspack/media.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bpk_loader bpk_loader;

/* The default memory_limit, 512 MiB. */
#define BPK_DEFAULT_MEMORY_LIMIT (UINT64_C(512) << 20)

typedef struct bpk_loader_options {
    size_t struct_size;
    uint64_t memory_limit;   /* bytes that the decoded sounds and images may take; UINT64_MAX for no limit */
    uint32_t threads;        /* default: one for each core */
    uint32_t flags;          /* BPK_LOADER_... */
    int64_t start_us;        /* where play begins: what it needs from there on comes first, and the rest last */
    int64_t end_us;          /* nothing is loaded but what play needs from start_us to here; default: no end */
    int64_t image_window_us; /* images are held only this far ahead of bpk_loader_set_time(); default: all are */
} bpk_loader_options;

/* Starts no thread: your own call bpk_loader_work(), or bpk_loader_wait() does the work. */
#define BPK_LOADER_NO_THREADS 1u
#define BPK_LOADER_NO_IMAGES 2u
/* The default: each image that the chart shows on BPK_LAYER_1 or _2 has a second copy, with its black transparent. */
#define BPK_LOADER_TRANSPARENT_LAYERS 0u
/* Saves the memory of those copies. bpk_animation_draw() does not need them. */
#define BPK_LOADER_NO_TRANSPARENT_LAYERS 8u

/* The time that stands for the whole chart. */
#define BPK_TIME_ALL INT64_MAX

/* `pack` must outlive the loader. Fails with BPK_ERROR_ARGUMENT if `chart` is of another pack.
 *
 * The memory is allocated here, and filled as loading goes on. Sounds come first: if they alone pass memory_limit, it
 * fails with BPK_ERROR_LIMIT before decoding anything. Images get the rest in the order in which they are shown, and
 * those that do not fit stay blank: see bpk_loader_images_left_out(). */
BPK_API bpk_result bpk_loader_start(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                                    bpk_loader **loader, bpk_error *error);

/* Turns to another chart of the pack, another draw, or other options. It keeps what is decoded, unless memory_limit
 * then leaves too little room. No other call on the loader may be under way, and a mixer must not be mixing from it.
 * After a failure the loader is as if cancelled. */
BPK_API bpk_result bpk_loader_restart(bpk_loader *loader, const bpk_chart *chart, const bpk_loader_options *options,
                                      bpk_error *error);

/* Cancels, waits for the loader's threads, and frees all that it decoded. No other call on it may be under way. */
BPK_API void bpk_loader_close(bpk_loader *loader);

/* Does one small piece of the work on the calling thread, and returns false if it found none. Each thread of a job
 * system runs `while (bpk_loader_work(loader)) {}`; when all have returned, loading is over. */
BPK_API bool bpk_loader_work(bpk_loader *loader);

/* Blocks until bpk_loader_ready_us() has passed `time_us`. Fails with BPK_ERROR_CANCELLED, or with the error of the
 * first file that could not be decoded; such a file stays silent or blank, and the others still load. A negative time
 * never blocks, and so only asks whether anything has failed. It does not wait for a network: it fails with
 * BPK_ERROR_NOT_YET once nothing is left to do but for bytes that have not arrived. */
BPK_API bpk_result bpk_loader_wait(bpk_loader *loader, int64_t time_us, bpk_error *error);

/* Goes on with the files that failed, or whose bytes had not arrived, from where each stopped. Forgets the failure. */
BPK_API void bpk_loader_retry(bpk_loader *loader);

/* With an image window, call this each frame with the chart time. It frees the images that are not shown within the
 * window from there, so their pixels must not be used again, and starts on those that are. Within memory_limit the
 * nearest come first, and the rest are left out. Fails only with BPK_ERROR_MEMORY. Without a window it does nothing. */
BPK_API bpk_result bpk_loader_set_time(bpk_loader *loader, int64_t time_us, bpk_error *error);

/* Starts no more work. What is ready stays valid. */
BPK_API void bpk_loader_cancel(bpk_loader *loader);

/* ---- None of these locks or allocates, so the audio thread may call them. */

/* From 0 to 1, by decoded bytes. */
BPK_API double bpk_loader_progress(const bpk_loader *loader);

/* Everything that play needs from start_us to this time is ready. BPK_TIME_ALL once loading is over. Images beyond the
 * window count neither here nor in the progress. */
BPK_API int64_t bpk_loader_ready_us(const bpk_loader *loader);

/* How many images stay blank for lack of room within memory_limit; with an image window, of those that are in it now.
 * It is known from the start, and fails no wait. A window lets a long animation play in little memory. */
BPK_API uint32_t bpk_loader_images_left_out(const bpk_loader *loader);

/* A sound's 16-bit frames, of which the first `frames_ready` may be read; NULL while there are none. A sound that
 * is already ringing at start_us is decoded from there, and only the mixer has it until its beginning follows. */
BPK_API const int16_t *bpk_loader_sound(const bpk_loader *loader, bpk_file_id sound, uint64_t *frames_ready);

/* An image's RGBA8 pixels, or NULL while it is not ready. `flags` is 0, or BPK_IMAGE_BLACK_TRANSPARENT for an image
 * that the chart shows on BPK_LAYER_1 or _2. */
BPK_API const uint8_t *bpk_loader_image(const bpk_loader *loader, bpk_file_id image, uint32_t flags);

/* ---- For packs that arrive over a network. */

typedef struct bpk_range {
    uint64_t offset, size; /* as the read callback is asked */
} bpk_range;

/* The bytes that a loader with these options reads for play from start_us to end_us, in order of offset. Ranges less
 * than 4 KiB apart are merged. Fills at most `capacity` of `ranges`, and sets `count` to how many there are. It reads
 * nothing, and takes no account of memory_limit. */
BPK_API bpk_result bpk_chart_ranges(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                                    bpk_range *ranges, size_t capacity, size_t *count, bpk_error *error);

/* The same for a loader of `chart` that has started, so without the images that it has no room for. */
BPK_API bpk_result bpk_loader_ranges(bpk_loader *loader, const bpk_chart *chart, int64_t start_us, int64_t end_us,
                                     bpk_range *ranges, size_t capacity, size_t *count, bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
