/* The forms in which names are compared. Each takes UTF-8, and gives malloc's memory or NULL. */
#ifndef BPKI_NAME_KEY_H
#define BPKI_NAME_KEY_H

#include "chunkspec/base/buffer.h"

char *bpki_name_nfc(const char *name);

/* The same for all names that a chart takes for one file, whatever their case, their Unicode form, or the converter
 * that brought them from Shift-JIS. */
char *bpki_name_key(const char *name);

/* As that, but case counts. */
char *bpki_name_cased_key(const char *name);

/* Appends, without a NUL, a key as of bpki_name_key() that is the same for wide and narrow forms of a character too, as
 * someone who searches expects. */
void bpki_put_search_key(byte_buffer *key, const char *text);

/* Each character in upper case, and nothing else changed, which is how Windows compares names. */
char *bpki_name_upper(const char *name);

#endif
