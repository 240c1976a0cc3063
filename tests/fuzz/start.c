/* libFuzzer's way into a target. */
#include "tests/fuzz/target.h"

#include "packer/song/base/path.h"

static void write_seed(byte_buffer seed) {
    static unsigned count;
    char *path = bpki_format("%s/seed-%u", getenv("BMSPACK_FUZZ_SEEDS"), count++);
    require(path);
    write_whole_file(path, seed.data, seed.size);
    free(path);
    bpki_buffer_free(&seed);
}

/* Runs before libFuzzer reads its corpus, so the seeds can go straight into it. */
int LLVMFuzzerInitialize(int *argument_count, char ***arguments) {
    (void)argument_count;
    (void)arguments;
    /* Outside a test, cmocka would otherwise exit without saying what failed. */
    setenv("CMOCKA_TEST_ABORT", "1", true);
    if (getenv("BMSPACK_FUZZ_SEEDS")) {
        fuzz_seeds(write_seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_one(cursor_over(data, size));
    return 0;
}
