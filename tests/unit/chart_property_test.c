/* What must hold for any chart, on seeded random ones. */
#include "packer/song/base/path.h"
#include "tests/unit/charts.h"

#include <math.h>

#define CHART_COUNT 60u
#define MEASURES 12u
/* Every slot count that the generator uses divides this. */
#define GRID 840u

static const char *const headers[] = {"#BPM 133.7",     "#BPM01 0.37",    "#BPM02 99999", "#STOP01 17.5", "#STOP02 0",
                                      "#SCROLL01 -1.5", "#SCROLL02 0.25", "#LNOBJ 02",    "#WAV01 a.wav", "#TITLE t",
                                      "#00302:0.3",     "#00502:0",       "#00702:2.125"};

typedef struct random_chart {
    byte_buffer text;
    /* The id that ends up at each place on the grid, for the channels that the reference follows. */
    uint8_t tempo[MEASURES * GRID], stop[MEASURES * GRID], background[MEASURES * GRID];
} random_chart;

static void add_data_line(random_chart *chart, uint64_t *seed) {
    static const char *const channels[] = {"08", "09", "01", "SC", "11", "11", "51", "D1", "31", "16", "56", "04"};
    static const uint32_t slot_counts[] = {1, 2, 3, 4, 5, 7, 8, 12, 24, 35};
    uint32_t measure = random_below(seed, MEASURES - 1), channel = random_below(seed, COUNT_OF(channels));
    uint32_t slots = slot_counts[random_below(seed, COUNT_OF(slot_counts))];
    measure += measure >= 5; /* Measure 005 has length 0, which the reference leaves empty. */
    char *start = bpki_format("#%03u%s:", measure, channels[channel]);
    put_bytes(&chart->text, start, strlen(start));
    free(start);
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint8_t id = random_below(seed, 3) == 0 ? (uint8_t)(1 + random_below(seed, 2)) : 0;
        size_t place = measure * GRID + slot * GRID / slots;
        put_bytes(&chart->text, (char[]){'0', (char)('0' + id)}, 2);
        if (id && channel < 2) {
            (channel == 0 ? chart->tempo : chart->stop)[place] = id;
        }
        chart->background[place] += id && channel == 2;
    }
    put_u8(&chart->text, '\n');
}

/* `header_seed` decides only where the header lines stand. The caller frees the chart. */
static random_chart *make_chart(uint64_t seed, uint64_t header_seed) {
    random_chart *chart = calloc(1, sizeof *chart);
    require(chart);
    uint32_t places[COUNT_OF(headers)];
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        places[i] = random_below(&header_seed, 60);
    }
    for (uint32_t line = 0; line < 60; line++) {
        for (size_t i = 0; i < COUNT_OF(headers); i++) {
            put_bytes(&chart->text, headers[i], places[i] == line ? strlen(headers[i]) : 0);
            put_bytes(&chart->text, "\n", places[i] == line);
        }
        add_data_line(chart, &seed);
    }
    put_text(&chart->text, seed % 3 ? "#01111:00" : "#01111:00\n#LNTYPE 2");
    return chart;
}

static const bpk_chart *load_and_free(random_chart *made) {
    const bpk_chart *chart = load_named("a.bms", (char *)made->text.data, NULL);
    bpki_buffer_free(&made->text);
    free(made);
    return chart;
}

static void times_match_a_plain_walk_over_a_grid(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < CHART_COUNT; seed++) {
        random_chart *made = make_chart(seed, seed);
        const bpk_chart *chart = load_named("a.bms", (char *)made->text.data, NULL);
        long double time_us = 0, bpm = 133.7;
        uint32_t next = 0;
        for (uint32_t place = 0; place < MEASURES * GRID; place++) {
            uint32_t measure = place / GRID;
            if (place % GRID == 0) {
                assert_near((double)bpk_chart_bar(chart, measure)->time_us, (double)time_us, 0.501);
            }
            /* Notes that were moved to the background lie among these, so look for at least as many. */
            for (uint32_t left = made->background[place]; left > 0; next++) {
                const bpk_object *sound = bpk_chart_channel_object(chart, BPK_CHANNEL('0', '1'), next);
                require(sound);
                left -= fabsl((long double)sound->time_us - time_us) <= 0.501;
            }
            bpm = made->tempo[place] == 1 ? 0.37 : made->tempo[place] == 2 ? 99999 : bpm;
            time_us += made->stop[place] == 1 ? 240e6 * 17.5 / 192 / bpm : 0;
            time_us += 240e6 * (measure == 3 ? 0.3 : measure == 5 ? 0 : measure == 7 ? 2.125 : 1) / GRID / bpm;
        }
        assert_near((double)bpk_chart_get_info(chart)->length_us, (double)time_us, 0.501);
        bpki_buffer_free(&made->text);
        free(made);
    }
}

static void time_never_runs_backwards_and_counts_come_back(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < CHART_COUNT; seed++) {
        const bpk_chart *chart = load_and_free(make_chart(seed, seed));
        const bpk_object *object, *previous = bpk_chart_object(chart, 0);
        for (uint32_t i = 1; (object = bpk_chart_object(chart, i)); previous = object, i++) {
            assert_true(object->time_us >= previous->time_us && object->count >= previous->count);
            assert_true(object->end_us >= object->time_us);
            assert_near((double)bpk_chart_time_at(chart, object->count), (double)object->time_us, 1);
        }
        int64_t latest_us = INT64_MIN;
        for (int step = -10; step < 9000; step++) {
            double count = step * 13.37;
            int64_t time_us = bpk_chart_time_at(chart, count);
            assert_true(time_us >= latest_us);
            latest_us = time_us;
            double bpm = fmax(bpk_chart_bpm_at(chart, time_us - 1), bpk_chart_bpm_at(chart, time_us + 1));
            assert_near(bpk_chart_count_at(chart, time_us), count, bpm * 9600 / 240e6);
        }
    }
}

static void a_cursor_yields_the_same_objects_at_any_frame_rate(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < CHART_COUNT; seed++) {
        const bpk_chart *chart = load_and_free(make_chart(seed, seed));
        uint64_t jitter = seed;
        int64_t frame_us = bpk_chart_get_info(chart)->end_us / (1 + random_below(&jitter, 5000)) + 1;
        bpk_cursor *cursor;
        assert_ok(bpk_cursor_open(chart, NULL, &cursor, &error));
        uint32_t yielded = 0;
        for (int64_t before_us = -1, now_us = 0; !bpk_cursor_ended(cursor);
             before_us = now_us, now_us += frame_us * random_below(&jitter, 3)) {
            for (const bpk_object *object; (object = bpk_cursor_next(cursor, now_us));) {
                assert_ptr_equal(object, bpk_chart_object(chart, yielded++));
                assert_true(object->time_us > before_us && object->time_us <= now_us);
            }
        }
        assert_int_equal(yielded, bpk_chart_get_info(chart)->object_count);
        bpk_cursor_close(cursor);
    }
}

static void the_window_finds_what_a_full_scan_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < CHART_COUNT; seed++) {
        const bpk_chart *chart = load_and_free(make_chart(seed, seed));
        for (int from = -60; from < 50; from += 3) {
            const bpk_object *found[1024], *object;
            size_t count = bpk_chart_window(chart, from, from + 4, found, COUNT_OF(found)), matched = 0;
            for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
                bool is_drawn = object->kind <= BPK_OBJECT_MINE || object->kind == BPK_OBJECT_BAR;
                if (is_drawn && fmax(object->position, object->end_position) >= from &&
                    fmin(object->position, object->end_position) <= from + 4) {
                    require(matched < count);
                    assert_ptr_equal(found[matched++], object);
                }
            }
            assert_int_equal(matched, count);
        }
    }
}

static void moving_header_lines_changes_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < CHART_COUNT; seed++) {
        char *notes = strdup(notes_of(load_and_free(make_chart(seed, 1))));
        assert_true(strlen(notes) > 100);
        assert_string_equal(notes_of(load_and_free(make_chart(seed, seed + 2))), notes);
        free(notes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_match_a_plain_walk_over_a_grid),
        cmocka_unit_test(time_never_runs_backwards_and_counts_come_back),
        cmocka_unit_test(a_cursor_yields_the_same_objects_at_any_frame_rate),
        cmocka_unit_test(the_window_finds_what_a_full_scan_does),
        cmocka_unit_test(moving_header_lines_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
