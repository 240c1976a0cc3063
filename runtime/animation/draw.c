/* All of it is in whole numbers, so a frame is the same on every processor. */
#include "runtime/animation/draw.h"

#include "chunkspec/base/error.h"
#include "runtime/loader/loader.h"
#include "runtime/pack/pack.h"

#include <string.h>

/* The square on which crops and small images lie. */
#define CLASSIC_SIZE 256
#define MAX_FRAME_SIZE 16384u
#define OPAQUE 255u
/* No colour of 24 bits equals it. */
#define NO_KEY UINT32_MAX

typedef struct canvas {
    uint8_t *pixels;
    int64_t width, height;
} canvas;

/* How a picture reaches the frame along one axis: part of it lies on a stage, which is scaled to part of the frame. */
typedef struct axis_map {
    int64_t first, end; /* the picture's pixels that are drawn */
    int64_t shift;      /* from the picture to the stage */
    int64_t stage_size;
    int64_t start, size; /* of the stage, in the frame */
} axis_map;

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

static axis_map map_crop(uint32_t picture_size, int64_t first, int64_t size, int64_t place) {
    return (axis_map){.first = clamp(first, 0, picture_size),
                      .end = clamp(first + size, 0, picture_size),
                      .shift = place - first,
                      .stage_size = CLASSIC_SIZE};
}

static void place_on_stage(const layer_picture *picture, const bpk_image_slot *slot, axis_map *x, axis_map *y) {
    if (slot->cropped) {
        *x = map_crop(picture->width, slot->crop_x, slot->crop_width, slot->draw_x);
        *y = map_crop(picture->height, slot->crop_y, slot->crop_height, slot->draw_y);
    } else if (picture->width <= CLASSIC_SIZE && picture->height <= CLASSIC_SIZE) {
        *x = map_crop(picture->width, 0, picture->width, (CLASSIC_SIZE - picture->width) / 2);
        *y = map_crop(picture->height, 0, picture->height, 0);
    } else {
        *x = (axis_map){.end = picture->width, .stage_size = picture->width};
        *y = (axis_map){.end = picture->height, .stage_size = picture->height};
    }
}

static void fit_stage(const canvas *frame, axis_map *x, axis_map *y) {
    x->size = clamp((frame->height * x->stage_size + y->stage_size / 2) / y->stage_size, 1, frame->width);
    y->size = clamp((frame->width * y->stage_size + x->stage_size / 2) / x->stage_size, 1, frame->height);
    x->start = (frame->width - x->size) / 2;
    y->start = (frame->height - y->size) / 2;
}

/* The picture's pixel under the middle of the frame's pixel `start + at`, or -1 if none is drawn there. */
static int64_t source_of(const axis_map *axis, int64_t at) {
    int64_t source = (2 * at + 1) * axis->stage_size / (2 * axis->size) - axis->shift;
    return source >= axis->first && source < axis->end ? source : -1;
}

static void blend(uint8_t *below, const uint8_t *above, uint32_t key, uint32_t opacity) {
    uint32_t color = (uint32_t)above[0] << 16 | (uint32_t)above[1] << 8 | above[2];
    uint32_t alpha = color == key ? 0 : above[3] * opacity; /* in 255ths of 255ths, as are the next two */
    if (alpha == OPAQUE * OPAQUE) {
        memcpy(below, above, 4);
    } else if (alpha > 0) {
        uint32_t remaining = below[3] * (OPAQUE * OPAQUE - alpha) / OPAQUE, total = alpha + remaining;
        for (int i = 0; i < 3; i++) {
            below[i] = (uint8_t)((above[i] * alpha + below[i] * remaining + total / 2) / total);
        }
        below[3] = (uint8_t)((total + OPAQUE / 2) / OPAQUE);
    }
}

/* It goes in strips, so that the columns are worked out once for all rows and need no memory but the stack. */
static void draw_picture(const canvas *frame, const layer_picture *picture, const bpk_image_slot *slot, uint32_t key,
                         uint32_t opacity) {
    enum { STRIP_WIDTH = 512 };
    axis_map x, y;
    place_on_stage(picture, slot, &x, &y);
    fit_stage(frame, &x, &y);
    for (int64_t left = 0; left < x.size; left += STRIP_WIDTH) {
        int32_t columns[STRIP_WIDTH];
        int64_t count = clamp(x.size - left, 0, STRIP_WIDTH);
        for (int64_t i = 0; i < count; i++) {
            columns[i] = (int32_t)source_of(&x, left + i);
        }
        for (int64_t at = 0; at < y.size; at++) {
            int64_t row = source_of(&y, at);
            if (row < 0) {
                continue;
            }
            const uint8_t *above = picture->pixels + 4 * row * picture->width;
            uint8_t *below = frame->pixels + 4 * ((y.start + at) * frame->width + x.start + left);
            for (int64_t i = 0; i < count; i++) {
                if (columns[i] >= 0) {
                    blend(below + 4 * i, above + 4 * (size_t)columns[i], key, opacity);
                }
            }
        }
    }
}

static void draw_layer(const canvas *frame, const bpk_chart *chart, bpk_layer layer, const layer_picture *picture,
                       int64_t time_us) {
    const bpk_image_slot *slot = bpk_chart_image_at(chart, layer, time_us, NULL);
    if (slot && picture->pixels && picture->width > 0 && picture->height > 0) {
        uint32_t usual_key = layer == BPK_LAYER_1 || layer == BPK_LAYER_2 ? 0 : NO_KEY;
        draw_picture(frame, picture, slot, slot->keyed ? slot->color_key & 0xFFFFFF : usual_key,
                     bpk_chart_opacity_at(chart, layer, time_us));
    }
}

static void clear(const canvas *frame, uint8_t alpha) {
    const uint8_t black[4] = {0, 0, 0, alpha};
    for (uint8_t *pixel = frame->pixels, *end = pixel + 4 * frame->width * frame->height; pixel < end; pixel += 4) {
        memcpy(pixel, black, sizeof black);
    }
}

bpk_result bpki_animation_draw(const bpk_chart *chart, const layer_picture pictures[LAYER_COUNT], int64_t time_us,
                               uint32_t flags, void *pixels, uint32_t width, uint32_t height, bpk_error *error) {
    if (!pixels || width - 1 >= MAX_FRAME_SIZE || height - 1 >= MAX_FRAME_SIZE) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "a frame needs pixels, and a width and a height from 1 to %u",
                    MAX_FRAME_SIZE);
    }
    bpk_result result = require_known_flags(flags, BPK_DRAW_MISS | BPK_DRAW_NO_BACKGROUND, "BPK_DRAW_", error);
    if (result != BPK_OK) {
        return result;
    }
    const canvas frame = {pixels, width, height};
    clear(&frame, flags & BPK_DRAW_NO_BACKGROUND ? 0 : OPAQUE);
    bool shows_miss = (flags & BPK_DRAW_MISS) && pictures[BPK_LAYER_MISS].pixels;
    for (bpk_layer layer = BPK_LAYER_BASE; layer <= BPK_LAYER_MISS; layer++) {
        if ((layer == BPK_LAYER_MISS) == shows_miss) {
            draw_layer(&frame, chart, layer, &pictures[layer], time_us);
        }
    }
    return BPK_OK;
}

bpk_result bpk_animation_draw(const bpk_chart *chart, const bpk_loader *loader, int64_t time_us, uint32_t flags,
                              void *pixels, uint32_t width, uint32_t height, bpk_error *error) {
    bpk_result result = bpki_loader_check_chart(loader, chart, error);
    if (result != BPK_OK) {
        return result;
    }
    layer_picture pictures[LAYER_COUNT] = {0};
    for (bpk_layer layer = BPK_LAYER_BASE; layer <= BPK_LAYER_MISS; layer++) {
        const bpk_image_slot *slot = bpk_chart_image_at(chart, layer, time_us, NULL);
        const bpk_file_info *file = slot ? known_info(bpki_loader_pack(loader), slot->file) : NULL;
        if (file) {
            pictures[layer] = (layer_picture){bpk_loader_image(loader, slot->file, 0), file->width, file->height};
        }
    }
    return bpki_animation_draw(chart, pictures, time_us, flags, pixels, width, height, error);
}
