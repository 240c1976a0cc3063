/* check. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

#include <inttypes.h>

static const struct {
    const char *key, *heading;
} sections[] = {
    [BPK_FINDING_REPAIR] = {"repairs", "Chart repairs"},
    [BPK_FINDING_MISSING] = {"missing", "Missing files"},
    [BPK_FINDING_UNDECODABLE] = {"undecodable", "Undecodable files"},
    [BPK_FINDING_ODD_FILE] = {"odd_files", "Odd files"},
    [BPK_FINDING_OTHER_CASE] = {"other_case", "Names found only in another case"},
    [BPK_FINDING_OTHER_EXTENSION] = {"other_extension", "Names found only with another extension (normal practice)"},
    [BPK_FINDING_UNUSED] = {"unused", "Unused files (no fault)"},
};

/* A song that ships .ogg for .wav would otherwise bury its real faults under a thousand lines. */
#define EXTENSIONS_SHOWN 10u

typedef struct finding_lists {
    const char *source;
    byte_buffer of_kind[COUNT_OF(sections)];
    uint64_t warning_count;
} finding_lists;

static void keep_finding(void *user, const bpk_finding *found) {
    finding_lists *lists = user;
    byte_buffer *list = &lists->of_kind[found->kind];
    put_u8(list, found->is_warning);
    put_u32(list, found->line);
    put_text(list, found->file);
    put_text(list, found->message);
    if (found->is_warning) {
        lists->warning_count += found->count;
    }
}

static bpk_finding take_finding(byte_cursor *list) {
    bpk_finding found = {.is_warning = take_u8(list)};
    found.line = take_u32(list);
    found.file = take_text(list);
    found.message = take_text(list);
    return found;
}

static void print_section(const char *source, size_t kind, byte_cursor list) {
    printf("%s:\n", sections[kind].heading);
    uint64_t hidden = 0;
    for (uint64_t count = 1; list.left > 0; count++) {
        bpk_finding found = take_finding(&list);
        if (kind == BPK_FINDING_OTHER_EXTENSION && count > EXTENSIONS_SHOWN) {
            hidden++;
        } else {
            printf("  ");
            print_finding(stdout, *found.file ? found.file : source, found.line, found.is_warning ? "warning" : "",
                          found.message);
        }
    }
    if (hidden > 0) {
        printf("  and %" PRIu64 " more, which --json lists\n", hidden);
    }
    printf("\n");
}

static void print_text(const finding_lists *lists, const bpk_summary *song) {
    for (size_t kind = 0; kind < COUNT_OF(sections); kind++) {
        if (lists->of_kind[kind].size > 0) {
            print_section(lists->source, kind, buffer_cursor(&lists->of_kind[kind]));
        }
    }
    if (song) {
        print_contents(lists->source, song);
        printf("; %s of memory once decoded; %" PRIu64 " warning%s\n", format_size(song->decoded_size).text,
               lists->warning_count, plural(lists->warning_count));
    }
}

static void print_json(const finding_lists *lists, const bpk_summary *song) {
    json_writer json = {0};
    json_open(&json, NULL, '{');
    json_put_text(&json, "source", lists->source);
    json_put_size(&json, "warning_count", lists->warning_count);
    json_put_size(&json, "decoded_size", song ? song->decoded_size : 0);
    for (size_t kind = 0; kind < COUNT_OF(sections); kind++) {
        json_open(&json, sections[kind].key, '[');
        for (byte_cursor list = buffer_cursor(&lists->of_kind[kind]); list.left > 0;) {
            bpk_finding found = take_finding(&list);
            json_open(&json, NULL, '{');
            json_put_text(&json, "file", found.file);
            json_put_integer(&json, "line", found.line);
            json_put_text(&json, "message", found.message);
            json_close(&json, '}');
        }
        json_close(&json, ']');
    }
    json_close(&json, '}');
}

static int run_check(command_line *line) {
    finding_lists lists = {.source = line->operands[0]};
    watch_work(line, NULL);
    line->packer.hear = keep_finding;
    line->packer.user = &lists;
    bpk_summary *song;
    bpk_error error;
    bpk_result result = bpk_packer_check(lists.source, &line->packer, &song, &error);
    stop_watching();
    if (song || lists.warning_count > 0) {
        (line->json ? print_json : print_text)(&lists, song);
    }
    bpk_summary_close(song);
    for (size_t kind = 0; kind < COUNT_OF(sections); kind++) {
        if (result == BPK_OK) {
            result = buffer_result(&lists.of_kind[kind], &error);
        }
        bpki_buffer_free(&lists.of_kind[kind]);
    }
    if (result == BPK_OK && lists.warning_count > 0 && (line->packer.flags & BPK_PACKER_STRICT)) {
        result = FAIL_IN(&error, lists.source, BPK_ERROR_SOURCE, "%" PRIu64 " warning%s under --strict",
                         lists.warning_count, plural(lists.warning_count));
    }
    return result == BPK_OK ? STATUS_OK : print_error(&error);
}

const command check_command = {
    .name = "check",
    .operands = "SOURCE",
    .summary = "Say what is wrong with a song",
    .details =
        "Lists missing, undecodable and unused files, names that are only found in another case or with another\n"
        "extension, chart repairs, and the memory that the song needs. Unused files and other extensions are normal\n"
        "practice, so --strict does not count them.",
    .options = " exclude encoding strict jobs json ",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_check,
};
