#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

static int run_remove(command_line *line) {
    watch_work(line, NULL);
    const char *pack = line->operands[0], *const *names = line->operands + 1;
    bpk_error error;
    bpk_result result = bpk_packer_remove(pack, names, line->operand_count - 1, &line->packer, &error);
    return conclude_packing(line, result, &error, pack);
}

const command remove_command = {
    .name = "remove",
    .operands = "PACK NAME...",
    .summary = "Take files out of a pack",
    .details = "Each NAME is a file or a folder of the song. A warning names each chart that loses a sound or a\n"
               "picture by it. The files are kept in the pack's history: see `bmspack history --help`.",
    .options = " dry-run strict no-backup jobs json quiet ",
    .own_help = {{"strict", "remove nothing if a chart would lose by it"}},
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .takes_names = true,
    .run = run_remove,
};
