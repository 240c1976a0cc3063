/* The help, and the scripts that let a shell complete a command line, made from the tables of commands and options.
 * `commands` end with NULL, and the first is the default. */
#ifndef BPKI_CLI_HELP_H
#define BPKI_CLI_HELP_H

#include "packer/cli/command.h"

void print_overview(const command *const *commands, FILE *out);
void print_help(const command *chosen);

/* Returns false if the shell is not "bash" or "zsh". */
bool print_completion(const command *const *commands, const char *shell);

#endif
