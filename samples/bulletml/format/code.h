/* What a compiled pattern looks like in a pack. The README has the layout. */
#ifndef BML_CODE_H
#define BML_CODE_H

#include <bmspack/chunks.h>

#define BML_CHUNK_PATTERN BPK_GAME_CONTAINER(0xB00)
#define BML_CHUNK_HEADER BPK_GAME_LEAF(0xB01)
#define BML_CHUNK_ACTION BPK_GAME_LEAF(0xB02)
#define BML_CHUNK_BULLET BPK_GAME_LEAF(0xB03)
#define BML_CHUNK_FIRE BPK_GAME_LEAF(0xB04)
#define BML_HEADER_NAME "header"

enum {
    BML_FORMAT_VERSION = 1,
    BML_INSTRUCTION_BYTES = 14,
    BML_MAX_FILE_NAME = 255,
    BML_MAX_INSTRUCTIONS = 1 << 20,
    BML_MAX_DEFINITIONS = 1 << 16,
    BML_MAX_TOP_ACTIONS = 64,
    BML_MAX_PARAMETERS = 32,
    BML_MAX_VALUES = 128,
    BML_MAX_CALL_DEPTH = 1024
};

/* Expressions are in postfix order, and leave their values on a stack for the statement that follows them. */
typedef enum bml_op {
    BML_OP_NUMBER,
    BML_OP_RANDOM,
    BML_OP_RANK,
    BML_OP_PARAMETER, /* index: counted from 0 */
    BML_OP_NEGATE,
    BML_OP_ADD,
    BML_OP_SUBTRACT,
    BML_OP_MULTIPLY,
    BML_OP_DIVIDE,
    BML_OP_MODULO,

    BML_OP_ENTER,  /* runs definition `index` with the current parameters */
    BML_OP_REPEAT, /* the same, as many times as its value says */
    BML_OP_CALL,   /* runs definition `index`, with `mode` values as its parameters */
    BML_OP_WAIT,
    BML_OP_VANISH,
    BML_OP_TERM, /* how many turns the changes that follow it take */
    BML_OP_CHANGE_DIRECTION,
    BML_OP_CHANGE_SPEED,
    BML_OP_CHANGE_SPEED_X,
    BML_OP_CHANGE_SPEED_Y,
    BML_OP_SHOT_DIRECTION,
    BML_OP_SHOT_SPEED,
    BML_OP_SHOOT, /* creates a bullet; the rest of the definition is that bullet's to run */
    BML_OP_PAUSE, /* between a bullet's actions: each starts on a turn of its own, but its waits do not shift */
    BML_OP_COUNT
} bml_op;

/* What a direction or a speed is measured from. */
typedef enum bml_mode { BML_ABSOLUTE, BML_RELATIVE, BML_SEQUENCE, BML_AIM } bml_mode;

typedef struct bml_instruction {
    uint8_t op;
    uint8_t mode;
    uint32_t line;
    union {
        double number;
        uint64_t index;
    };
} bml_instruction;

static inline bool bml_is_statement(uint8_t op) {
    return op >= BML_OP_ENTER;
}

static inline bool bml_runs_definition(uint8_t op) {
    return op == BML_OP_ENTER || op == BML_OP_REPEAT || op == BML_OP_CALL;
}

/* Whether a bullet that starts the pattern runs this definition. */
bool bml_is_top_action(uint16_t type, const char *label);

/* `op` is BML_OP_ADD to BML_OP_MODULO. */
double bml_calculate(uint8_t op, double left, double right);

void bml_instruction_encode(const bml_instruction *instruction, uint8_t bytes[BML_INSTRUCTION_BYTES]);
bml_instruction bml_instruction_decode(const uint8_t bytes[BML_INSTRUCTION_BYTES]);

#endif
