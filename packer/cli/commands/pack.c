/* pack: one song, a library, or what was dropped on the program. */
#include <bmspack/connect.h>

#include "packer/cli/describe.h"
#include "packer/cli/output.h"
#include "packer/cli/watch.h"
#include "packer/song/os/paths.h"

#include <inttypes.h>

/* ---- A library. */

#define LEFT_OUT_SHOWN 5u

typedef struct library_totals {
    struct {
        uint64_t songs, source_size, pack_size;
    } by_status[BPK_SONG_ADDED + 1];
    uint64_t warning_count;
    remark_list failures, left_out;
} library_totals;

static const char *const status_names[] = {"packed", "unchanged", "failed", "added"};

static void add_outcome(void *user, const bpk_song_outcome *outcome) {
    library_totals *totals = user;
    totals->by_status[outcome->status].songs++;
    totals->by_status[outcome->status].source_size += outcome->source_size;
    totals->by_status[outcome->status].pack_size += outcome->pack_size;
    const bpk_error *error = outcome->error;
    if (!error) {
        return;
    }
    print_error(error);
    char *cause = strcmp(error->name, outcome->source) == 0 ? bpki_copy_text(explain(error).text)
                                                            : bpki_format("%s: %s", error->name, explain(error).text);
    keep_remark(&totals->failures, (remark){.path = bpki_copy_text(outcome->source), .message = cause, .label = ""});
}

static void print_table(const library_totals *totals) {
    printf("%-10s %7s %10s %10s\n", "", "songs", "source", "packs");
    for (size_t i = 0; i < BPK_SONG_FAILED; i++) {
        printf("%-10s %7" PRIu64 " %10s %10s\n", status_names[i], totals->by_status[i].songs,
               format_size(totals->by_status[i].source_size).text, format_size(totals->by_status[i].pack_size).text);
    }
    printf("%-10s %7" PRIu64 "\n", status_names[BPK_SONG_FAILED], totals->by_status[BPK_SONG_FAILED].songs);
    print_remarks(&totals->failures, "", SIZE_MAX, "");
    uint64_t added_count = totals->by_status[BPK_SONG_ADDED].songs;
    if (added_count > 0) {
        printf("%" PRIu64 " add-on chart%s added\n", added_count, plural(added_count));
    }
    printf("%" PRIu64 " warning%s\n", totals->warning_count, plural(totals->warning_count));
    uint64_t count = totals->left_out.count;
    if (count > 0) {
        printf("%" PRIu64 " %s went into no pack:\n", count, count == 1 ? "file or folder" : "files or folders");
        print_remarks(&totals->left_out, "", LEFT_OUT_SHOWN, JSON_LISTS_THE_REST);
    }
}

static void print_json(const library_totals *totals) {
    json_writer json = {0};
    json_open(&json, NULL, '{');
    for (size_t i = 0; i <= BPK_SONG_ADDED; i++) {
        json_put_size(&json, status_names[i], totals->by_status[i].songs);
    }
    json_put_size(&json, "source_size",
                  totals->by_status[BPK_SONG_PACKED].source_size + totals->by_status[BPK_SONG_UNCHANGED].source_size);
    json_put_size(&json, "pack_size",
                  totals->by_status[BPK_SONG_PACKED].pack_size + totals->by_status[BPK_SONG_UNCHANGED].pack_size);
    json_put_size(&json, "warning_count", totals->warning_count);
    describe_remarks(&json, "failures", &totals->failures, "source", "error");
    describe_remarks(&json, "left_out", &totals->left_out, "path", "reason");
    json_close(&json, '}');
}

static int pack_library(command_line *line) {
    if (!line->output) {
        return usage_error(line, "--recursive needs -o FOLDER, for the packs");
    }
    watch_work(line, "songs");
    library_totals totals = {0};
    line->packer.flags |= line->force ? BPK_PACKER_REPACK : 0;
    line->packer.user = &totals;
    watch_left_out(&totals.left_out);
    bpk_error error;
    bpk_result result = bpk_packer_pack_library(line->operands[0], line->output, &line->packer, add_outcome, &error);
    totals.warning_count = stop_watching();
    if ((result == BPK_OK || result == BPK_ERROR_CANCELLED) && (line->json || !line->quiet)) {
        (line->json ? print_json : print_table)(&totals);
    }
    result = free_remarks(&totals.failures, result, &error);
    result = free_remarks(&totals.left_out, result, &error);
    return conclude_run(line, result, &error, totals.by_status[BPK_SONG_FAILED].songs, totals.warning_count);
}

/* ---- Folders and archives that were dropped on the program. */

/* The packs that have been written so far. Names would not do, since the disk ignores their case. */
typedef ARRAY(os_status) status_list;

static bool is_among(const char *path, const status_list *written) {
    os_status status;
    (void)bpki_os_status(path, &status);
    for (size_t i = 0; i < written->count; i++) {
        if (is_same_file(&status, &written->items[i])) {
            return true;
        }
    }
    return false;
}

/* An archive that is dropped with the folder it was extracted to keeps its extension, so that each has a pack. */
static char *choose_output(const char *source, const status_list *written) {
    char *trimmed = bpki_disk_trim(source), *stem = bpki_disk_stem(source), *output = NULL;
    if (trimmed && stem) {
        output = bpki_format("%.*s%s.ck", (int)(bpki_disk_base_name(trimmed) - trimmed), trimmed, stem);
    }
    for (uint32_t number = 1; output && is_among(output, written); number++) {
        free(output);
        output = number == 1 ? bpki_format("%s.ck", trimmed) : bpki_format("%s~%u.ck", trimmed, number);
    }
    free(stem);
    free(trimmed);
    return output;
}

static int pack_beside_itself(command_line *line, const char *source, status_list *written) {
    watch_work(line, NULL);
    char *output = written->failed ? NULL : choose_output(source, written);
    bpk_error error;
    bpk_result result;
    if (bpk_packer_detect_pack(source, NULL) == BPK_OK) {
        result = FAIL_IN(&error, source, BPK_ERROR_SOURCE, "this is a pack already: `bmspack unpack` gives its files");
    } else {
        result = output ? bpk_packer_pack(source, output, &line->packer, &error) : FAIL_MEMORY(&error);
    }
    os_status pack;
    if (result == BPK_OK && bpki_os_status(output, &pack) == 0) {
        ARRAY_ADD(*written, pack);
    }
    int status = conclude_packing(line, result, &error, output);
    (void)fflush(stdout);
    free(output);
    return status;
}

int pack_dropped(command_line *line) {
    status_list written = {0};
    int status = STATUS_OK;
    for (size_t i = 0; i < line->operand_count && !os_is_interrupted(); i++) {
        const char *path = line->operands[i];
        bool is_game = bpk_game_detect(path, NULL) == BPK_OK;
        if ((is_game ? connect_game(line, path) : pack_beside_itself(line, path, &written)) != STATUS_OK) {
            status = STATUS_FAILED;
        }
    }
    ARRAY_FREE(written);
    return status;
}

/* ---- One song. */

static char *default_output(const char *source) {
    char *stem = bpki_disk_stem(source), *output = stem ? bpki_format("%s.ck", stem) : NULL;
    free(stem);
    return output;
}

/* Packing a pack again defaults to its own name, and it may be the only copy of the song. */
static bpk_result require_no_loss(const command_line *line, const char *output, bpk_error *error) {
    const bpk_packer_options *options = &line->packer;
    bool loses =
        options->profile == BPK_PROFILE_INSTANT || options->exclude_count || (options->flags & BPK_PACKER_USED_ONLY);
    os_status from, to;
    if (loses && !line->output && bpki_os_status(line->operands[0], &from) == 0 && bpki_os_status(output, &to) == 0 &&
        is_same_file(&from, &to)) {
        return FAIL_IN(
            error, output, BPK_ERROR_ARGUMENT,
            "the pack would be replaced by one that lacks some of its files' bytes: name the output with -o");
    }
    return BPK_OK;
}

static int run_pack(command_line *line) {
    if (line->output && is_standard_output(line->output)) {
        return usage_error(line, "a pack cannot be written to standard output");
    }
    if (line->recursive) {
        return pack_library(line);
    }
    if (line->packer.flags & BPK_PACKER_QUICK) {
        return usage_error(line, "--quick is for a library, so it needs --recursive");
    }
    bool is_new = line->output && kind_at(line->output) == OS_NOTHING;
    if (is_new && !check_against_formats(line, line->output, (byte_cursor){0}, "", "a pack (.ck)")) {
        return STATUS_FAILED;
    }
    watch_work(line, NULL);
    char *output = line->output ? bpki_copy_text(line->output) : default_output(line->operands[0]);
    bpk_error error;
    bpk_result result = output ? require_no_loss(line, output, &error) : FAIL_MEMORY(&error);
    if (result == BPK_OK) {
        result = bpk_packer_pack(line->operands[0], output, &line->packer, &error);
    }
    int status = conclude_packing(line, result, &error, output);
    free(output);
    return status;
}

const command pack_command = {
    .name = "pack",
    .operands = "SOURCE",
    .summary = "Pack a song, or a whole library",
    .details =
        "SOURCE is a song's folder, an archive (zip, 7z, rar, tar, lzh) or a pack. A pack at the output is replaced,\n"
        "and what only it held is kept: see `bmspack history --help`. No other file is replaced.\n"
        "With --recursive, every song below SOURCE becomes a pack in the same place below the output folder, and "
        "songs\n"
        "that have not changed since the last run are skipped. SOURCE may be a library too, and the output that very\n"
        "one, to bring it up to date. To take in downloads that you will delete, see `bmspack add --help`.",
    .options =
        " output profile layout recursive quick exclude hidden used-only loudness encoding strict no-backup jobs force "
        "json quiet ",
    .own_help = {{"output", "the pack to write (default: SOURCE's name plus .ck), or the folder for --recursive"},
                 {"force", "with --recursive, pack unchanged songs too"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_pack,
};
