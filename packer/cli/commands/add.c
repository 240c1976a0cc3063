/* add: files to one pack, or whatever has been downloaded to a library. */
#include <bmspack/library.h>

#include "packer/cli/describe.h"
#include "packer/cli/watch.h"
#include "packer/song/base/path.h"

#include <inttypes.h>

#define LEFT_OUT_SHOWN 5u

/* It is kept until the end, since JSON lists the songs apart from the charts. */
typedef struct kept_route {
    bpk_route route; /* its texts are malloc's, and it has no error */
    char *reason;    /* or NULL */
} kept_route;

typedef struct routing_report {
    const command_line *line;
    ARRAY(kept_route) routes;
    remark_list refused, left_out;
    uint64_t counts[BPK_ROUTE_REMOVED + 1];
} routing_report;

static const char *const status_names[] = {
    [BPK_ROUTE_ADDED] = "added", [BPK_ROUTE_PRESENT] = "present", [BPK_ROUTE_NO_MATCH] = "no_match",
    [BPK_ROUTE_TIE] = "tie",     [BPK_ROUTE_FAILED] = "failed",   [BPK_ROUTE_NEW] = "new",
    [BPK_ROUTE_CLASH] = "clash", [BPK_ROUTE_REMOVED] = "removed"};

static bool is_dry_run(const command_line *line) {
    return line->packer.flags & BPK_PACKER_DRY_RUN;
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

static const char *words_for(const command_line *line, const bpk_route *route) {
    switch (route->status) {
    case BPK_ROUTE_NEW:
        return is_dry_run(line) ? ": would become " : ": new, as ";
    case BPK_ROUTE_PRESENT:
        return ": already in ";
    case BPK_ROUTE_REMOVED:
        return ": stays out, since it was removed from ";
    default:
        return is_dry_run(line) ? ": would go to " : route->is_add_on ? ": added to " : ": merged into ";
    }
}

static void print_arrival(const command_line *line, const bpk_route *route) {
    print_escaped(stdout, route->source);
    print_labelled(words_for(line, route), route->pack);
    bool was_matched = route->is_add_on && route->status == BPK_ROUTE_ADDED && route->sound_count > 0;
    if (was_matched) {
        printf(" (%s: it has %" PRIu32 " of the %" PRIu32 " sound%s)", route->is_sure ? "sure" : "likely",
               route->found_counts[0], route->sound_count, plural(route->sound_count));
    }
    printf("\n");
    if (was_matched && !route->is_sure) {
        print_candidates(stdout, route, 1, 2);
    }
}

static char *copy_for(routing_report *report, const char *text) {
    char *copy = text ? bpki_copy_text(text) : NULL;
    report->routes.failed |= text && !copy;
    return copy;
}

static void free_route(kept_route *kept) {
    free((char *)kept->route.source);
    free((char *)kept->route.pack);
    for (uint32_t i = 0; i < kept->route.candidate_count; i++) {
        free((char *)kept->route.packs[i]);
    }
    free(kept->reason);
}

static void keep_route(routing_report *report, const bpk_route *route, const char *reason) {
    kept_route kept = {*route, copy_for(report, reason)};
    kept.route.error = NULL;
    kept.route.source = copy_for(report, route->source);
    kept.route.pack = copy_for(report, route->pack);
    for (uint32_t i = 0; i < route->candidate_count; i++) {
        kept.route.packs[i] = copy_for(report, route->packs[i]);
    }
    if (!ARRAY_ADD(report->routes, kept)) {
        free_route(&kept);
    }
}

static void show_route(void *user, const bpk_route *route) {
    routing_report *report = user;
    const bpk_error *error = route->error;
    report->counts[route->status]++;
    wipe_status_line();
    char *reason = NULL;
    if (error) {
        bool names_other = *error->name && !lies_in(route->source, error->name);
        reason = bpki_format("%s%s%s", names_other ? error->name : "", names_other ? ": " : "", explain(error).text);
        print_diagnostic(route->source, 0, "error", reason ? reason : error->message);
        print_candidates(stderr, route, 0,
                         route->status == BPK_ROUTE_CLASH || route->status == BPK_ROUTE_FAILED ? 1
                                                                                               : BPK_ROUTE_CANDIDATES);
    }
    if (report->line->json) {
        keep_route(report, route, reason);
    } else if (!error && !report->line->quiet) {
        print_arrival(report->line, route);
    }
    if (error) {
        keep_remark(&report->refused, (remark){.path = bpki_copy_text(route->source), .message = reason, .label = ""});
    }
}

static void describe_route(json_writer *json, const kept_route *kept) {
    const bpk_route *route = &kept->route;
    json_open(json, NULL, '{');
    json_put_text(json, route->is_add_on ? "chart" : "source", route->source);
    json_put_text(json, "status", status_names[route->status]);
    json_put_text(json, "pack", route->pack);
    json_put_text(json, "error", kept->reason);
    if (route->is_add_on) {
        json_put_bool(json, "sure", route->is_sure);
        json_put_integer(json, "sound_count", route->sound_count);
        json_open(json, "candidates", '[');
        for (uint32_t i = 0; i < route->candidate_count; i++) {
            json_open(json, NULL, '{');
            json_put_text(json, "pack", route->packs[i]);
            json_put_integer(json, "found_count", route->found_counts[i]);
            json_close(json, '}');
        }
        json_close(json, ']');
    }
    json_close(json, '}');
}

static void describe_routes(json_writer *json, const char *key, const routing_report *report, bool of_add_ons) {
    json_open(json, key, '[');
    for (size_t i = 0; i < report->routes.count; i++) {
        if (report->routes.items[i].route.is_add_on == of_add_ons) {
            describe_route(json, &report->routes.items[i]);
        }
    }
    json_close(json, ']');
}

static void print_json(const routing_report *report) {
    json_writer json = {0};
    json_open(&json, NULL, '{');
    json_put_bool(&json, "dry_run", is_dry_run(report->line));
    json_put_size(&json, "new", report->counts[BPK_ROUTE_NEW]);
    json_put_size(&json, "merged", report->counts[BPK_ROUTE_ADDED]);
    json_put_size(&json, "present", report->counts[BPK_ROUTE_PRESENT]);
    describe_routes(&json, "songs", report, false);
    describe_routes(&json, "charts", report, true);
    describe_remarks(&json, "left_out", &report->left_out, "path", "reason");
    json_close(&json, '}');
}

/* A source that has failed is listed with its cause instead. */
static void drop_refused(remark_list *left_out, const remark_list *refused) {
    size_t kept = 0;
    for (size_t i = 0; i < left_out->count; i++) {
        remark *file = &left_out->items[i];
        bool is_refused = false;
        for (size_t j = 0; j < refused->count && !is_refused && !left_out->failed && !refused->failed; j++) {
            is_refused = strcmp(file->path, refused->items[j].path) == 0;
        }
        if (is_refused) {
            free(file->path);
            free(file->message);
        } else {
            left_out->items[kept++] = *file;
        }
    }
    left_out->count = kept;
}

static void print_totals(routing_report *report) {
    drop_refused(&report->left_out, &report->refused);
    const uint64_t *counts = report->counts;
    uint64_t count = report->left_out.count;
    if (count > 0) {
        printf("%" PRIu64 " other %s into no pack:\n", count,
               count == 1 ? "file or folder goes" : "files or folders go");
        print_remarks(&report->left_out, "", LEFT_OUT_SHOWN, JSON_LISTS_THE_REST);
    }
    printf("%s%" PRIu64 " new, %" PRIu64 " merged, %" PRIu64 " already there, %" PRIu64 " left out%s\n",
           is_dry_run(report->line) ? "Nothing was written. It would be " : "", counts[BPK_ROUTE_NEW],
           counts[BPK_ROUTE_ADDED], counts[BPK_ROUTE_PRESENT], report->refused.count + counts[BPK_ROUTE_REMOVED],
           report->refused.count > 0 ? ":" : "");
    print_remarks(&report->refused, "", SIZE_MAX, "");
}

static int add_to_library(command_line *line) {
    watch_work(line, "songs");
    routing_report report = {.line = line};
    watch_left_out(&report.left_out);
    line->packer.user = &report;
    bpk_error error;
    bpk_result result = bpk_library_add(line->operands[0], line->operands + 1, line->operand_count - 1, &line->packer,
                                        show_route, &error);
    uint64_t warning_count = stop_watching();
    bool has_run = result == BPK_OK || result == BPK_ERROR_CANCELLED;
    if (has_run && line->json) {
        print_json(&report);
    } else if (has_run && !line->quiet) {
        print_totals(&report);
    }
    size_t refused_count = report.refused.count;
    result = result == BPK_OK && report.routes.failed ? FAIL_MEMORY(&error) : result;
    for (size_t i = 0; i < report.routes.count; i++) {
        free_route(&report.routes.items[i]);
    }
    ARRAY_FREE(report.routes);
    result = free_remarks(&report.refused, result, &error);
    result = free_remarks(&report.left_out, result, &error);
    return conclude_run(line, result, &error, refused_count, warning_count);
}

static int run_add(command_line *line) {
    line->packer.flags |= line->force ? BPK_PACKER_OVERWRITE : 0;
    const char *target = line->operands[0], *const *paths = line->operands + 1;
    if (kind_at(target) == OS_FOLDER) {
        return add_to_library(line);
    }
    if (kind_at(target) == OS_NOTHING && !*bpki_extension(target)) {
        print_diagnostic(target, 0, "error", "No such file or folder: to start a library, make an empty folder first");
        return STATUS_FAILED;
    }
    if (line->packer.exclude_count > 0 || line->packer.profile || (line->packer.flags & BPK_PACKER_LOUDNESS)) {
        return usage_error(line, "--exclude, --profile and --loudness are for adding to a library");
    }
    watch_work(line, NULL);
    bpk_error error;
    bpk_result result = bpk_packer_add(target, paths, line->operand_count - 1, &line->packer, &error);
    return conclude_packing(line, result, &error, target);
}

const command add_command = {
    .name = "add",
    .operands = "LIBRARY|PACK SOURCE...",
    .summary = "Take downloads into a library, or add files to a pack",
    .details = "A LIBRARY is a folder, perhaps empty. A SOURCE is a song's folder, an archive, a pack, a chart, or a "
               "folder of\n"
               "any of those. A new song gets a pack, an update is merged into its song's, and an add-on chart goes to "
               "the pack\n"
               "that has its sounds. Nothing that is there is replaced, and no chart changes what it plays or shows. "
               "If a song\n"
               "or a chart is left out, the exit status is 1.\n"
               "To a PACK, each file, or the contents of a folder or an archive, is added at the top of the song. "
               "Another pack\n"
               "of the same song is merged in.",
    .options = " profile exclude loudness dry-run hidden encoding strict no-backup jobs force json quiet ",
    .own_help = {{"force", "let an add-on's files, or those for a PACK, replace the pack's of the same names"},
                 {"profile", "of a library's new packs: compact (default), or instant"},
                 {"loudness", "measure the loudness of the charts in each pack that is written to a library"}},
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .run = run_add,
};
