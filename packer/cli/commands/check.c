/* check: one song, or every song below a folder. */
#include <bmspack/review.h>

#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

#include <inttypes.h>

/* ---- What there is to say about one song: gathered, and then printed by kind. */

/* A check gives no other finding of a later kind than advice. */
#define CHECKED_KIND_COUNT (BPK_FINDING_UNUSED + 1)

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

/* Zeroed, it is empty. */
typedef struct check_report {
    remark_list findings[CHECKED_KIND_COUNT], advice;
    uint64_t warning_count;
} check_report;

static void add_to_report(void *user, const bpk_finding *finding) {
    check_report *report = user;
    /* A library run may report on the song in ways that a check does not. */
    bpk_finding_kind kind = finding->kind < CHECKED_KIND_COUNT ? finding->kind : BPK_FINDING_ODD_FILE;
    keep_finding(finding->kind == BPK_FINDING_ADVICE ? &report->advice : &report->findings[kind], finding, false);
    report->warning_count += finding->is_warning ? finding->count : 0;
}

/* Passes `result` on, unless memory ran out while the report was filled. */
static bpk_result clear_report(check_report *report, bpk_result result, bpk_error *error) {
    for (size_t kind = 0; kind < CHECKED_KIND_COUNT; kind++) {
        result = free_remarks(&report->findings[kind], result, error);
    }
    report->warning_count = 0;
    return free_remarks(&report->advice, result, error);
}

/* Fails if the line has --strict or --pedantic, and the report has what that does not let pass. */
static bpk_result judge_report(const command_line *line, const check_report *report, const char *source,
                               bpk_error *error) {
    uint64_t warnings = report->warning_count, advice = report->advice.count;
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

static void print_section(const char *source, const char *heading, const remark_list *list, size_t most_shown) {
    if (list->count > 0) {
        printf("%s:\n", heading);
        print_remarks(list, source, most_shown, JSON_LISTS_THE_REST);
        printf("\n");
    }
}

static void print_report(const check_report *report, const char *source, bool with_normal_practice) {
    for (size_t kind = 0; kind < CHECKED_KIND_COUNT; kind++) {
        if (with_normal_practice || !sections[kind].is_normal_practice) {
            print_section(source, sections[kind].heading, &report->findings[kind],
                          kind == BPK_FINDING_OTHER_EXTENSION ? EXTENSIONS_SHOWN : SIZE_MAX);
        }
    }
    print_section(source, "Advice", &report->advice, SIZE_MAX);
}

/* "2 warnings, 1 piece of advice" */
static void print_verdict(uint64_t warning_count, uint64_t advice_count) {
    printf("%" PRIu64 " warning%s", warning_count, plural(warning_count));
    if (advice_count > 0) {
        printf(", %" PRIu64 " piece%s of advice", advice_count, plural(advice_count));
    }
}

static void describe_items(json_writer *json, const char *key, const remark_list *list, bool is_advice) {
    json_open(json, key, '[');
    for (size_t i = 0; i < list->count; i++) {
        const remark *item = &list->items[i];
        json_open(json, NULL, '{');
        if (is_advice) {
            json_put_text(json, "rule", item->label);
        }
        json_put_text(json, "file", item->path);
        json_put_integer(json, "line", item->line);
        json_put_text(json, "message", item->message);
        if (is_advice) {
            json_put_size(json, "count", item->count);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
}

/* The keys of an object, which the caller opens and closes. */
static void describe_report(json_writer *json, const check_report *report, const char *source, uint64_t decoded_size) {
    json_put_text(json, "source", source);
    json_put_size(json, "warning_count", report->warning_count);
    json_put_size(json, "decoded_size", decoded_size);
    for (size_t kind = 0; kind < CHECKED_KIND_COUNT; kind++) {
        describe_items(json, sections[kind].key, &report->findings[kind], false);
    }
    describe_items(json, "advice", &report->advice, true);
}

/* ---- With --recursive. */

#define UNCHECKED_SHOWN 10u

typedef enum entry_status { ENTRY_CLEAN, ENTRY_ADVISED, ENTRY_WARNED, ENTRY_FAILED, ENTRY_STATUS_COUNT } entry_status;

static const char *const status_names[ENTRY_STATUS_COUNT] = {"ok", "advice", "warning", "failed"};

typedef struct closing_line {
    char *source, *title_or_cause;
    uint64_t warning_count, advice_count;
    uint32_t chart_count;
    entry_status status;
} closing_line;

/* An entry is a song, or a folder or archive with findings about what lies in none of its songs. */
typedef struct library_report {
    const command_line *line;
    json_writer json;
    char *source; /* of the entry in hand or just ended, or NULL */
    check_report in_hand;
    ARRAY(closing_line) closing_lines;
    remark_list unchecked;
    uint64_t song_counts[ENTRY_STATUS_COUNT], rejected_count;
    bool out_of_memory;
} library_report;

static entry_status status_of(const check_report *report, const bpk_checked_song *song) {
    if (song->error) {
        return ENTRY_FAILED;
    }
    if (report->warning_count > 0) {
        return ENTRY_WARNED;
    }
    return report->advice.count > 0 ? ENTRY_ADVISED : ENTRY_CLEAN;
}

static void describe_entry(library_report *library, const bpk_checked_song *song, bool is_accepted) {
    json_writer *json = &library->json;
    if (json->depth == 0) {
        json_open(json, NULL, '[');
    }
    json_open(json, NULL, '{');
    describe_report(json, &library->in_hand, song->source, song->decoded_size);
    json_put_text(json, "title", song->title);
    json_put_integer(json, "chart_count", song->chart_count);
    json_put_bool(json, "ok", is_accepted);
    json_put_text(json, "error", song->error ? explain(song->error).text : NULL);
    json_close(json, '}');
}

static void print_entry(library_report *library, const bpk_checked_song *song, entry_status status) {
    const check_report *report = &library->in_hand;
    if (report->warning_count + report->advice.count > 0) {
        print_labelled("== ", song->source);
        printf("\n");
        print_report(report, song->source, false);
    }
    closing_line line = {bpki_copy_text(song->source),
                         bpki_copy_text(song->error ? explain(song->error).text : song->title),
                         report->warning_count,
                         report->advice.count,
                         song->chart_count,
                         status};
    library->closing_lines.failed |= !line.source || !line.title_or_cause;
    if (!ARRAY_ADD(library->closing_lines, line)) {
        free(line.source);
        free(line.title_or_cause);
    }
}

static void end_entry(library_report *library, const bpk_checked_song *song) {
    bool is_accepted = !song->error && judge_report(library->line, &library->in_hand, song->source, NULL) == BPK_OK;
    library->rejected_count += !is_accepted;
    wipe_status_line();
    if (library->line->json) {
        describe_entry(library, song, is_accepted);
    } else {
        print_entry(library, song, status_of(&library->in_hand, song));
    }
    if (song->error) {
        print_error(song->error);
    }
    (void)fflush(stdout);
    library->out_of_memory |= clear_report(&library->in_hand, BPK_OK, NULL) != BPK_OK;
}

static void end_songless_entry(library_report *library) {
    if (library->source && library->in_hand.warning_count > 0) {
        end_entry(library, &(bpk_checked_song){.source = library->source, .title = ""});
    }
    library->out_of_memory |= clear_report(&library->in_hand, BPK_OK, NULL) != BPK_OK;
}

static void turn_to(library_report *library, const char *source) {
    if (!library->source || strcmp(library->source, source) != 0) {
        end_songless_entry(library);
        free(library->source);
        library->source = bpki_copy_text(source);
        library->out_of_memory |= !library->source;
    }
}

static void hear_finding(void *user, const bpk_finding *finding) {
    library_report *library = user;
    if (finding->kind != BPK_FINDING_LEFT_OUT) {
        turn_to(library, finding->source);
        add_to_report(&library->in_hand, finding);
        return;
    }
    /* An entry that has failed, or holds no chart, has a line of its own. */
    if (*finding->file || !library->source || strcmp(library->source, finding->source) != 0) {
        keep_finding(&library->unchecked, finding, true);
    }
}

static void hear_of_song(void *user, const bpk_checked_song *song) {
    library_report *library = user;
    turn_to(library, song->source);
    library->song_counts[status_of(&library->in_hand, song)]++;
    end_entry(library, song);
}

static void print_closing_line(const closing_line *line) {
    printf("  %-8s", status_names[line->status]);
    print_escaped(stdout, line->source);
    if (line->status == ENTRY_FAILED) {
        print_labelled(": ", line->title_or_cause);
    } else {
        printf(": %" PRIu32 " chart%s, ", line->chart_count, plural(line->chart_count));
        print_verdict(line->warning_count, line->advice_count);
        print_labelled("; ", line->title_or_cause);
    }
    printf("\n");
}

static void print_closing(const library_report *library) {
    if (library->unchecked.count > 0) {
        printf("Not checked:\n");
        print_remarks(&library->unchecked, "", UNCHECKED_SHOWN, "");
        printf("\n");
    }
    const uint64_t *counts = library->song_counts;
    uint64_t total = counts[ENTRY_CLEAN] + counts[ENTRY_ADVISED] + counts[ENTRY_WARNED] + counts[ENTRY_FAILED];
    printf(
        "%" PRIu64 " song%s: %" PRIu64 " ok, %" PRIu64 " with advice, %" PRIu64 " with warnings, %" PRIu64 " failed\n",
        total, plural(total), counts[ENTRY_CLEAN], counts[ENTRY_ADVISED], counts[ENTRY_WARNED], counts[ENTRY_FAILED]);
    for (size_t i = 0; i < library->closing_lines.count; i++) {
        print_closing_line(&library->closing_lines.items[i]);
    }
}

static bpk_result finish_library(library_report *library, bpk_result result, bpk_error *error) {
    if (library->out_of_memory || library->closing_lines.failed || library->unchecked.failed) {
        return FAIL_MEMORY(error);
    }
    if (library->line->json && result == BPK_OK && library->json.depth == 0) {
        json_open(&library->json, NULL, '[');
    }
    if (library->json.depth > 0) {
        json_close(&library->json, ']');
    } else if (library->closing_lines.count > 0) {
        print_closing(library);
    }
    uint64_t strictly_rejected = library->rejected_count - library->song_counts[ENTRY_FAILED];
    if (result == BPK_OK && strictly_rejected > 0) {
        return FAIL_IN(error, library->line->operands[0], BPK_ERROR_SOURCE, "%" PRIu64 " did not pass %s",
                       strictly_rejected, library->line->pedantic ? "--pedantic" : "--strict");
    }
    return result;
}

static int check_library(command_line *line) {
    library_report library = {.line = line};
    watch_work(line, "songs");
    line->packer.hear = hear_finding;
    line->packer.user = &library;
    bpk_error error;
    bpk_result result = bpk_review_check_library(line->operands[0], &line->packer, hear_of_song, &error);
    stop_watching();
    end_songless_entry(&library);
    result = finish_library(&library, result, &error);
    free(library.source);
    for (size_t i = 0; i < library.closing_lines.count; i++) {
        free(library.closing_lines.items[i].source);
        free(library.closing_lines.items[i].title_or_cause);
    }
    ARRAY_FREE(library.closing_lines);
    if (free_remarks(&library.unchecked, result, &error) != BPK_OK) {
        return print_error(&error);
    }
    return library.rejected_count > 0 ? STATUS_FAILED : STATUS_OK;
}

/* ---- One song. */

static void print_song(const command_line *line, const check_report *report, const bpk_summary *song) {
    const char *source = line->operands[0];
    if (line->json) {
        json_writer json = {0};
        json_open(&json, NULL, '{');
        describe_report(&json, report, source, song ? song->decoded_size : 0);
        json_close(&json, '}');
        return;
    }
    print_report(report, source, true);
    if (song) {
        print_contents(source, song);
        printf("; %s of memory once decoded; ", format_size(song->decoded_size).text);
        print_verdict(report->warning_count, report->advice.count);
        printf("\n");
    }
}

static int check_song(command_line *line) {
    const char *source = line->operands[0];
    check_report report = {0};
    watch_work(line, NULL);
    line->packer.hear = add_to_report;
    line->packer.user = &report;
    bpk_summary *song;
    bpk_error error;
    bpk_result result = bpk_review_check(source, &line->packer, &song, &error);
    stop_watching();
    if (song || report.warning_count > 0) {
        print_song(line, &report, song);
    }
    bpk_summary_close(song);
    if (result == BPK_OK) {
        result = judge_report(line, &report, source, &error);
    }
    return conclude(clear_report(&report, result, &error), &error);
}

static int run_check(command_line *line) {
    return line->recursive ? check_library(line) : check_song(line);
}

const command check_command = {
    .name = "check",
    .operands = "SOURCE",
    .summary = "Say what is wrong with a song",
    .details =
        "Lists missing, undecodable and unused files, names that are only found in another case or with another\n"
        "extension, chart repairs, and the memory that the song needs. Unused files and other extensions are normal\n"
        "practice, so --strict does not count them. Nor does it count advice, which is about slips that a release is\n"
        "better without, such as a missing #TOTAL. With --recursive, it ends with one line for each song.\n"
        "SOURCE is a song's folder, archive or pack, or a chart file, which is checked with the files that it names.",
    .options = " recursive exclude hidden encoding strict pedantic jobs json ",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_check,
};
