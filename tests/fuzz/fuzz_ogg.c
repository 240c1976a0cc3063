/* Ogg Vorbis files, into a pack and back out. Their checksums are mended first, or none would be taken apart. */
#include "packer/song/media/store.h"
#include "tests/faults/forge.h"
#include "tests/fuzz/target.h"

bool fuzz_one(byte_cursor input) {
    byte_buffer file = {.data = bpki_allocate(NULL, input.left, 1, NULL), .capacity = input.left};
    put_bytes(&file, input.at, input.left);
    forge_ogg_pages(&file, false);
    bool accepted = store_media_file(buffer_cursor(&file), EXPECT_SOUND);
    bpki_buffer_free(&file);
    return accepted;
}

void fuzz_seeds(seed_taker take) {
    seed_with_fixtures(".ogg", take);
}
