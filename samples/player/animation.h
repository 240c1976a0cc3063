/* The background animation. */
#ifndef PLAYER_ANIMATION_H
#define PLAYER_ANIMATION_H

#include "draw.h"

/* Start with the first two set and the rest zero. */
typedef struct animation {
    const bpk_chart *chart;
    const bpk_loader *loader;
    uint8_t *pixels;
    SDL_Texture *texture;
} animation;

void animation_draw(animation *movie, SDL_Renderer *renderer, SDL_Rect box, int64_t now_us, bool missed);
void animation_close(animation *movie);

#endif
