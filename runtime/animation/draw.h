/* Drawing a frame from pictures that need not lie in a loader, as in a browser. */
#ifndef BPKI_DRAW_H
#define BPKI_DRAW_H

#include <bmspack/animation.h>
#include <bmspack/playback.h>

#define LAYER_COUNT (BPK_LAYER_MISS + 1)

/* RGBA8, as it was decoded. */
typedef struct layer_picture {
    const uint8_t *pixels; /* NULL if the layer is blank, or its image is not at hand */
    uint32_t width, height;
} layer_picture;

/* As bpk_animation_draw(). `pictures` has, by layer, the file that bpk_chart_image_at() names for this time. */
bpk_result bpki_animation_draw(const bpk_chart *chart, const layer_picture pictures[LAYER_COUNT], int64_t time_us,
                               uint32_t flags, void *pixels, uint32_t width, uint32_t height, bpk_error *error);

#endif
