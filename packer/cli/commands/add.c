/* add. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/outcome.h"
#include "packer/cli/watch.h"

int run_add(command_line *line) {
    watch_work(line, NULL);
    const char *pack = line->operands[0], *const *paths = (const char *const *)line->operands + 1;
    bpk_error error;
    bpk_result result = bpk_packer_add(pack, paths, line->operand_count - 1, &line->packer, &error);
    return conclude_packing(line, result, &error, pack);
}
