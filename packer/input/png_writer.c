/* Writing a PNG, through stb_image_write. */
#include "packer/input/png_writer.h"

#include "chunkspec/base/deflate.h"

#define PNG_LEVEL 6

/* In place of stb's own, which is slower and far weaker. Gives malloc's memory, or NULL. */
static inline unsigned char *compress_rows(const unsigned char *rows, int size, int *compressed_size, int quality) {
    (void)quality;
    byte_buffer stream = {0};
    put_bytes(&stream, "\x78\x9C", 2);
    bool fits = bpki_deflate(&stream, rows, (size_t)size, (size_t)size + (size_t)size / 8 + 64, PNG_LEVEL);
    uint32_t checksum = bpki_adler32(rows, (size_t)size);
    for (int shift = 24; shift >= 0; shift -= 8) {
        put_u8(&stream, (uint8_t)(checksum >> shift));
    }
    if (!fits || stream.failed) {
        bpki_buffer_free(&stream);
    }
    *compressed_size = (int)stream.size;
    return stream.data;
}

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_rows
#include <stb_image_write.h>

typedef struct png_output {
    byte_sink sink;
    bpk_result result;
    bpk_error *error;
} png_output;

static void take_png(void *user, void *data, int size) {
    png_output *output = user;
    if (output->result == BPK_OK) {
        output->result = output->sink.take(output->sink.user, data, (size_t)size, output->error);
    }
}

bpk_result bpki_send_png(const uint8_t *rgba, uint32_t width, uint32_t height, byte_sink sink, bpk_error *error) {
    png_output output = {sink, BPK_OK, error};
    bool written = stbi_write_png_to_func(take_png, &output, (int)width, (int)height, 4, rgba, 0);
    return written ? output.result : FAIL_MEMORY(error);
}
