#include "packer/song/report/reporter.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void bpki_pass_finding(song_listener listener, const bpk_finding *finding) {
    if (listener.hear) {
        listener.hear(listener.user, finding);
    }
}

bpk_result bpki_pass_progress(song_listener listener, const char *subject, uint64_t done, uint64_t total,
                              bpk_error *error) {
    if (listener.progress && !listener.progress(listener.user, done, total)) {
        return FAIL_IN(error, subject, BPK_ERROR_CANCELLED, "interrupted");
    }
    return BPK_OK;
}

#define REPAIRS_SHOWN 3u
#define FILES_SHOWN 10u

static uint64_t shown_of(bpk_finding_kind kind) {
    return kind == BPK_FINDING_REPAIR ? REPAIRS_SHOWN : FILES_SHOWN;
}

static bool is_warning(bpk_finding_kind kind) {
    return kind != BPK_FINDING_OTHER_EXTENSION && kind != BPK_FINDING_UNUSED && kind != BPK_FINDING_KEPT;
}

static bool is_only_for_a_check(bpk_finding_kind kind) {
    return kind == BPK_FINDING_OTHER_CASE || kind == BPK_FINDING_OTHER_EXTENSION || kind == BPK_FINDING_UNUSED;
}

static void deliver(const song_reporter *reporter, bpk_finding finding) {
    finding.source = reporter->source;
    finding.is_warning = is_warning(finding.kind);
    bpki_pass_finding(reporter->listener, &finding);
}

/* Returns NULL if findings like this one are not held back. */
static repeat_count *count_repeat(song_reporter *reporter, bpk_finding_kind kind, const char *key) {
    size_t i = 0;
    while (i < reporter->repeat_count && reporter->repeats[i].key != key) {
        i++;
    }
    if (i == COUNT_OF(reporter->repeats) ||
        ((reporter->tells_all || reporter->is_endless) && kind != BPK_FINDING_REPAIR)) {
        return NULL;
    }
    if (i == reporter->repeat_count) {
        reporter->repeats[reporter->repeat_count++] = (repeat_count){.key = key, .kind = kind};
    }
    reporter->repeats[i].count++;
    return &reporter->repeats[i];
}

static void report(song_reporter *reporter, const char *key, bpk_finding finding) {
    if (reporter->muted || (is_only_for_a_check(finding.kind) && !reporter->tells_all)) {
        return;
    }
    reporter->warning_count += is_warning(finding.kind);
    repeat_count *repeat = count_repeat(reporter, finding.kind, key);
    if (!repeat || repeat->count <= shown_of(finding.kind)) {
        finding.count = 1;
        deliver(reporter, finding);
    } else if (repeat->count == shown_of(finding.kind) + 1) {
        (void)snprintf(repeat->first_hidden, sizeof repeat->first_hidden, "%.150s", finding.message);
    }
}

void bpki_report_hinting(song_reporter *reporter, bpk_hint hint, bpk_finding_kind kind, const char *file, uint32_t line,
                         const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report(reporter, format, (bpk_finding){.kind = kind, .file = file, .line = line, .message = message, .hint = hint});
}

void bpki_report_repair(song_reporter *reporter, const char *file, uint32_t line, const char *what) {
    report(reporter, what, (bpk_finding){.kind = BPK_FINDING_REPAIR, .file = file, .line = line, .message = what});
}

void bpki_report_left_out(const song_reporter *reporter, const char *file, const char *reason) {
    if (reporter->accounts) {
        bpk_finding finding = left_out_finding(reporter->source, file, reason);
        bpki_pass_finding(reporter->listener, &finding);
    }
}

void bpki_report_repeats(song_reporter *reporter, const char *file) {
    size_t kept = 0;
    for (size_t i = 0; i < reporter->repeat_count; i++) {
        const repeat_count *repeat = &reporter->repeats[i];
        if (*file && repeat->kind != BPK_FINDING_REPAIR) {
            reporter->repeats[kept++] = *repeat;
        } else if (repeat->count > shown_of(repeat->kind)) {
            uint64_t hidden = repeat->count - shown_of(repeat->kind);
            char message[320];
            (void)snprintf(message, sizeof message, "and %" PRIu64 " more like: %s", hidden, repeat->first_hidden);
            bpk_finding rest = {.kind = repeat->kind, .file = file, .message = message, .count = hidden};
            if (!*file) {
                rest.hint = reporter->full_list ? reporter->full_list : BPK_HINT_CHECK;
            }
            deliver(reporter, rest);
        }
    }
    reporter->repeat_count = kept;
}
