/* Writing a PNG, through stb_image_write. */
#include "packer/input/png_writer.h"

#include "chunkspec/base/error.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_WRITE_NO_STDIO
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
