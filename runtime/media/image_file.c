#include "runtime/media/image_file.h"

#include <limits.h>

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
#include <stb_image.h>

bool bpki_image_file_size(byte_cursor file, uint32_t *width, uint32_t *height) {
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
        return FAIL(error, BPK_ERROR_CORRUPT, "the image's header is damaged");
    }
    int columns, rows, components;
    stbi_uc *decoded = stbi_load_from_memory(file.at, (int)file.left, &columns, &rows, &components, 4);
    bool fits = decoded && (uint32_t)columns == width && (uint32_t)rows == height;
    if (fits) {
        memcpy(pixels, decoded, (size_t)width * height * 4);
    }
    stbi_image_free(decoded);
    const char *reason = decoded ? NULL : stbi_failure_reason();
    if (reason && strcmp(reason, "outofmem") == 0) {
        return FAIL_MEMORY(error);
    }
    return fits ? BPK_OK : FAIL(error, BPK_ERROR_CORRUPT, "the image is damaged or cut short");
}
