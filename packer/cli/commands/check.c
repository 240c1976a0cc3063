/* check. */
#include "packer/cli/arguments.h"
#include "packer/cli/describe.h"
#include "packer/jobs/pack.h"

#include <inttypes.h>

static const struct {
    const char *key, *heading;
} sections[FINDING_KIND_COUNT] = {
    [FINDING_REPAIR] = {"repairs", "Chart repairs"},
    [FINDING_MISSING] = {"missing", "Missing files"},
    [FINDING_UNDECODABLE] = {"undecodable", "Undecodable files"},
    [FINDING_FILE] = {"odd_files", "Odd files"},
    [FINDING_CASE] = {"other_case", "Names found only in another case"},
    [FINDING_EXTENSION] = {"other_extension", "Names found only with another extension (normal practice)"},
    [FINDING_UNUSED] = {"unused", "Unused files (no fault)"},
};

/* A song that ships .ogg for .wav would otherwise bury its real faults under a thousand lines. */
#define EXTENSIONS_SHOWN 10u

typedef struct finding_lists {
    byte_buffer of_kind[FINDING_KIND_COUNT]; /* a line, a file and a message for each */
} finding_lists;

static void keep_finding(void *user, const finding *found) {
    byte_buffer *list = &((finding_lists *)user)->of_kind[found->kind];
    put_u32(list, found->line);
    put_text(list, found->file);
    put_text(list, found->message);
}

static finding take_finding(byte_cursor *list) {
    finding found = {.line = take_u32(list)};
    found.file = take_text(list);
    found.message = take_text(list);
    return found;
}

static void print_section(const char *source, size_t kind, byte_cursor list) {
    printf("%s:\n", sections[kind].heading);
    uint64_t hidden = 0;
    for (uint64_t count = 1; list.left > 0; count++) {
        finding found = take_finding(&list);
        if (kind == FINDING_EXTENSION && count > EXTENSIONS_SHOWN) {
            hidden++;
        } else {
            printf("  ");
            print_finding(stdout, *found.file ? found.file : source, found.line, kind <= FINDING_CASE ? "warning" : "",
                          found.message);
        }
    }
    if (hidden > 0) {
        printf("  and %" PRIu64 " more, which --json lists\n", hidden);
    }
    printf("\n");
}

static void print_text(const song_reporter *reporter, const finding_lists *lists, const bpk_summary *song) {
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (lists->of_kind[kind].size > 0) {
            print_section(reporter->source, kind, buffer_cursor(&lists->of_kind[kind]));
        }
    }
    if (song) {
        print_escaped(stdout, reporter->source);
        printf(": ");
        print_contents(song);
        printf("; %s of memory once decoded; %" PRIu64 " warning%s\n", format_size(song->decoded_size).text,
               reporter->warning_count, plural(reporter->warning_count));
    }
}

static void print_json(const song_reporter *reporter, const finding_lists *lists, const bpk_summary *song) {
    json_writer json = {0};
    json_open(&json, NULL, '{');
    json_put_text(&json, "source", reporter->source);
    json_put_size(&json, "warning_count", reporter->warning_count);
    json_put_size(&json, "decoded_size", song ? song->decoded_size : 0);
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        json_open(&json, sections[kind].key, '[');
        for (byte_cursor list = buffer_cursor(&lists->of_kind[kind]); list.left > 0;) {
            finding found = take_finding(&list);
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

int run_check(command_line *line) {
    watch_work(&line->packer, false, NULL);
    finding_lists lists = {0};
    song_reporter reporter = {
        .options = &line->packer, .source = line->operands[0], .list = keep_finding, .list_user = &lists};
    bpk_summary song;
    bpk_error error;
    bpk_result result = bpki_check(&reporter, &song, &error);
    clear_progress();
    if (result == BPK_OK || reporter.warning_count > 0) {
        (line->json ? print_json : print_text)(&reporter, &lists, result == BPK_OK ? &song : NULL);
    }
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        result = result == BPK_OK ? buffer_result(&lists.of_kind[kind], &error) : result;
        bpki_buffer_free(&lists.of_kind[kind]);
    }
    if (result == BPK_OK) {
        result = bpki_require_no_warnings(&reporter, &error);
    }
    return result == BPK_OK ? STATUS_OK : print_error(&error);
}
