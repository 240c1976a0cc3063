#include "packer/cli/check_library.h"

#include "packer/cli/check_report.h"
#include "packer/cli/describe.h"
#include "packer/cli/left_out.h"
#include "packer/cli/watch.h"

#include <inttypes.h>
#include <stdlib.h>

#define UNCHECKED_SHOWN 10u

typedef enum entry_status { ENTRY_CLEAN, ENTRY_ADVISED, ENTRY_WARNED, ENTRY_FAILED, ENTRY_STATUS_COUNT } entry_status;

static const char *const status_names[ENTRY_STATUS_COUNT] = {"ok", "advice", "warning", "failed"};

/* An entry is a song, or a folder or archive with findings about what lies in none of its songs. */
typedef struct library_report {
    const command_line *line;
    json_writer json;
    char *source; /* of the entry in hand or just ended, or NULL */
    check_report in_hand;
    byte_buffer closing_lines;
    left_out_list unchecked;
    uint64_t song_counts[ENTRY_STATUS_COUNT], rejected_count;
    bool out_of_memory;
} library_report;

typedef struct closing_line {
    uint64_t warning_count, advice_count;
    uint32_t chart_count;
    entry_status status;
} closing_line;

static entry_status status_of(const check_report *report, const bpk_checked_song *song) {
    if (song->error) {
        return ENTRY_FAILED;
    }
    if (report->warning_count > 0) {
        return ENTRY_WARNED;
    }
    return report->advice_count > 0 ? ENTRY_ADVISED : ENTRY_CLEAN;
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
    if (report->warning_count + report->advice_count > 0) {
        print_labelled("== ", song->source);
        printf("\n");
        print_report(report, song->source, false);
    }
    closing_line line = {report->warning_count, report->advice_count, song->chart_count, status};
    put_bytes(&library->closing_lines, &line, sizeof line);
    put_text(&library->closing_lines, song->source);
    put_text(&library->closing_lines, song->error ? explain(song->error).text : song->title);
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
    library->out_of_memory |= clear_report(&library->in_hand, NULL) != BPK_OK;
}

static void end_songless_entry(library_report *library) {
    if (library->source && library->in_hand.warning_count > 0) {
        end_entry(library, &(bpk_checked_song){.source = library->source, .title = ""});
    }
    library->out_of_memory |= clear_report(&library->in_hand, NULL) != BPK_OK;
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
        keep_finding(&library->in_hand, finding);
        return;
    }
    /* An entry that has failed, or holds no chart, has a line of its own. */
    if (*finding->file || !library->source || strcmp(library->source, finding->source) != 0) {
        note_left_out(&library->unchecked, finding);
    }
}

static void hear_of_song(void *user, const bpk_checked_song *song) {
    library_report *library = user;
    turn_to(library, song->source);
    library->song_counts[status_of(&library->in_hand, song)]++;
    end_entry(library, song);
}

static void print_closing_line(byte_cursor *lines) {
    closing_line line;
    take_copy(lines, &line, sizeof line);
    printf("  %-8s", status_names[line.status]);
    print_escaped(stdout, take_text(lines));
    const char *title_or_cause = take_text(lines);
    if (line.status == ENTRY_FAILED) {
        print_labelled(": ", title_or_cause);
    } else {
        printf(": %" PRIu32 " chart%s, ", line.chart_count, plural(line.chart_count));
        print_verdict(line.warning_count, line.advice_count);
        print_labelled("; ", title_or_cause);
    }
    printf("\n");
}

static void print_unchecked(const left_out_list *unchecked) {
    printf("Not checked:\n");
    byte_cursor texts = buffer_cursor(&unchecked->texts);
    for (uint64_t i = 0; i < UNCHECKED_SHOWN && texts.left > 0; i++) {
        const char *path = take_text(&texts);
        printf("  ");
        print_finding(stdout, path, 0, "", take_text(&texts));
    }
    if (unchecked->count > UNCHECKED_SHOWN) {
        printf("  and %" PRIu64 " more\n", unchecked->count - UNCHECKED_SHOWN);
    }
    printf("\n");
}

static void print_closing(const library_report *library) {
    if (library->unchecked.count > 0) {
        print_unchecked(&library->unchecked);
    }
    const uint64_t *counts = library->song_counts;
    uint64_t total = counts[ENTRY_CLEAN] + counts[ENTRY_ADVISED] + counts[ENTRY_WARNED] + counts[ENTRY_FAILED];
    printf(
        "%" PRIu64 " song%s: %" PRIu64 " ok, %" PRIu64 " with advice, %" PRIu64 " with warnings, %" PRIu64 " failed\n",
        total, plural(total), counts[ENTRY_CLEAN], counts[ENTRY_ADVISED], counts[ENTRY_WARNED], counts[ENTRY_FAILED]);
    for (byte_cursor lines = buffer_cursor(&library->closing_lines); lines.left > 0;) {
        print_closing_line(&lines);
    }
}

static bpk_result conclude(library_report *library, bpk_result result, bpk_error *error) {
    if (library->out_of_memory || library->closing_lines.failed || library->unchecked.texts.failed) {
        return FAIL_MEMORY(error);
    }
    if (library->line->json && result == BPK_OK && library->json.depth == 0) {
        json_open(&library->json, NULL, '[');
    }
    if (library->json.depth > 0) {
        json_close(&library->json, ']');
    } else if (library->closing_lines.size > 0) {
        print_closing(library);
    }
    uint64_t strictly_rejected = library->rejected_count - library->song_counts[ENTRY_FAILED];
    if (result == BPK_OK && strictly_rejected > 0) {
        return FAIL_IN(error, library->line->operands[0], BPK_ERROR_SOURCE, "%" PRIu64 " did not pass %s",
                       strictly_rejected, library->line->pedantic ? "--pedantic" : "--strict");
    }
    return result;
}

int check_library(command_line *line) {
    library_report library = {.line = line};
    watch_work(line, "songs");
    line->packer.hear = hear_finding;
    line->packer.user = &library;
    bpk_error error;
    bpk_result result = bpk_review_check_library(line->operands[0], &line->packer, hear_of_song, &error);
    stop_watching();
    end_songless_entry(&library);
    result = conclude(&library, result, &error);
    free(library.source);
    bpki_buffer_free(&library.closing_lines);
    bpki_buffer_free(&library.unchecked.texts);
    if (result != BPK_OK) {
        return print_error(&error);
    }
    return library.rejected_count > 0 ? STATUS_FAILED : STATUS_OK;
}
