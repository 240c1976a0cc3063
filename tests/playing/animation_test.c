/* Drawing a frame. Colours are written as 0xRRGGBBAA. */
#include "tests/playing/rig.h"

#define RED 0xFF0000FFu
#define GREEN 0x00FF00FFu
#define BLUE 0x0000FFFFu
#define BLACK 0x000000FFu

static mixer_rig rig;
static uint8_t frame[1024 * 512 * 4];
static uint32_t frame_width;

/* Its left half is one colour, and its right half another. */
static void add_halves(const char *name, uint32_t width, uint32_t height, uint32_t left, uint32_t right) {
    byte_buffer pixels = {0};
    for (uint32_t i = 0; i < width * height; i++) {
        for (int shift = 24; shift >= 0; shift -= 8) {
            put_u8(&pixels, (uint8_t)((i % width < width / 2 ? left : right) >> shift));
        }
    }
    song_add_file(&rig.song, name, make_png(&pixels, width, height));
    bpki_buffer_free(&pixels);
}

/* Measure n begins at 2n seconds. */
static int open_song(void **state) {
    (void)state;
    rig_create(&rig, "#BMP01 red.png\n#BMP02 black_green.png\n#EXBMP03 0,0,255,0 black_green.png\n#BMP04 small.png\n"
                     "#BMP05 wide.png\n#BGA06 02 120 0 140 10 250 -5\n#BMP07 glass.png\n#BMP08 absent.png\n"
                     "#BGA09 04 -10 -10 999 999 0 0\n"
                     "#00104:01\n#00207:02\n#00307:03\n#0040C:33\n#00407:02\n#0050C:FF\n#00507:04\n#00506:02\n"
                     "#00607:06\n#00707:08\n#00704:05\n#00804:08\n#0080A:07\n#0090A:09");
    add_halves("red.png", 256, 256, RED, RED);
    add_halves("black_green.png", 256, 256, BLACK, GREEN);
    add_halves("small.png", 16, 8, BLUE, BLUE);
    add_halves("wide.png", 640, 320, BLUE, GREEN);
    add_halves("glass.png", 256, 256, 0xFFFFFF00, 0xFFFFFF66);
    rig_open(&rig, (bpk_mixer_options){0});
    return 0;
}

static int close_song(void **state) {
    (void)state;
    rig_close(&rig);
    return 0;
}

static void draw(int64_t measure, uint32_t flags, uint32_t width, uint32_t height) {
    memset(frame, 0x55, sizeof frame);
    frame_width = width;
    assert_ok(bpk_animation_draw(rig.chart, rig.loader, measure * 2000000, flags, frame, width, height, &error));
    assert_true(4 * width * height == sizeof frame || frame[4 * width * height] == 0x55);
}

static uint32_t color_at(uint32_t x, uint32_t y) {
    const uint8_t *pixel = frame + 4 * (y * frame_width + x);
    return (uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | (uint32_t)pixel[2] << 8 | pixel[3];
}

#define assert_halves(left, right) assert_true(color_at(127, 200) == (left) && color_at(128, 200) == (right))

static void a_layer_lets_the_base_through_its_black_or_its_own_key(void **state) {
    (void)state;
    draw(0, 0, 256, 256);
    assert_halves(BLACK, BLACK);
    draw(1, 0, 256, 256);
    assert_halves(RED, RED);
    draw(2, 0, 256, 256);
    assert_halves(RED, GREEN);
    draw(3, 0, 256, 256);
    assert_halves(BLACK, RED);
}

static void opacity_and_alpha_blend(void **state) {
    (void)state;
    draw(4, 0, 256, 256);
    assert_halves(RED, 0xCC3300FF);
    draw(8, 0, 256, 256);
    assert_halves(BLACK, 0x666666FF);
    draw(8, BPK_DRAW_NO_BACKGROUND, 256, 256);
    assert_halves(0, 0xFFFFFF66);
}

static void the_miss_image_stands_in_for_the_others_if_there_is_one(void **state) {
    (void)state;
    draw(2, BPK_DRAW_MISS, 256, 256);
    assert_halves(RED, GREEN);
    draw(5, BPK_DRAW_MISS | BPK_DRAW_NO_BACKGROUND, 256, 256);
    assert_halves(BLACK, GREEN);
}

static void a_small_image_lies_at_the_top_in_the_middle(void **state) {
    (void)state;
    draw(5, 0, 256, 256);
    assert_true(color_at(120, 0) == BLUE && color_at(135, 7) == BLUE);
    assert_true(color_at(119, 0) == RED && color_at(136, 0) == RED && color_at(120, 8) == RED);
}

static void a_crop_ends_at_the_edges_of_its_image_and_of_the_square(void **state) {
    (void)state;
    draw(9, 0, 256, 256);
    assert_true(color_at(10, 10) == BLUE && color_at(25, 17) == BLUE);
    assert_true(color_at(9, 10) == BLACK && color_at(26, 17) == BLACK && color_at(25, 18) == BLACK);
    /* Only the crop's black columns are left within the square. Its green ones would come at 258. */
    draw(6, 0, 512, 256);
    assert_true(color_at(128 + 255, 0) == RED && color_at(128 + 258, 0) == BLACK);
}

static void pictures_are_scaled_to_fit_and_keep_their_shape(void **state) {
    (void)state;
    draw(2, 0, 1024, 512);
    assert_true(color_at(255, 0) == BLACK && color_at(256, 0) == RED && color_at(511, 511) == RED);
    assert_true(color_at(512, 0) == GREEN && color_at(767, 511) == GREEN && color_at(768, 0) == BLACK);
    draw(7, 0, 1024, 512);
    assert_true(color_at(0, 0) == BLUE && color_at(511, 0) == BLUE && color_at(1023, 511) == GREEN);
    draw(7, 0, 100, 100);
    assert_true(color_at(0, 24) == BLACK && color_at(49, 25) == BLUE && color_at(50, 74) == GREEN);
    assert_true(color_at(50, 75) == BLACK);
    assert_int_equal(bpk_animation_draw(rig.chart, rig.loader, 0, 0, frame, 0, 1, NULL), BPK_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_lets_the_base_through_its_black_or_its_own_key),
        cmocka_unit_test(opacity_and_alpha_blend),
        cmocka_unit_test(the_miss_image_stands_in_for_the_others_if_there_is_one),
        cmocka_unit_test(a_small_image_lies_at_the_top_in_the_middle),
        cmocka_unit_test(a_crop_ends_at_the_edges_of_its_image_and_of_the_square),
        cmocka_unit_test(pictures_are_scaled_to_fit_and_keep_their_shape),
    };
    return cmocka_run_group_tests(tests, open_song, close_song);
}
