/* Reading JSON through jansson, which cannot be left to run out of memory: it calls that a mistake in the text, or
 * drops the end of a token and reads on past it. */
#ifndef BPKI_JSON_H
#define BPKI_JSON_H

#include "chunkspec/base/error.h"

#include <jansson.h>

/* Its values are only to be read, and are freed all at once. */
typedef struct json_document {
    json_t *root;        /* NULL if the text is not JSON, */
    json_error_t status; /* which this then explains. Else its `position` is how many bytes were read. */
    struct json_block *blocks;
} json_document;

/* Two bytes of text can take 250 of memory. */
typedef struct json_limits {
    uint32_t containers; /* objects and arrays */
    uint32_t values;     /* of any kind */
} json_limits;

/* `flags` are jansson's. Fails with BPK_ERROR_LIMIT or _MEMORY. Close the document after a failure too. */
bpk_result bpki_json_open(json_document *document, const char *text, size_t flags, json_limits limits,
                          bpk_error *error);
void bpki_json_close(json_document *document);

#endif
