/* Takes one measurement in a fresh process, and prints its numbers. bench.py runs it and works out the ratios. */
#include "runtime/chart/first_use.h"
#include "tests/bench/clock.h"
#include "tests/bench/folder_baseline.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

static unsigned count_from(const char *text) {
    return (unsigned)strtoul(text, NULL, 10);
}

static bpk_chart *open_chart(const char *path, bpk_pack **pack) {
    bpk_chart *chart;
    assert_ok(bpk_pack_open_file(path, NULL, pack, &error));
    assert_ok(bpk_chart_load(*pack, NULL, NULL, &chart, &error));
    return chart;
}

static void mark_used(void *used, const file_use *use) {
    ((bool *)used)[use->file] = true;
}

/* PACK FOLDER THREADS chart|all. The pack only says which files there are: finding them is not timed. */
static void measure_folder(char **words) {
    bpk_pack *pack;
    bpk_chart *chart = open_chart(words[0], &pack);
    uint32_t file_count = bpk_pack_summary(pack)->file_count;
    bool only_chart = strcmp(words[3], "chart") == 0, *used = calloc(file_count, sizeof *used);
    baseline_file *files = calloc(file_count, sizeof *files);
    bpki_chart_visit_uses(chart, mark_used, used);
    size_t count = 0;
    for (bpk_file_id id = 0; id < file_count; id++) {
        const bpk_file_info *info = bpk_file_get_info(pack, id);
        if ((used[id] || !only_chart) && (info->kind == BPK_FILE_SOUND || info->kind == BPK_FILE_IMAGE)) {
            files[count].is_image = info->kind == BPK_FILE_IMAGE;
            require(asprintf(&files[count++].path, "%s/%s", words[1], info->name) > 0);
        }
    }
    double start = now();
    load_from_folder(files, count, count_from(words[2]), only_chart);
    printf("%g\n", now() - start);
    free(files);
    free(used);
}

/* FILE. Through a small buffer, which is the quickest that a plain read gets. */
static void measure_read(char **words) {
    static char buffer[1 << 18];
    double start = now();
    int descriptor = open(words[0], O_RDONLY);
    while (read(descriptor, buffer, sizeof buffer) > 0) {
    }
    close(descriptor);
    printf("%g\n", now() - start);
}

static size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* PACK. The bytes of heap that it holds with its first chart, and the seconds that took. */
static void measure_heap(char **words) {
    size_t before = heap_in_use();
    double start = now();
    bpk_pack *pack;
    open_chart(words[0], &pack);
    double seconds = now() - start;
    printf("%zu %g\n", heap_in_use() - before, seconds);
}

/* PACK. Summed over its charts, the best times to rebuild each and to inflate its text with zlib. */
static void measure_charts(char **words) {
    bpk_pack *pack;
    assert_ok(bpk_pack_open_file(words[0], NULL, &pack, &error));
    double rebuilding = 0, inflating = 0;
    const bpk_chart_summary *listed;
    for (uint32_t i = 0; (listed = bpk_summary_chart(bpk_pack_summary(pack), i)); i++) {
        bpk_file_id file = bpk_file_find(pack, listed->name);
        uLongf size = bpk_file_get_info(pack, file)->size, deflated_size = compressBound(size);
        uint8_t *text = malloc(size), *deflated = malloc(deflated_size);
        assert_ok(bpk_file_read(pack, file, text, size, &error));
        assert_int_equal(compress(deflated, &deflated_size, text, size), Z_OK);
        double rebuild = 1e9, inflate = 1e9;
        for (int round = 0; round < 7; round++) {
            double start = now();
            bpk_chart *chart;
            assert_ok(bpk_chart_load(pack, listed->name, NULL, &chart, &error));
            bpk_chart_close(chart);
            rebuild = least(rebuild, start);
            start = now();
            assert_int_equal(uncompress(text, &size, deflated, deflated_size), Z_OK);
            inflate = least(inflate, start);
        }
        rebuilding += rebuild;
        inflating += inflate;
        free(text);
        free(deflated);
    }
    printf("%g %g\n", rebuilding, inflating);
}

/* FOLDER COUNT, of packs called 0.ck and on. Their summaries, and a bare 4 KiB read of each. */
static void measure_summaries(char **words) {
    char path[512], buffer[4096];
    double summaries = 1e9, bare = 1e9;
    for (int round = 0; round < 3; round++) {
        double start = now();
        for (unsigned i = 0; i < count_from(words[1]); i++) {
            (void)snprintf(path, sizeof path, "%s/%u.ck", words[0], i);
            bpk_summary *summary;
            assert_ok(bpk_summary_open_file(path, NULL, &summary, &error));
            bpk_summary_close(summary);
        }
        summaries = least(summaries, start);
        start = now();
        for (unsigned i = 0; i < count_from(words[1]); i++) {
            (void)snprintf(path, sizeof path, "%s/%u.ck", words[0], i);
            int descriptor = open(path, O_RDONLY);
            assert_true(read(descriptor, buffer, sizeof buffer) > 0);
            close(descriptor);
        }
        bare = least(bare, start);
    }
    printf("%g %g\n", summaries, bare);
}

/* Runs a command without its output. Returns whether it succeeded. */
static bool run_command(char **words, struct rusage *usage) {
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(words[0], words);
        _exit(127);
    }
    int status;
    assert_int_equal(wait4(child, &status, 0, usage), child);
    return status == 0;
}

/* FILE COMMAND... Runs the command, and writes its peak memory in KiB to the file. */
static int measure_peak(char **words) {
    struct rusage usage;
    bool succeeded = run_command(words + 1, &usage);
    char text[32];
    write_whole_file(words[0], text, (size_t)snprintf(text, sizeof text, "%ld", usage.ru_maxrss));
    return !succeeded;
}

/* COMMAND... The seconds from starting it to its end. */
static int measure_command(char **words) {
    double start = now();
    bool succeeded = run_command(words, NULL);
    printf("%g\n", now() - start);
    return !succeeded;
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        int word_count;
        void (*measure)(char **words);
    } kinds[] = {{"folder", 4, measure_folder},
                 {"read", 1, measure_read},
                 {"heap", 1, measure_heap},
                 {"charts", 1, measure_charts},
                 {"summaries", 2, measure_summaries}};
    if (count > 3 && strcmp(words[1], "peak") == 0) {
        return measure_peak(words + 2);
    }
    if (count > 2 && strcmp(words[1], "time") == 0) {
        return measure_command(words + 2);
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (count == 2 + kinds[i].word_count && strcmp(words[1], kinds[i].name) == 0) {
            kinds[i].measure(words + 2);
            return 0;
        }
    }
    (void)fputs("bench_measure is run by bench.py\n", stderr);
    return 2;
}
