#include "tools/bytes.h"

#include "format/failure.h"
#include "format/grow.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool bml_bytes_write(void *user, uint64_t offset, const void *data, size_t size) {
    bml_bytes *bytes = user;
    if (offset > SIZE_MAX - size) {
        return false;
    }
    size_t end = (size_t)offset + size;
    uint8_t *grown = bml_grow(bytes->data, &bytes->capacity, end, 1);
    if (!grown) {
        return false;
    }
    bytes->data = grown;
    if (size > 0) {
        memcpy(grown + offset, data, size);
    }
    bytes->size = end > bytes->size ? end : bytes->size;
    return true;
}

static bpk_result file_failure(const char *path, bpk_error *error) {
    return BML_FAIL(error, BPK_ERROR_IO, path, 0, "%s", strerror(errno));
}

bpk_result bml_bytes_load(bml_bytes *bytes, const char *path, bpk_error *error) {
    bytes->size = 0;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return file_failure(path, error);
    }
    bpk_result result = BPK_OK;
    while (result == BPK_OK && !feof(file)) {
        uint8_t block[16384];
        size_t size = fread(block, 1, sizeof block, file);
        if (ferror(file)) {
            result = file_failure(path, error);
        } else if (!bml_bytes_write(bytes, bytes->size, block, size)) {
            result = BML_OUT_OF_MEMORY(error, path);
        }
    }
    fclose(file);
    return result;
}

bpk_result bml_bytes_save(const bml_bytes *bytes, const char *path, bpk_error *error) {
    FILE *file = fopen(path, "wb");
    if (!file) {
        return file_failure(path, error);
    }
    bool written = fwrite(bytes->data, 1, bytes->size, file) == bytes->size;
    return fclose(file) == 0 && written ? BPK_OK : file_failure(path, error);
}
