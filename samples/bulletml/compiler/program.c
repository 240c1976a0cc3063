#include "compiler/program.h"

#include "format/grow.h"

#include <stdarg.h>
#include <stdio.h>

void bml_program_fail(bml_program *program, bpk_result result, uint32_t line, const char *format, ...) {
    if (program->result != BPK_OK) {
        return;
    }
    char cause[sizeof program->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    program->result = BML_FAIL(program->error, result, program->file, line, "%s", cause);
}

void bml_program_emit(bml_program *program, bml_instruction instruction) {
    if (program->instruction_count == BML_MAX_INSTRUCTIONS) {
        bml_program_fail(program, BPK_ERROR_LIMIT, instruction.line, "more than %d instructions", BML_MAX_INSTRUCTIONS);
    }
    if (program->result != BPK_OK) {
        return;
    }
    bml_instruction *code =
        bml_grow(program->code, &program->instruction_capacity, program->instruction_count + 1, sizeof *code);
    if (!code) {
        bml_program_fail(program, BPK_ERROR_MEMORY, 0, "out of memory");
        return;
    }
    program->code = code;
    code[program->instruction_count++] = instruction;
}

void bml_program_release(bml_program *program) {
    free(program->definitions);
    free(program->code);
}
