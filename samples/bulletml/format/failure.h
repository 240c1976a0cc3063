#ifndef BML_FAILURE_H
#define BML_FAILURE_H

#include <bmspack/common.h>

#ifdef __GNUC__
#define BML_PRINTF(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))
#else
#define BML_PRINTF(format_at)
#endif

/* Fills `error`, which may be NULL. The message starts with "name:line: ", or with "name: " if `line` is 0. */
void bml_describe(bpk_error *error, bpk_result result, const char *name, uint32_t line, const char *format, ...)
    BML_PRINTF(5);

/* Describes a failure and gives its result. A macro, so that static analysis sees which result that is. */
#define BML_FAIL(error, result, ...) (bml_describe((error), (result), __VA_ARGS__), (bpk_result)(result))
#define BML_OUT_OF_MEMORY(error, name) BML_FAIL((error), BPK_ERROR_MEMORY, (name), 0, "out of memory")

#endif
