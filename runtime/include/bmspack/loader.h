/* Decodes the sounds and images of one chart in the order in which play needs them, so that a game can start while
 * the rest loads. Each file is decoded once, and the start of a long sound is handed over before its end. From an
 * instant pack, it only checks them and points into the pack.
 *
 * Every call but bpk_loader_close() is safe from any thread. */
#ifndef BMSPACK_LOADER_H
#define BMSPACK_LOADER_H

#include <bmspack/chart.h>
#include <bmspack/media.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bpk_loader bpk_loader;

typedef struct bpk_loader_options {
    size_t struct_size;
    uint64_t memory_limit; /* bytes that the decoded sounds and images may take; default: no limit */
    uint32_t threads;      /* default: one for each core */
    uint32_t flags;        /* BPK_LOADER_... */
} bpk_loader_options;

/* Starts no thread: your own call bpk_loader_work(), or bpk_loader_wait() does the work. */
#define BPK_LOADER_NO_THREADS 1u
#define BPK_LOADER_NO_IMAGES 2u
/* Also keeps each image that the chart shows on BPK_LAYER_1 or _2 with its black made transparent. */
#define BPK_LOADER_TRANSPARENT_LAYERS 4u

/* The time that stands for the whole chart. */
#define BPK_TIME_ALL INT64_MAX

/* `chart` must come from `pack`, which must outlive the loader. Fails with BPK_ERROR_LIMIT, before decoding anything,
 * if the chart needs more than memory_limit. That memory is allocated here, and filled as loading goes on. */
BPK_API bpk_result bpk_loader_start(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                                    bpk_loader **loader, bpk_error *error);

/* Cancels, waits for the loader's threads, and frees all that it decoded. No other call on it may be under way. */
BPK_API void bpk_loader_close(bpk_loader *loader);

/* Does one small piece of the work on the calling thread, and returns false if it found none. Each thread of a job
 * system runs `while (bpk_loader_work(loader)) {}`; when all have returned, loading is over. */
BPK_API bool bpk_loader_work(bpk_loader *loader);

/* Blocks until bpk_loader_ready_us() has passed `time_us`. Fails with BPK_ERROR_CANCELLED, or with the error of the
 * first file that could not be decoded; such a file stays silent or blank, and the others still load. A negative time
 * never blocks, and so only asks whether anything has failed. */
BPK_API bpk_result bpk_loader_wait(bpk_loader *loader, int64_t time_us, bpk_error *error);

/* Starts no more work. What is ready stays valid. */
BPK_API void bpk_loader_cancel(bpk_loader *loader);

/* ---- None of these locks or allocates, so the audio thread may call them. */

/* From 0 to 1, by decoded bytes. */
BPK_API double bpk_loader_progress(const bpk_loader *loader);

/* Everything that play needs before this time is ready. BPK_TIME_ALL once loading is over. */
BPK_API int64_t bpk_loader_ready_us(const bpk_loader *loader);

/* A sound's 16-bit frames, of which the first `frames_ready` may be read; NULL while there are none. */
BPK_API const int16_t *bpk_loader_sound(const bpk_loader *loader, bpk_file_id sound, uint64_t *frames_ready);

/* An image's RGBA8 pixels, or NULL while it is not ready. `flags` is 0, or BPK_IMAGE_BLACK_TRANSPARENT for the copy
 * that BPK_LOADER_TRANSPARENT_LAYERS makes. */
BPK_API const uint8_t *bpk_loader_image(const bpk_loader *loader, bpk_file_id image, uint32_t flags);

#ifdef __cplusplus
}
#endif
#endif
