/* Times the runner beside libBulletML. Each figure is the best of several rounds, and both sides read warm files. */
#include "compiler/compiler.h"
#include "tests/reference.h"
#include "tools/bytes.h"
#include "tools/field.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 15, TURNS = 300 };

typedef struct bench {
    glob_t files;
    size_t xml_size;
    FILE *pack_file;
    bml_bytes pack;
    bpk_reader *reader;
    bml_library *library;
    reference_pattern **parsed;
    bpk_error error;
} bench;

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "bench_bulletml: %s\n", message);
        exit(1);
    }
}

static void check(const bench *run, bpk_result result) {
    require(result == BPK_OK, run->error.message);
}

static double now_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static bool read_file(void *user, uint64_t offset, void *buffer, size_t size) {
    return pread(fileno(user), buffer, size, (off_t)offset) == (ssize_t)size;
}

static void find_patterns(bench *run) {
    static const char *const WILDCARDS[] = {BML_GAMES_DIR "/rrootage/*/*.xml", BML_GAMES_DIR "/noiz2sa/*/*.xml",
                                            BML_GAMES_DIR "/parsec47/*/*.xml"};
    for (size_t i = 0; i < sizeof WILDCARDS / sizeof *WILDCARDS; i++) {
        glob(WILDCARDS[i], i > 0 ? GLOB_APPEND : 0, NULL, &run->files);
    }
    if (run->files.gl_pathc == 0) {
        glob(BML_SAMPLE_DIR "/patterns/*.xml", GLOB_APPEND, NULL, &run->files);
    }
    require(run->files.gl_pathc > 0, "no patterns found");
}

static void write_pack(bench *run) {
    bml_bytes *pack = &run->pack;
    bml_bytes xml = {0};
    bpk_writer *writer = NULL;
    check(run, bpk_writer_open(bml_bytes_write, pack, NULL, &writer, &run->error));
    for (char **path = run->files.gl_pathv; *path; path++) {
        check(run, bml_bytes_load(&xml, *path, &run->error));
        check(run, bml_compile(writer, *path, *path, xml.data, xml.size, &run->error));
        run->xml_size += xml.size;
    }
    check(run, bpk_writer_finish(writer, &run->error));
    bpk_writer_close(writer);
    run->pack_file = tmpfile();
    require(run->pack_file && fwrite(pack->data, 1, pack->size, run->pack_file) == pack->size &&
                fflush(run->pack_file) == 0,
            "cannot write a temporary pack");
    free(xml.data);
}

static void open_pack_in_memory(bench *run) {
    check(run, bpk_reader_open_memory(run->pack.data, run->pack.size, NULL, &run->reader, &run->error));
    check(run, bml_library_open(run->reader, &run->library, &run->error));
}

static void open_pack(bench *run) {
    check(run, bpk_reader_open_callback(read_file, run->pack_file, run->pack.size, NULL, &run->reader, &run->error));
    check(run, bml_library_open(run->reader, &run->library, &run->error));
}

static bml_runner *start(bench *run, size_t pattern) {
    bml_runner *runner = NULL;
    check(run, bml_runner_start(run->library, run->files.gl_pathv[pattern], &FIELD_HOST, &runner, &run->error));
    return runner;
}

static void start_ours(bench *run) {
    for (size_t i = 0; i < run->files.gl_pathc; i++) {
        bml_runner_close(start(run, i));
    }
}

static void start_theirs(bench *run) {
    for (size_t i = 0; i < run->files.gl_pathc; i++) {
        if (!run->parsed[i]) {
            run->parsed[i] = reference_parse(run->files.gl_pathv[i]);
            require(run->parsed[i], "libBulletML refuses a pattern");
        }
        reference_close(reference_start(run->parsed[i], &FIELD_HOST));
    }
}

static void play(bench *run, bool is_reference) {
    for (size_t i = 0; i < run->files.gl_pathc; i++) {
        field *world = field_open(is_reference ? reference_start(run->parsed[i], &FIELD_HOST) : start(run, i), 0.5, 1);
        require(world, "out of memory");
        if (is_reference) {
            world->step_runner = reference_step;
            world->close_runner = reference_close;
        }
        for (int turn = 0; turn < TURNS; turn++) {
            check(run, field_play_turn(world, &run->error));
        }
        field_close(world);
    }
}

static void play_ours(bench *run) {
    play(run, false);
}

static void play_theirs(bench *run) {
    play(run, true);
}

static void unload(bench *run) {
    bml_library_close(run->library);
    bpk_reader_close(run->reader);
    for (size_t i = 0; i < run->files.gl_pathc; i++) {
        reference_discard(run->parsed[i]);
        run->parsed[i] = NULL;
    }
}

static void time_stage(bench *run, void (*stage)(bench *), double *best_us) {
    double began = now_us();
    stage(run);
    *best_us = fmin(*best_us, now_us() - began);
}

static void report(const bench *run, const char *what, double ours_us, double theirs_us) {
    double count = (double)run->files.gl_pathc;
    printf("%-42s %10.3f %12.3f %7.1fx\n", what, ours_us / count, theirs_us / count, theirs_us / ours_us);
}

int main(void) {
    bench run = {0};
    find_patterns(&run);
    write_pack(&run);
    run.parsed = calloc(run.files.gl_pathc, sizeof(reference_pattern *));
    require(run.parsed, "out of memory");

    double open_us = INFINITY;
    double from_memory_us = INFINITY;
    struct {
        double first_us, again_us, play_us;
    } ours = {INFINITY, INFINITY, INFINITY}, theirs = ours;
    for (int round = 0; round < ROUNDS; round++) {
        open_pack_in_memory(&run);
        time_stage(&run, start_ours, &from_memory_us);
        unload(&run);
        time_stage(&run, open_pack, &open_us);
        time_stage(&run, start_ours, &ours.first_us);
        time_stage(&run, start_ours, &ours.again_us);
        time_stage(&run, play_ours, &ours.play_us);
        time_stage(&run, start_theirs, &theirs.first_us);
        time_stage(&run, start_theirs, &theirs.again_us);
        time_stage(&run, play_theirs, &theirs.play_us);
        unload(&run);
    }

    printf("%zu patterns: %zu bytes of XML, a pack of %zu bytes that opens in %.0f us\n", run.files.gl_pathc,
           run.xml_size, run.pack.size, open_us);
    printf("%-42s %10s %12s %8s\n", "microseconds per pattern", "pack", "libBulletML", "ratio");
    report(&run, "first start: load from a file, or parse", ours.first_us, theirs.first_us);
    report(&run, "  with its share of opening the pack", ours.first_us + open_us, theirs.first_us);
    report(&run, "  with the pack in memory", from_memory_us, theirs.first_us);
    report(&run, "later start", ours.again_us, theirs.again_us);
    report(&run, "300 turns, moving the bullets included", ours.play_us, theirs.play_us);
    free(run.parsed);
    free(run.pack.data);
    fclose(run.pack_file);
    globfree(&run.files);
    return 0;
}
