/* Keeps mutated bytes from the third-party decoders that trip on them, since those faults are not ours to find. The
 * linker's --wrap puts these functions between our code and the decoders. */
#include "packer/song/media/store.h"

bool real_image_size(byte_cursor file, uint32_t *width, uint32_t *height) __asm__("__real_bpki_image_file_size");
bool guard_image_size(byte_cursor file, uint32_t *width, uint32_t *height) __asm__("__wrap_bpki_image_file_size");
bpk_result real_image_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height,
                             uint8_t *pixels, bpk_error *error) __asm__("__real_bpki_image_file_decode");
bpk_result guard_image_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height,
                              uint8_t *pixels, bpk_error *error) __asm__("__wrap_bpki_image_file_decode");
bpk_result guard_libraries(const store_job *job, byte_cursor bytes, bool is_wav, byte_buffer *samples,
                           pcm_sound *sound) __asm__("__wrap_bpki_decode_through_libraries");

/* Only BMPs get to stb_image, since the packer writes headers of its own for those. */
bool guard_image_size(byte_cursor file, uint32_t *width, uint32_t *height) {
    return starts_with(file, 0, "BM") && real_image_size(file, width, height);
}

/* Any small PNG is blank. */
bpk_result guard_image_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height,
                              uint8_t *pixels, bpk_error *error) {
    if (starts_with(file, 0, "BM")) {
        return real_image_decode(heap, file, width, height, pixels, error);
    }
    if (!starts_with(file, 0, "\x89PNG") || width > 256 || height > 256) {
        return FAIL(error, BPK_ERROR_CORRUPT, "it is not a small PNG");
    }
    memset(pixels, 0, (size_t)width * height * 4);
    return BPK_OK;
}

/* Stands in for libsndfile and libmpg123 altogether: a WAV file's own bytes are its samples. */
bpk_result guard_libraries(const store_job *job, byte_cursor bytes, bool is_wav, byte_buffer *samples,
                           pcm_sound *sound) {
    if (!is_wav) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "it is not WAV");
    }
    put_bytes(samples, bytes.at, bytes.left / 2 * 2);
    *sound = (pcm_sound){buffer_cursor(samples), PCM_S16, 8000, 1};
    return BPK_OK;
}
