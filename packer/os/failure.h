/* Why the system refused something. */
#ifndef BPKI_OS_FAILURE_H
#define BPKI_OS_FAILURE_H

#include "chunkspec/base/error.h"

#include <errno.h>

/* 0 for success, and else an errno value on every system. Windows errors that have none are their codes, negated. */
typedef int os_error;

/* The text lasts until the thread's next call. */
const char *bpki_os_message(os_error failure);

#define FAIL_TO_OPEN(error, path, failure)                                                                             \
    FAIL_IN(error, path, BPK_ERROR_IO, "cannot open: %s", bpki_os_message(failure))

#endif
