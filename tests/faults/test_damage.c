/* Packs that are cut short or have a byte changed, with their checksums left to catch it. */
#include "tests/faults/exercise.h"
#include "tests/faults/fixtures.h"

typedef struct damage_sweep {
    byte_buffer pack;
    pack_trial undamaged, damaged;
} damage_sweep;

static damage_sweep start_sweep(const pack_recipe *recipe) {
    damage_sweep sweep = {.pack = fixture_pack(*recipe)};
    sweep.undamaged.bytes = buffer_cursor(&sweep.pack);
    exercise_pack(&sweep.undamaged);
    assert_true(trial_verified(&sweep.undamaged));
    assert_int_equal(trial_failures(&sweep.undamaged, BPK_OK), 0);
    return sweep;
}

/* Tries the first `size` bytes of the sweep's pack. `place` says where the damage is, and chooses how it is opened. */
static void require_refusal(damage_sweep *sweep, size_t size, size_t place) {
    sweep->damaged.bytes = cursor_over(sweep->pack.data, size);
    sweep->damaged.use_callback = place % 4 == 0;
    exercise_pack(&sweep->damaged);
    const char *wrong = trial_wrong_call(&sweep->damaged, &sweep->undamaged);
    if (wrong || trial_verified(&sweep->damaged)) {
        fail_msg("with damage at byte %zu, %s gave a wrong answer", place, wrong ? wrong : "verify");
    }
    assert_int_equal(trial_failures(&sweep->damaged, BPK_OK),
                     trial_failures(&sweep->damaged, BPK_ERROR_CORRUPT) +
                         trial_failures(&sweep->damaged, BPK_ERROR_NOT_A_PACK));
}

static void end_sweep(damage_sweep *sweep) {
    bpki_buffer_free(&sweep->pack);
    bpki_buffer_free(&sweep->undamaged.outcomes);
    bpki_buffer_free(&sweep->damaged.outcomes);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    const pack_recipe *recipe;
    for (size_t i = 0; (recipe = swept_recipe(i)); i++) {
        damage_sweep sweep = start_sweep(recipe);
        for (size_t size = 0; size < sweep.pack.size; size++) {
            require_refusal(&sweep, size, size);
        }
        end_sweep(&sweep);
    }
}

static void every_changed_byte_is_caught_before_it_reaches_a_caller(void **state) {
    (void)state;
    uint64_t seed = 1;
    const pack_recipe *recipe;
    for (size_t i = 0; (recipe = swept_recipe(i)); i++) {
        damage_sweep sweep = start_sweep(recipe);
        for (size_t place = 0; place < sweep.pack.size; place++) {
            uint8_t change = (uint8_t)(1 + random_below(&seed, 255));
            sweep.pack.data[place] ^= change;
            require_refusal(&sweep, sweep.pack.size, place);
            sweep.pack.data[place] ^= change;
        }
        end_sweep(&sweep);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(every_changed_byte_is_caught_before_it_reaches_a_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
