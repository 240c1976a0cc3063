/* Calling the callbacks in a caller's options. */
#ifndef BPKI_LISTENER_H
#define BPKI_LISTENER_H

#include <bmspack/packer.h>

void bpki_tell_finding(const bpk_packer_options *listener, const bpk_finding *finding);

/* Fails with BPK_ERROR_CANCELLED, naming `subject`, if the listener says to stop. */
bpk_result bpki_tell_progress(const bpk_packer_options *listener, const char *subject, uint64_t done, uint64_t total,
                              bpk_error *error);

#endif
