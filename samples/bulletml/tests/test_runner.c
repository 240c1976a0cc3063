/* The enemy starts at rest and faces down, at the player. The rank is 0.5. */
#include "tests/support.h"

#define SHOT(direction) "<fire><direction type='absolute'>" direction "</direction><speed>0</speed><bullet/></fire>"
#define AT_SPEED(speed) "<fire><speed>" speed "</speed><bullet/></fire>"
#define assert_near(actual, expected) assert_float_equal((float)(actual), (float)(expected), 1e-5F)

typedef struct game {
    test_pack pack;
    field *world;
} game;

static int set_up(void **state) {
    *state = calloc(1, sizeof(game));
    return *state ? 0 : -1;
}

static int tear_down(void **state) {
    game *played = *state;
    field_close(played->world);
    close_pack(&played->pack);
    free(played);
    return 0;
}

static void play_on(field *world, int turns) {
    for (int i = 0; i < turns; i++) {
        assert_int_equal(field_play_turn(world, NULL), BPK_OK);
    }
}

static field *play(void **state, const char *xml, int turns) {
    game *played = *state;
    open_compiled(&played->pack, "boss/a.xml", xml, strlen(xml));
    played->world = field_open(start_pattern(played->pack.library), 0.5, 1);
    play_on(played->world, turns);
    return played->world;
}

static void assert_shot_directions(const field *world, const double *expected, size_t count) {
    assert_int_equal(world->bullet_count, 1 + count);
    for (size_t i = 0; i < count; i++) {
        assert_near(world->bullets[1 + i].direction, expected[i]);
    }
}

static void assert_next_turn_fails(field *world, bpk_result result, const char *message) {
    bpk_error error;
    assert_int_equal(field_play_turn(world, &error), result);
    assert_string_equal(error.message, message);
    assert_true(bml_runner_finished(world->bullets[0].runner));
    play_on(world, 1);
}

static void expressions_follow_the_rules_of_arithmetic(void **state) {
    field *world = play(state,
                        DOCUMENT(TOP(SHOT("2 + 3 * 4") SHOT("(2 + 3) * 4") SHOT("20 - 5 - $rank") SHOT("36 / $rank / 6")
                                         SHOT("5 - -$rank * -(-4)") SHOT("17 % (10 * $rank)") SHOT(" .5\n+ +1.25"))),
                        1);
    assert_shot_directions(world, (double[]){14, 20, 14.5, 12, 7, 2, 1.75}, 7);
}

static void each_direction_type_has_its_own_origin(void **state) {
    field *world = play(state,
                        DOCUMENT(TOP("<changeDirection><direction type='absolute'>90</direction><term>1</term>"
                                     "</changeDirection><wait>1</wait>"
                                     "<fire><direction>5</direction><bullet/></fire>"
                                     "<fire><direction type='absolute'>-5</direction><bullet/></fire>"
                                     "<fire><direction type='sequence'>15</direction><bullet/></fire>"
                                     "<fire><direction type='relative'>5</direction><bullet/></fire>"
                                     "<fire><bullet/></fire>")),
                        2);
    assert_shot_directions(world, (double[]){185, 355, 10, 95, 180}, 5);
}

static void each_speed_type_has_its_own_origin(void **state) {
    field *world = play(state,
                        DOCUMENT(TOP("<changeSpeed><speed>3</speed><term>1</term></changeSpeed><wait>1</wait>"
                                     "<fire><speed type='relative'>1</speed><bullet/></fire>"
                                     "<fire><speed type='sequence'>2</speed><bullet/></fire>"
                                     "<fire><bullet/></fire>")),
                        2);
    assert_near(world->bullets[1].speed, 4);
    assert_near(world->bullets[2].speed, 6);
    assert_near(world->bullets[3].speed, FIELD_HOST.default_speed(NULL));
}

static void changes_are_linear_and_turn_the_shorter_way(void **state) {
    field *world = play(state,
                        DOCUMENT(TOP("<changeDirection><direction type='relative'>320</direction><term>4</term>"
                                     "</changeDirection><changeSpeed><speed>2</speed><term>4</term></changeSpeed>"
                                     "<accel><horizontal>-4</horizontal><vertical type='sequence'>2</vertical>"
                                     "<term>4</term></accel>")),
                        1);
    const field_bullet *enemy = &world->bullets[0];
    for (int turn = 1; turn <= 4; turn++) {
        assert_false(bml_runner_finished(enemy->runner));
        play_on(world, 1);
        assert_near(enemy->direction, 180 - 10 * turn);
        assert_near(enemy->speed, 0.5 * turn);
        assert_near(enemy->speed_x, -turn);
        assert_near(enemy->speed_y, 2 * turn);
    }
    assert_true(bml_runner_finished(enemy->runner));
}

static void a_horizontal_pattern_is_turned_so_that_left_is_down(void **state) {
    field *world = play(state,
                        "<bulletml type='horizontal'>" TOP(SHOT("270") "<accel><horizontal>-3</horizontal>"
                                                                       "<vertical>2</vertical><term>1</term>"
                                                                       "</accel>") "</bulletml>",
                        2);
    assert_shot_directions(world, (double[]){180}, 1);
    assert_near(world->bullets[0].speed_x, 2);
    assert_near(world->bullets[0].speed_y, 3);
}

static void top_actions_run_side_by_side_until_the_last_ends(void **state) {
    field *world =
        play(state,
             DOCUMENT("<action label='top1'><wait>3</wait>" SHOT("1") "</action>"
                                                                      "<action label='top2'>" SHOT("2") "</action>"),
             3);
    assert_false(bml_runner_finished(world->bullets[0].runner));
    play_on(world, 1);
    assert_true(bml_runner_finished(world->bullets[0].runner));
    assert_shot_directions(world, (double[]){2, 1}, 2);
}

static void parameters_come_back_after_a_call_and_pass_to_a_bullet(void **state) {
    static const char XML[] =
        "<bulletml><action label='top'><actionRef label='a'><param>10</param><param>20</param></actionRef></action>"
        "<action label='a'>"
        "  <fireRef label='f'><param>$2 + 1</param></fireRef>"
        "  <fire><direction type='absolute'>$1</direction><bullet><action>"
        "    <fireRef label='f'><param>$2 + 2</param></fireRef>"
        "  </action></bullet></fire>"
        "</action>"
        "<fire label='f'><direction type='absolute'>$1</direction><bullet/></fire></bulletml>";
    field *world = play(state, XML, 2);
    assert_shot_directions(world, (double[]){21, 10, 22}, 3);
    assert_null(world->bullets[1].runner);
    assert_non_null(world->bullets[2].runner);
}

static void a_bullets_actions_run_in_the_order_written(void **state) {
    field *world = play(state,
                        DOCUMENT(TOP("<fire><bullet><actionRef label='a'/><action>" SHOT(
                            "2") "</action></bullet></fire>") "<action label='a'>" SHOT("1") "</action>"),
                        3);
    assert_shot_directions(world, (double[]){180, 1, 2}, 3);
}

static void vanish_removes_the_bullet(void **state) {
    field *world = play(state, DOCUMENT(TOP("<wait>2</wait><vanish/>")), 2);
    assert_int_equal(world->bullet_count, 1);
    play_on(world, 1);
    assert_int_equal(world->bullet_count, 0);
}

static void skipped_turns_are_made_up(void **state) {
    field *world = play(state, DOCUMENT(TOP("<wait>10</wait>" SHOT("1") "<actionRef label='top'/>")), 1);
    world->turn = 35;
    play_on(world, 1);
    assert_shot_directions(world, (double[]){1, 1, 1}, 3);
}

static void an_action_that_ends_by_calling_itself_runs_for_ever(void **state) {
    field *world = play(
        state,
        DOCUMENT(TOP("<actionRef label='loop'><param>0</param></actionRef>") "<action label='loop'><wait>1</wait>" SHOT(
            "$1 % 7") "<actionRef label='loop'><param>$1 + 1</param></actionRef></action>"),
        5001);
    assert_int_equal(world->bullet_count, 5001);
    assert_near(world->bullets[5000].direction, 4999 % 7);
}

static void recursion_whose_wait_comes_to_nothing_fails_with_file_and_line(void **state) {
    field *world = play(state, DOCUMENT("\n" TOP("<wait>$rank</wait><actionRef label='top'/>")), 0);
    assert_next_turn_fails(world, BPK_ERROR_LIMIT,
                           "a.xml:2: the action never waits: it ran 1000000 instructions in one turn");
}

static void a_huge_repeat_that_never_waits_fails(void **state) {
    field *world = play(state, DOCUMENT(TOP("\n<repeat><times>99999999999999</times><action/></repeat>")), 0);
    assert_next_turn_fails(world, BPK_ERROR_LIMIT,
                           "a.xml:2: the action never waits: it ran 1000000 instructions in one turn");
}

static void recursion_that_keeps_growing_fails_with_file_and_line(void **state) {
    field *world = play(state, DOCUMENT(TOP("<wait>1</wait>\n<actionRef label='top'/><vanish/>")), 1024);
    assert_next_turn_fails(world, BPK_ERROR_LIMIT, "a.xml:2: actions call each other more than 1024 deep");
}

static void division_by_zero_fails_before_it_reaches_the_game(void **state) {
    field *world = play(state, DOCUMENT(TOP("\n\n" AT_SPEED("1 / ($rank - 0.5)"))), 0);
    assert_next_turn_fails(world, BPK_ERROR_SOURCE, "a.xml:3: the value is not a finite number");
    assert_int_equal(world->bullet_count, 1);
}

#define GAME_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(expressions_follow_the_rules_of_arithmetic),
        GAME_TEST(each_direction_type_has_its_own_origin),
        GAME_TEST(each_speed_type_has_its_own_origin),
        GAME_TEST(changes_are_linear_and_turn_the_shorter_way),
        GAME_TEST(a_horizontal_pattern_is_turned_so_that_left_is_down),
        GAME_TEST(top_actions_run_side_by_side_until_the_last_ends),
        GAME_TEST(parameters_come_back_after_a_call_and_pass_to_a_bullet),
        GAME_TEST(a_bullets_actions_run_in_the_order_written),
        GAME_TEST(vanish_removes_the_bullet),
        GAME_TEST(skipped_turns_are_made_up),
        GAME_TEST(an_action_that_ends_by_calling_itself_runs_for_ever),
        GAME_TEST(recursion_whose_wait_comes_to_nothing_fails_with_file_and_line),
        GAME_TEST(a_huge_repeat_that_never_waits_fails),
        GAME_TEST(recursion_that_keeps_growing_fails_with_file_and_line),
        GAME_TEST(division_by_zero_fails_before_it_reaches_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
