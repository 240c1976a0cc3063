#include "packer/cli/plot/canvas.h"

#include <stb/stb_easy_font.h>
#include <stdlib.h>
#include <string.h>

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

void canvas_blend_row(canvas *target, int left, int y, const uint8_t *shares, int width, uint32_t color) {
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
