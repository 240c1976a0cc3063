/* Whole packs, through every runtime call. An input is a loose pack, whose checksums are made right here. */
#include "tests/faults/exercise.h"
#include "tests/faults/forge.h"
#include "tests/fuzz/target.h"

bool fuzz_one(byte_cursor input) {
    byte_buffer pack = forge_seal(input);
    /* The head's checksum serves as a coin that always falls the same way for one input. */
    bool use_callback = pack.size > AT_HEAD_CRC && pack.data[AT_HEAD_CRC] % 4 != 0;
    pack_trial trial = {.bytes = buffer_cursor(&pack), .use_callback = use_callback};
    exercise_pack(&trial);
    bool accepted = trial_failures(&trial, BPK_OK) == 0;
    bpki_buffer_free(&trial.outcomes);
    bpki_buffer_free(&pack);
    return accepted;
}

void fuzz_seeds(seed_taker take) {
    static const unsigned groups[] = {0, WITH_CHARTS, WITH_SOUNDS, WITH_VORBIS, WITH_IMAGES};
    for (size_t i = 0; i < 2 * COUNT_OF(groups); i++) {
        byte_buffer pack = fixture_pack((pack_recipe){groups[i / 2], (bpk_profile)(i % 2), (bpk_layout)(i / 2 % 2)});
        take(forge_loosen(buffer_cursor(&pack), groups[i / 2] != 0));
        bpki_buffer_free(&pack);
    }
    byte_buffer pack = fixture_pack((pack_recipe){WITH_LONG_SOUNDS, BPK_PROFILE_COMPACT, BPK_LAYOUT_LINEAR});
    take(forge_loosen(buffer_cursor(&pack), true));
    bpki_buffer_free(&pack);
}
