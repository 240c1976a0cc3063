#include "runtime/codecs/image_file/stb.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* What stb_image needs whatever the image, with room to spare. */
#define BASE_ALLOWANCE (1u << 20)

/* stb_image's hooks take no context, so the call under way keeps its own here. */
static _Thread_local struct {
    uint64_t allowance; /* for one allocation: stb_image believes the lengths in a PNG, however small the file */
    bool ran_out;
} budget;

/* New memory is zeroed, since stb_image hands out whatever pixels a short TGA or JPEG leaves unwritten. */
static inline void *reallocate_for_stb(void *memory, size_t size) {
    if (size > budget.allowance) {
        return NULL;
    }
    void *given = memory ? realloc(memory, size ? size : 1) : calloc(size ? size : 1, 1);
    budget.ran_out |= !given;
    return given;
}

/* stb_image copies a PNG's first data chunk to NULL if it is empty, which memcpy() does not allow. */
static inline void *copy_for_stb(void *to, const void *from, size_t size) {
    return size ? memcpy(to, from, size) : to;
}

/* Compiled in privately, so that it cannot clash with a game's own copy or be changed by that copy's settings. */
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_GIF
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) reallocate_for_stb(NULL, size)
#define STBI_REALLOC(memory, size) reallocate_for_stb(memory, size)
#define STBI_FREE(memory) free(memory)
#undef memcpy
#define memcpy copy_for_stb
#include <stb_image.h>
#undef memcpy

/* Each table is a byte that names it, 16 counts, and as many symbols as those add up to. As in stb_image, the last
 * may run past the end of its segment. */
static bool huffman_tables_fit(byte_cursor in, int64_t length) {
    while (length > 0 && in.left > 0) {
        take_u8(&in);
        uint32_t symbols = 0;
        for (int i = 0; i < 16; i++) {
            symbols += take_u8(&in);
        }
        if (symbols > 256) {
            return false;
        }
        take_bytes(&in, symbols);
        length -= 17 + symbols;
    }
    return true;
}

/* stb_image before 2.28 overwrites its own pointers when a JPEG has a Huffman table of more than 256 symbols. */
static bool is_jpeg_that_overflows(byte_cursor in) {
    enum { HUFFMAN_TABLES = 0xC4, FIRST_RESTART = 0xD0, START_OF_IMAGE = 0xD8, END_OF_IMAGE = 0xD9, ESCAPE = 0xFF };
    if (in.left == 0 || in.at[0] != ESCAPE) {
        return false;
    }
    for (const uint8_t *escape; in.left > 0 && (escape = memchr(in.at, ESCAPE, in.left));) {
        take_bytes(&in, (size_t)(escape - in.at) + 1);
        uint8_t marker = in.left ? in.at[0] : END_OF_IMAGE;
        if (marker == END_OF_IMAGE) {
            break;
        }
        if (marker == 0 || marker == ESCAPE || (marker >= FIRST_RESTART && marker <= START_OF_IMAGE)) {
            continue;
        }
        take_u8(&in);
        int64_t length = take_u8(&in) * 256;
        length += take_u8(&in) - 2;
        if (marker == HUFFMAN_TABLES && !huffman_tables_fit(in, length)) {
            return true;
        }
        take_bytes(&in, (uint64_t)length);
    }
    return false;
}

bool bpki_stb_size(byte_cursor file, uint32_t *width, uint32_t *height) {
    budget.allowance = BASE_ALLOWANCE;
    budget.ran_out = false;
    int columns = 0, rows = 0, components;
    bool known = file.left <= INT_MAX && !is_jpeg_that_overflows(file) &&
                 stbi_info_from_memory(file.at, (int)file.left, &columns, &rows, &components);
    *width = (uint32_t)columns;
    *height = rows < 0 ? 0 - (uint32_t)rows : (uint32_t)rows; /* A top-down BMP reports a negative height. */
    return known && columns > 0 && rows != 0;
}

bpk_result bpki_stb_decode(byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels, bpk_error *error) {
    uint32_t stated_width, stated_height;
    if (!bpki_stb_size(file, &stated_width, &stated_height) || stated_width != width || stated_height != height) {
        return budget.ran_out ? FAIL_MEMORY(error) : FAIL(error, BPK_ERROR_CORRUPT, "the image's header is damaged");
    }
    /* A pixel takes at most 8 bytes, JPEG pads each side by up to 32, and buffers grow by doubling. */
    budget.allowance += 4 * (8 * (width + 32ull) * (height + 32ull) + file.left);
    int columns, rows, components;
    stbi_uc *decoded = stbi_load_from_memory(file.at, (int)file.left, &columns, &rows, &components, 4);
    bool fits = decoded && (uint32_t)columns == width && (uint32_t)rows == height;
    if (fits) {
        memcpy(pixels, decoded, (size_t)width * height * 4);
    }
    stbi_image_free(decoded);
    if (!decoded && budget.ran_out) {
        return FAIL_MEMORY(error);
    }
    return fits ? BPK_OK : FAIL(error, BPK_ERROR_CORRUPT, "the image is damaged or cut short");
}
