/* Where an archive's bytes lie: a whole file, or the part of a scratch file that another archive's entry fills. */
#ifndef BPKI_FILE_SPAN_H
#define BPKI_FILE_SPAN_H

#include "packer/os/files.h"

typedef struct file_span {
    const os_file *file;
    uint64_t offset, size;
} file_span;

/* Fails with EIO if the span ends too soon. */
static inline os_error read_span(file_span span, uint64_t offset, void *buffer, size_t size) {
    if (offset > span.size || size > span.size - offset) {
        return EIO;
    }
    return bpki_os_read_at(span.file, span.offset + offset, buffer, size);
}

#endif
