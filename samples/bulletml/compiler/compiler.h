/* Turns BulletML 0.21 into chunks. A game that only runs patterns needs neither this nor Expat. */
#ifndef BML_COMPILER_H
#define BML_COMPILER_H

#include <bmspack/chunks.h>

/* Adds the pattern in `xml` to the writer's open container, or to its top level. `file` is for messages, here and when
 * the pattern runs. A faulty pattern fails with BPK_ERROR_SOURCE or _LIMIT, and the message "file:line: cause", before
 * anything is written. Also fails with BPK_ERROR_MEMORY, and as the writer does. */
bpk_result bml_compile(bpk_writer *writer, const char *pattern_name, const char *file, const void *xml, size_t size,
                       bpk_error *error);

#endif
