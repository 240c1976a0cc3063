#ifndef BPKI_HELP_H
#define BPKI_HELP_H

#include "packer/cli/command.h"

#include <stdio.h>

/* `commands` end with NULL. */
void print_overview(const command *const *commands, FILE *out);
void print_help(const command *chosen);

#endif
