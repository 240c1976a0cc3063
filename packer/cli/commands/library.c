/* pack --recursive. */
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/describe.h"
#include "packer/cli/left_out.h"
#include "packer/cli/watch.h"

#include <inttypes.h>

#define LEFT_OUT_SHOWN 5u

typedef struct library_totals {
    struct {
        uint64_t songs, source_size, pack_size;
    } by_status[BPK_SONG_FAILED + 1];
    uint64_t warning_count;
    byte_buffer failures; /* a source and a cause, as texts, for each */
    left_out_list left_out;
} library_totals;

static const char *const status_names[] = {"packed", "unchanged", "failed"};

static void add_outcome(void *user, const bpk_song_outcome *outcome) {
    library_totals *totals = user;
    totals->by_status[outcome->status].songs++;
    totals->by_status[outcome->status].source_size += outcome->source_size;
    totals->by_status[outcome->status].pack_size += outcome->pack_size;
    if (outcome->error) {
        print_error(outcome->error);
        put_text(&totals->failures, outcome->source);
        if (strcmp(outcome->error->name, outcome->source) != 0) {
            put_bytes(&totals->failures, outcome->error->name, strlen(outcome->error->name));
            put_bytes(&totals->failures, ": ", 2);
        }
        put_text(&totals->failures, explain(outcome->error).text);
    }
}

static void add_left_out(void *totals, const bpk_finding *finding) {
    note_or_print(&((library_totals *)totals)->left_out, finding);
}

static void print_table(const library_totals *totals) {
    printf("%-10s %7s %10s %10s\n", "", "songs", "source", "packs");
    for (size_t i = 0; i < BPK_SONG_FAILED; i++) {
        printf("%-10s %7" PRIu64 " %10s %10s\n", status_names[i], totals->by_status[i].songs,
               format_size(totals->by_status[i].source_size).text, format_size(totals->by_status[i].pack_size).text);
    }
    printf("%-10s %7" PRIu64 "\n", status_names[BPK_SONG_FAILED], totals->by_status[BPK_SONG_FAILED].songs);
    for (byte_cursor failures = buffer_cursor(&totals->failures); failures.left > 0;) {
        const char *source = take_text(&failures);
        printf("  ");
        print_finding(stdout, source, 0, "", take_text(&failures));
    }
    printf("%" PRIu64 " warning%s\n", totals->warning_count, plural(totals->warning_count));
    uint64_t count = totals->left_out.count;
    if (count > 0) {
        printf("%" PRIu64 " %s went into no pack:\n", count, count == 1 ? "file or folder" : "files or folders");
        print_left_out(&totals->left_out, LEFT_OUT_SHOWN);
    }
}

static void print_json(const library_totals *totals) {
    json_writer json = {0};
    json_open(&json, NULL, '{');
    for (size_t i = 0; i <= BPK_SONG_FAILED; i++) {
        json_put_size(&json, status_names[i], totals->by_status[i].songs);
    }
    json_put_size(&json, "source_size",
                  totals->by_status[BPK_SONG_PACKED].source_size + totals->by_status[BPK_SONG_UNCHANGED].source_size);
    json_put_size(&json, "pack_size",
                  totals->by_status[BPK_SONG_PACKED].pack_size + totals->by_status[BPK_SONG_UNCHANGED].pack_size);
    json_put_size(&json, "warning_count", totals->warning_count);
    json_open(&json, "failures", '[');
    for (byte_cursor failures = buffer_cursor(&totals->failures); failures.left > 0;) {
        json_open(&json, NULL, '{');
        json_put_text(&json, "source", take_text(&failures));
        json_put_text(&json, "error", take_text(&failures));
        json_close(&json, '}');
    }
    json_close(&json, ']');
    describe_left_out(&json, "left_out", &totals->left_out);
    json_close(&json, '}');
}

int run_library(command_line *line) {
    if (!line->output) {
        return usage_error(line, "--recursive needs -o FOLDER, for the packs");
    }
    watch_work(line, "songs");
    library_totals totals = {0};
    line->packer.flags |= line->force ? BPK_PACKER_REPACK : 0;
    line->packer.user = &totals;
    line->packer.hear = add_left_out;
    bpk_error error;
    bpk_result result = bpk_packer_pack_library(line->operands[0], line->output, &line->packer, add_outcome, &error);
    totals.warning_count = stop_watching();
    if ((result == BPK_OK || result == BPK_ERROR_CANCELLED) && (line->json || !line->quiet)) {
        (line->json ? print_json : print_table)(&totals);
    }
    bpki_buffer_free(&totals.failures);
    bpki_buffer_free(&totals.left_out.texts);
    if (result != BPK_OK) {
        return print_error(&error);
    }
    if (totals.by_status[BPK_SONG_FAILED].songs > 0) {
        return STATUS_FAILED;
    }
    if ((line->packer.flags & BPK_PACKER_STRICT) && totals.warning_count > 0) {
        print_diagnostic(line->operands[0], 0, "error", "there were warnings under --strict");
        return STATUS_FAILED;
    }
    return STATUS_OK;
}
