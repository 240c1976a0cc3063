/* Each command has a file of its own, which has its help, calls the library and prints. */
#ifndef BPKI_COMMANDS_H
#define BPKI_COMMANDS_H

#include "packer/cli/command.h"

extern const command pack_command, add_command, remove_command, unpack_command, mount_command, find_command,
    check_command, diff_command, info_command, list_command, chart_command, extract_command, verify_command,
    render_command, plot_command;

/* Other ways to run `pack`, `add` and `verify`. */
int run_add_to_library(command_line *line);
int run_verify_against(command_line *line);
int run_library(command_line *line);
int run_drop(command_line *line);

#endif
