/* Rectangles and pictures. Colours are 0xRRGGBB. */
#ifndef PLAYER_DRAW_H
#define PLAYER_DRAW_H

#include "text.h"

#include <bmspack/song.h>

enum { SCREEN_WIDTH = 1024, SCREEN_HEIGHT = 600 };
enum { BLACK = 0x000000, DARK = 0x14151C, DIM = 0x30333F, GREY = 0x9AA0B0, WHITE = 0xF2F2F2 };
enum { BLUE = 0x4A9BFF, RED = 0xFF4545, YELLOW = 0xFFE04A, PINK = 0xFF4FE1, GREEN = 0x4ADE80 };

void draw_box(SDL_Renderer *renderer, SDL_Rect box, uint32_t color);

/* Fills as much of `box` as the picture's shape allows. A NULL picture draws nothing. */
void draw_picture(SDL_Renderer *renderer, SDL_Texture *picture, SDL_Rect box);

/* Shows the frame, and starts the next. */
void draw_present(SDL_Renderer *renderer);

/* Returns NULL if it fails, or if `image` is no image. */
SDL_Texture *texture_from_pack(SDL_Renderer *renderer, const bpk_pack *pack, bpk_file_id image);

/* Takes NULL too. */
void texture_close(SDL_Texture **texture);

#endif
