/* A zip whose entries are read in place, in any order and from any thread. */
#ifndef BPKI_ZIP_H
#define BPKI_ZIP_H

#include "packer/song/source/source.h"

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

/* Of the record that ends a zip, without its comment. */
#define END_RECORD_SIZE 22u

/* libarchive looks for a zip's directory only near the end. Cuts off a zip's comment and whatever else follows its end,
 * and leaves any other file as it is. Fails only for lack of memory. */
bpk_result bpki_trim_zip(file_span *span, bpk_error *error);

#define MAX_ENTRIES 2000000u
#define FAIL_ON_ENTRY_COUNT(error, label)                                                                              \
    FAIL_IN(error, label, BPK_ERROR_LIMIT, "the archive passes the limit of %u entries: extract it first", MAX_ENTRIES)
#define FAIL_AS_CUT_SHORT(error, label)                                                                                \
    FAIL_IN(error, label, BPK_ERROR_SOURCE,                                                                            \
            "the archive is damaged: it is cut short, or is one part of several, which you have to extract first")
#define FAIL_ON_PASSWORD(error, label)                                                                                 \
    FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive needs a password: extract it first")

/* For an entry of any archive that is neither a file nor a folder. */
void bpki_report_odd_entry(const song_source *entries, const char *name, song_reporter *reporter);

typedef struct song_zip song_zip;

/* Opens the file at the label of `entries`, and adds its files to that, with the names' own bytes and no container yet.
 * Fails with BPK_ERROR_NOT_FOUND if it has no zip's directory. Close the zip after a failure too. */
bpk_result bpki_zip_open(song_source *entries, song_reporter *reporter, song_zip **zip, bpk_error *error);
void bpki_zip_close(song_zip *zip);

/* Makes a source's files readable, which are all entries of this zip. */
void bpki_zip_attach(song_zip *zip, song_source *song);

/* Where the file's bytes lie as they are in its zip, or 0 if they do not, or it is no entry of one. */
uint64_t bpki_zip_plain_offset(const source_file *file);

#endif
