#include "packer/cli/check_report.h"

#include "packer/cli/console.h"

#include <inttypes.h>

static const struct {
    const char *key, *heading;
    bool is_normal_practice;
} sections[CHECKED_KIND_COUNT] = {
    [BPK_FINDING_REPAIR] = {"repairs", "Chart repairs", false},
    [BPK_FINDING_MISSING] = {"missing", "Missing files", false},
    [BPK_FINDING_UNDECODABLE] = {"undecodable", "Undecodable files", false},
    [BPK_FINDING_ODD_FILE] = {"odd_files", "Odd files", false},
    [BPK_FINDING_OTHER_CASE] = {"other_case", "Names found only in another case", false},
    [BPK_FINDING_OTHER_EXTENSION] = {"other_extension", "Names found only with another extension (normal practice)",
                                     true},
    [BPK_FINDING_UNUSED] = {"unused", "Unused files (no fault)", true},
};

/* A song that ships .ogg for .wav would otherwise bury its real faults under a thousand lines. */
#define EXTENSIONS_SHOWN 10u

/* A finding or a piece of advice. */
typedef struct report_item {
    const char *file, *label, *message; /* the label is "warning", "" or a rule's name */
    uint64_t count;
    uint32_t line;
} report_item;

static void put_item(byte_buffer *list, report_item item, bpk_hint hint) {
    put_u32(list, item.line);
    put_u64(list, item.count);
    put_text(list, item.file);
    put_text(list, item.label);
    put_bytes(list, item.message, strlen(item.message));
    put_text(list, hint_words(hint));
}

static report_item take_item(byte_cursor *list) {
    report_item item = {.line = take_u32(list)};
    item.count = take_u64(list);
    item.file = take_text(list);
    item.label = take_text(list);
    item.message = take_text(list);
    return item;
}

void keep_finding(void *report, const bpk_finding *finding) {
    check_report *kept = report;
    report_item item = {finding->file, finding->is_warning ? "warning" : "", finding->message, finding->count,
                        finding->line};
    if (finding->kind == BPK_FINDING_ADVICE) {
        item.label = finding->rule->name;
        put_item(&kept->advice, item, finding->hint);
        kept->advice_count++;
        return;
    }
    /* A library run may report on the song in ways that a check does not. */
    bpk_finding_kind kind = finding->kind < CHECKED_KIND_COUNT ? finding->kind : BPK_FINDING_ODD_FILE;
    put_item(&kept->findings[kind], item, finding->hint);
    if (finding->is_warning) {
        kept->warning_count += finding->count;
    }
}

bpk_result clear_report(check_report *report, bpk_error *error) {
    bool failed = report->advice.failed;
    bpki_buffer_free(&report->advice);
    for (size_t kind = 0; kind < CHECKED_KIND_COUNT; kind++) {
        failed |= report->findings[kind].failed;
        bpki_buffer_free(&report->findings[kind]);
    }
    *report = (check_report){0};
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

bpk_result judge_report(const command_line *line, const check_report *report, const char *source, bpk_error *error) {
    uint64_t warnings = report->warning_count, advice = report->advice_count;
    if (line->pedantic && warnings + advice > 0) {
        return FAIL_IN(error, source, BPK_ERROR_SOURCE,
                       "%" PRIu64 " warning%s and %" PRIu64 " piece%s of advice under --pedantic", warnings,
                       plural(warnings), advice, plural(advice));
    }
    if ((line->packer.flags & BPK_PACKER_STRICT) && warnings > 0) {
        return FAIL_IN(error, source, BPK_ERROR_SOURCE, "%" PRIu64 " warning%s under --strict", warnings,
                       plural(warnings));
    }
    return BPK_OK;
}

static void print_section(const char *source, const char *heading, byte_cursor list, uint64_t most_shown) {
    if (list.left == 0) {
        return;
    }
    printf("%s:\n", heading);
    uint64_t count = 0;
    while (list.left > 0) {
        report_item item = take_item(&list);
        if (++count <= most_shown) {
            printf("  ");
            print_finding(stdout, *item.file ? item.file : source, item.line, item.label, item.message);
        }
    }
    if (count > most_shown) {
        printf("  and %" PRIu64 " more, which --json lists\n", count - most_shown);
    }
    printf("\n");
}

void print_report(const check_report *report, const char *source, bool with_normal_practice) {
    for (size_t kind = 0; kind < CHECKED_KIND_COUNT; kind++) {
        if (with_normal_practice || !sections[kind].is_normal_practice) {
            print_section(source, sections[kind].heading, buffer_cursor(&report->findings[kind]),
                          kind == BPK_FINDING_OTHER_EXTENSION ? EXTENSIONS_SHOWN : UINT64_MAX);
        }
    }
    print_section(source, "Advice", buffer_cursor(&report->advice), UINT64_MAX);
}

void print_verdict(uint64_t warning_count, uint64_t advice_count) {
    printf("%" PRIu64 " warning%s", warning_count, plural(warning_count));
    if (advice_count > 0) {
        printf(", %" PRIu64 " piece%s of advice", advice_count, plural(advice_count));
    }
}

static void describe_items(json_writer *json, const char *key, byte_cursor list, bool is_advice) {
    json_open(json, key, '[');
    while (list.left > 0) {
        report_item item = take_item(&list);
        json_open(json, NULL, '{');
        if (is_advice) {
            json_put_text(json, "rule", item.label);
        }
        json_put_text(json, "file", item.file);
        json_put_integer(json, "line", item.line);
        json_put_text(json, "message", item.message);
        if (is_advice) {
            json_put_size(json, "count", item.count);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
}

void describe_report(json_writer *json, const check_report *report, const char *source, uint64_t decoded_size) {
    json_put_text(json, "source", source);
    json_put_size(json, "warning_count", report->warning_count);
    json_put_size(json, "decoded_size", decoded_size);
    for (size_t kind = 0; kind < CHECKED_KIND_COUNT; kind++) {
        describe_items(json, sections[kind].key, buffer_cursor(&report->findings[kind]), false);
    }
    describe_items(json, "advice", buffer_cursor(&report->advice), true);
}
