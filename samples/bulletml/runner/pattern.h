/* A pattern in memory. It is checked as it loads and never changes, so runners share it and trust its code. */
#ifndef BML_PATTERN_H
#define BML_PATTERN_H

#include "format/code.h"

typedef struct bml_span {
    const bml_instruction *begin;
    const bml_instruction *end;
} bml_span;

typedef struct bml_pattern {
    bml_instruction *code;
    bml_span *definitions;
    size_t definition_count;
    size_t top_count;
    uint32_t tops[BML_MAX_TOP_ACTIONS];
    char file[BML_MAX_FILE_NAME + 1];
} bml_pattern;

/* Release `pattern` whether or not this succeeds. */
bpk_result bml_pattern_load(bml_pattern *pattern, const bpk_reader *reader, const bpk_chunk *container,
                            bpk_error *error);
void bml_pattern_release(bml_pattern *pattern);

#endif
