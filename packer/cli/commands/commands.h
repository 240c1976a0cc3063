/* Each command has a file of its own, and only parses, calls the library and prints. */
#ifndef BPKI_COMMANDS_H
#define BPKI_COMMANDS_H

#include "packer/cli/command.h"

int run_pack(command_line *line);
int run_library(command_line *line);
int run_drop(command_line *line);
int run_add(command_line *line);
int run_unpack(command_line *line);
int run_check(command_line *line);
int run_info(command_line *line);
int run_list(command_line *line);
int run_chart(command_line *line);
int run_extract(command_line *line);
int run_verify(command_line *line);
int run_render(command_line *line);
int run_plot(command_line *line);

#endif
