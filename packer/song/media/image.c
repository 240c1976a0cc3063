/* Images that stb_image reads. They are decoded once here, so that a broken one is known at pack time. */
#include "packer/song/media/store.h"
#include "runtime/codecs/image_file.h"

#include <stdlib.h>

static bool is_compressed_image(byte_cursor bytes) {
    return starts_with(bytes, 0, "\x89PNG") || starts_with(bytes, 0, "\xFF\xD8\xFF") || starts_with(bytes, 0, "GIF8");
}

bool bpki_looks_like_image(byte_cursor bytes) {
    return is_compressed_image(bytes) || starts_with(bytes, 0, "BM");
}

bpk_result bpki_add_image_file(const store_job *job, byte_cursor bytes, int level) {
    stored_file *file = job->file;
    byte_buffer pixels = {0};
    bpk_result result =
        buffer_extend(&pixels, file->decoded_size)
            ? bpki_image_file_decode(NULL, bytes, file->record.width, file->record.height, pixels.data, job->error)
            : FAIL_MEMORY(job->error);
    /* A JPEG is played through another decoder than judges it, whose rounding differs. */
    if (result == BPK_OK && job->keeps_pixels && !starts_with(bytes, 0, "\xFF\xD8")) {
        file->record.codec = CODEC_RGBA;
        bpki_adopt_media(file, &pixels);
    } else if (result == BPK_OK) {
        bpki_add_media(file, bytes, level);
    }
    bpki_buffer_free(&pixels);
    return result;
}

static bpk_result store_as_it_is(const store_job *job) {
    byte_cursor bytes = job->original;
    if (job->is_draft && job->hooks.make_instant) { /* which decodes it */
        bpki_add_media(job->file, bytes, LEVEL_STORE);
        return BPK_OK;
    }
    bpk_result result = bpki_add_image_file(job, bytes, is_compressed_image(bytes) ? LEVEL_STORE : job_level(job));
    if (result != BPK_OK || job->is_draft) {
        return result;
    }
    job->file->record.size = (uint32_t)bytes.left;
    result = bpki_stored_check(job->file, job->error);
    /* A blank run-length TGA deflates to fewer bytes than a pack must have for that many pixels. */
    if (result == BPK_OK && !bpki_stored_is_valid(job->file)) {
        bpki_payload_free(&job->file->payload);
        bpki_add_media(job->file, bytes, LEVEL_STORE);
    }
    return result;
}

static bpk_result store_mended_png(const store_job *job, byte_cursor mended) {
    bpk_result result = bpki_add_image_file(job, mended, LEVEL_STORE);
    if (result == BPK_OK) {
        job->file->mended = "the PNG has a chunk that is invalid or out of place, which is ignored";
        bpki_add_original(job->file, job->original, LEVEL_STORE);
    }
    return result;
}

/* ---- TGA files that stb_image gets wrong: it ignores that rows may run from the right, and takes the number of the
 * palette's first entry for a count of bytes to skip. These are stored as their pixels, with the original beside. */

#define HEADER_SIZE 18u
#define FROM_THE_RIGHT 0x10u

enum header_offset {
    AT_ID_SIZE = 0,
    AT_HAS_PALETTE = 1,
    AT_FIRST_ENTRY = 3,
    AT_ENTRY_COUNT = 5,
    AT_ENTRY_BITS = 7,
    AT_DESCRIPTOR = 17
};

static uint32_t first_entry_of(byte_cursor file) {
    return file.at[AT_HAS_PALETTE] ? (uint32_t)load_little_endian(file.at + AT_FIRST_ENTRY, 2) : 0;
}

/* Copies the file, with blank entries in front of its palette so that this starts at 0. */
static bpk_result pad_palette(byte_cursor file, byte_buffer *copy, bpk_error *error) {
    uint32_t first_entry = first_entry_of(file);
    uint64_t entry_count = first_entry + load_little_endian(file.at + AT_ENTRY_COUNT, 2);
    size_t palette_offset = HEADER_SIZE + file.at[AT_ID_SIZE];
    size_t padding = (size_t)first_entry * ((file.at[AT_ENTRY_BITS] + 7u) / 8);
    if (entry_count > UINT16_MAX || palette_offset > file.left) {
        return FAIL(error, BPK_ERROR_SOURCE, "its header is damaged");
    }
    uint8_t *out = buffer_extend(copy, (uint64_t)file.left + padding);
    if (!out) {
        return FAIL_MEMORY(error);
    }
    memcpy(out, file.at, palette_offset);
    memset(out + palette_offset, 0, padding);
    memcpy(out + palette_offset + padding, file.at + palette_offset, file.left - palette_offset);
    store_little_endian(out + AT_FIRST_ENTRY, 0, 2);
    store_little_endian(out + AT_ENTRY_COUNT, entry_count, 2);
    return BPK_OK;
}

static void mirror_rows(uint32_t *pixels, uint32_t width, uint32_t height) {
    for (uint32_t *row = pixels; row < pixels + (size_t)width * height; row += width) {
        for (uint32_t left = 0, right = width - 1; left < right; left++, right--) {
            uint32_t pixel = row[left];
            row[left] = row[right];
            row[right] = pixel;
        }
    }
}

static bool is_misread_tga(byte_cursor file) {
    /* Of the files that stb_image knows, only a TGA has 0 or 1 there. */
    bool is_tga = file.left >= HEADER_SIZE && file.at[AT_HAS_PALETTE] <= 1;
    return is_tga && ((file.at[AT_DESCRIPTOR] & FROM_THE_RIGHT) || first_entry_of(file) > 0);
}

static bpk_result store_misread_tga(const store_job *job) {
    byte_cursor file = job->original;
    file_record *image = &job->file->record;
    uint32_t *pixels = bpki_allocate(NULL, (uint64_t)image->width * image->height, sizeof *pixels, job->error);
    byte_buffer copy = {0};
    bpk_result result = pixels ? pad_palette(file, &copy, job->error) : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = bpki_image_file_decode(NULL, buffer_cursor(&copy), image->width, image->height, (uint8_t *)pixels,
                                        job->error);
    }
    if (result == BPK_OK) {
        if (file.at[AT_DESCRIPTOR] & FROM_THE_RIGHT) {
            mirror_rows(pixels, image->width, image->height);
        }
        image->codec = CODEC_RGBA;
        bpki_add_media(job->file, cursor_over(pixels, (size_t)job->file->decoded_size), job_level(job));
        bpki_add_original(job->file, file, job_level(job));
    }
    bpki_buffer_free(&copy);
    free(pixels);
    return result;
}

/* ---- Any image. */

bpk_result bpki_store_image(const store_job *job) {
    byte_cursor bytes = job->original;
    if (starts_with(bytes, 0, "BM")) {
        return bpki_store_bmp(job);
    }
    if (starts_with(bytes, 0, "\xFF\xD8")) {
        return bpki_store_jpeg(job);
    }
    uint32_t width, height;
    if (!bpki_image_file_size(bytes, &width, &height)) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "%s",
                    is_compressed_image(bytes) ? "its header is damaged" : "it is not BMP, PNG, JPEG, GIF or TGA");
    }
    bpk_result result = bpki_start_image(job->file, CODEC_IMAGE_FILE, width, height, bytes.left, job->error);
    if (result != BPK_OK) {
        return result;
    }
    byte_buffer mended = {0};
    bpki_mend_png(bytes, &mended);
    if (mended.size > 0 || mended.failed) {
        result = mended.failed ? FAIL_MEMORY(job->error) : store_mended_png(job, buffer_cursor(&mended));
    } else {
        result = is_misread_tga(bytes) ? store_misread_tga(job) : store_as_it_is(job);
    }
    bpki_buffer_free(&mended);
    return result == BPK_ERROR_CORRUPT ? BPK_ERROR_SOURCE : result;
}
