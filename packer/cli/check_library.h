/* check --recursive. */
#ifndef BPKI_CLI_CHECK_LIBRARY_H
#define BPKI_CLI_CHECK_LIBRARY_H

#include "packer/cli/command.h"

/* Returns the exit status. */
int check_library(command_line *line);

#endif
