#include "packer/cli/plot/canvas.h"

#include "packer/song/base/text.h"

#include <stb/stb_easy_font.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* The vertex layout that stb_easy_font writes. Each four make one stroke, from its top left corner clockwise. */
typedef struct font_vertex {
    float x, y, z;
    uint8_t color[4];
} font_vertex;

enum { MAX_GLYPH_STROKES = 32 };

bool canvas_create(canvas *target, int width, int height, uint32_t color) {
    *target = (canvas){malloc((size_t)width * (size_t)height * 4), width, height};
    if (!target->rgba) {
        return false;
    }
    canvas_fill(target, 0, 0, width, height, color);
    return true;
}

static int clamp(int value, int limit) {
    return value < 0 ? 0 : value > limit ? limit : value;
}

void canvas_fill(canvas *target, int left, int top, int width, int height, uint32_t color) {
    const uint8_t pixel[4] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    int right = clamp(left + width, target->width);
    int bottom = clamp(top + height, target->height);
    for (int y = clamp(top, target->height); y < bottom; y++) {
        uint8_t *row = target->rgba + (size_t)y * (size_t)target->width * 4;
        for (int x = clamp(left, target->width); x < right; x++) {
            memcpy(row + (size_t)x * 4, pixel, 4);
        }
    }
}

/* Mixes the colour into a row of pixels, each by its share out of 255. */
static void canvas_blend_row(canvas *target, int left, int y, const uint8_t *shares, int width, uint32_t color) {
    if (y < 0 || y >= target->height) {
        return;
    }
    for (int x = clamp(left, target->width); x < clamp(left + width, target->width); x++) {
        uint8_t *pixel = target->rgba + ((size_t)y * (size_t)target->width + (size_t)x) * 4;
        uint32_t share = shares[x - left];
        for (int channel = 0; channel < 3; channel++) {
            uint32_t ink = color >> (16 - 8 * channel) & 0xFF;
            pixel[channel] = (uint8_t)((ink * share + pixel[channel] * (255 - share) + 127) / 255);
        }
    }
}

int canvas_text(canvas *target, int left, int top, int scale, uint32_t color, const char *text) {
    while (*text && left < target->width) {
        char glyph[2] = {*text++, '\0'};
        font_vertex strokes[MAX_GLYPH_STROKES][4];
        int stroke_count = stb_easy_font_print(0, 0, glyph, NULL, strokes, (int)sizeof strokes);
        for (int i = 0; i < stroke_count; i++) {
            font_vertex from = strokes[i][0], to = strokes[i][2];
            canvas_fill(target, left + (int)from.x * scale, top + (int)from.y * scale, (int)(to.x - from.x) * scale,
                        (int)(to.y - from.y) * scale, color);
        }
        left += stb_easy_font_width(glyph) * scale;
    }
    return left;
}

int canvas_text_width(const char *text) {
    int width = 0;
    while (*text) {
        char glyph[2] = {*text++, '\0'};
        width += stb_easy_font_width(glyph);
    }
    return width;
}

#define REPLACEMENT 0xFFFD
#define ELLIPSIS "..."

static int32_t take_character(byte_cursor *text) {
    utf8proc_int32_t character;
    utf8proc_ssize_t size = utf8proc_iterate(text->at, (utf8proc_ssize_t)text->left, &character);
    take_bytes(text, size > 0 ? (uint64_t)size : 1);
    return size > 0 ? character : REPLACEMENT;
}

bool has_hangul(const char *text) {
    for (byte_cursor rest = text_cursor(text); rest.left > 0;) {
        int32_t character = take_character(&rest);
        if ((character >= 0xAC00 && character <= 0xD7A3) || (character >= 0x1100 && character <= 0x11FF)) {
            return true;
        }
    }
    return false;
}

static void write_built_in(text_pen *pen, uint32_t color, char character) {
    int scale = pen->size >= 2 * CANVAS_LINE_HEIGHT ? 2 : 1;
    int top = pen->baseline - scale * CANVAS_DIGIT_HEIGHT;
    pen->x = canvas_text(pen->target, pen->x, top, scale, color, (char[]){character, '\0'});
}

static void write_character(text_pen *pen, uint32_t color, int32_t character) {
    os_glyph glyph;
    if (pen->fonts && os_fonts_draw(pen->fonts, character, pen->size, &glyph)) {
        for (int row = 0; row < glyph.height; row++) {
            canvas_blend_row(pen->target, pen->x + glyph.left, pen->baseline - glyph.top + row,
                             glyph.coverage + row * glyph.pitch, glyph.width, color);
        }
        pen->x += glyph.advance;
    } else if (character <= '~') {
        write_built_in(pen, color, (char)character);
    } else {
        pen->first_undrawn = pen->first_undrawn ? pen->first_undrawn : character;
        write_character(pen, color, '?');
    }
}

/* Controls are blanks, and what only steers other characters, such as a variation selector, is nothing. */
static void write_if_visible(text_pen *pen, uint32_t color, int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZS) {
        write_character(pen, color, ' ');
    } else if (!utf8proc_get_property(character)->ignorable) {
        write_character(pen, color, character);
    }
}

void pen_write(text_pen *pen, uint32_t color, const char *text) {
    /* Glyphs are set one by one, so a letter and its mark have to be one character. */
    char *composed = (char *)utf8proc_NFC((const utf8proc_uint8_t *)text);
    for (byte_cursor rest = text_cursor(composed ? composed : text); rest.left > 0 && pen->x < pen->right;) {
        if (pen->x + 2 * pen->size > pen->right) {
            for (const char *dot = ELLIPSIS; *dot; dot++) {
                write_character(pen, color, *dot);
            }
            pen->x = pen->right;
        } else {
            write_if_visible(pen, color, take_character(&rest));
        }
    }
    free(composed);
}
