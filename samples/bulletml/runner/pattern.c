#include "runner/pattern.h"

#include "format/failure.h"

#include <stdlib.h>
#include <string.h>

typedef struct op_rule {
    uint8_t values_taken;
    uint8_t highest_mode;
} op_rule;

static const op_rule OP_RULES[BML_OP_COUNT] = {
    [BML_OP_NEGATE] = {1, 0},
    [BML_OP_ADD] = {2, 0},
    [BML_OP_SUBTRACT] = {2, 0},
    [BML_OP_MULTIPLY] = {2, 0},
    [BML_OP_DIVIDE] = {2, 0},
    [BML_OP_MODULO] = {2, 0},
    [BML_OP_REPEAT] = {1, 0},
    [BML_OP_CALL] = {0, BML_MAX_PARAMETERS},
    [BML_OP_WAIT] = {1, 0},
    [BML_OP_TERM] = {1, 0},
    [BML_OP_CHANGE_DIRECTION] = {1, BML_AIM},
    [BML_OP_CHANGE_SPEED] = {1, BML_SEQUENCE},
    [BML_OP_CHANGE_SPEED_X] = {1, BML_SEQUENCE},
    [BML_OP_CHANGE_SPEED_Y] = {1, BML_SEQUENCE},
    [BML_OP_SHOT_DIRECTION] = {1, BML_AIM},
    [BML_OP_SHOT_SPEED] = {1, BML_SEQUENCE},
};

/* Code has no jumps, so one pass proves that the value stack stays in bounds and is empty after each statement. */
static bool is_sound(bml_span code, size_t definition_count) {
    size_t depth = 0;
    for (const bml_instruction *at = code.begin; at < code.end; at++) {
        if (at->op >= BML_OP_COUNT || at->mode > OP_RULES[at->op].highest_mode ||
            (bml_runs_definition(at->op) && at->index >= definition_count)) {
            return false;
        }
        size_t taken = at->op == BML_OP_CALL ? at->mode : OP_RULES[at->op].values_taken;
        if (bml_is_statement(at->op) ? depth != taken : depth < taken) {
            return false;
        }
        depth = bml_is_statement(at->op) ? 0 : depth - taken + 1;
        if (depth > BML_MAX_VALUES) {
            return false;
        }
    }
    return depth == 0;
}

static bool is_definition(const bpk_chunk *chunk) {
    return chunk->type == BML_CHUNK_ACTION || chunk->type == BML_CHUNK_BULLET || chunk->type == BML_CHUNK_FIRE;
}

static bpk_result read_leaf(const bpk_reader *reader, const bpk_chunk *leaf, uint8_t *bytes, size_t capacity,
                            bpk_error *error) {
    bpk_error cause;
    bpk_result result = bpk_reader_read(reader, leaf, bytes, capacity, &cause);
    if (result != BPK_OK) {
        /* Most leaves have no name, so the pattern's says more. */
        bml_describe(error, result, leaf->parent->name, 0, "%s", cause.message);
        if (error) {
            error->offset = cause.offset;
        }
    }
    return result;
}

static bpk_result load_header(bml_pattern *pattern, const bpk_reader *reader, const bpk_chunk *container,
                              bpk_error *error) {
    uint8_t bytes[1 + BML_MAX_FILE_NAME];
    const bpk_chunk *header = bpk_reader_find(reader, container, BML_CHUNK_HEADER, BML_HEADER_NAME);
    if (!header || header->size < 1 || header->size > sizeof bytes) {
        return BML_FAIL(error, BPK_ERROR_CORRUPT, container->name, 0, "the pattern has no valid header");
    }
    bpk_result result = read_leaf(reader, header, bytes, sizeof bytes, error);
    if (result != BPK_OK) {
        return result;
    }
    if (bytes[0] != BML_FORMAT_VERSION) {
        return BML_FAIL(error, BPK_ERROR_VERSION, container->name, 0,
                        "the pattern has format version %d, and this runner reads %d", bytes[0], BML_FORMAT_VERSION);
    }
    memcpy(pattern->file, bytes + 1, (size_t)header->size - 1);
    return BPK_OK;
}

/* Works from the index alone, so that absurd sizes are refused before anything is allocated. */
static bool measure(bml_pattern *pattern, const bpk_chunk *container, size_t *instruction_count) {
    for (const bpk_chunk *child = container->first_child; child; child = child->next_sibling) {
        if (!is_definition(child)) {
            continue;
        }
        if (child->size % BML_INSTRUCTION_BYTES != 0 || pattern->definition_count == BML_MAX_DEFINITIONS ||
            child->size / BML_INSTRUCTION_BYTES > BML_MAX_INSTRUCTIONS - *instruction_count) {
            return false;
        }
        if (bml_is_top_action(child->type, child->name)) {
            if (pattern->top_count == BML_MAX_TOP_ACTIONS) {
                return false;
            }
            pattern->tops[pattern->top_count++] = (uint32_t)pattern->definition_count;
        }
        *instruction_count += (size_t)(child->size / BML_INSTRUCTION_BYTES);
        pattern->definition_count++;
    }
    return pattern->top_count > 0;
}

static bpk_result load_definitions(bml_pattern *pattern, const bpk_reader *reader, const bpk_chunk *container,
                                   uint8_t *scratch, bpk_error *error) {
    bml_instruction *next = pattern->code;
    bml_span *definition = pattern->definitions;
    for (const bpk_chunk *child = container->first_child; child; child = child->next_sibling) {
        if (!is_definition(child)) {
            continue;
        }
        bpk_result result = read_leaf(reader, child, scratch, (size_t)child->size, error);
        if (result != BPK_OK) {
            return result;
        }
        definition->begin = next;
        for (size_t offset = 0; offset < child->size; offset += BML_INSTRUCTION_BYTES) {
            *next++ = bml_instruction_decode(scratch + offset);
        }
        definition->end = next;
        if (!is_sound(*definition++, pattern->definition_count)) {
            return BML_FAIL(error, BPK_ERROR_CORRUPT, container->name, 0, "the pattern holds invalid code");
        }
    }
    return BPK_OK;
}

bpk_result bml_pattern_load(bml_pattern *pattern, const bpk_reader *reader, const bpk_chunk *container,
                            bpk_error *error) {
    *pattern = (bml_pattern){0};
    bpk_result result = load_header(pattern, reader, container, error);
    if (result != BPK_OK) {
        return result;
    }
    size_t instruction_count = 0;
    if (!measure(pattern, container, &instruction_count)) {
        return BML_FAIL(error, BPK_ERROR_CORRUPT, container->name, 0,
                        "the pattern has no top action, or chunks of an impossible size or number");
    }
    size_t capacity = instruction_count + 1; /* an empty top action is valid, but malloc(0) may give NULL */
    uint8_t *scratch = malloc(capacity * BML_INSTRUCTION_BYTES);
    pattern->code = malloc(capacity * sizeof *pattern->code);
    pattern->definitions = malloc(pattern->definition_count * sizeof *pattern->definitions);
    result = scratch && pattern->code && pattern->definitions
                 ? load_definitions(pattern, reader, container, scratch, error)
                 : BML_OUT_OF_MEMORY(error, container->name);
    free(scratch);
    return result;
}

void bml_pattern_release(bml_pattern *pattern) {
    free(pattern->code);
    free(pattern->definitions);
}
