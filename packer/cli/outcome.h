/* The last words of pack, add and unpack. Both return the exit status. */
#ifndef BPKI_OUTCOME_H
#define BPKI_OUTCOME_H

#include "packer/cli/command.h"

/* Prints the error, or says what is in the pack that was just written. */
int conclude_packing(const command_line *line, bpk_result result, const bpk_error *error, const char *pack);

/* The same, for the first operand once it has been unpacked into `folder`. */
int conclude_unpacking(const command_line *line, bpk_result result, const bpk_error *error, const char *folder);

#endif
