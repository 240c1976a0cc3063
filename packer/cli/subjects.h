/* Getting at what a command line names: packs, a chart, a file, and where the output goes. Each function prints its own
 * errors, and those that return an int give the exit status. */
#ifndef BPKI_SUBJECTS_H
#define BPKI_SUBJECTS_H

#include "packer/cli/arguments.h"
#include "runtime/media/restore.h"
#include "runtime/pack/pack.h"

/* Calls `act` for each operand, or for a folder each pack below it, and goes on past failures. */
int for_each_pack(const command_line *line, int (*act)(void *user, const char *path), void *user);

/* These return NULL or BPK_NO_FILE on failure. */
bpk_pack *open_pack(const char *path);

/* Takes the name in any case and Unicode form, if only one file fits. */
bpk_file_id find_file(const char *path, const bpk_pack *pack, const char *name);

/* Opens the first operand and loads the second, or else the first chart, saying which. Then calls `act`. */
int with_chart(const command_line *line,
               int (*act)(const command_line *line, const bpk_pack *pack, const bpk_chart *chart));

/* Gives `write` a sink for `path`, or for "-" standard output. A file appears whole or not at all, and never in place
 * of a pack. A failure of `write` itself is taken to lie in the first operand. */
int write_output(const command_line *line, const char *path,
                 bpk_result (*write)(void *user, byte_sink sink, bpk_error *error), void *user);

#endif
