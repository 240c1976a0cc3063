#include "animation.h"

/* The square in which #BGA places its crops. */
enum { BGA_SIZE = 256 };

/* Returns false if the layer is blank, or shows a video or an image that is still loading. */
static bool draw_layer(animation *movie, SDL_Renderer *renderer, SDL_Rect box, int64_t now_us, bpk_layer layer) {
    const bpk_image_slot *slot = bpk_chart_image_at(movie->chart, layer, now_us, NULL);
    uint32_t flags = layer == BPK_LAYER_1 || layer == BPK_LAYER_2 ? BPK_IMAGE_BLACK_TRANSPARENT : 0;
    const uint8_t *pixels = slot ? bpk_loader_image(movie->loader, slot->file, flags) : NULL;
    if (!pixels) {
        return false;
    }
    SDL_Texture **texture = &movie->layers[layer].texture;
    if (!*texture || slot->file != movie->layers[layer].file) {
        texture_close(texture);
        *texture = texture_from_pixels(renderer, bpk_file_get_info(movie->pack, slot->file), pixels);
        movie->layers[layer].file = slot->file;
    }
    SDL_SetTextureAlphaMod(*texture, bpk_chart_opacity_at(movie->chart, layer, now_us));
    if (slot->cropped) {
        float zoom = (float)box.w / BGA_SIZE;
        SDL_Rect from = {slot->crop_x, slot->crop_y, slot->crop_width, slot->crop_height};
        SDL_FRect to = {(float)box.x + (float)slot->draw_x * zoom, (float)box.y + (float)slot->draw_y * zoom,
                        (float)from.w * zoom, (float)from.h * zoom};
        SDL_RenderCopyF(renderer, *texture, &from, &to);
    } else {
        draw_picture(renderer, *texture, box);
    }
    return true;
}

void animation_draw(animation *movie, SDL_Renderer *renderer, SDL_Rect box, int64_t now_us, bool missed) {
    draw_box(renderer, box, BLACK);
    SDL_RenderSetClipRect(renderer, &box);
    if (!missed || !draw_layer(movie, renderer, box, now_us, BPK_LAYER_MISS)) {
        draw_layer(movie, renderer, box, now_us, BPK_LAYER_BASE);
        draw_layer(movie, renderer, box, now_us, BPK_LAYER_1);
        draw_layer(movie, renderer, box, now_us, BPK_LAYER_2);
    }
    SDL_RenderSetClipRect(renderer, NULL);
}

void animation_close(animation *movie) {
    for (size_t i = 0; i < SDL_arraysize(movie->layers); i++) {
        texture_close(&movie->layers[i].texture);
    }
}
