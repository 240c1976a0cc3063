/* Whole files in memory. */
#ifndef BML_BYTES_H
#define BML_BYTES_H

#include <bmspack/common.h>

/* Zeroed, it is empty. Free `data` when done, even after a failure. */
typedef struct bml_bytes {
    uint8_t *data;
    size_t size;
    size_t capacity;
} bml_bytes;

/* A bpk_write_fn whose `user` is a bml_bytes. */
bool bml_bytes_write(void *user, uint64_t offset, const void *data, size_t size);

bpk_result bml_bytes_load(bml_bytes *bytes, const char *path, bpk_error *error);
bpk_result bml_bytes_save(const bml_bytes *bytes, const char *path, bpk_error *error);

#endif
