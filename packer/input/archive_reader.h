/* One pass through an archive with libarchive, and what its failures mean. */
#ifndef BPKI_ARCHIVE_READER_H
#define BPKI_ARCHIVE_READER_H

#include "chunkspec/base/sink.h"
#include "packer/os/entry_names.h"
#include "packer/song/os/files.h"
#include "packer/song/report/reporter.h"
#include "packer/song/source/file_kinds.h"

#include <archive.h>

/* Where an archive's bytes lie: a whole file, or the part of a scratch file that another archive's entry fills. */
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

#define FAIL_AS_CUT_SHORT(error, label)                                                                                \
    FAIL_IN(error, label, BPK_ERROR_SOURCE,                                                                            \
            "the archive is damaged: it is cut short, or is one part of several, which you have to extract first")
#define FAIL_WITHOUT_LOCALE(error, label)                                                                              \
    FAIL_IN(error, label, BPK_ERROR_UNSUPPORTED,                                                                       \
            "its names need a UTF-8 locale, which this system lacks, or has no memory to load")
#define FAIL_ON_PASSWORD(error, label)                                                                                 \
    FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive needs a password: extract it first")

/* libarchive 3.6 does not look at gzip's checksum, and a tar has none for its files. Reads a gzip file through. */
bpk_result bpki_check_gzip(const char *label, file_span span, const song_reporter *reporter, bpk_error *error);

/* libarchive looks for a zip's directory only in the last 16 KiB. Cuts off a zip's comment and whatever else follows
 * its end, and leaves any other file as it is. Fails only for lack of memory. */
bpk_result bpki_trim_zip(file_span *span, bpk_error *error);

#endif
