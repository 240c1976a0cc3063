/* What is an archive. Each kind is one row of a table. */
#ifndef BPKI_ARCHIVE_KINDS_H
#define BPKI_ARCHIVE_KINDS_H

#include "packer/os/files.h"

struct archive;

/* For a file among others. Its name decides, since documents and programs are often zips inside. */
bool bpki_is_archive(const char *path, os_kind kind);

bool bpki_starts_like_an_archive(const os_file *file);

/* Lets one of libarchive's readers take each kind, and no other. */
void bpki_support_archive_kinds(struct archive *reader);

#endif
