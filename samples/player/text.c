#include "text.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <stdio.h>

static const char *const PATTERNS[] = {"sans-serif", "sans-serif:lang=ja", "sans-serif:lang=ko"};
static const int POINTS[TEXT_SIZE_COUNT] = {16, 24, 36};

static TTF_Font *fonts[SDL_arraysize(PATTERNS)][TEXT_SIZE_COUNT];

static void open_best_match(const char *name, TTF_Font *sizes[TEXT_SIZE_COUNT]) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)name);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    FcChar8 *path;
    int face;
    if (found && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch &&
        FcPatternGetInteger(found, FC_INDEX, 0, &face) == FcResultMatch) {
        for (int size = 0; size < TEXT_SIZE_COUNT; size++) {
            sizes[size] = TTF_OpenFontIndex((const char *)path, POINTS[size], face);
        }
    }
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
}

bool fonts_open(void) {
    if (TTF_Init() != 0) {
        return false;
    }
    for (size_t i = 0; i < SDL_arraysize(PATTERNS); i++) {
        open_best_match(PATTERNS[i], fonts[i]);
    }
    return fonts[0][TEXT_SMALL] != NULL;
}

void fonts_close(void) {
    for (size_t i = 0; i < SDL_arraysize(PATTERNS); i++) {
        for (int size = 0; size < TEXT_SIZE_COUNT; size++) {
            TTF_CloseFont(fonts[i][size]);
        }
    }
    TTF_Quit();
    FcFini();
}

static int count_glyphs(TTF_Font *font, const char *text) {
    int count = 0, left = (int)SDL_strlen(text), length;
    for (FcChar32 letter; (length = FcUtf8ToUcs4((const FcChar8 *)text, &letter, left)) > 0; left -= length) {
        count += TTF_GlyphIsProvided32(font, letter) != 0;
        text += length;
    }
    return count;
}

static TTF_Font *font_with_most_glyphs(const char *text, text_size size) {
    TTF_Font *best = fonts[0][size];
    for (size_t i = 1; i < SDL_arraysize(PATTERNS); i++) {
        if (fonts[i][size] && count_glyphs(fonts[i][size], text) > count_glyphs(best, text)) {
            best = fonts[i][size];
        }
    }
    return best;
}

void draw_text(SDL_Renderer *renderer, int x, int y, text_size size, uint32_t color, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    SDL_Color ink = {(Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color, 255};
    SDL_Surface *line = TTF_RenderUTF8_Blended(font_with_most_glyphs(text, size), text, ink);
    if (line) {
        SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, line);
        SDL_RenderCopy(renderer, texture, NULL, &(SDL_Rect){x, y, line->w, line->h});
        SDL_DestroyTexture(texture);
        SDL_FreeSurface(line);
    }
}
