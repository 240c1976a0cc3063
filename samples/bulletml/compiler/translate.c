#include "compiler/translate.h"

#include "compiler/expression.h"

#include <stdlib.h>
#include <string.h>

typedef struct translator {
    bml_program *program;
    bml_definition *by_label; /* a sorted copy of the program's definitions */
    bool is_horizontal;
} translator;

static uint16_t chunk_type(bml_tag tag) {
    switch (tag) {
    case BML_TAG_BULLET:
    case BML_TAG_BULLET_REF:
        return BML_CHUNK_BULLET;
    case BML_TAG_FIRE:
    case BML_TAG_FIRE_REF:
        return BML_CHUNK_FIRE;
    default:
        return BML_CHUNK_ACTION;
    }
}

static bool is_definition(const bml_element *element) {
    return element->tag == BML_TAG_ACTION || element->tag == BML_TAG_BULLET || element->tag == BML_TAG_FIRE;
}

/* Such a reference gets an action of its own, so that its parameters are computed anew each time round. */
static bool is_repeated_reference(const bml_element *element) {
    return element->tag == BML_TAG_ACTION_REF && element->parent->tag == BML_TAG_REPEAT;
}

static void number_definitions(bml_program *program, bml_element *root) {
    size_t top_count = 0;
    for (bml_element *element = root->next_in_file; element; element = element->next_in_file) {
        if (!is_definition(element) && !is_repeated_reference(element)) {
            continue;
        }
        bml_definition definition = {.element = element,
                                     .label = is_definition(element) && element->label ? element->label : "",
                                     .type = chunk_type(element->tag)};
        if (program->definition_count == BML_MAX_DEFINITIONS) {
            bml_program_fail(program, BPK_ERROR_LIMIT, element->line, "more than %d actions, bullets and fires",
                             BML_MAX_DEFINITIONS);
        }
        if (bml_is_top_action(definition.type, definition.label) && top_count++ == BML_MAX_TOP_ACTIONS) {
            bml_program_fail(program, BPK_ERROR_LIMIT, element->line, "more than %d top actions", BML_MAX_TOP_ACTIONS);
        }
        element->definition = (uint32_t)program->definition_count;
        program->definitions[program->definition_count++] = definition;
    }
    if (top_count == 0) {
        bml_program_fail(program, BPK_ERROR_SOURCE, root->line, "no action has a label that starts with \"top\"");
    }
}

static int compare_label(const bml_definition *definition, uint16_t type, const char *label) {
    return definition->type != type ? definition->type - type : strcmp(definition->label, label);
}

static int by_label_then_place(const void *left_item, const void *right_item) {
    const bml_definition *left = left_item;
    const bml_definition *right = right_item;
    int order = compare_label(left, right->type, right->label);
    return order ? order : (int)left->element->definition - (int)right->element->definition;
}

/* Published patterns do use a label twice. The last one in the file counts. */
static const bml_definition *find_label(const translator *state, uint16_t type, const char *label) {
    size_t low = 0;
    size_t high = state->program->definition_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_label(&state->by_label[middle], type, label) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = *label && low > 0 && compare_label(&state->by_label[low - 1], type, label) == 0;
    return found ? &state->by_label[low - 1] : NULL;
}

static void emit(const translator *state, const bml_element *element, bml_op op, uint8_t mode, uint64_t index) {
    bml_program_emit(state->program,
                     (bml_instruction){.op = (uint8_t)op, .mode = mode, .line = element->line, .index = index});
}

static void emit_reference(const translator *state, const bml_element *reference) {
    const bml_definition *target = find_label(state, chunk_type(reference->tag), reference->label);
    if (!target) {
        bml_program_fail(state->program, BPK_ERROR_SOURCE, reference->line, "<%s> names the unknown label \"%s\"",
                         bml_tag_name(reference->tag), reference->label);
        return;
    }
    unsigned count = 0;
    for (const bml_element *parameter = reference->first_child; parameter; parameter = parameter->next_sibling) {
        if (count++ == BML_MAX_PARAMETERS) {
            bml_program_fail(state->program, BPK_ERROR_LIMIT, parameter->line, "more than %d parameters",
                             BML_MAX_PARAMETERS);
        }
        bml_emit_expression(state->program, parameter);
    }
    emit(state, reference, BML_OP_CALL, (uint8_t)count, target->element->definition);
}

/* Does nothing for a NULL element. A horizontal pattern is turned a quarter to the left here, so that the runner knows
 * only one orientation. */
static void emit_value(const translator *state, const bml_element *element, bml_op op) {
    if (!element) {
        return;
    }
    bml_emit_expression(state->program, element);
    if (state->is_horizontal && element->tag == BML_TAG_DIRECTION && element->mode == BML_ABSOLUTE) {
        bml_program_emit(state->program, (bml_instruction){.op = BML_OP_NUMBER, .line = element->line, .number = 90});
        emit(state, element, BML_OP_SUBTRACT, 0, 0);
    } else if (state->is_horizontal && element->tag == BML_TAG_HORIZONTAL) {
        emit(state, element, BML_OP_NEGATE, 0, 0);
    }
    emit(state, element, op, (uint8_t)element->mode, 0);
}

static void emit_change(const translator *state, const bml_element *change) {
    const bml_element *horizontal = bml_child(change, BML_TAG_HORIZONTAL);
    const bml_element *vertical = bml_child(change, BML_TAG_VERTICAL);
    emit_value(state, bml_child(change, BML_TAG_TERM), BML_OP_TERM);
    emit_value(state, bml_child(change, BML_TAG_DIRECTION), BML_OP_CHANGE_DIRECTION);
    emit_value(state, bml_child(change, BML_TAG_SPEED), BML_OP_CHANGE_SPEED);
    emit_value(state, state->is_horizontal ? vertical : horizontal, BML_OP_CHANGE_SPEED_X);
    emit_value(state, state->is_horizontal ? horizontal : vertical, BML_OP_CHANGE_SPEED_Y);
}

static void emit_repeat(const translator *state, const bml_element *repeat) {
    const bml_element *times = bml_child(repeat, BML_TAG_TIMES);
    const bml_element *body = repeat->first_child == times ? repeat->last_child : repeat->first_child;
    bml_emit_expression(state->program, times);
    emit(state, repeat, BML_OP_REPEAT, 0, body->definition);
}

static void emit_statement(const translator *state, const bml_element *element) {
    switch (element->tag) {
    case BML_TAG_ACTION:
    case BML_TAG_BULLET:
    case BML_TAG_FIRE:
        emit(state, element, BML_OP_ENTER, 0, element->definition);
        break;
    case BML_TAG_ACTION_REF:
    case BML_TAG_BULLET_REF:
    case BML_TAG_FIRE_REF:
        emit_reference(state, element);
        break;
    case BML_TAG_REPEAT:
        emit_repeat(state, element);
        break;
    case BML_TAG_CHANGE_DIRECTION:
    case BML_TAG_CHANGE_SPEED:
    case BML_TAG_ACCEL:
        emit_change(state, element);
        break;
    case BML_TAG_VANISH:
        emit(state, element, BML_OP_VANISH, 0, 0);
        break;
    case BML_TAG_WAIT:
        emit_value(state, element, BML_OP_WAIT);
        break;
    default: /* a fire's direction and speed come first, wherever they stand */
        break;
    }
}

static void emit_bullet_actions(const translator *state, const bml_element *bullet) {
    size_t count = 0;
    for (const bml_element *child = bullet->first_child; child; child = child->next_sibling) {
        if (child->tag == BML_TAG_ACTION || child->tag == BML_TAG_ACTION_REF) {
            if (count++ > 0) {
                emit(state, child, BML_OP_PAUSE, 0, 0);
            }
            emit_statement(state, child);
        }
    }
}

static void emit_definition(const translator *state, const bml_element *element) {
    if (is_repeated_reference(element)) {
        emit_reference(state, element);
        return;
    }
    /* Speed before direction, so that each gets the same random number as in libBulletML. */
    emit_value(state, bml_child(element, BML_TAG_SPEED), BML_OP_SHOT_SPEED);
    emit_value(state, bml_child(element, BML_TAG_DIRECTION), BML_OP_SHOT_DIRECTION);
    if (element->tag == BML_TAG_BULLET) {
        emit(state, element, BML_OP_SHOOT, 0, 0);
        emit_bullet_actions(state, element);
        return;
    }
    for (const bml_element *child = element->first_child; child; child = child->next_sibling) {
        emit_statement(state, child);
    }
}

void bml_translate(bml_program *program, bml_document *document) {
    translator state = {.program = program, .is_horizontal = document->is_horizontal};
    program->definitions = malloc(document->element_count * sizeof *program->definitions);
    state.by_label = malloc(document->element_count * sizeof *state.by_label);
    if (program->definitions && state.by_label) {
        number_definitions(program, document->root);
        memcpy(state.by_label, program->definitions, program->definition_count * sizeof *state.by_label);
        qsort(state.by_label, program->definition_count, sizeof *state.by_label, by_label_then_place);
        for (size_t i = 0; program->result == BPK_OK && i < program->definition_count; i++) {
            program->definitions[i].begin = program->instruction_count;
            emit_definition(&state, program->definitions[i].element);
            program->definitions[i].end = program->instruction_count;
        }
    } else {
        bml_program_fail(program, BPK_ERROR_MEMORY, 0, "out of memory");
    }
    free(state.by_label);
}
