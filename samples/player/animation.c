#include "animation.h"

#include <stdlib.h>

/* Twice the size of most songs' images, and enough for the larger ones. */
enum { FRAME_SIZE = 512, ROW_BYTES = 4 * FRAME_SIZE };

void animation_draw(animation *movie, SDL_Renderer *renderer, SDL_Rect box, int64_t now_us, bool missed) {
    if (!movie->pixels) {
        movie->pixels = calloc(FRAME_SIZE, ROW_BYTES);
        movie->texture =
            SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, FRAME_SIZE, FRAME_SIZE);
    }
    if (movie->texture && bpk_animation_draw(movie->chart, movie->loader, now_us, missed ? BPK_DRAW_MISS : 0,
                                             movie->pixels, FRAME_SIZE, FRAME_SIZE, NULL) == BPK_OK) {
        SDL_UpdateTexture(movie->texture, NULL, movie->pixels, ROW_BYTES);
        draw_picture(renderer, movie->texture, box);
    }
}

void animation_close(animation *movie) {
    texture_close(&movie->texture);
    free(movie->pixels);
}
