/* One pass through an archive with libarchive, and what its failures mean. */
#ifndef BPKI_ARCHIVE_READER_H
#define BPKI_ARCHIVE_READER_H

#include "chunkspec/base/sink.h"
#include "packer/os/entry_names.h"
#include "packer/song/source/zip.h"

#include <archive.h>

#define ARCHIVE_KINDS "zip, 7z or rar archive, nor a tar or lzh"

/* Whether a reader has to expand an entry, or may have to, in order to pass over it. */
bool bpki_may_be_solid(struct archive *reader);

typedef struct archive_reader {
    const char *label;
    file_span span;
    struct archive *archive;
    os_entry_names *names;
} archive_reader;

/* The reader stays in place, on one thread. Close it after a failure too. */
bpk_result bpki_archive_reader_open(archive_reader *reader, const char *label, file_span span, bpk_error *error);

/* Leaves the reader zeroed, so it may be closed again. */
void bpki_archive_reader_close(archive_reader *reader);

/* Gives the next entry, or NULL at the end. */
bpk_result bpki_archive_next(const archive_reader *reader, struct archive_entry **entry, bpk_error *error);

/* Sends the bytes of that entry. */
bpk_result bpki_archive_send_data(const archive_reader *reader, byte_sink sink, const song_reporter *reporter,
                                  uint64_t *size, bpk_error *error);

#define FAIL_WITHOUT_LOCALE(error, label)                                                                              \
    FAIL_IN(error, label, BPK_ERROR_UNSUPPORTED,                                                                       \
            "its names need a UTF-8 locale, which this system lacks, or has no memory to load")

/* libarchive 3.6 does not look at gzip's checksum, and a tar has none for its files. Reads a gzip file through. */
bpk_result bpki_check_gzip(const char *label, file_span span, const song_reporter *reporter, bpk_error *error);

#endif
