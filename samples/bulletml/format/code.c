#include "format/code.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(double) == sizeof(uint64_t), "a number is stored as the bits of `index`");

bool bml_is_top_action(uint16_t type, const char *label) {
    return type == BML_CHUNK_ACTION && strncmp(label, "top", 3) == 0;
}

double bml_calculate(uint8_t op, double left, double right) {
    switch (op) {
    case BML_OP_ADD:
        return left + right;
    case BML_OP_SUBTRACT:
        return left - right;
    case BML_OP_MULTIPLY:
        return left * right;
    case BML_OP_DIVIDE:
        return left / right;
    default:
        return fmod(left, right);
    }
}

static void put_little_endian(uint8_t *bytes, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

static uint64_t get_little_endian(const uint8_t *bytes, unsigned size) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

void bml_instruction_encode(const bml_instruction *instruction, uint8_t bytes[BML_INSTRUCTION_BYTES]) {
    bytes[0] = instruction->op;
    bytes[1] = instruction->mode;
    put_little_endian(bytes + 2, 4, instruction->line);
    put_little_endian(bytes + 6, 8, instruction->index);
}

bml_instruction bml_instruction_decode(const uint8_t bytes[BML_INSTRUCTION_BYTES]) {
    return (bml_instruction){.op = bytes[0],
                             .mode = bytes[1],
                             .line = (uint32_t)get_little_endian(bytes + 2, 4),
                             .index = get_little_endian(bytes + 6, 8)};
}
