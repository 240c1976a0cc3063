/* One pass through an archive with libarchive, and what its failures mean. */
#ifndef BPKI_ARCHIVE_READER_H
#define BPKI_ARCHIVE_READER_H

#include "packer/input/archive_kinds.h"
#include "packer/os/entry_names.h"
#include "packer/song/report/reporter.h"

#include <archive.h>

typedef struct archive_reader {
    const char *label;
    file_span span;
    struct archive *archive;
    os_entry_names *names;
} archive_reader;

/* The reader stays in place, on one thread. Close it after a failure too. */
bpk_result bpki_archive_reader_open(archive_reader *reader, const char *label, file_span span, bpk_error *error);

/* The same for a gzip file, which is then read as one run of bytes. */
bpk_result bpki_gzip_reader_open(archive_reader *reader, const char *label, file_span span, bpk_error *error);

/* Leaves the reader zeroed, so it may be closed again. */
void bpki_archive_reader_close(archive_reader *reader);

/* Explains libarchive's last failure. */
bpk_result bpki_fail_on_archive(const archive_reader *reader, bpk_error *error);

#define FAIL_AS_CUT_SHORT(error, label)                                                                                \
    FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive is damaged: it is cut short, or is one part of several")
#define FAIL_ON_PASSWORD(error, label)                                                                                 \
    FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive needs a password: extract it first")

/* libarchive 3.6 does not look at gzip's checksum, and a tar has none for its files. Reads a gzip file through. */
bpk_result bpki_check_gzip(const char *label, file_span span, const song_reporter *reporter, bpk_error *error);

/* libarchive looks for a zip's directory only in the last 16 KiB, and a comment after it may have 64. Gives a zip
 * without its comment, and any other file as it is. */
file_span bpki_without_zip_comment(file_span span);

#endif
