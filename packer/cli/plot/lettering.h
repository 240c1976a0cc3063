/* A song's own text on a canvas, in the system's fonts. */
#ifndef BMSPACK_CLI_PLOT_LETTERING_H
#define BMSPACK_CLI_PLOT_LETTERING_H

#include "packer/cli/plot/canvas.h"
#include "packer/os/fonts.h"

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
