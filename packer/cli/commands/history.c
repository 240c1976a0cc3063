/* history: the earlier versions of a pack, or the space that those of a library take. */
#include <bmspack/history.h>

#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

#include <inttypes.h>
#include <time.h>

#define NAMES_SHOWN 5u

typedef struct history_report {
    const command_line *line;
    json_writer json;
    uint64_t count, size;
} history_report;

static short_text format_date(int64_t seconds, const char *format, struct tm *(*split)(const time_t *)) {
    time_t time = (time_t)seconds;
    const struct tm *parts = split(&time);
    short_text date;
    return parts && strftime(date.text, sizeof date.text, format, parts) ? date : (short_text){"?"};
}

static void describe_version(json_writer *json, const bpk_history_version *version) {
    json_open(json, NULL, '{');
    json_put_size(json, "number", version->number);
    json_put_text(json, "date", format_date(version->replaced_at, "%Y-%m-%dT%H:%M:%SZ", gmtime).text);
    json_put_text(json, "path", version->path);
    json_put_size(json, "size", version->size);
    json_put_size(json, "file_count", version->file_count);
    json_open(json, "lacking", '[');
    for (uint32_t i = 0; i < version->lacking_count; i++) {
        json_put_text(json, NULL, version->lacking[i]);
    }
    json_close(json, ']');
    json_put_bool(json, "lacks_chunks", version->lacks_chunks);
    json_put_text(json, "error", version->error ? version->error->message : NULL);
    json_close(json, '}');
}

static void print_version(const bpk_history_version *version) {
    printf("%7" PRIu32 "  %-16s  %9s  ", version->number,
           format_date(version->replaced_at, "%Y-%m-%d %H:%M", localtime).text, format_size(version->size).text);
    for (uint32_t i = 0; i < version->lacking_count && i < NAMES_SHOWN; i++) {
        printf("%s", i > 0 ? ", " : "");
        print_escaped(stdout, version->lacking[i]);
    }
    if (version->lacking_count > NAMES_SHOWN) {
        printf(" and %" PRIu32 " more", version->lacking_count - NAMES_SHOWN);
    }
    if (version->lacks_chunks) {
        printf("%sa game's chunks", version->lacking_count > 0 ? "; " : "");
    } else if (version->lacking_count == 0) {
        printf("%s", version->error ? "(cannot be read)" : "(nothing)");
    }
    printf("\n");
}

static void hear_version(void *user, const bpk_history_version *version) {
    history_report *report = user;
    if (report->line->json) {
        describe_version(&report->json, version);
    } else {
        if (report->count == 0) {
            printf("%7s  %-16s  %9s  %s\n", "version", "replaced", "size", "holds, and the pack lacks");
        }
        print_version(version);
    }
    if (version->error) {
        print_diagnostic(version->path, 0, "warning", version->error->message);
    }
    report->count++;
}

static void hear_total(void *user, const bpk_history_total *total) {
    history_report *report = user;
    report->count++;
    report->size += total->size;
    if (report->line->json) {
        json_open(&report->json, NULL, '{');
        json_put_text(&report->json, "pack", total->pack);
        json_put_size(&report->json, "version_count", total->version_count);
        json_put_size(&report->json, "size", total->size);
        json_close(&report->json, '}');
    } else if (!report->line->quiet) {
        print_escaped(stdout, total->pack);
        printf(": %" PRIu32 " version%s, %s\n", total->version_count, plural(total->version_count),
               format_size(total->size).text);
    }
}

static void print_last_line(const history_report *report, bool has_totals) {
    if (report->count == 0) {
        print_escaped(stdout, report->line->operands[0]);
        printf(": no history\n");
    } else if (has_totals) {
        printf("The history of %" PRIu64 " pack%s %s %s.\n", report->count, plural(report->count),
               report->line->clear ? "is cleared, which frees" : "takes", format_size(report->size).text);
    }
}

static int run_history(command_line *line) {
    const char *path = line->operands[0];
    bool is_library = kind_at(path) == OS_FOLDER;
    if (line->version && (line->clear || is_library)) {
        return usage_error(line, line->clear ? "give --restore or --clear, not both" : "--restore takes one pack");
    }
    watch_work(line, NULL);
    bpk_error error;
    if (line->version) {
        return conclude_packing(line, bpk_history_restore(path, line->version, &line->packer, &error), &error, path);
    }
    history_report report = {.line = line};
    line->packer.user = &report;
    if (line->json) {
        json_open(&report.json, NULL, '[');
    }
    bpk_result result = line->clear  ? bpk_history_clear(path, &line->packer, hear_total, &error)
                        : is_library ? bpk_history_find(path, &line->packer, hear_total, &error)
                                     : bpk_history_list(path, &line->packer, hear_version, &error);
    if (line->json) {
        json_close(&report.json, ']');
    } else if (result == BPK_OK && !line->quiet) {
        print_last_line(&report, line->clear || is_library);
    }
    return conclude(result, &error);
}

const command history_command = {
    .name = "history",
    .operands = "PACK|LIBRARY",
    .summary = "List, restore or clear what changes have dropped from packs",
    .details =
        "When a command replaces or changes a pack, each file that the new pack cannot give back is kept in the\n"
        "folder .bmspack-history beside it. For a PACK this lists its earlier versions, oldest first, and for a\n"
        "LIBRARY the packs that have any. Restoring a version is a change too, so it can be taken back.",
    .options = " restore-version clear no-backup jobs json quiet ",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_history,
};
