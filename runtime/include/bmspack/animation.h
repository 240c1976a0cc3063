/* Draws a chart's background animation: its layers, with their crops, transparent colours and opacities. */
#ifndef BMSPACK_ANIMATION_H
#define BMSPACK_ANIMATION_H

#include <bmspack/loader.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The player has just missed: draws the miss image in place of the other layers, if there is one. */
#define BPK_DRAW_MISS 1u
/* Leaves transparent what no layer covers, to go over a video or a picture of your own. Otherwise that is black. */
#define BPK_DRAW_NO_BACKGROUND 2u

/* Fills `pixels` with the frame at `time_us`: width * height of RGBA8, top row first, no padding, alpha not
 * premultiplied. Any size up to 16384 each way will do, and 256 by 256 suits most songs.
 *
 * As in other players, crops and images of up to 256 by 256 lie on a square of that size, an image at its top and in
 * the middle. That square, or a larger image, is scaled to fit the frame and keeps its shape; each pixel takes the
 * nearest. A layer that shows a video, or an image that the loader does not hold, is blank.
 *
 * It neither locks nor allocates. Fails with BPK_ERROR_ARGUMENT, and draws nothing, unless `loader` is loading `chart`.
 * With an image window, call it from the thread that calls bpk_loader_set_time(). */
BPK_API bpk_result bpk_animation_draw(const bpk_chart *chart, const bpk_loader *loader, int64_t time_us, uint32_t flags,
                                      void *pixels, uint32_t width, uint32_t height, bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
