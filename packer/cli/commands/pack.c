/* pack, add and unpack. */
#include "packer/jobs/pack.h"
#include "packer/cli/arguments.h"
#include "packer/cli/describe.h"
#include "packer/jobs/library.h"
#include "packer/os/output.h"
#include "packer/text/names.h"

#include <inttypes.h>
#include <stdlib.h>

/* Says what is in the pack that was just written or unpacked. */
static int conclude(const command_line *line, bpk_result result, bpk_error *error, const char *pack,
                    const char *written, uint64_t warnings) {
    clear_progress();
    if (result != BPK_OK) {
        return print_error(error);
    }
    bpk_summary *song;
    if (bpk_summary_open_file(pack, NULL, &song, error) != BPK_OK) {
        return print_pack_error(pack, error);
    }
    if (line->json) {
        json_writer json = {0};
        json_open(&json, NULL, '{');
        describe_song(&json, pack, song);
        json_put_size(&json, "warning_count", warnings);
        json_close(&json, '}');
    } else if (!line->quiet) {
        print_escaped(stdout, written);
        printf(": ");
        print_contents(song);
        if (written == pack) {
            printf("; ");
            print_shrinkage(song->source_size, song->pack_size);
            printf("; %" PRIu64 " warning%s", warnings, plural(warnings));
        }
        printf("\n");
    }
    bpk_summary_close(song);
    return STATUS_OK;
}

/* The output that was given, or else the first operand's name with another ending. */
static char *choose_output(const command_line *line, const char *ending) {
    char *stem = line->output ? NULL : bpki_source_stem(line->operands[0]);
    char *output = line->output ? strdup(line->output) : stem ? bpki_format("%s%s", stem, ending) : NULL;
    free(stem);
    return output;
}

static song_reporter start_work(command_line *line) {
    watch_work(&line->packer, line->quiet, NULL);
    return (song_reporter){.options = &line->packer, .source = line->operands[0]};
}

/* Packing a pack again defaults to its own name, and it may be the only copy of the song. */
static bpk_result require_no_loss(const command_line *line, const char *output, bpk_error *error) {
    const bpk_packer_options *options = &line->packer;
    bool loses =
        options->profile == BPK_PROFILE_INSTANT || options->exclude_count || (options->flags & BPK_PACKER_USED_ONLY);
    struct stat from, to;
    if (loses && !line->output && stat(line->operands[0], &from) == 0 && stat(output, &to) == 0 &&
        is_same_file(&from, &to)) {
        return FAIL_IN(
            error, output, BPK_ERROR_ARGUMENT,
            "the pack would be replaced by one that lacks some of its files' bytes: name the output with -o");
    }
    return BPK_OK;
}

int run_pack(command_line *line) {
    if (line->output && strcmp(line->output, "-") == 0) {
        return usage_error(line, "a pack cannot be written to standard output");
    }
    if (line->recursive) {
        return run_library(line);
    }
    song_reporter reporter = start_work(line);
    char *output = choose_output(line, ".ck");
    bpk_error error;
    bpk_result result = output ? require_no_loss(line, output, &error) : FAIL_MEMORY(&error);
    if (result == BPK_OK) {
        result = bpki_pack(output, &reporter, &error);
    }
    int status = conclude(line, result, &error, output, output, reporter.warning_count);
    free(output);
    return status;
}

int run_add(command_line *line) {
    song_reporter reporter = start_work(line);
    bpk_error error;
    bpk_result result = bpki_add((const char *const *)line->operands + 1, line->operand_count - 1, &reporter, &error);
    return conclude(line, result, &error, reporter.source, reporter.source, reporter.warning_count);
}

int run_unpack(command_line *line) {
    song_reporter reporter = start_work(line);
    char *folder = choose_output(line, "");
    bpk_error error;
    bpk_result result = folder ? bpki_unpack(folder, &reporter, &error) : FAIL_MEMORY(&error);
    int status = conclude(line, result, &error, reporter.source, folder, reporter.warning_count);
    free(folder);
    return status;
}
