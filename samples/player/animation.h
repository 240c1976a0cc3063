/* The background animation. */
#ifndef PLAYER_ANIMATION_H
#define PLAYER_ANIMATION_H

#include "draw.h"

/* Start with the first three set and the rest zero. The loader needs BPK_LOADER_TRANSPARENT_LAYERS. */
typedef struct animation {
    const bpk_pack *pack;
    const bpk_chart *chart;
    const bpk_loader *loader;
    struct {
        bpk_file_id file; /* that the texture shows */
        SDL_Texture *texture;
    } layers[BPK_LAYER_MISS + 1];
} animation;

/* `box` is a square. */
void animation_draw(animation *movie, SDL_Renderer *renderer, SDL_Rect box, int64_t now_us, bool missed);
void animation_close(animation *movie);

#endif
