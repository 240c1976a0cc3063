#include "packer/cli/watch.h"

#include "packer/cli/console.h"
#include "packer/os/console.h"
#include "packer/song/os/paths.h"

#include <inttypes.h>
#include <stdlib.h>

#define REDRAW_SECONDS 0.1

static struct {
    bool shows_progress;
    const char *unit;
    double started, drawn;
    uint64_t warning_count;
} work;

static void draw_progress(uint64_t done, uint64_t total) {
    double now = os_seconds_now(), share = (double)done / (double)total;
    if (has_status_line() && now - work.drawn < REDRAW_SECONDS) {
        return;
    }
    start_status_line();
    (void)fprintf(stderr, "%3.0f%%  ", 100 * share);
    if (work.unit) {
        (void)fprintf(stderr, "%" PRIu64 " of %" PRIu64 " %s", done, total, work.unit);
    } else {
        (void)fprintf(stderr, "%s of %s", format_size(done).text, format_size(total).text);
    }
    (void)fprintf(stderr, ", %s left", format_duration((now - work.started) * (1 - share) / share).text);
    (void)fflush(stderr);
    work.drawn = now;
}

static bool hear_progress(void *user, uint64_t done, uint64_t total) {
    (void)user;
    if (done > 0 && done <= total && work.shows_progress) {
        draw_progress(done, total);
    }
    return !os_is_interrupted();
}

static const char *severity_of(const bpk_finding *finding) {
    if (finding->kind == BPK_FINDING_LOST) {
        return "error";
    }
    return finding->is_warning ? "warning" : "note";
}

void print_heard(void *user, const bpk_finding *finding) {
    (void)user;
    char *path = bpki_disk_join(finding->source, finding->file);
    char *message = bpki_format("%s%s", finding->message, hint_words(finding->hint));
    print_diagnostic(path ? path : finding->file, finding->line, severity_of(finding),
                     message ? message : finding->message);
    free(message);
    free(path);
    if (finding->is_warning) {
        work.warning_count += finding->count;
    }
}

void watch_work(command_line *line, const char *unit) {
    work.shows_progress = !line->quiet && os_is_terminal(stderr);
    work.unit = unit;
    work.started = os_seconds_now();
    work.warning_count = 0;
    line->packer.hear = print_heard;
    line->packer.progress = hear_progress;
    os_catch_interrupts();
}

uint64_t stop_watching(void) {
    wipe_status_line();
    return work.warning_count;
}
