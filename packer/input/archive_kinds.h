/* Where an archive's bytes lie: a whole file, or the part of a scratch file that another archive's entry fills. */
#ifndef BPKI_ARCHIVE_KINDS_H
#define BPKI_ARCHIVE_KINDS_H

#include "packer/song/os/files.h"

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

/* ---- What is an archive. Each kind is one row of a table. */

#define ARCHIVE_KINDS "zip, 7z or rar archive, nor a tar or lzh"

struct archive;

/* For a file among others. Its name decides, since documents and programs are often zips inside. */
bool bpki_is_archive_name(const char *path);

static inline bool is_archive(const char *path, os_kind kind) {
    return kind == OS_FILE && bpki_is_archive_name(path);
}

bool bpki_starts_like_an_archive(file_span span);

/* Lets one of libarchive's readers take each kind, and no other. */
void bpki_support_archive_kinds(struct archive *reader);

/* Whether a reader has to expand an entry, or may have to, in order to pass over it. */
bool bpki_may_be_solid(struct archive *reader);

#endif
