/* Parsing the command line, and the help that goes with it. */
#ifndef BPKI_ARGUMENTS_H
#define BPKI_ARGUMENTS_H

#include "packer/cli/command.h"

/* `commands` end with NULL, and the first is the default. Returns true if the command is to run, and
 * else sets the exit status after printing help or an error. Free the line in either case. */
bool parse_command_line(const command *const *commands, int count, char **words, command_line *line, int *status);
void free_command_line(command_line *line);

/* Prints the mistake and a hint, and returns STATUS_USAGE. */
int usage_error(const command_line *line, const char *format, ...) BPKI_PRINTF(2, 3);

#endif
