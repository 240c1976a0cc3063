/* add. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/outcome.h"
#include "packer/cli/watch.h"
#include "packer/song/os/files.h"

static int run_add(command_line *line) {
    line->packer.flags |= line->force ? BPK_PACKER_OVERWRITE : 0;
    if (kind_at(line->operands[0]) == OS_FOLDER) {
        return run_add_to_library(line);
    }
    watch_work(line, NULL);
    const char *pack = line->operands[0], *const *paths = (const char *const *)line->operands + 1;
    bpk_error error;
    bpk_result result = bpk_packer_add(pack, paths, line->operand_count - 1, &line->packer, &error);
    return conclude_packing(line, result, &error, pack);
}

const command add_command = {
    .name = "add",
    .operands = "PACK|LIBRARY FILE...",
    .summary = "Add charts or other files to their song",
    .details =
        "Each FILE, or the contents of a folder or an archive, goes to the top of the song. The pack's sounds and\n"
        "images are not encoded again, and the pack is replaced in one step.\n"
        "In a LIBRARY, each chart goes to the pack that has its sounds, with the files that come with it. One that "
        "fits no\n"
        "pack, or several, is left out, and the exit status is then 1.",
    .options = " dry-run encoding strict jobs force json quiet ",
    .force = "replace the pack's files that have the same names",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .run = run_add,
};
