#include "packer/os/fonts.h"

#include <stdlib.h>

#ifdef BPK_HAVE_FONTS
#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

const char os_fonts_remedy[] = "install one, such as Noto Sans CJK";

struct os_fonts {
    FcConfig *config;
    FcFontSet *best_first;
    FT_Library library;
    FT_Face *faces; /* for each of those, once it is needed */
};

static FcFontSet *sort_fonts(FcConfig *config, bool prefers_korean) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)(prefers_korean ? "sans-serif:lang=ko" : "sans-serif:lang=ja"));
    if (!wanted) {
        return NULL;
    }
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcFontSet *sorted = FcFontSort(config, wanted, FcTrue, NULL, &result);
    FcPatternDestroy(wanted);
    return sorted;
}

os_fonts *os_fonts_open(bool prefers_korean) {
    os_fonts *fonts = calloc(1, sizeof *fonts);
    if (!fonts) {
        return NULL;
    }
    fonts->config = FcInitLoadConfigAndFonts();
    if (fonts->config) {
        fonts->best_first = sort_fonts(fonts->config, prefers_korean);
    }
    if (fonts->best_first && fonts->best_first->nfont > 0 && FT_Init_FreeType(&fonts->library) == 0) {
        fonts->faces = calloc((size_t)fonts->best_first->nfont, sizeof(FT_Face));
    }
    if (!fonts->faces) {
        os_fonts_close(fonts);
        return NULL;
    }
    return fonts;
}

void os_fonts_close(os_fonts *fonts) {
    if (!fonts) {
        return;
    }
    /* This closes the faces too. */
    if (fonts->library) {
        FT_Done_FreeType(fonts->library);
    }
    if (fonts->best_first) {
        FcFontSetDestroy(fonts->best_first);
    }
    if (fonts->config) {
        FcConfigDestroy(fonts->config);
    }
    free(fonts->faces);
    free(fonts);
}

/* Returns NULL if the font lacks the character, or cannot be opened. */
static FT_Face face_with(os_fonts *fonts, int number, int32_t character) {
    const FcPattern *font = fonts->best_first->fonts[number];
    FcCharSet *characters;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
        !FcCharSetHasChar(characters, (FcChar32)character)) {
        return NULL;
    }
    FcChar8 *path;
    int index = 0;
    if (!fonts->faces[number] && FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(font, FC_INDEX, 0, &index);
        FT_New_Face(fonts->library, (const char *)path, index, &fonts->faces[number]);
    }
    return fonts->faces[number];
}

bool os_fonts_draw(os_fonts *fonts, int32_t character, int size, os_glyph *glyph) {
    for (int i = 0; i < fonts->best_first->nfont; i++) {
        FT_Face face = face_with(fonts, i, character);
        if (!face || FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size) != 0 ||
            FT_Load_Char(face, (FT_ULong)character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0 ||
            face->glyph->bitmap.pixel_mode != FT_PIXEL_MODE_GRAY) {
            continue;
        }
        const FT_Bitmap *bitmap = &face->glyph->bitmap;
        *glyph = (os_glyph){.coverage = bitmap->buffer,
                            .width = (int)bitmap->width,
                            .height = (int)bitmap->rows,
                            .pitch = bitmap->pitch,
                            .left = face->glyph->bitmap_left,
                            .top = face->glyph->bitmap_top,
                            .advance = (int)((face->glyph->advance.x + 32) / 64)};
        return true;
    }
    return false;
}
#else
const char os_fonts_remedy[] = "build bmspack with fontconfig and FreeType";

os_fonts *os_fonts_open(bool prefers_korean) {
    (void)prefers_korean;
    return NULL;
}

void os_fonts_close(os_fonts *fonts) {
    (void)fonts;
}

bool os_fonts_draw(os_fonts *fonts, int32_t character, int size, os_glyph *glyph) {
    (void)fonts;
    (void)character;
    (void)size;
    (void)glyph;
    return false;
}
#endif
