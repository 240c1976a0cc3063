/* unpack. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/outcome.h"
#include "packer/cli/watch.h"
#include "packer/os/paths.h"

#include <stdlib.h>

static int run_unpack(command_line *line) {
    watch_work(line, NULL);
    const char *pack = line->operands[0];
    char *folder = line->output ? bpki_copy_text(line->output) : bpki_disk_stem(pack);
    bpk_error error;
    bpk_result result = folder ? bpk_packer_unpack(pack, folder, &line->packer, &error) : FAIL_MEMORY(&error);
    int status = conclude_unpacking(line, result, &error, folder);
    free(folder);
    return status;
}

const command unpack_command = {
    .name = "unpack",
    .operands = "PACK",
    .summary = "Write a pack's files into a folder",
    .details =
        "A compact pack gives back every file byte for byte. An instant pack gives its sounds and images as WAV and\n"
        "PNG. If a file is in the way, nothing is written.",
    .options = " output force quiet ",
    .output = "the folder to write into (default: PACK's name without .ck)",
    .force = "replace files that are in the way",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_unpack,
};
