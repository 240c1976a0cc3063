#include "packer/cli/plot/lettering.h"

#include "packer/song/base/text.h"

#include <stdlib.h>
#include <utf8proc.h>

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
