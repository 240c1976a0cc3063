/* Plays each pattern on two fields, one with the runner and one with libBulletML, and compares them to the last bit. */
#include "tests/reference.h"
#include "tests/support.h"

#include <glob.h>

enum { TURNS = 300 };

static bool same_bullet(const field_bullet *ours, const field_bullet *theirs) {
    return ours->x == theirs->x && ours->y == theirs->y && ours->direction == theirs->direction &&
           ours->speed == theirs->speed && ours->speed_x == theirs->speed_x && ours->speed_y == theirs->speed_y &&
           !ours->runner == !theirs->runner;
}

static void print_bullet(const char *whose, const field_bullet *bullet) {
    print_error("  %s: at %.17g, %.17g, direction %.17g, speed %.17g + (%.17g, %.17g)\n", whose, bullet->x, bullet->y,
                bullet->direction, bullet->speed, bullet->speed_x, bullet->speed_y);
}

static bool same_field(const field *ours, const field *theirs) {
    for (size_t i = 0; i < ours->bullet_count && i < theirs->bullet_count; i++) {
        if (!same_bullet(&ours->bullets[i], &theirs->bullets[i])) {
            print_bullet("runner", &ours->bullets[i]);
            print_bullet("libBulletML", &theirs->bullets[i]);
            return false;
        }
    }
    return ours->bullet_count == theirs->bullet_count && ours->random_state == theirs->random_state;
}

static bool plays_alike(const char *path, bml_library *library, reference_pattern *pattern, double rank,
                        size_t *compared_count) {
    uint32_t seed = bpk_hash32(strrchr(path, '/')) + (uint32_t)(rank * 100);
    field *ours = field_open(start_pattern(library), rank, seed);
    field *theirs = field_open(reference_start(pattern, &FIELD_HOST), rank, seed);
    theirs->step_runner = reference_step;
    theirs->close_runner = reference_close;
    bool alike = true;
    for (int turn = 0; alike && turn < TURNS; turn++) {
        ours->player_x = theirs->player_x = 100 + turn;
        bpk_error error = {.message = "the bullets differ"};
        alike = field_play_turn(ours, &error) == BPK_OK && field_play_turn(theirs, NULL) == BPK_OK &&
                same_field(ours, theirs);
        if (!alike) {
            print_error("%s, rank %g, turn %d: %s\n", path, rank, turn, error.message);
        }
        assert_true(ours->bullet_count < FIELD_MAX_BULLETS);
        *compared_count += ours->bullet_count;
    }
    field_close(ours);
    field_close(theirs);
    return alike;
}

static bool file_plays_alike(const char *path, size_t *compared_count) {
    bml_bytes xml = {0};
    assert_int_equal(bml_bytes_load(&xml, path, NULL), BPK_OK);
    test_pack pack;
    open_compiled(&pack, path, xml.data, xml.size);
    reference_pattern *pattern = reference_parse(path);
    assert_non_null(pattern);
    bool alike = true;
    for (int halves = 0; alike && halves <= 2; halves++) {
        alike = plays_alike(path, pack.library, pattern, halves * 0.5, compared_count);
    }
    reference_discard(pattern);
    close_pack(&pack);
    free(xml.data);
    return alike;
}

static void assert_all_play_alike(const char *wildcard) {
    glob_t files;
    if (glob(wildcard, 0, NULL, &files) != 0) {
        print_message("nothing is installed at %s\n", wildcard);
        skip();
    }
    size_t file_count = files.gl_pathc;
    size_t alike_count = 0;
    size_t compared_count = 0;
    for (size_t i = 0; i < file_count; i++) {
        alike_count += file_plays_alike(files.gl_pathv[i], &compared_count);
    }
    globfree(&files);
    print_message("%zu of %zu patterns match, over %zu bullet-turns\n", alike_count, file_count, compared_count);
    assert_int_equal(alike_count, file_count);
}

static void rrootage_patterns_match_libbulletml(void **state) {
    (void)state;
    assert_all_play_alike(BML_GAMES_DIR "/rrootage/*/*.xml");
}

static void noiz2sa_patterns_match_libbulletml(void **state) {
    (void)state;
    assert_all_play_alike(BML_GAMES_DIR "/noiz2sa/*/*.xml");
}

static void parsec47_patterns_match_libbulletml(void **state) {
    (void)state;
    assert_all_play_alike(BML_GAMES_DIR "/parsec47/*/*.xml");
}

static void the_demo_pattern_matches_libbulletml(void **state) {
    (void)state;
    assert_all_play_alike(BML_SAMPLE_DIR "/patterns/*.xml");
}

static void rules_that_the_games_do_not_use_match_libbulletml(void **state) {
    (void)state;
    assert_all_play_alike(BML_SAMPLE_DIR "/tests/patterns/*.xml");
}

static void the_examples_of_libbulletml_match_it(void **state) {
    (void)state;
    /* Their names start with a bracket; the other file there is an empty template. */
    assert_all_play_alike(BML_GAMES_DIR "/../doc/libbulletml-dev/doc/sample/[[]*.xml");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rrootage_patterns_match_libbulletml),
        cmocka_unit_test(noiz2sa_patterns_match_libbulletml),
        cmocka_unit_test(parsec47_patterns_match_libbulletml),
        cmocka_unit_test(the_demo_pattern_matches_libbulletml),
        cmocka_unit_test(rules_that_the_games_do_not_use_match_libbulletml),
        cmocka_unit_test(the_examples_of_libbulletml_match_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
