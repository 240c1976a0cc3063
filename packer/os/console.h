/* The process of a command: its arguments, its terminal and its interruption. The packing library uses none of this. */
#ifndef BPKI_OS_CONSOLE_H
#define BPKI_OS_CONSOLE_H

#include "chunkspec/base/array.h"
#include "packer/song/os/files.h"

#include <stdio.h>

/* Makes the standard streams carry bytes as they are and show UTF-8, and the arguments UTF-8 where they are Unicode.
 * They last as long as the process. Returns false for lack of memory. */
bool os_start_command(int *count, char ***words);

/* Puts the terminal back as it was. After an interruption it ends the process the way that would have, so that a
 * calling script stops too. */
void os_end_command(void);

/* Its words last as long as the process. */
typedef ARRAY(const char *) word_list;

/* Appends what a shell would make of a word with wildcards. Where shells do that, and where nothing matches, that is
 * the word itself. */
void os_expand_wildcards(char *word, word_list *paths);

/* Whether the command was started by a double click or by dropping files on it, in a window that closes with it. */
bool os_has_own_window(void);
void os_wait_for_key(void);

/* Whether the stream is a terminal that can wipe a line. */
bool os_is_terminal(FILE *stream);

/* From now on the first Ctrl-C or the like is only noted. A second ends the process at once. */
void os_catch_interrupts(void);
bool os_is_interrupted(void);

/* Ends the process with success, and returns in a copy of it that has no terminal. Where that fails, it returns false
 * in the process itself. There must be no other thread. */
bool os_go_to_background(void);

/* From any fixed start. */
double os_seconds_now(void);

/* For a device or a pipe, which cannot be replaced as a file is. */
os_error os_open_device(const char *path, FILE **stream);

#endif
