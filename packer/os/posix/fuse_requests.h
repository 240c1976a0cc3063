/* Answering the kernel's requests from an os_tree, which is the session's user data.
 *
 * This is libfuse's low-level interface: the other one keeps a record of every file that was ever looked at, and a
 * library has millions. */
#ifndef BPKI_FUSE_REQUESTS_H
#define BPKI_FUSE_REQUESTS_H

#define FUSE_USE_VERSION 31
#include <fuse_lowlevel.h>

extern const struct fuse_lowlevel_ops bpki_fuse_requests;

#endif
