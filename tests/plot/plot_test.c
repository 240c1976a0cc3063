/* Plots small charts, and finds what was drawn by its colour. */
#include "chunkspec/base/error.h"
#include "packer/cli/plot/canvas.h"
#include "packer/cli/plot/layout.h"
#include "packer/cli/plot/plot.h"

#include <bmspack/review.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* The title, the facts, the graph and the legend lie above this row. */
enum { CHART_TOP = PLOT_LEGEND_TOP + CANVAS_LINE_HEIGHT };

typedef struct area {
    int left, top, right, bottom; /* inclusive */
    int pixel_count;
} area;

/* The latest plot. */
static plot_picture picture;

static int free_picture(void **state) {
    (void)state;
    free(picture.rgba);
    return 0;
}

static void plot_file(const char *name, const char *text) {
    char folder[] = "plot-test-XXXXXX", chart_path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(chart_path, sizeof chart_path, "%s/%s", folder, name);
    FILE *file = fopen(chart_path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);

    bpk_review *review = NULL;
    bpk_chart *chart = NULL;
    const bpk_chart_summary *summary;
    bpk_error error;
    free(picture.rgba);
    picture.rgba = NULL;
    /* Without fonts all text is in the built-in letters, which count_text() can find. */
    bool plotted = bpk_review_open(folder, NULL, &review, &error) == BPK_OK &&
                   bpk_review_load_chart(review, NULL, NULL, 0, &chart, &summary, &error) == BPK_OK &&
                   plot_chart(chart, summary, NULL, &picture, &error) == BPK_OK;
    bpk_chart_close(chart);
    bpk_review_close(review);
    unlink(chart_path);
    rmdir(folder);
    if (!plotted) {
        fail_msg("%s", error.message);
    }
    assert_in_range(picture.width, 1, PLOT_MAX_WIDTH);
    assert_in_range(picture.height, 1, PLOT_MAX_HEIGHT);
}

static void plot_bms(const char *text) {
    plot_file("a.bms", text);
}

/* `lines` and `notes` are the insides of JSON arrays. */
static void plot_bmson(const char *mode, const char *lines, const char *notes) {
    char text[1024];
    snprintf(text, sizeof text,
             "{\"version\": \"1.0.0\", \"info\": {\"init_bpm\": 120, \"mode_hint\": \"%s\"}, \"lines\": [%s],"
             " \"sound_channels\": [{\"name\": \"a.wav\", \"notes\": [%s]}]}",
             mode, lines, notes);
    plot_file("a.bmson", text);
}

static uint32_t color_at(const uint8_t *rgba, uint32_t width, int x, int y) {
    const uint8_t *pixel = rgba + ((size_t)y * width + (size_t)x) * 4;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static area find_in(uint32_t color, int left, int top, int right, int bottom) {
    area found = {INT_MAX, INT_MAX, -1, -1, 0};
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            if (color_at(picture.rgba, picture.width, x, y) == color) {
                found.left = x < found.left ? x : found.left;
                found.right = x > found.right ? x : found.right;
                found.top = y < found.top ? y : found.top;
                found.bottom = y;
                found.pixel_count++;
            }
        }
    }
    return found;
}

/* The box round all pixels of a colour, of which there must be some. */
static area find(uint32_t color) {
    area found = find_in(color, 0, CHART_TOP, (int)picture.width - 1, (int)picture.height - 1);
    assert_true(found.pixel_count > 0);
    return found;
}

static bool matches_at(const canvas *wanted, int left, int top) {
    for (int y = 0; y < wanted->height; y++) {
        for (int x = 0; x < wanted->width; x++) {
            if (color_at(wanted->rgba, (uint32_t)wanted->width, x, y) !=
                color_at(picture.rgba, picture.width, left + x, top + y)) {
                return false;
            }
        }
    }
    return true;
}

/* How often a text stands in the picture with nothing drawn over it or right beside it. */
static int count_text(const char *text, int scale, uint32_t color) {
    canvas wanted;
    assert_true(canvas_create(&wanted, (canvas_text_width(text) + 3) * scale, CANVAS_LINE_HEIGHT * scale, PLOT_PAGE));
    canvas_text(&wanted, 2, 1, scale, color, text);
    /* Most places are ruled out by one pixel of ink. */
    int ink = 0;
    while (color_at(wanted.rgba, (uint32_t)wanted.width, ink, 0) != color) {
        ink++;
        assert_true(ink < wanted.width * wanted.height);
    }
    int ink_x = ink % wanted.width, ink_y = ink / wanted.width, count = 0;
    for (int y = 0; y + wanted.height <= (int)picture.height; y++) {
        for (int x = 0; x + wanted.width <= (int)picture.width; x++) {
            count += color_at(picture.rgba, picture.width, x + ink_x, y + ink_y) == color && matches_at(&wanted, x, y);
        }
    }
    free(wanted.rgba);
    return count;
}

static void notes_rise_in_step_with_their_counts(void **state) {
    (void)state;
    plot_bms("#00011:01\n#00002:0.75\n#00112:0001\n");
    area first = find(PLOT_WHITE_NOTE), second = find(PLOT_BLUE_NOTE);
    assert_int_equal(first.bottom, find(PLOT_LANE_EDGE).bottom);
    assert_int_equal(first.bottom - second.bottom, PLOT_MEASURE_HEIGHT * 3 / 4 + PLOT_MEASURE_HEIGHT / 2);
    assert_true(first.right < second.left);
    assert_int_equal(count_text("3/4", 1, PLOT_METER), 1);
}

static void a_measure_that_does_not_fit_starts_the_next_column(void **state) {
    (void)state;
    plot_bms("#00011:01\n#00302:1.25\n#00312:01\n");
    area first = find(PLOT_WHITE_NOTE), second = find(PLOT_BLUE_NOTE);
    assert_int_equal(first.bottom, second.bottom);
    assert_true(second.left > first.right + PLOT_NUMBER_WIDTH + PLOT_LABEL_WIDTH);
    assert_int_equal(count_text("3", 1, PLOT_NUMBER), 1);
}

static void scratches_are_on_the_outside(void **state) {
    (void)state;
    const char *const left_scratch[] = {"#00016:01\n#00011:01\n", "#00016:01\n#00011:01\n#00019:01\n",
                                        "#00016:01\n#00011:01\n#00029:01\n"};
    for (size_t i = 0; i < COUNT_OF(left_scratch); i++) {
        plot_bms(left_scratch[i]);
        assert_true(find(PLOT_RED_NOTE).right < find(PLOT_WHITE_NOTE).left);
    }
    const char *const right_scratch[] = {"#00026:01\n#00025:01\n", "#00026:01\n#00029:01\n"};
    for (size_t i = 0; i < COUNT_OF(right_scratch); i++) {
        plot_bms(right_scratch[i]);
        assert_true(find(PLOT_RED_NOTE).left > find(PLOT_WHITE_NOTE).right);
    }
}

static void nine_buttons_have_their_own_colors(void **state) {
    (void)state;
    plot_file("a.pms", "#00011:01\n#00012:01\n#00013:01\n#00014:01\n#00015:01\n");
    const uint32_t colors[] = {PLOT_WHITE_NOTE, PLOT_YELLOW_NOTE, PLOT_GREEN_NOTE, PLOT_BLUE_NOTE, PLOT_RED_NOTE};
    for (size_t i = 1; i < COUNT_OF(colors); i++) {
        assert_true(find(colors[i - 1]).right < find(colors[i]).left);
    }
}

static void keyboards_have_their_wheels_on_the_outside(void **state) {
    (void)state;
    plot_bmson("keyboard-24k", "", "{\"x\": 1, \"y\": 0}, {\"x\": 26, \"y\": 0}");
    assert_true(find(PLOT_RED_NOTE).right < find(PLOT_WHITE_NOTE).left);
    plot_bmson("keyboard-24k-double", "", "{\"x\": 50, \"y\": 0}, {\"x\": 52, \"y\": 0}");
    assert_true(find(PLOT_RED_NOTE).left > find(PLOT_WHITE_NOTE).right);
    assert_int_equal(find(PLOT_RED_NOTE).right + 1, find(PLOT_LANE_EDGE).right);
}

static void a_long_note_carries_on_in_the_next_column(void **state) {
    (void)state;
    plot_bms("#00011:01\n#00352:0001\n#00452:0001\n");
    area body = find(PLOT_LONG_BODY(PLOT_BLUE_NOTE)), frame = find(PLOT_BAR_LINE);
    assert_int_equal(body.top, frame.top);
    assert_int_equal(body.bottom + 1, frame.bottom);
    area first_part = find_in(PLOT_BLUE_NOTE, body.left, CHART_TOP, body.left, frame.bottom);
    area last_part = find_in(PLOT_BLUE_NOTE, body.right, CHART_TOP, body.right, frame.bottom);
    assert_int_equal(first_part.bottom + 1, frame.top + PLOT_MEASURE_HEIGHT / 2);
    assert_int_equal(last_part.bottom + 1, frame.bottom - PLOT_MEASURE_HEIGHT / 2);
}

static void mines_show_and_invisible_notes_do_not(void **state) {
    (void)state;
    plot_bms("#00012:01\n#000D2:0001\n#00032:00000001\n#00001:000001\n");
    area note = find(PLOT_BLUE_NOTE), mine = find(PLOT_MINE);
    assert_true(note.bottom - note.top < 8);
    assert_int_equal(note.bottom - mine.bottom, PLOT_MEASURE_HEIGHT / 2);
    assert_true(mine.left >= note.left && mine.right <= note.right);
}

static void changes_are_marked_with_their_values(void **state) {
    (void)state;
    plot_bms("#TITLE Changes\n#BPM 150\n#BPM01 187.5\n#STOP01 48\n#SCROLL01 0.5\n"
             "#00003:0078\n#00109:01\n#00108:0001\n#002SC:01\n");
    assert_int_equal(count_text("Changes", 2, PLOT_TITLE), 1);
    assert_int_equal(count_text("150", 1, PLOT_TEMPO), 1);
    assert_int_equal(count_text("120", 1, PLOT_TEMPO), 1);
    assert_int_equal(count_text("187.5", 1, PLOT_TEMPO), 1);
    assert_int_equal(count_text("0.5s", 1, PLOT_STOP), 1);
    assert_int_equal(count_text("x0.5", 1, PLOT_SCROLL), 1);
    area lanes = find(PLOT_LANE_EDGE);
    area stop = find_in(PLOT_STOP, lanes.left, CHART_TOP, lanes.right, lanes.bottom);
    assert_int_equal(stop.pixel_count, lanes.right - lanes.left + 1);
    assert_int_equal(find(PLOT_TEMPO).bottom - stop.bottom, PLOT_MEASURE_HEIGHT);
}

static void crowded_stops_share_labels(void **state) {
    (void)state;
    char text[512] = "#BPM 125\n#STOP01 1\n#00009:";
    for (size_t i = 0, end = strlen(text); i < PLOT_MEASURE_HEIGHT; i++, end += 2) {
        snprintf(text + end, sizeof text - end, "01");
    }
    plot_bms(text);
    /* A stop of 10 ms on each pixel: the first twenty share a label beside the tempo's, and then each ten do. */
    assert_int_equal(count_text("0.2s*", 1, PLOT_STOP), 1);
    assert_int_equal(count_text("0.1s*", 1, PLOT_STOP), 17);
}

static void extreme_measure_lengths_stay_readable(void **state) {
    (void)state;
    plot_bms("#00002:0.00000125\n#00011:01010101\n#00102:0\n#00202:256\n#00212:0101\n");
    area tiny = find(PLOT_WHITE_NOTE), huge = find(PLOT_BLUE_NOTE);
    assert_int_equal(tiny.pixel_count, 2 * huge.pixel_count);
    assert_int_equal(tiny.left, find(PLOT_LIGHT_LANE).left);
    assert_true(find(PLOT_LANE_EDGE).right < 300);
    assert_int_equal(count_text("1", 1, PLOT_NUMBER), 0);
    assert_int_equal(count_text("2", 1, PLOT_NUMBER), 1);
}

static void a_long_silence_is_folded_up(void **state) {
    (void)state;
    plot_bms("#00011:01\n#99911:01\n");
    assert_true(picture.height < 2 * PLOT_COLUMN_HEIGHT);
    assert_int_equal(count_text("500", 1, PLOT_NUMBER), 1);
}

static void a_thousand_long_measures_fit_with_every_note(void **state) {
    (void)state;
    plot_bms("#00029:01\n");
    int note_pixels = find(PLOT_WHITE_NOTE).pixel_count;
    static char text[1000 * 40];
    for (int measure = 0, end = 0; measure < 1000; measure++) {
        end += sprintf(text + end, "#%03d02:256\n#%03d29:01010101\n", measure, measure);
    }
    plot_bms(text);
    assert_int_equal(find(PLOT_WHITE_NOTE).pixel_count, 4000 * note_pixels);
}

static void bmson_notes_need_no_bar_line_before_them(void **state) {
    (void)state;
    const char *const bar_lines[] = {"", "{\"y\": 960}", "{\"y\": 0}"};
    for (size_t i = 0; i < COUNT_OF(bar_lines); i++) {
        plot_bmson("beat-7k", bar_lines[i], "{\"x\": 1, \"y\": 0}, {\"x\": 2, \"y\": 1200}");
        assert_int_equal(find(PLOT_WHITE_NOTE).bottom - find(PLOT_BLUE_NOTE).bottom, PLOT_MEASURE_HEIGHT * 5 / 4);
    }
}

static void a_chart_with_no_objects_shows_its_title(void **state) {
    (void)state;
    plot_bms("#TITLE \xE6\x9B\xB2\xE5\x90\x8D Mix\n");
    assert_int_equal(count_text("?? Mix", 2, PLOT_TITLE), 1);
    assert_int_equal(picture.undrawn, 0x66F2);
}

static void the_heading_has_the_counts(void **state) {
    (void)state;
    plot_bms("#BPM 120\n#TOTAL 321\n#00111:010101\n#00116:0101\n#00252:0101\n#002D3:01010101\n");
    const char *const counts[] = {"6 notes", "1 long note", "2 scratch notes", "4 mines", "total 321"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_int_equal(count_text(counts[i], 1, PLOT_NUMBER), 1);
    }
    assert_int_equal(picture.undrawn, 0);
}

static void the_graph_has_a_bar_for_the_notes_of_each_second(void **state) {
    (void)state;
    /* A measure lasts a second: five notes in the second one, and ten in the fourth. */
    plot_bms("#BPM 240\n#00111:0101010101\n#00311:01010101010101010101\n");
    int right = (int)picture.width - 1, foot = PLOT_GRAPH_TOP + PLOT_GRAPH_HEIGHT;
    area five = find_in(PLOT_DENSITY, 0, PLOT_GRAPH_TOP, right, foot);
    int width = five.right - five.left + 1, pitch = width + 1;
    assert_int_equal(five.left, PLOT_NUMBER_WIDTH + pitch);
    assert_int_equal(five.pixel_count, width * PLOT_GRAPH_HEIGHT / 2);
    area ten = find_in(PLOT_PEAK, 0, PLOT_GRAPH_TOP, PLOT_NUMBER_WIDTH + 4 * pitch, foot);
    assert_int_equal(ten.left, PLOT_NUMBER_WIDTH + 3 * pitch);
    assert_int_equal(ten.pixel_count, width * PLOT_GRAPH_HEIGHT);
    assert_int_equal(count_text("peak 10", 1, PLOT_PEAK), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_rise_in_step_with_their_counts),
        cmocka_unit_test(a_measure_that_does_not_fit_starts_the_next_column),
        cmocka_unit_test(scratches_are_on_the_outside),
        cmocka_unit_test(nine_buttons_have_their_own_colors),
        cmocka_unit_test(keyboards_have_their_wheels_on_the_outside),
        cmocka_unit_test(a_long_note_carries_on_in_the_next_column),
        cmocka_unit_test(mines_show_and_invisible_notes_do_not),
        cmocka_unit_test(changes_are_marked_with_their_values),
        cmocka_unit_test(crowded_stops_share_labels),
        cmocka_unit_test(extreme_measure_lengths_stay_readable),
        cmocka_unit_test(a_long_silence_is_folded_up),
        cmocka_unit_test(a_thousand_long_measures_fit_with_every_note),
        cmocka_unit_test(bmson_notes_need_no_bar_line_before_them),
        cmocka_unit_test(a_chart_with_no_objects_shows_its_title),
        cmocka_unit_test(the_heading_has_the_counts),
        cmocka_unit_test(the_graph_has_a_bar_for_the_notes_of_each_second),
    };
    return cmocka_run_group_tests(tests, NULL, free_picture);
}
