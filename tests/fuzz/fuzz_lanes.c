/* Blocks of sound in lanes, on every path: a u16 of frames less one, a byte of channels, and the block. */
#include "packer/encode/codecs.h"
#include "runtime/codecs/lanes/block.h"
#include "tests/fuzz/target.h"

bool fuzz_one(byte_cursor input) {
    size_t frame_count = take_u16(&input) + (size_t)1;
    uint32_t channels = 1 + take_u8(&input) % 2;
    size_t size = frame_count * channels * sizeof(int16_t);
    int16_t *first = malloc(size), *other = malloc(size);
    require(first && other);
    bool is_valid = bpki_lanes_decode(bpki_lanes_path(0), input, frame_count, channels, first);
    for (size_t i = 1; bpki_lanes_path(i); i++) {
        require(bpki_lanes_decode(bpki_lanes_path(i), input, frame_count, channels, other) == is_valid);
        require(!is_valid || memcmp(first, other, size) == 0);
    }
    free(first);
    free(other);
    return is_valid;
}

void fuzz_seeds(seed_taker take) {
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t frame_count = 50 + 400 * i, channels = 1 + i % 2;
        byte_buffer samples = make_samples(frame_count, channels, i), seed = {0};
        stored_file file = {0};
        assert_ok(bpki_store_lanes(&(pcm_sound){buffer_cursor(&samples), PCM_S16, 8000, channels}, &file, &error));
        put_u16(&seed, (uint16_t)(frame_count - 1));
        put_u8(&seed, (uint8_t)(channels - 1));
        put_buffer(&seed, &file.payload.bytes);
        take(seed);
        bpki_stored_free(&file);
        bpki_buffer_free(&samples);
    }
}
