#include "runner/call_stack.h"

#include "format/grow.h"

#include <string.h>

/* A caller with nothing left to do makes way, so that an action which ends by calling itself can run for ever. */
static void drop_finished_caller(bml_call_stack *stack) {
    if (stack->depth > 0) {
        const bml_frame *caller = bml_stack_top(stack);
        if (caller->next == caller->code.end && caller->repeats_left == 0) {
            stack->depth--;
        }
    }
}

static bpk_result push(bml_call_stack *stack, bml_frame frame) {
    if (stack->depth == BML_MAX_CALL_DEPTH) {
        return BPK_ERROR_LIMIT;
    }
    bml_frame *frames = bml_grow(stack->frames, &stack->frame_capacity, stack->depth + 1, sizeof *frames);
    if (!frames) {
        return BPK_ERROR_MEMORY;
    }
    stack->frames = frames;
    frames[stack->depth++] = frame;
    return BPK_OK;
}

bpk_result bml_stack_call(bml_call_stack *stack, bml_span code, const double *parameters, uint32_t parameter_count) {
    drop_finished_caller(stack);
    bml_frame frame = {.code = code, .next = code.begin, .parameter_count = parameter_count};
    if (stack->depth > 0) {
        frame.first_parameter = bml_stack_top(stack)->first_parameter + bml_stack_top(stack)->parameter_count;
    }
    if (parameter_count > 0) {
        double *stored = bml_grow(stack->parameters, &stack->parameter_capacity,
                                  frame.first_parameter + parameter_count, sizeof *stored);
        if (!stored) {
            return BPK_ERROR_MEMORY;
        }
        stack->parameters = stored;
        memcpy(stored + frame.first_parameter, parameters, parameter_count * sizeof *stored);
    }
    return push(stack, frame);
}

bpk_result bml_stack_enter(bml_call_stack *stack, bml_span code, int32_t times) {
    bml_frame frame = *bml_stack_top(stack);
    frame.code = code;
    frame.next = code.begin;
    frame.repeats_left = times > 1 ? times - 1 : 0;
    drop_finished_caller(stack);
    return push(stack, frame);
}

void bml_stack_release(bml_call_stack *stack) {
    free(stack->frames);
    free(stack->parameters);
}
