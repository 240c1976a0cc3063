/* bench_load SONG THREADS FLAGS: prints the seconds from opening the song until these are ready: chart time 5 s, 5 s
 * past the first sound, and everything. */
#include <bmspack/song.h>

#include "tests/bench/clock.h"

#include <stdio.h>
#include <stdlib.h>

#define LEAD_US 5000000

static void require_ok(bpk_result result, const bpk_error *error) {
    if (result != BPK_OK) {
        (void)fprintf(stderr, "bench_load: %s: %s\n", error->name, error->message);
        exit(1);
    }
}

static int64_t first_sound_us(const bpk_chart *chart) {
    const bpk_object *object;
    for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
        if (object->kind <= BPK_OBJECT_LONG || object->kind == BPK_OBJECT_BGM) {
            return object->time_us;
        }
    }
    return 0;
}

int main(int count, char **words) {
    if (count != 4) {
        (void)fputs("bench_load is run by bench.py\n", stderr);
        return 2;
    }
    bpk_loader_options options = {.struct_size = sizeof options,
                                  .threads = (uint32_t)strtoul(words[2], NULL, 10),
                                  .flags = (uint32_t)strtoul(words[3], NULL, 10)};
    bpk_error error;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
    double start = now();
    require_ok(bpk_song_open(words[1], NULL, &pack, &error), &error);
    require_ok(bpk_chart_load(pack, NULL, NULL, &chart, &error), &error);
    const int64_t goals[] = {LEAD_US, first_sound_us(chart) + LEAD_US, BPK_TIME_ALL};
    require_ok(bpk_loader_start(pack, chart, &options, &loader, &error), &error);
    for (size_t i = 0; i < sizeof goals / sizeof *goals; i++) {
        require_ok(bpk_loader_wait(loader, goals[i], &error), &error);
        printf("%g ", now() - start);
    }
    return 0;
}
