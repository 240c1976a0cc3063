/* Where a command writes its one file. */
#ifndef BPKI_CLI_OUTPUT_H
#define BPKI_CLI_OUTPUT_H

#include "chunkspec/base/sink.h"
#include "packer/cli/command.h"

#include <string.h>

static inline bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0;
}

/* ---- An output is of the format that its extension names. Both checks print their error, and pass any device. */

/* Passes a path with one of the extensions, which end with NULL, or with none. `formats` names them for people. */
bool check_extension(const command_line *line, const char *path, const char *const *extensions, const char *formats);

/* For an output that may have any name but that of another format. `start` is its first bytes, and `own_name` what it
 * is called in its song, or "". `what` says what it is, for people. */
bool check_against_formats(const command_line *line, const char *path, byte_cursor start, const char *own_name,
                           const char *what);

typedef bpk_result (*output_writer)(void *user, byte_sink sink, bpk_error *error);

/* Gives `write` a sink for `path`, prints any error, and returns the exit status. A failure of `write` itself is taken
 * to lie in the first operand.
 *
 * A file appears whole or not at all. Without --force it replaces only an earlier output, and it never replaces a pack
 * or the first operand. A file that has the same bytes already is left alone. */
int write_output(const command_line *line, const char *path, output_writer write, void *user);

#endif
