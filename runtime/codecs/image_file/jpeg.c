#include "runtime/codecs/image_file/jpeg.h"

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h names FILE */

#include <jpeglib.h>

#include <jerror.h>

typedef struct jpeg_job {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    jmp_buf way_out;
} jpeg_job;

/* libjpeg's own handlers print, and then exit. */
static void give_up(j_common_ptr decoder) {
    longjmp(((jpeg_job *)decoder->client_data)->way_out, 1);
}

/* Stray bytes before a marker cost no pixel. */
static void give_up_on_warning(j_common_ptr decoder, int level) {
    if (level < 0 && decoder->err->msg_code != JWRN_EXTRANEOUS_DATA) {
        give_up(decoder);
    }
}

static bool decode_rows(j_decompress_ptr decoder, uint32_t width, uint32_t height, uint8_t *pixels) {
    jpeg_read_header(decoder, TRUE);
    if (decoder->image_width != width || decoder->image_height != height) {
        return false;
    }
    decoder->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < height) {
        JSAMPROW row = pixels + (size_t)decoder->output_scanline * width * 4;
        jpeg_read_scanlines(decoder, &row, 1);
    }
    return true;
}

/* The job lies in the caller's frame, since what changes in this one is lost in a longjmp(). */
static bool run_job(jpeg_job *job, byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels) {
    if (setjmp(job->way_out)) {
        return false;
    }
    jpeg_create_decompress(&job->decoder);
    jpeg_mem_src(&job->decoder, file.at, (unsigned long)file.left);
    return decode_rows(&job->decoder, width, height, pixels);
}

bool bpki_jpeg_decode(byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels) {
    if (file.left < 2 || memcmp(file.at, "\xFF\xD8", 2) != 0) {
        return false;
    }
    jpeg_job job = {.decoder.client_data = &job};
    job.decoder.err = jpeg_std_error(&job.errors);
    job.errors.error_exit = give_up;
    job.errors.emit_message = give_up_on_warning;
    bool decoded = run_job(&job, file, width, height, pixels);
    jpeg_destroy_decompress(&job.decoder);
    return decoded;
}
