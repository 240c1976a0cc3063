/* The system's converters between other encodings and UTF-8. */
#ifndef BPKI_CHARSET_H
#define BPKI_CHARSET_H

#include "packer/song/os/files.h"

typedef union os_decoder {
    void *converter;
    unsigned code_page;
} os_decoder;

/* Takes iconv's names. Fails with ENOMEM, or with EINVAL if the system has no such converter. */
os_error bpki_os_decoder_open(os_decoder *decoder, const char *encoding);
void bpki_os_decoder_close(os_decoder *decoder);

/* Takes bytes up to their end or to the first that starts no character, and appends them to `out` unless it is NULL. */
void bpki_os_decode(os_decoder *decoder, byte_cursor *bytes, byte_buffer *out);

/* Appends UTF-8 text in a legacy code page. Returns false if that lacks one of its characters, if the system lacks the
 * converter, or if memory ran out, which the buffer then tells. */
bool bpki_os_encode(const char *encoding, byte_cursor text, byte_buffer *out);

#endif
