/* Images that stb_image reads. They are decoded once here, so that a broken one is known at pack time. */
#include "packer/codecs/store.h"
#include "runtime/codecs/image_file.h"

#include <stdlib.h>

static bool is_compressed_image(byte_cursor bytes) {
    return starts_with(bytes, 0, "\x89PNG") || starts_with(bytes, 0, "\xFF\xD8\xFF") || starts_with(bytes, 0, "GIF8");
}

bool bpki_looks_like_image(byte_cursor bytes) {
    return is_compressed_image(bytes) || starts_with(bytes, 0, "BM");
}

static bpk_result try_decoding(byte_cursor bytes, const file_record *image, bpk_error *error) {
    uint8_t *pixels = bpki_allocate(NULL, (uint64_t)image->width * image->height, 4, error);
    if (!pixels) {
        return BPK_ERROR_MEMORY;
    }
    bpk_result result = bpki_image_file_decode(NULL, bytes, image->width, image->height, pixels, error);
    free(pixels);
    return result;
}

static bpk_result store_as_it_is(const store_job *job) {
    byte_cursor bytes = job->original;
    bpk_result result = job->is_draft ? BPK_OK : try_decoding(bytes, &job->file->record, job->error);
    if (result == BPK_OK) {
        bpki_add_media(job->file, bytes, is_compressed_image(bytes) ? LEVEL_STORE : job_level(job));
        job->file->record.size = (uint32_t)bytes.left;
        result = bpki_stored_check(job->file, job->error);
    }
    /* A blank run-length TGA deflates to fewer bytes than a pack must have for that many pixels. */
    if (result == BPK_OK && !bpki_stored_is_valid(job->file)) {
        bpki_payload_free(&job->file->payload);
        bpki_add_media(job->file, bytes, LEVEL_STORE);
    }
    return result;
}

bpk_result bpki_store_image(const store_job *job) {
    byte_cursor bytes = job->original;
    if (starts_with(bytes, 0, "BM")) {
        return bpki_store_bmp(job);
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
    if (starts_with(bytes, 0, "\xFF\xD8")) {
        result = bpki_store_jpeg(job);
    } else {
        result = bpki_is_misread_tga(bytes) ? bpki_store_misread_tga(job) : store_as_it_is(job);
    }
    return result == BPK_ERROR_CORRUPT ? BPK_ERROR_SOURCE : result;
}
