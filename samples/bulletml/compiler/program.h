/* A pattern on its way from a document to chunks. */
#ifndef BML_PROGRAM_H
#define BML_PROGRAM_H

#include "compiler/document.h"
#include "format/failure.h"

/* An action, a bullet or a fire: one chunk. */
typedef struct bml_definition {
    const bml_element *element;
    const char *label; /* "" if it has none */
    uint16_t type;
    size_t begin; /* its place in the program's code */
    size_t end;
} bml_definition;

/* The first failure is kept in `result` and `error`, and every later call does nothing. */
typedef struct bml_program {
    const char *file;
    bpk_error *error;
    bpk_result result;
    bml_definition *definitions;
    size_t definition_count;
    bml_instruction *code;
    size_t instruction_count;
    size_t instruction_capacity;
} bml_program;

void bml_program_fail(bml_program *program, bpk_result result, uint32_t line, const char *format, ...) BML_PRINTF(4);
void bml_program_emit(bml_program *program, bml_instruction instruction);
void bml_program_release(bml_program *program);

#endif
