/* Scripts that let a shell complete the command line, made from the tables of commands and options. */
#ifndef BPKI_COMPLETION_H
#define BPKI_COMPLETION_H

#include "packer/cli/command.h"

/* `commands` ends with NULL, and its first is the default. Returns false if the shell is not "bash" or "zsh". */
bool print_completion(const command *const *commands, const char *shell);

#endif
