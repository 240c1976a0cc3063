#include "draw.h"

#include <stdlib.h>

static void set_color(SDL_Renderer *renderer, uint32_t color) {
    SDL_SetRenderDrawColor(renderer, (Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color, 255);
}

void draw_box(SDL_Renderer *renderer, SDL_Rect box, uint32_t color) {
    set_color(renderer, color);
    SDL_RenderFillRect(renderer, &box);
}

void draw_picture(SDL_Renderer *renderer, SDL_Texture *picture, SDL_Rect box) {
    int width, height;
    if (picture && SDL_QueryTexture(picture, NULL, NULL, &width, &height) == 0) {
        SDL_Rect fitted = {.w = SDL_min(box.w, width * box.h / height), .h = SDL_min(box.h, height * box.w / width)};
        fitted.x = box.x + (box.w - fitted.w) / 2;
        fitted.y = box.y + (box.h - fitted.h) / 2;
        SDL_RenderCopy(renderer, picture, NULL, &fitted);
    }
}

void draw_present(SDL_Renderer *renderer) {
    SDL_RenderPresent(renderer);
    SDL_Delay(1); /* spares the processor where there is no vsync */
    set_color(renderer, DARK);
    SDL_RenderClear(renderer);
}

static SDL_Texture *texture_from_pixels(SDL_Renderer *renderer, const bpk_file_info *image, const uint8_t *rgba) {
    int width = (int)image->width, height = (int)image->height;
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
    if (texture) {
        SDL_UpdateTexture(texture, NULL, rgba, width * 4);
        SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    }
    return texture;
}

SDL_Texture *texture_from_pack(SDL_Renderer *renderer, const bpk_pack *pack, bpk_file_id image) {
    const bpk_file_info *info = bpk_file_get_info(pack, image);
    if (!info || info->kind != BPK_FILE_IMAGE) {
        return NULL;
    }
    size_t size = (size_t)info->decoded_size;
    uint8_t *rgba = malloc(size);
    bool decoded = rgba && bpk_image_decode(pack, image, 0, rgba, size, NULL) == BPK_OK;
    SDL_Texture *texture = decoded ? texture_from_pixels(renderer, info, rgba) : NULL;
    free(rgba);
    return texture;
}

void texture_close(SDL_Texture **texture) {
    if (*texture) {
        SDL_DestroyTexture(*texture);
    }
    *texture = NULL;
}
