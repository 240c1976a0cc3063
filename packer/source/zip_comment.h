#ifndef BPKI_ZIP_COMMENT_H
#define BPKI_ZIP_COMMENT_H

#include "packer/source/file_span.h"

/* libarchive looks for a zip's directory only in the last 16 KiB, and a comment after it may have 64. Gives a zip
 * without its comment, and any other file as it is. */
file_span bpki_without_zip_comment(file_span span);

#endif
