/* check. */
#include "packer/cli/check_library.h"
#include "packer/cli/check_report.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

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
        print_verdict(report->warning_count, report->advice_count);
        printf("\n");
    }
}

static int check_song(command_line *line) {
    const char *source = line->operands[0];
    check_report report = {0};
    watch_work(line, NULL);
    line->packer.hear = keep_finding;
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
    if (clear_report(&report, NULL) != BPK_OK) {
        result = FAIL_MEMORY(&error);
    }
    return result == BPK_OK ? STATUS_OK : print_error(&error);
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
        "better without, such as a missing #TOTAL. With --recursive, it ends with one line for each song.",
    .options = " recursive exclude encoding strict pedantic jobs json ",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_check,
};
