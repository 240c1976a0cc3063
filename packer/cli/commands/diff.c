#include "packer/cli/commands/commands.h"

const command diff_command = {
    .name = "diff", .operands = "SOURCE NAME NAME", .summary = "", .details = "", .options = ""};
