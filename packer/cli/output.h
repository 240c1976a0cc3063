/* Where a command writes its one file. */
#ifndef BPKI_CLI_OUTPUT_H
#define BPKI_CLI_OUTPUT_H

#include "chunkspec/base/sink.h"
#include "packer/cli/command.h"

#include <string.h>

static inline bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0;
}

typedef bpk_result (*output_writer)(void *user, byte_sink sink, bpk_error *error);

/* Gives `write` a sink for `path`, prints any error, and returns the exit status. A file appears whole or not at all,
 * and never in place of a pack or the first operand. A failure of `write` itself is taken to lie in that. */
int write_output(const command_line *line, const char *path, output_writer write, void *user);

#endif
