/* What it takes to set a program up beside another, and to serve it. */
#ifndef BPKI_OS_PROGRAMS_H
#define BPKI_OS_PROGRAMS_H

#include "packer/os/valid_names.h"
#include "packer/song/os/files.h"

/* What a program's file name ends with. */
extern const char bpki_os_program_extension[];

/* The names that a program which thinks in Unicode can use on this system, on any disk. */
extern const name_rules bpki_os_portable_names;

/* The real path of this process's program, in malloc's memory. */
os_error bpki_os_own_program(char **path);

/* Whether a program that opens files through the system's code page can use the absolute path. */
bool bpki_os_fits_code_page(const char *path);

/* A folder for programs whose path does fit, in malloc's memory, and the environment variable that names it; or NULL.
 */
char *bpki_os_plain_program_folder(const char **variable);

/* Sets or clears the mark that keeps Windows from replacing a file. Returns whether that was a change. */
bool bpki_os_mark_read_only(const char *path, bool is_read_only);

/* Since 1970, UTC. */
int64_t bpki_os_stamp_ms(uint64_t change_stamp);

void bpki_os_sleep(uint32_t ms);

#endif
