#ifndef BML_LIBRARY_H
#define BML_LIBRARY_H

#include "runner/pattern.h"
#include "runner/runner.h"

/* Finds a pattern, and loads it if this is its first use. The library keeps it. */
bpk_result bml_library_pattern(bml_library *library, const char *name, const bml_pattern **pattern, bpk_error *error);

#endif
