/* Filling a bpk_error, and reading option structs of any age. */
#ifndef BPKI_ERROR_H
#define BPKI_ERROR_H

#include <bmspack/common.h>

#if defined(__MINGW32__)
#define BPKI_PRINTF(text, arguments) __attribute__((format(gnu_printf, text, arguments)))
#elif defined(__GNUC__)
#define BPKI_PRINTF(text, arguments) __attribute__((format(printf, text, arguments)))
#else
#define BPKI_PRINTF(text, arguments)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void bpki_error_set(bpk_error *error, bpk_result result, const char *format, ...) BPKI_PRINTF(3, 4);

/* Says where the failure already in `error` happened. */
void bpki_error_locate(bpk_error *error, const char *name, uint64_t offset);

static inline void bpki_error_hint(bpk_error *error, bpk_hint hint) {
    if (error) {
        error->hint = hint;
    }
}

/* Fills `error` and evaluates to `result`. A macro, so that static analysis sees the value. */
#define FAIL(error, result, ...) (bpki_error_set(error, result, __VA_ARGS__), (bpk_result)(result))
#define FAIL_AT(error, name, offset, result, ...)                                                                      \
    (bpki_error_set(error, result, __VA_ARGS__), bpki_error_locate(error, name, offset), (bpk_result)(result))
#define FAIL_IN(error, name, result, ...) FAIL_AT(error, name, 0, result, __VA_ARGS__)
#define FAIL_HINTING(error, hint, name, result, ...)                                                                   \
    (bpki_error_set(error, result, __VA_ARGS__), bpki_error_locate(error, name, 0), bpki_error_hint(error, hint),      \
     (bpk_result)(result))
#define FAIL_MEMORY(error) FAIL(error, BPK_ERROR_MEMORY, "out of memory")
#define FAIL_UNKNOWN_FLAGS(error)                                                                                      \
    FAIL(error, BPK_ERROR_ARGUMENT, "a flag is set that bmspack " BPK_VERSION " does not have")

/* The size of an option struct in version 1, whose last field was `field`. */
#define SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

/* Copies the caller's options (or NULL) into `options`, with zeroes for what the caller's version lacks. A struct_size
 * of 0 stands for `first_size`. Refuses options of a later version that ask for something. */
bpk_result bpki_options_copy(void *options, size_t size, size_t first_size, const void *given, bpk_error *error);

#endif
