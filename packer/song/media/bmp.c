/* BMP files. Most are plain rows of pixels behind some header or other: those are stored once, with the layout that the
 * header comes to. The rest are stored as they came, and in a form that the runtime reads. */
#include "packer/song/media/store.h"
#include "runtime/codecs/image_file.h"
#include "runtime/codecs/raster.h"

#include <stdlib.h>

#define FILE_HEADER_SIZE 14u
#define OS2_HEADER_SIZE 12u
#define OS2_V2_HEADER_SIZE 64u
#define V4_HEADER_SIZE 108u

enum bmp_compression { BMP_PLAIN, BMP_RLE8, BMP_RLE4, BMP_MASKS, BMP_ALPHA_MASKS = 6 };

typedef struct bmp_header {
    uint32_t width, height, compression;
    uint32_t masks[4];
    raster_layout layout;
} bmp_header;

/* The pixels' stated offset bounds the palette better than its stated length does, and stands in for it. */
static void place_palette(bmp_header *bmp, uint32_t stated_count, size_t file_size) {
    raster_layout *layout = &bmp->layout;
    uint32_t most = layout->bits <= 8 ? 1u << layout->bits : 0;
    if (layout->pixel_offset < layout->palette_offset + (most ? layout->palette_entry_size : 0) ||
        layout->pixel_offset > file_size) {
        uint32_t count = stated_count && stated_count <= 256 ? stated_count : most;
        layout->pixel_offset = layout->palette_offset + count * layout->palette_entry_size;
    }
    uint32_t room = (layout->pixel_offset - layout->palette_offset) / layout->palette_entry_size;
    layout->palette_count = room < most ? room : most;
    if (most == 0) {
        layout->palette_offset = layout->palette_entry_size = 0;
    }
}

static bool parse_header(byte_cursor file, bmp_header *bmp) {
    byte_cursor in = file;
    take_bytes(&in, 10);
    uint32_t pixel_offset = take_u32(&in), header_size = take_u32(&in);
    if (in.failed || header_size < OS2_HEADER_SIZE || header_size > 1024 || header_size - 4 > in.left) {
        return false;
    }
    bool is_os2 = header_size == OS2_HEADER_SIZE;
    byte_cursor fields = cursor_over(in.at, header_size - 4); /* Those that a short header lacks read as 0. */
    bmp->width = is_os2 ? take_u16(&fields) : take_u32(&fields);
    uint32_t height = is_os2 ? take_u16(&fields) : take_u32(&fields);
    take_u16(&fields);
    bmp->layout = (raster_layout){
        take_u16(&fields), height > INT32_MAX, pixel_offset, FILE_HEADER_SIZE + header_size, 0, is_os2 ? 3 : 4};
    bmp->height = bmp->layout.top_down ? 0 - height : height;
    bmp->compression = take_u32(&fields);
    take_bytes(&fields, 12);
    uint32_t palette_count = take_u32(&fields);
    if ((bmp->compression == BMP_MASKS || bmp->compression == BMP_ALPHA_MASKS) && header_size != OS2_V2_HEADER_SIZE) {
        uint32_t mask_count = header_size >= 56 || bmp->compression == BMP_ALPHA_MASKS ? 4 : 3;
        take_bytes(&in, 36);
        for (uint32_t i = 0; i < mask_count; i++) {
            bmp->masks[i] = take_u32(&in);
        }
        bmp->layout.palette_offset += header_size == 40 ? 4 * mask_count : 0;
        bmp->compression = BMP_MASKS;
    } else if (bmp->compression == BMP_PLAIN && bmp->layout.bits == 16) {
        *bmp = (bmp_header){bmp->width, bmp->height, BMP_MASKS, {0x7C00, 0x03E0, 0x001F, 0}, bmp->layout};
    }
    place_palette(bmp, palette_count, file.left);
    return !in.failed && bmp->layout.pixel_offset <= file.left;
}

/* Stores the first `kept` bytes of the file, and then `size` zeroes for the caller to fill, as the media. */
static uint8_t *start_copy(const store_job *job, size_t kept, size_t size, byte_buffer *copy) {
    put_bytes(copy, job->original.at, kept);
    uint8_t *room = buffer_extend(copy, size);
    return room ? memset(room, 0, size) : NULL;
}

static bpk_result finish_copy(const store_job *job, byte_buffer *copy) {
    bpki_add_media(job->file, buffer_cursor(copy), job_level(job));
    bpki_add_original(job->file, job->original, job_level(job));
    bpk_result result = buffer_result(copy, job->error);
    bpki_buffer_free(copy);
    return result;
}

static bpk_result store_plain(const store_job *job, const bmp_header *bmp) {
    size_t size = job->original.left, stride = (size_t)raster_stride(bmp->width, bmp->layout.bits);
    job->file->record.parameters.raster = bmp->layout;
    if (bpki_raster_fits(&bmp->layout, bmp->width, bmp->height, size)) {
        bpki_add_media(job->file, job->original, job_level(job));
        return BPK_OK;
    }
    if (bmp->height == 1 || !bpki_raster_fits(&bmp->layout, bmp->width, bmp->height, size + stride)) {
        bool has_valid_depth = bpki_raster_fits(&bmp->layout, bmp->width, bmp->height, SIZE_MAX);
        return FAIL(job->error, BPK_ERROR_SOURCE, "%s",
                    has_valid_depth ? "the BMP is cut short" : "the BMP has an impossible colour depth");
    }
    byte_buffer copy = {0};
    start_copy(job, size, stride, &copy);
    job->file->mended = "the BMP lacks the end of its last row, which is filled in";
    return finish_copy(job, &copy);
}

/* Expands runs to one byte for each pixel. Returns false if the data ends before the picture does. */
static bool expand_runs(byte_cursor in, const bmp_header *bmp, uint8_t *rows) {
    size_t stride = (size_t)raster_stride(bmp->width, 8);
    bool has_nibbles = bmp->compression == BMP_RLE4;
    for (uint64_t x = 0, y = 0; y < bmp->height;) {
        uint32_t count = take_u8(&in);
        const uint8_t *values = take_bytes(&in, 1);
        bool is_literal = values && count == 0 && *values > 2;
        if (is_literal) {
            count = *values;
            uint32_t size = has_nibbles ? (count + 1) / 2 : count;
            values = take_bytes(&in, size + size % 2);
        }
        if (!values || (count == 0 && *values == 1)) {
            return values || (y + 1 == bmp->height && x >= bmp->width);
        }
        if (count == 0) { /* the end of a row, or a jump */
            x = *values ? x + take_u8(&in) : 0;
            y += *values ? take_u8(&in) : 1;
        }
        for (uint32_t i = 0; i < count && x < bmp->width; i++, x++) {
            uint8_t value = values[!is_literal ? 0 : has_nibbles ? i / 2 : i];
            rows[y * stride + x] = (uint8_t)(!has_nibbles ? value : i % 2 ? value & 15 : value >> 4);
        }
    }
    return true;
}

static bpk_result store_runs(const store_job *job, const bmp_header *bmp) {
    raster_layout *layout = &job->file->record.parameters.raster;
    *layout = bmp->layout;
    layout->bits = 8;
    byte_cursor runs = job->original;
    take_bytes(&runs, layout->pixel_offset);
    byte_buffer copy = {0};
    uint8_t *rows = start_copy(job, layout->pixel_offset, (size_t)raster_stride(bmp->width, 8) * bmp->height, &copy);
    if (rows && !expand_runs(runs, bmp, rows)) {
        bpki_buffer_free(&copy);
        return FAIL(job->error, BPK_ERROR_SOURCE, "the BMP is cut short");
    }
    return finish_copy(job, &copy);
}

/* Some programs declare an alpha mask and leave every alpha 0. Nobody ships an invisible picture, so it is opaque. */
static bool uses_alpha(const store_job *job, const bmp_header *bmp) {
    unsigned size = bmp->layout.bits / 8;
    for (size_t y = 0; y < bmp->height && bmp->masks[3]; y++) {
        const uint8_t *row =
            job->original.at + bmp->layout.pixel_offset + y * raster_stride(bmp->width, bmp->layout.bits);
        for (size_t x = 0; x < bmp->width; x++) {
            if (load_little_endian(row + x * size, size) & bmp->masks[3]) {
                return true;
            }
        }
    }
    return false;
}

/* The same pixels behind the one header that stb_image is sure to read right. */
static void rewrite_masked(const store_job *job, const bmp_header *bmp, byte_buffer *out) {
    uint8_t header[FILE_HEADER_SIZE + V4_HEADER_SIZE] = {'B', 'M', [26] = 1};
    store_little_endian(header + 10, sizeof header, 4);
    store_little_endian(header + 14, V4_HEADER_SIZE, 4);
    store_little_endian(header + 18, bmp->width, 4);
    store_little_endian(header + 22, bmp->layout.top_down ? 0 - bmp->height : bmp->height, 4);
    store_little_endian(header + 28, bmp->layout.bits, 2);
    store_little_endian(header + 30, BMP_MASKS, 4);
    for (size_t i = 0, count = uses_alpha(job, bmp) ? 4 : 3; i < count; i++) {
        store_little_endian(header + 54 + 4 * i, bmp->masks[i], 4);
    }
    put_bytes(out, header, sizeof header);
    put_bytes(out, job->original.at + bmp->layout.pixel_offset, job->original.left - bmp->layout.pixel_offset);
}

static bpk_result store_masked(const store_job *job, const bmp_header *bmp) {
    uint64_t row_size = (uint64_t)bmp->width * bmp->layout.bits / 8;
    if (bmp->layout.pixel_offset + raster_stride(bmp->width, bmp->layout.bits) * (bmp->height - 1) + row_size >
        job->original.left) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "the BMP is cut short");
    }
    size_t size = (size_t)job->file->decoded_size;
    byte_buffer copy = {0};
    rewrite_masked(job, bmp, &copy);
    uint8_t *right = bpki_allocate(NULL, 2, size, job->error);
    bpk_result result = right && !copy.failed ? bpki_image_file_decode(NULL, buffer_cursor(&copy), bmp->width,
                                                                       bmp->height, right, job->error)
                                              : FAIL_MEMORY(job->error);
    if (result == BPK_OK &&
        bpki_image_file_decode(NULL, job->original, bmp->width, bmp->height, right + size, NULL) == BPK_OK &&
        memcmp(right, right + size, size) == 0) {
        bpki_add_media(job->file, job->original, job_level(job));
    } else if (result == BPK_OK) {
        result = finish_copy(job, &copy);
    }
    free(right);
    bpki_buffer_free(&copy);
    return result == BPK_ERROR_CORRUPT ? FAIL(job->error, BPK_ERROR_SOURCE, "the BMP's colour masks cannot be read")
                                       : result;
}

bpk_result bpki_store_bmp(const store_job *job) {
    bmp_header bmp = {0};
    if (!parse_header(job->original, &bmp)) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "the BMP's header is damaged or cut short");
    }
    uint32_t bits = bmp.layout.bits;
    bool is_masked = bmp.compression == BMP_MASKS && (bits == 16 || bits == 32);
    bool has_runs = (bmp.compression == BMP_RLE8 && bits == 8) || (bmp.compression == BMP_RLE4 && bits == 4);
    if (!is_masked && !has_runs && bmp.compression != BMP_PLAIN) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "the BMP's compression (%u at %u bits) cannot be read",
                    bmp.compression, bits);
    }
    bpk_result result = bpki_start_image(job->file, is_masked ? CODEC_IMAGE_FILE : CODEC_RASTER, bmp.width, bmp.height,
                                         job->original.left, job->error);
    if (result != BPK_OK) {
        return result;
    }
    return is_masked ? store_masked(job, &bmp) : has_runs ? store_runs(job, &bmp) : store_plain(job, &bmp);
}
