/* What a codec makes of a chunk that files share. Reading a Vorbis setup or a model costs more than decoding a
 * keysound, so the pack keeps the result for all its files and threads. */
#ifndef BPKI_SHARED_H
#define BPKI_SHARED_H

#include "runtime/pack/pack.h"

typedef struct shared_parser {
    bpk_result (*parse)(const bpk_pack *pack, byte_cursor data, void **parsed, bpk_error *error);
    void (*free)(void *parsed);
} shared_parser;

typedef struct shared_use {
    void *parsed;
    void (*free)(void *parsed); /* NULL if the pack keeps it */
} shared_use;

/* The pack has this chunk. Any number of threads may ask at once. */
bpk_result bpki_shared_use(const bpk_pack *pack, enum shared_kind kind, uint32_t number, const shared_parser *parser,
                           shared_use *use, bpk_error *error);

/* Also takes a zeroed use, or one that failed. */
static inline void end_shared_use(const shared_use *use) {
    if (use->free) {
        use->free(use->parsed);
    }
}

#endif
