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

/* Fails if `flags` has a bit that `known` lacks. `prefix` is how the names of the known ones start. */
static inline bpk_result require_known_flags(uint64_t flags, uint64_t known, const char *prefix, bpk_error *error) {
    if (flags & ~known) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "0x%llx is no %s flag that bmspack " BPK_VERSION " has",
                    (unsigned long long)(flags & ~known), prefix);
    }
    return BPK_OK;
}

/* Copies the caller's options (or NULL) into `options`, with zeroes for what the caller's version lacks. Refuses
 * options of a later version that ask for something, and those that ask for something without a struct_size. To tell
 * that, it reads `size` bytes, so a struct that gains a field in a later release needs its first size passed here. */
bpk_result bpki_options_copy(void *options, size_t size, const char *type_name, const void *given, bpk_error *error);

/* `options` and `given` point to the public struct `type`. */
#define COPY_OPTIONS(type, options, given, error) bpki_options_copy(options, sizeof(type), #type, given, error)

#endif
