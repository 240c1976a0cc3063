#include "packer/cli/watch.h"

#include <bmspack/review.h>

#include "packer/cli/console.h"
#include "packer/song/os/paths.h"

#include <inttypes.h>

/* Returns malloc's memory, or NULL. */
static char *message_of(const bpk_finding *finding) {
    return bpki_format("%s%s", finding->message, hint_words(finding->hint));
}

void keep_remark(remark_list *list, remark kept) {
    list->failed |= !kept.path || !kept.message;
    if (!ARRAY_ADD(*list, kept)) {
        free(kept.path);
        free(kept.message);
    }
}

void keep_finding(remark_list *list, const bpk_finding *finding, bool with_source) {
    char *path = with_source ? bpki_disk_join(finding->source, finding->file) : bpki_copy_text(finding->file);
    const char *label = finding->is_warning ? "warning" : "";
    keep_remark(list, (remark){path, message_of(finding), finding->rule ? finding->rule->name : label, finding->count,
                               finding->line});
}

void print_remarks(const remark_list *list, const char *source, size_t limit, const char *where_the_rest_is) {
    for (size_t i = 0; i < list->count && i < limit; i++) {
        const remark *shown = &list->items[i];
        printf("  ");
        print_finding(stdout, *shown->path ? shown->path : source, shown->line, shown->label, shown->message);
    }
    if (list->count > limit) {
        printf("  and %" PRIu64 " more%s\n", (uint64_t)(list->count - limit), where_the_rest_is);
    }
}

void describe_remarks(json_writer *json, const char *key, const remark_list *list, const char *path_key,
                      const char *message_key) {
    json_open(json, key, '[');
    for (size_t i = 0; i < list->count; i++) {
        json_open(json, NULL, '{');
        json_put_text(json, path_key, list->items[i].path);
        json_put_text(json, message_key, list->items[i].message);
        json_close(json, '}');
    }
    json_close(json, ']');
}

bpk_result free_remarks(remark_list *list, bpk_result result, bpk_error *error) {
    bool failed = list->failed;
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        free(list->items[i].message);
    }
    ARRAY_FREE(*list);
    return failed ? FAIL_MEMORY(error) : result;
}

#define REDRAW_SECONDS 0.1

static struct {
    bool shows_progress;
    const char *unit;
    double started, drawn;
    uint64_t warning_count;
    uint64_t kept_count; /* of the packs of a library that have had a version kept */
    remark_list *left_out;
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
    if (finding->kind == BPK_FINDING_LEFT_OUT) {
        if (work.left_out) {
            keep_finding(work.left_out, finding, true);
        }
        return;
    }
    if (finding->hint == BPK_HINT_HISTORY && work.unit) {
        work.kept_count++;
        return;
    }
    char *path = bpki_disk_join(finding->source, finding->file);
    char *message = message_of(finding);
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
    work.left_out = NULL;
    line->packer.hear = print_heard;
    line->packer.progress = hear_progress;
    os_catch_interrupts();
}

void watch_left_out(remark_list *left_out) {
    work.left_out = left_out;
}

uint64_t stop_watching(void) {
    wipe_status_line();
    if (work.kept_count > 0) {
        char message[160];
        (void)snprintf(message, sizeof message,
                       "what %" PRIu64 " pack%s held and lost is kept: see `bmspack history LIBRARY`", work.kept_count,
                       plural(work.kept_count));
        print_diagnostic("bmspack", 0, "note", message);
        work.kept_count = 0;
    }
    return work.warning_count;
}
