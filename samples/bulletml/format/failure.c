#include "format/failure.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void bml_describe(bpk_error *error, bpk_result result, const char *name, uint32_t line, const char *format, ...) {
    if (!error) {
        return;
    }
    *error = (bpk_error){.result = result};
    snprintf(error->name, sizeof error->name, "%s", name);
    int length = line ? snprintf(error->message, sizeof error->message, "%.255s:%" PRIu32 ": ", name, line)
                      : snprintf(error->message, sizeof error->message, "%.255s: ", name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + length, sizeof error->message - (size_t)length, format, arguments);
    va_end(arguments);
}
