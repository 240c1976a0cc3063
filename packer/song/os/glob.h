#ifndef BPKI_GLOB_H
#define BPKI_GLOB_H

#include <stdbool.h>

/* Whether a shell pattern matches the path, or a start of it that a '/' follows. '*' matches '/' too. */
bool bpki_os_glob_matches(const char *glob, const char *path);

#endif
