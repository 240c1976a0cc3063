/* BMP files, into a pack and back out. */
#include "packer/song/media/store.h"
#include "tests/fuzz/target.h"

bool fuzz_one(byte_cursor input) {
    return store_media_file(input, EXPECT_IMAGE);
}

void fuzz_seeds(seed_taker take) {
    seed_with_fixtures(".bmp", take);
}
