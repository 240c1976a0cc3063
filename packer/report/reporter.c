#include "packer/report/reporter.h"

#include "packer/text/names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define REPAIRS_SHOWN 3u
#define FILES_SHOWN 10u

static uint64_t shown_of(finding_kind kind) {
    return kind == FINDING_REPAIR ? REPAIRS_SHOWN : FILES_SHOWN;
}

static void deliver(const song_reporter *reporter, const finding *found) {
    if (reporter->list) {
        reporter->list(reporter->list_user, found);
    } else if (reporter->options->warn) {
        char *path = bpki_path_join(reporter->source, found->file);
        reporter->options->warn(reporter->options->user, path ? path : found->file, found->line, found->message);
        free(path);
    }
}

static repeat_count *count_repeat(song_reporter *reporter, finding_kind kind, const char *key) {
    size_t i = 0;
    while (i < reporter->repeat_count && reporter->repeats[i].key != key) {
        i++;
    }
    if (i == COUNT_OF(reporter->repeats) || (reporter->list && kind != FINDING_REPAIR)) {
        return NULL;
    }
    if (i == reporter->repeat_count) {
        reporter->repeats[reporter->repeat_count++] = (repeat_count){.key = key, .kind = kind};
    }
    reporter->repeats[i].count++;
    return &reporter->repeats[i];
}

static void report(song_reporter *reporter, const char *key, const finding *found) {
    if (reporter->muted || (found->kind >= FINDING_CASE && !reporter->list)) {
        return;
    }
    reporter->warning_count += found->kind <= FINDING_CASE;
    repeat_count *repeat = count_repeat(reporter, found->kind, key);
    if (!repeat || repeat->count <= shown_of(found->kind)) {
        deliver(reporter, found);
    } else if (repeat->count == shown_of(found->kind) + 1) {
        (void)snprintf(repeat->first_hidden, sizeof repeat->first_hidden, "%.150s", found->message);
    }
}

void bpki_report(song_reporter *reporter, finding_kind kind, const char *file, uint32_t line, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report(reporter, format, &(finding){kind, file, line, message});
}

void bpki_report_repair(song_reporter *reporter, const char *file, uint32_t line, const char *what) {
    report(reporter, what, &(finding){FINDING_REPAIR, file, line, what});
}

void bpki_report_repeats(song_reporter *reporter, const char *file) {
    size_t kept = 0;
    for (size_t i = 0; i < reporter->repeat_count; i++) {
        const repeat_count *repeat = &reporter->repeats[i];
        if (*file && repeat->kind != FINDING_REPAIR) {
            reporter->repeats[kept++] = *repeat;
        } else if (repeat->count > shown_of(repeat->kind)) {
            char message[320];
            (void)snprintf(message, sizeof message, "and %" PRIu64 " more like: %s%s",
                           repeat->count - shown_of(repeat->kind), repeat->first_hidden,
                           *file ? "" : " (`bmspack check` lists them all)");
            deliver(reporter, &(finding){repeat->kind, file, 0, message});
        }
    }
    reporter->repeat_count = kept;
}

bpk_result bpki_require_no_warnings(const song_reporter *reporter, bpk_error *error) {
    if (!(reporter->options->flags & BPK_PACKER_STRICT) || reporter->warning_count == 0) {
        return BPK_OK;
    }
    return FAIL_IN(error, reporter->source, BPK_ERROR_SOURCE, "%" PRIu64 " warning%s under --strict%s",
                   reporter->warning_count, reporter->warning_count == 1 ? "" : "s",
                   reporter->list ? "" : ", so no pack was written");
}

bpk_result bpki_report_progress(const song_reporter *reporter, uint64_t done, uint64_t total, bpk_error *error) {
    const bpk_packer_options *options = reporter->options;
    if (options->progress && !options->progress(options->user, done, total)) {
        return FAIL_IN(error, reporter->source, BPK_ERROR_CANCELLED, "interrupted");
    }
    return BPK_OK;
}

bpk_result bpki_blame_pack(bpk_result result, const char *path, bpk_error *error) {
    if (result != BPK_OK && error) {
        bpk_error inner = *error;
        char place[48] = "";
        if (inner.offset) {
            (void)snprintf(place, sizeof place, " (chunk at offset %" PRIu64 ")", inner.offset);
        }
        bpki_error_set(error, result, "%s%s%s%s", inner.name, *inner.name ? ": " : "", inner.message, place);
        bpki_error_locate(error, path, inner.offset);
    }
    return result;
}
