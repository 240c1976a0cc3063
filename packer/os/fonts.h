/* The system's fonts, for the command's pictures: through fontconfig and FreeType, or on Windows through GDI. */
#ifndef BPKI_OS_FONTS_H
#define BPKI_OS_FONTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct os_fonts os_fonts;

/* Japanese and Korean share characters and draw them differently. Returns NULL if there is no font, or this build has
 * no font library. */
os_fonts *os_fonts_open(bool prefers_korean);

/* What a user can do about a character that no font has. */
extern const char os_fonts_remedy[];

/* Takes NULL too. */
void os_fonts_close(os_fonts *fonts);

typedef struct os_glyph {
    const uint8_t *coverage; /* 0 to 255, top row first; it lasts until the next call */
    int width, height, pitch;
    int left, top; /* of its top left pixel: right of the pen, and above the baseline */
    int advance;
} os_glyph;

/* Draws with the first font that has the character. `size` is the em's, in pixels. Returns false if none has it. */
bool os_fonts_draw(os_fonts *fonts, int32_t character, int size, os_glyph *glyph);

#endif
