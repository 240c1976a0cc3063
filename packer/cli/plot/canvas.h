/* Rectangles and text on opaque RGBA8 pixels. Colours are 0xRRGGBB, and whatever falls outside is clipped. */
#ifndef BPKI_CLI_PLOT_CANVAS_H
#define BPKI_CLI_PLOT_CANVAS_H

#include "packer/os/fonts.h"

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

/* Draws one line of printable ASCII in a small built-in font, and returns the x at which it ends. */
int canvas_text(canvas *target, int left, int top, int scale, uint32_t color, const char *text);

/* At scale 1. */
int canvas_text_width(const char *text);

/* ---- A song's own text, in the system's fonts. */

typedef struct text_pen {
    canvas *target;
    os_fonts *fonts; /* NULL for the canvas's own, which has only ASCII */
    int x, baseline;
    int size;              /* of an em, in pixels */
    int right;             /* a text that would pass this is cut short */
    int32_t first_undrawn; /* a character that was drawn as '?', or 0 */
} text_pen;

/* Draws UTF-8, and moves the pen on. */
void pen_write(text_pen *pen, uint32_t color, const char *text);

bool has_hangul(const char *text);

#endif
