/* Text in the system's own fonts, which fontconfig finds. */
#ifndef PLAYER_TEXT_H
#define PLAYER_TEXT_H

#include <SDL.h>
#include <stdbool.h>

typedef enum text_size { TEXT_SMALL, TEXT_LARGE, TEXT_HUGE, TEXT_SIZE_COUNT } text_size;

/* Returns false if the system has no font. Close the fonts either way. */
bool fonts_open(void);
void fonts_close(void);

/* Takes printf's formats. The colour is 0xRRGGBB. */
void draw_text(SDL_Renderer *renderer, int x, int y, text_size size, uint32_t color, const char *format, ...)
    SDL_PRINTF_VARARG_FUNC(6);

#endif
