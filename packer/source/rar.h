/* What libarchive 3.6 overlooks in a RAR archive: the checksums of stored entries, which is how RAR keeps Ogg files and
 * videos; an end that is missing; and RAR5's passwords. */
#ifndef BPKI_RAR_H
#define BPKI_RAR_H

#include "runtime/os/os.h"

typedef enum rar_fault { RAR_NO_FAULT, RAR_CUT_SHORT, RAR_WRONG_CHECKSUM, RAR_ENCRYPTED } rar_fault;

/* Returns the first fault. A file of another format has none. Also sums the sizes that RAR5 entries state. */
rar_fault bpki_find_rar_fault(os_file *file, uint64_t *rar5_expanded_size);

#endif
