/* add: to one pack, or in a library to each chart's own. */
#include <bmspack/library.h>

#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

#include <inttypes.h>

typedef struct routing_report {
    const command_line *line;
    json_writer json;
    remark_list left_out;
    uint64_t counts[BPK_ROUTE_FAILED + 1];
} routing_report;

static const char *const status_names[] = {[BPK_ROUTE_ADDED] = "added",
                                           [BPK_ROUTE_PRESENT] = "present",
                                           [BPK_ROUTE_NO_MATCH] = "no_match",
                                           [BPK_ROUTE_TIE] = "tie",
                                           [BPK_ROUTE_FAILED] = "failed"};

static bool is_dry_run(const command_line *line) {
    return line->packer.flags & BPK_PACKER_DRY_RUN;
}

static bool has_arrived(const bpk_route *route) {
    return route->status == BPK_ROUTE_ADDED || route->status == BPK_ROUTE_PRESENT;
}

/* Sure: the pack has nearly all of the sounds, and no other has half as many. */
static bool is_sure(const bpk_route *route) {
    uint64_t best = route->found_counts[0], next = route->candidate_count > 1 ? route->found_counts[1] : 0;
    return route->status == BPK_ROUTE_PRESENT || (100 * best >= 95 * (uint64_t)route->sound_count && 2 * next < best);
}

/* Many songs have a kick.wav, so a pack far behind the best is not worth a line. */
static void print_candidates(FILE *out, const bpk_route *route, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end && i < route->candidate_count; i++) {
        if (2 * route->found_counts[i] < route->found_counts[0]) {
            break;
        }
        (void)fputs("    ", out);
        print_escaped(out, route->packs[i]);
        (void)fprintf(out, " has %" PRIu32 " of its %" PRIu32 " sound%s\n", route->found_counts[i], route->sound_count,
                      plural(route->sound_count));
    }
}

static void print_arrival(const command_line *line, const bpk_route *route) {
    print_escaped(stdout, route->chart);
    if (route->status == BPK_ROUTE_PRESENT) {
        printf(": already in ");
        print_escaped(stdout, route->packs[0]);
        printf("\n");
        return;
    }
    printf(is_dry_run(line) ? ": would go to " : ": added to ");
    print_escaped(stdout, route->packs[0]);
    printf(" (%s: it has %" PRIu32 " of the %" PRIu32 " sound%s)\n", is_sure(route) ? "sure" : "likely",
           route->found_counts[0], route->sound_count, plural(route->sound_count));
    if (!is_sure(route)) {
        print_candidates(stdout, route, 1, 2);
    }
}

static const char *why_unmatched(const bpk_route *route) {
    if (route->status == BPK_ROUTE_TIE) {
        return "it fits several packs equally, so it is left out: choose with `bmspack add PACK FILE`";
    }
    if (route->sound_count == 0) {
        return "it names no sounds or cannot be read, so its song cannot be told";
    }
    return route->candidate_count == 0 ? "no pack has any of its sounds, so it is left out"
                                       : "no pack has enough of its sounds, so it is left out";
}

static error_text why_left_out(const bpk_route *route) {
    bpk_error unmatched;
    bpki_error_set(&unmatched, BPK_ERROR_NOT_FOUND, "%s", why_unmatched(route));
    return explain(route->error ? route->error : &unmatched);
}

static void open_report(routing_report *report) {
    if (report->json.depth == 0) {
        json_open(&report->json, NULL, '{');
        json_put_bool(&report->json, "dry_run", is_dry_run(report->line));
        json_open(&report->json, "charts", '[');
    }
}

static void describe_route(json_writer *json, const bpk_route *route) {
    json_open(json, NULL, '{');
    json_put_text(json, "chart", route->chart);
    json_put_text(json, "status", status_names[route->status]);
    json_put_text(json, "pack", has_arrived(route) ? route->packs[0] : NULL);
    json_put_bool(json, "sure", has_arrived(route) && is_sure(route));
    json_put_text(json, "error", has_arrived(route) ? NULL : why_left_out(route).text);
    json_put_integer(json, "sound_count", route->sound_count);
    json_open(json, "candidates", '[');
    for (uint32_t i = 0; i < route->candidate_count; i++) {
        json_open(json, NULL, '{');
        json_put_text(json, "pack", route->packs[i]);
        json_put_integer(json, "found_count", route->found_counts[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void show_route(void *user, const bpk_route *route) {
    routing_report *report = user;
    report->counts[route->status]++;
    wipe_status_line();
    if (!has_arrived(route)) {
        print_diagnostic(route->chart, 0, "error", why_left_out(route).text);
        print_candidates(stderr, route, 0, route->error ? 1 : BPK_ROUTE_CANDIDATES);
    }
    if (report->line->json) {
        open_report(report);
        describe_route(&report->json, route);
    } else if (has_arrived(route) && !report->line->quiet) {
        print_arrival(report->line, route);
    }
}

static int add_to_library(command_line *line) {
    watch_work(line, NULL);
    routing_report report = {.line = line};
    watch_left_out(&report.left_out);
    line->packer.user = &report;
    bpk_error error;
    bpk_result result = bpk_library_add(line->operands[0], line->operands + 1, line->operand_count - 1, &line->packer,
                                        show_route, &error);
    stop_watching();
    const uint64_t *counts = report.counts;
    uint64_t left_count = counts[BPK_ROUTE_NO_MATCH] + counts[BPK_ROUTE_TIE] + counts[BPK_ROUTE_FAILED];
    if (report.json.depth > 0) {
        json_close(&report.json, ']');
        describe_remarks(&report.json, "left_out", &report.left_out, "path", "reason");
        json_close(&report.json, '}');
    } else if (result == BPK_OK && !line->quiet) {
        printf("%" PRIu64 " chart%s %s, %" PRIu64 " already there, %" PRIu64 " left out\n", counts[BPK_ROUTE_ADDED],
               plural(counts[BPK_ROUTE_ADDED]), is_dry_run(line) ? "would be added" : "added",
               counts[BPK_ROUTE_PRESENT], left_count);
    }
    result = free_remarks(&report.left_out, result, &error);
    if (result != BPK_OK) {
        return print_error(&error);
    }
    return left_count > 0 ? STATUS_FAILED : STATUS_OK;
}

static int run_add(command_line *line) {
    line->packer.flags |= line->force ? BPK_PACKER_OVERWRITE : 0;
    if (kind_at(line->operands[0]) == OS_FOLDER) {
        return add_to_library(line);
    }
    watch_work(line, NULL);
    const char *pack = line->operands[0], *const *paths = line->operands + 1;
    bpk_error error;
    bpk_result result = bpk_packer_add(pack, paths, line->operand_count - 1, &line->packer, &error);
    return conclude_packing(line, result, &error, pack);
}

const command add_command = {
    .name = "add",
    .operands = "PACK|LIBRARY FILE...",
    .summary = "Add charts or other files to their song",
    .details =
        "Each FILE, or the contents of a folder or an archive, goes to the top of the song. The pack's sounds and\n"
        "images are not encoded again, and the pack is replaced in one step.\n"
        "In a LIBRARY, each chart goes to the pack that has its sounds, with the files that come with it. One that "
        "fits no\n"
        "pack, or several, is left out, and the exit status is then 1.",
    .options = " dry-run hidden encoding strict no-backup jobs force json quiet ",
    .own_help = {{"force", "replace the pack's files that have the same names"}},
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .run = run_add,
};
