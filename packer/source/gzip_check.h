#ifndef BPKI_GZIP_CHECK_H
#define BPKI_GZIP_CHECK_H

#include "packer/report/reporter.h"
#include "packer/source/file_span.h"

/* libarchive 3.6 does not look at gzip's checksum, and a tar has none for its files. Reads a gzip file through. */
bpk_result bpki_check_gzip(const char *label, file_span span, const song_reporter *reporter, bpk_error *error);

#endif
