/* pack. */
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/destination.h"
#include "packer/cli/outcome.h"
#include "packer/cli/watch.h"
#include "packer/song/os/files.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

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
        return run_library(line);
    }
    if (line->packer.flags & BPK_PACKER_QUICK) {
        return usage_error(line, "--quick is for a library, so it needs --recursive");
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
        "and kept as NAME.ck.old if it holds what the new one lacks; no other file is replaced. With --recursive, "
        "every\n"
        "song below SOURCE becomes a pack in the same place below the output folder, and songs that have not changed\n"
        "since the last run are skipped. Before you delete any source, see `bmspack verify --help`.",
    .options = " output profile layout recursive quick exclude used-only loudness encoding strict no-backup jobs force "
               "json quiet ",
    .output = "the pack to write (default: SOURCE's name plus .ck), or the folder for --recursive",
    .force = "with --recursive, pack unchanged songs too",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_pack,
};
