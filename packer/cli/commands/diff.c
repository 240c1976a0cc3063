#include "packer/cli/describe.h"
#include "packer/cli/operands.h"

#include <inttypes.h>

static const char *const kind_names[] = {
    [BPK_DIFFERENCE_MOVED] = "moved", [BPK_DIFFERENCE_MISSING] = "missing", [BPK_DIFFERENCE_EXTRA] = "extra"};

typedef struct diff_listing {
    const command_line *line;
    json_writer json;
    uint64_t counts[COUNT_OF(kind_names)], total;
} diff_listing;

/* "1:05.250" */
static short_text format_time(int64_t time_us) {
    int64_t milliseconds = (time_us + 500) / 1000;
    short_text time;
    (void)snprintf(time.text, sizeof time.text, "%" PRId64 ":%02d.%03d", milliseconds / 60000,
                   (int)(milliseconds / 1000 % 60), (int)(milliseconds % 1000));
    return time;
}

static void print_difference(const bpk_difference *difference) {
    printf("%-8s %7" PRIu32 " %10s  ", kind_names[difference->kind], difference->measure,
           format_time(difference->time_us).text);
    print_escaped(stdout, difference->file);
    if (difference->kind == BPK_DIFFERENCE_MOVED) {
        printf(", by %+.1f ms to measure %" PRIu32 " at %s",
               (double)(difference->to_time_us - difference->time_us) / 1e3, difference->to_measure,
               format_time(difference->to_time_us).text);
    }
    printf("\n");
}

static void describe_difference(json_writer *json, const bpk_difference *difference) {
    json_open(json, NULL, '{');
    json_put_text(json, "kind", kind_names[difference->kind]);
    json_put_text(json, "file", difference->file);
    json_put_integer(json, "time_us", difference->time_us);
    json_put_integer(json, "measure", difference->measure);
    if (difference->kind == BPK_DIFFERENCE_MOVED) {
        json_put_integer(json, "to_time_us", difference->to_time_us);
        json_put_integer(json, "to_measure", difference->to_measure);
    }
    json_close(json, '}');
}

static void start_json(json_writer *json) {
    json_open(json, NULL, '{');
    json_open(json, "differences", '[');
}

/* Nothing is printed before the first, so that a failure leaves no half of a report. */
static void list_difference(void *user, const bpk_difference *difference) {
    diff_listing *listing = user;
    bool is_first = listing->total++ == 0;
    listing->counts[difference->kind]++;
    if (listing->line->json) {
        if (is_first) {
            start_json(&listing->json);
        }
        describe_difference(&listing->json, difference);
    } else {
        if (is_first) {
            printf("%-8s %7s %10s  %s\n", "", "measure", "time", "sound");
        }
        print_difference(difference);
    }
}

static void finish_json(diff_listing *listing, const bpk_diff_report *report) {
    json_writer *json = &listing->json;
    if (listing->total == 0) {
        start_json(json);
    }
    json_close(json, ']');
    json_put_text(json, "first", report->first);
    json_put_text(json, "second", report->second);
    json_put_size(json, "same_count", report->same_count);
    json_put_integer(json, "tolerance_us", BPK_DIFF_TOLERANCE_US);
    json_close(json, '}');
}

static void finish_text(diff_listing *listing, const bpk_diff_report *report) {
    print_labelled(listing->total ? "\n" : "", report->second);
    print_labelled(" against ", report->first);
    printf(": ");
    if (listing->total == 0) {
        printf("no differences; ");
    }
    for (size_t kind = 0; kind < COUNT_OF(kind_names) && listing->total > 0; kind++) {
        printf("%" PRIu64 " %s%s", listing->counts[kind], kind_names[kind],
               kind + 1 < COUNT_OF(kind_names) ? ", " : "; ");
    }
    printf("%" PRIu64 " sound%s the same to within %g ms\n", report->same_count, plural(report->same_count),
           BPK_DIFF_TOLERANCE_US / 1e3);
}

static int run_diff(command_line *line) {
    const char *source = line->operands[0];
    bpk_packer_options options = review_options(line, NEEDS_FILE_NAMES);
    diff_listing listing = {.line = line};
    bpk_diff_report report = {.struct_size = sizeof report};
    bpk_review *review;
    bpk_error error;
    if (bpk_review_open(source, &options, &review, &error) != BPK_OK) {
        return print_error(&error);
    }
    bpk_result result = bpk_review_diff(review, line->operands[1], line->operands[2], &line->chart, list_difference,
                                        &listing, &report, &error);
    if (result == BPK_OK) {
        (line->json ? finish_json : finish_text)(&listing, &report);
    }
    bpk_review_close(review);
    if (result == BPK_OK && listing.total > 0 && (line->packer.flags & BPK_PACKER_STRICT)) {
        result = FAIL_IN(&error, source, BPK_ERROR_SOURCE, "%" PRIu64 " difference%s under --strict", listing.total,
                         plural(listing.total));
    }
    return conclude(result, &error);
}

const command diff_command = {
    .name = "diff",
    .operands = "SOURCE NAME NAME",
    .summary = "Compare the sounds that two charts play",
    .details =
        "Lists the sounds that the second chart moves, lacks or adds, by file and time to within 1 ms. Slots, lanes\n"
        "and the way that tempo is written make no difference. SOURCE is a song's folder, archive or pack. NAME is\n"
        "any part of a chart's name that no other has, or the path of a chart file, which may lie outside the song.",
    .options = " encoding strict random seed json ",
    .own_help = {{"strict", "fail if there is any difference"}},
    .min_operands = 3,
    .max_operands = 3,
    .takes_names = true,
    .run = run_diff,
};
