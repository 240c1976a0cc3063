#include "chunkspec/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *bpk_version(void) {
    return BPK_VERSION;
}

/* Text that filled its array may end in half a character. */
static void drop_cut_character(char *text, size_t capacity) {
    size_t length = strlen(text);
    if (length + 1 < capacity) {
        return;
    }
    while (length > 0 && ((unsigned char)text[length - 1] & 0xC0) == 0x80) {
        length--;
    }
    text[length > 0 && (unsigned char)text[length - 1] >= 0xC0 ? length - 1 : length] = '\0';
}

void bpki_error_set(bpk_error *error, bpk_result result, const char *format, ...) {
    if (!error) {
        return;
    }
    *error = (bpk_error){.result = result};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    drop_cut_character(error->message, sizeof error->message);
}

void bpki_error_locate(bpk_error *error, const char *name, uint64_t offset) {
    if (error) {
        (void)snprintf(error->name, sizeof error->name, "%s", name);
        drop_cut_character(error->name, sizeof error->name);
        error->offset = offset;
    }
}

static bool is_any_set(const uint8_t *bytes, size_t from, size_t to) {
    while (from < to && !bytes[from]) {
        from++;
    }
    return from < to;
}

bpk_result bpki_options_copy(void *options, size_t size, const char *type_name, const void *given, bpk_error *error) {
    memset(options, 0, size);
    if (!given) {
        return BPK_OK;
    }
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    /* No struct ends with its size, so a size that small is a slip, such as the sizeof a pointer. */
    if (given_size <= sizeof given_size && is_any_set(given, 0, size)) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "struct_size is %zu: set it to sizeof(%s)", given_size, type_name);
    }
    if (is_any_set(given, size, given_size)) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "%s has a field set that bmspack " BPK_VERSION " does not have",
                    type_name);
    }
    memcpy(options, given, given_size < size ? given_size : size);
    return BPK_OK;
}
