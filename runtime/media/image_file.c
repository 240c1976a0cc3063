#include "runtime/media/image_file.h"

#include <limits.h>
#include <stdlib.h>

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
#include <stb_image.h>

bool bpki_image_file_size(byte_cursor file, uint32_t *width, uint32_t *height) {
    budget.allowance = BASE_ALLOWANCE;
    budget.ran_out = false;
    int columns = 0, rows = 0, components;
    bool known = file.left <= INT_MAX && stbi_info_from_memory(file.at, (int)file.left, &columns, &rows, &components);
    *width = (uint32_t)columns;
    *height = rows < 0 ? 0 - (uint32_t)rows : (uint32_t)rows; /* A top-down BMP reports a negative height. */
    return known && columns > 0 && rows != 0;
}

bpk_result bpki_image_file_decode(byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels,
                                  bpk_error *error) {
    uint32_t stated_width, stated_height;
    if (!bpki_image_file_size(file, &stated_width, &stated_height) || stated_width != width ||
        stated_height != height) {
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
