/* Getting at what a command line names: packs, a chart, a file. Each function prints its own errors, and those that
 * return an int give the exit status. */
#ifndef BPKI_OPERANDS_H
#define BPKI_OPERANDS_H

#include "packer/cli/command.h"

/* Calls `act` for each operand, or for a folder each pack below it, and goes on past failures. */
int for_each_pack(const command_line *line, int (*act)(void *user, const char *path), void *user);

/* These return NULL or BPK_NO_FILE on failure. */
bpk_pack *open_pack(const char *path);
bpk_file_id find_file(const char *path, const bpk_pack *pack, const char *name);

/* Opens the first operand and loads the second, or else the first chart, saying which. Then calls `act`. */
int with_chart(const command_line *line,
               int (*act)(const command_line *line, const bpk_pack *pack, const bpk_chart *chart));

#endif
