/* Boiling down what a call returned, to compare one run with another. Every byte is read by code that the sanitizers
 * watch, which a checksum library's is not. */
#ifndef FAULTS_DIGEST_H
#define FAULTS_DIGEST_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline void digest_number(uint64_t *digest, uint64_t number) {
    *digest = (*digest ^ number ^ *digest >> 32) * 0x9E3779B97F4A7C15u + 1;
}

static inline void digest_data(uint64_t *digest, const void *data, size_t size) {
    const uint8_t *bytes = data;
    digest_number(digest, size);
    for (uint64_t word; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        digest_number(digest, word);
    }
    for (size_t i = 0; i < size; i++) {
        digest_number(digest, bytes[i]);
    }
}

static inline void digest_text(uint64_t *digest, const char *text) {
    digest_data(digest, text, strlen(text));
}

/* The fields of a struct from `first` to `last`, which have no padding between them. */
#define DIGEST_FIELDS(digest, item, first, last)                                                                       \
    digest_data(digest, &(item)->first, (size_t)((const char *)(&(item)->last + 1) - (const char *)&(item)->first))

#endif
