/* From a UTF-8 path to one that Windows opens whatever its length. */
#ifndef BPKI_WINDOWS_PATH_H
#define BPKI_WINDOWS_PATH_H

#include <wchar.h>

/* Both give malloc's memory, or NULL with errno set to EILSEQ or ENOMEM. */
wchar_t *bpki_os_wide_text(const char *text);

/* The path is made absolute, and starts with \\?\ unless it names a device. */
wchar_t *bpki_os_wide_path(const char *path);

#endif
