/* Runs a fuzz target as an ordinary test, so that neither it nor its seeds can go stale. */
#include "tests/fuzz/target.h"

static unsigned seed_count;

static void run_seed(byte_buffer seed) {
    assert_true(fuzz_one(buffer_cursor(&seed)));
    seed_count++;
    bpki_buffer_free(&seed);
}

static void every_seed_is_accepted(void **state) {
    (void)state;
    fuzz_seeds(run_seed);
    assert_true(seed_count > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_seed_is_accepted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
