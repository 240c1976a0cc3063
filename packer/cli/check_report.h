/* What `check` has to say about one song: gathered, and then printed by kind. */
#ifndef BPKI_CHECK_REPORT_H
#define BPKI_CHECK_REPORT_H

#include <bmspack/review.h>

#include "packer/cli/command.h"
#include "packer/cli/json.h"

/* A check gives no finding of a later kind. */
#define CHECKED_KIND_COUNT (BPK_FINDING_UNUSED + 1)

/* Zeroed, it is empty. */
typedef struct check_report {
    byte_buffer findings[CHECKED_KIND_COUNT], advice;
    uint64_t warning_count, advice_count;
} check_report;

/* A callback whose user is a check_report. */
void keep_finding(void *report, const bpk_finding *finding);

/* Empties the report. Fails if memory ran out while it was filled. */
bpk_result clear_report(check_report *report, bpk_error *error);

/* Fails if the line has --strict or --pedantic, and the report has what that does not let pass. */
bpk_result judge_report(const command_line *line, const check_report *report, const char *source, bpk_error *error);

/* Without `with_normal_practice`, only the warnings and the advice. */
void print_report(const check_report *report, const char *source, bool with_normal_practice);

/* "2 warnings, 1 piece of advice" */
void print_verdict(uint64_t warning_count, uint64_t advice_count);

/* The keys of an object, which the caller opens and closes. */
void describe_report(json_writer *json, const check_report *report, const char *source, uint64_t decoded_size);

#endif
