/* What is an archive. Each kind is one row of a table. */
#ifndef BPKI_ARCHIVE_KINDS_H
#define BPKI_ARCHIVE_KINDS_H

#include "packer/source/file_span.h"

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
