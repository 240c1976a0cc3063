#include "compiler/recursion.h"

#include <stdlib.h>

typedef enum verdict { UNSEEN, IN_PROGRESS, MAY_WAIT, NEVER_WAITS } verdict;

static bool may_take_time(const bml_instruction *wait) {
    const bml_instruction *value = wait - 1;
    return value->op != BML_OP_NUMBER || value->number >= 1;
}

/* Follows a definition as far as its first wait. Code has no branches, so all that comes before it does run. */
static verdict follow(bml_program *program, verdict *verdicts, size_t index, unsigned depth) {
    if (verdicts[index] != UNSEEN) {
        return verdicts[index];
    }
    verdicts[index] = IN_PROGRESS;
    verdict found = NEVER_WAITS;
    const bml_definition *definition = &program->definitions[index];
    for (size_t i = definition->begin; program->result == BPK_OK && found == NEVER_WAITS && i < definition->end; i++) {
        const bml_instruction *at = &program->code[i];
        if (at->op == BML_OP_SHOOT) {
            break; /* the rest is another bullet's, from the next turn on */
        }
        if (at->op == BML_OP_WAIT && may_take_time(at)) {
            found = MAY_WAIT;
        } else if (bml_runs_definition(at->op) && depth == BML_MAX_CALL_DEPTH) {
            bml_program_fail(program, BPK_ERROR_LIMIT, at->line, "actions call each other more than %d deep",
                             BML_MAX_CALL_DEPTH);
        } else if (bml_runs_definition(at->op)) {
            found = follow(program, verdicts, (size_t)at->index, depth + 1);
            if (found == IN_PROGRESS) {
                bml_program_fail(program, BPK_ERROR_SOURCE, at->line, "the action \"%s\" calls itself and never waits",
                                 program->definitions[at->index].label);
            }
        }
    }
    verdicts[index] = found;
    return found;
}

void bml_check_recursion(bml_program *program) {
    if (program->result != BPK_OK) {
        return;
    }
    verdict *verdicts = calloc(program->definition_count, sizeof *verdicts);
    if (!verdicts) {
        bml_program_fail(program, BPK_ERROR_MEMORY, 0, "out of memory");
        return;
    }
    for (size_t i = 0; i < program->definition_count; i++) {
        follow(program, verdicts, i, 1);
    }
    free(verdicts);
}
