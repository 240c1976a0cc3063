#include "compiler/compiler.h"

#include "compiler/recursion.h"
#include "compiler/translate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Folders are left out, so that a pack does not depend on where it was made. */
static bpk_result write_header(bpk_writer *writer, const char *file, bpk_error *error) {
    const char *base_name = file + strlen(file);
    while (base_name > file && base_name[-1] != '/' && base_name[-1] != '\\') {
        base_name--;
    }
    char header[1 + BML_MAX_FILE_NAME + 1] = {BML_FORMAT_VERSION};
    snprintf(header + 1, sizeof header - 1, "%s", base_name);
    return bpk_writer_add(writer, BML_CHUNK_HEADER, BML_HEADER_NAME, header, 1 + strlen(header + 1), 0, error);
}

static bpk_result write_pattern(bpk_writer *writer, const char *name, const bml_program *program, bpk_error *error) {
    uint8_t *bytes = malloc((program->instruction_count + 1) * BML_INSTRUCTION_BYTES);
    if (!bytes) {
        return BML_OUT_OF_MEMORY(error, program->file);
    }
    for (size_t i = 0; i < program->instruction_count; i++) {
        bml_instruction_encode(&program->code[i], bytes + i * BML_INSTRUCTION_BYTES);
    }
    bpk_result result = bpk_writer_begin(writer, BML_CHUNK_PATTERN, name, error);
    if (result == BPK_OK) {
        result = write_header(writer, program->file, error);
    }
    for (size_t i = 0; result == BPK_OK && i < program->definition_count; i++) {
        const bml_definition *definition = &program->definitions[i];
        /* No BPK_WRITE_DEFLATE: these chunks are tiny, and they are loaded in the middle of play. */
        result = bpk_writer_add(writer, definition->type, definition->label,
                                bytes + definition->begin * BML_INSTRUCTION_BYTES,
                                (definition->end - definition->begin) * BML_INSTRUCTION_BYTES, 0, error);
    }
    free(bytes);
    return result == BPK_OK ? bpk_writer_end(writer, error) : result;
}

bpk_result bml_compile(bpk_writer *writer, const char *pattern_name, const char *file, const void *xml, size_t size,
                       bpk_error *error) {
    bml_document document;
    bml_program program = {.file = file, .error = error};
    program.result = bml_document_parse(&document, file, xml, size, error);
    if (program.result == BPK_OK) {
        bml_translate(&program, &document);
        bml_check_recursion(&program);
    }
    bpk_result result =
        program.result == BPK_OK ? write_pattern(writer, pattern_name, &program, error) : program.result;
    bml_program_release(&program);
    bml_document_release(&document);
    return result;
}
