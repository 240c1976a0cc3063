#include "packer/os/fonts.h"

#include "chunkspec/base/buffer.h"

#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* GGO_GRAY8_BITMAP counts from 0 to this. */
#define FULL_COVERAGE 64
#define NO_GLYPH 0xFFFF

typedef struct font_choice {
    const wchar_t *name;
    BYTE charset; /* by which GDI picks another font if that one is not installed */
} font_choice;

/* Every Windows since 10 has these, whatever its language. */
static const font_choice japanese = {L"Yu Gothic UI", SHIFTJIS_CHARSET}, korean = {L"Malgun Gothic", HANGUL_CHARSET},
                         others[] = {{L"Microsoft YaHei", GB2312_CHARSET},
                                     {L"Segoe UI", ANSI_CHARSET},
                                     {L"Segoe UI Symbol", ANSI_CHARSET}};

#define FONT_COUNT (2 + COUNT_OF(others))

const char os_fonts_remedy[] = "add the fonts of its language to Windows";

struct os_fonts {
    HDC context;
    font_choice best_first[FONT_COUNT];
    byte_buffer coverage;
};

os_fonts *os_fonts_open(bool prefers_korean) {
    os_fonts *fonts = calloc(1, sizeof *fonts);
    if (!fonts) {
        return NULL;
    }
    fonts->context = CreateCompatibleDC(NULL);
    if (!fonts->context) {
        free(fonts);
        return NULL;
    }
    fonts->best_first[0] = prefers_korean ? korean : japanese;
    fonts->best_first[1] = prefers_korean ? japanese : korean;
    memcpy(&fonts->best_first[2], others, sizeof others);
    return fonts;
}

void os_fonts_close(os_fonts *fonts) {
    if (fonts) {
        DeleteDC(fonts->context);
        bpki_buffer_free(&fonts->coverage);
        free(fonts);
    }
}

static bool draw_with_selected(os_fonts *fonts, wchar_t character, os_glyph *glyph) {
    static const MAT2 unchanged = {.eM11.value = 1, .eM22.value = 1};
    const UINT format = GGO_GRAY8_BITMAP | GGO_GLYPH_INDEX;
    WORD index;
    if (GetGlyphIndicesW(fonts->context, &character, 1, &index, GGI_MARK_NONEXISTING_GLYPHS) != 1 ||
        index == NO_GLYPH) {
        return false;
    }
    GLYPHMETRICS metrics;
    DWORD size = GetGlyphOutlineW(fonts->context, index, format, &metrics, 0, NULL, &unchanged);
    if (size == GDI_ERROR) {
        return false;
    }
    *glyph = (os_glyph){.advance = metrics.gmCellIncX};
    /* A blank has no bitmap. */
    if (size == 0) {
        return true;
    }
    uint8_t *coverage = bpki_buffer_reserve(&fonts->coverage, size);
    if (!coverage ||
        GetGlyphOutlineW(fonts->context, index, format, &metrics, size, coverage, &unchanged) == GDI_ERROR) {
        return false;
    }
    for (DWORD i = 0; i < size; i++) {
        coverage[i] = (uint8_t)(coverage[i] * UINT8_MAX / FULL_COVERAGE);
    }
    glyph->coverage = coverage;
    glyph->width = (int)metrics.gmBlackBoxX;
    glyph->pitch = (glyph->width + 3) / 4 * 4;
    glyph->height = (int)min(metrics.gmBlackBoxY, size / (DWORD)glyph->pitch);
    glyph->left = metrics.gmptGlyphOrigin.x;
    glyph->top = metrics.gmptGlyphOrigin.y;
    return true;
}

bool os_fonts_draw(os_fonts *fonts, int32_t character, int size, os_glyph *glyph) {
    bool is_drawn = false;
    /* GDI looks up only what one unit of UTF-16 holds. */
    for (size_t i = 0; i < FONT_COUNT && character <= 0xFFFF && !is_drawn; i++) {
        const font_choice *choice = &fonts->best_first[i];
        HFONT font = CreateFontW(-size, 0, 0, 0, FW_NORMAL, FALSE, FALSE, FALSE, choice->charset, OUT_OUTLINE_PRECIS,
                                 CLIP_DEFAULT_PRECIS, ANTIALIASED_QUALITY, FF_SWISS, choice->name);
        if (font) {
            HGDIOBJ before = SelectObject(fonts->context, font);
            is_drawn = draw_with_selected(fonts, (wchar_t)character, glyph);
            SelectObject(fonts->context, before);
            DeleteObject(font);
        }
    }
    return is_drawn;
}
