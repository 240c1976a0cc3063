/* Where a running action has got to, kept from one turn to the next. */
#ifndef BML_CALL_STACK_H
#define BML_CALL_STACK_H

#include "runner/pattern.h"

typedef struct bml_frame {
    bml_span code;
    const bml_instruction *next;
    int32_t repeats_left;
    uint32_t first_parameter;
    uint32_t parameter_count;
} bml_frame;

/* Zeroed, it is empty. */
typedef struct bml_call_stack {
    bml_frame *frames;
    size_t depth;
    size_t frame_capacity;
    double *parameters;
    size_t parameter_capacity;
} bml_call_stack;

/* Both fail with BPK_ERROR_LIMIT or _MEMORY, and may move the frames. A call brings its own parameters; entering
 * keeps those of the innermost frame. */
bpk_result bml_stack_call(bml_call_stack *stack, bml_span code, const double *parameters, uint32_t parameter_count);
bpk_result bml_stack_enter(bml_call_stack *stack, bml_span code, int32_t times);
void bml_stack_release(bml_call_stack *stack);

static inline bml_frame *bml_stack_top(const bml_call_stack *stack) {
    return &stack->frames[stack->depth - 1];
}

#endif
