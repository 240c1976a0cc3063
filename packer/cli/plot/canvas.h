/* Rectangles and text on opaque RGBA8 pixels. Colours are 0xRRGGBB, and whatever falls outside is clipped. */
#ifndef BMSPACK_CLI_CANVAS_H
#define BMSPACK_CLI_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

/* The distance between lines of text at scale 1. Capitals and digits take the top CANVAS_DIGIT_HEIGHT of it. */
#define CANVAS_LINE_HEIGHT 10
#define CANVAS_DIGIT_HEIGHT 7

typedef struct canvas {
    uint8_t *rgba; /* top row first; the caller frees it */
    int width, height;
} canvas;

/* Returns false if there is no memory. */
bool canvas_create(canvas *target, int width, int height, uint32_t color);

void canvas_fill(canvas *target, int left, int top, int width, int height, uint32_t color);

/* Mixes the colour into a row of pixels, each by its share out of 255. */
void canvas_blend_row(canvas *target, int left, int y, const uint8_t *shares, int width, uint32_t color);

/* Draws one line of printable ASCII in a small built-in font, and returns the x at which it ends. */
int canvas_text(canvas *target, int left, int top, int scale, uint32_t color, const char *text);

/* At scale 1. */
int canvas_text_width(const char *text);

#endif
