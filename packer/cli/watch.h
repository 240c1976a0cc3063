/* Following the library's work: its warnings, its progress, and Ctrl-C. */
#ifndef BPKI_WATCH_H
#define BPKI_WATCH_H

#include "packer/cli/command.h"

/* Makes the line's options print warnings, show progress on a terminal unless it is quiet, and stop at Ctrl-C. Progress
 * is in bytes, or with a `unit` in that many things. */
void watch_work(command_line *line, const char *unit);

/* What it makes the options' `hear`, for a command that listens in. */
void print_heard(void *user, const bpk_finding *finding);

/* Wipes the progress, and returns how many warnings there have been, those that were held back included. */
uint64_t stop_watching(void);

#endif
