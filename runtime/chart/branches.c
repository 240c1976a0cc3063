/* Control flow: draws the #RANDOM and #SWITCH values, and works out which branches are live. */
#include "chunkspec/format.h"
#include "runtime/chart/build.h"

typedef struct control_frame {
    int64_t value;
    bool is_switch;
    bool has_value; /* false outside any #RANDOM */
    bool can_match; /* false for a #RANDOM of less than 1 */
    bool outer;     /* its opening line was live */
    bool open;      /* it is inside an #IF */
    bool on, done;
} control_frame;

typedef struct control_state {
    chart_builder *builder;
    control_frame frames[MAX_CONTROL_DEPTH + 1];
    uint32_t top;
    uint64_t generator;
    bool too_deep;
} control_state;

/* SplitMix64. Replays depend on it, so it never changes. */
static uint64_t next_random(uint64_t *state) {
    uint64_t value = *state += 0x9E3779B97F4A7C15u;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9u;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBu;
    return value ^ (value >> 31);
}

static uint32_t draw(control_state *state, int64_t range) {
    const bpk_chart_options *options = &state->builder->input->options;
    bpk_chart *chart = state->builder->chart;
    uint32_t limit = range > 0 ? (uint32_t)range : 0, value = 1, number = chart->info.draw_count++;
    if (options->draws && options->draw_count) {
        value = options->draws[number < options->draw_count ? number : options->draw_count - 1];
    } else if (options->seed) {
        value = 1 + (uint32_t)((next_random(&state->generator) >> 32) * limit >> 32);
    }
    value = value < 1 ? 1 : value;
    return chart->draws[number] = value > limit ? limit : value;
}

static bool is_live(const control_state *state) {
    return state->frames[state->top].outer && state->frames[state->top].on;
}

static bool frame_matches(const control_frame *frame, int64_t value) {
    return frame->can_match && frame->value == value;
}

static void push_frame(control_state *state, control_frame frame) {
    state->too_deep |= state->top == MAX_CONTROL_DEPTH;
    if (!state->too_deep) {
        state->frames[++state->top] = frame;
    }
}

/* The nearest frame of that kind; the bottom one, which is a #RANDOM, if there is none. */
static uint32_t nearest_frame(const control_state *state, bool is_switch) {
    uint32_t level = state->top;
    while (level > 0 && state->frames[level].is_switch != is_switch) {
        level--;
    }
    return level;
}

/* Each step returns the repair that it made, or NULL. */
static const char *open_block(control_state *state, const control_record *control) {
    bool draws = control->op == OP_RANDOM || control->op == OP_SWITCH;
    bool is_switch = control->op == OP_SWITCH || control->op == OP_SETSWITCH;
    control_frame frame = {.value = draws ? draw(state, control->value) : control->value,
                           .is_switch = is_switch,
                           .has_value = true,
                           .can_match = !draws || control->value > 0,
                           .outer = is_live(state),
                           .on = !is_switch};
    const control_frame *top = &state->frames[state->top];
    state->top -= state->top > 0 && !top->is_switch && !top->open;
    push_frame(state, frame);
    return frame.can_match ? NULL : "a #RANDOM or #SWITCH of less than 1 matches nothing";
}

static const char *choose_branch(control_state *state, const control_record *control) {
    if (state->frames[state->top].is_switch && control->op == OP_IF) {
        control_frame borrowed = state->frames[nearest_frame(state, false)];
        borrowed.outer = is_live(state);
        borrowed.on = true;
        borrowed.open = false;
        push_frame(state, borrowed);
    }
    control_frame *frame = &state->frames[state->top];
    if (!frame->has_value || frame->is_switch) {
        return "an #IF, #ELSEIF or #ELSE outside any #RANDOM is ignored";
    }
    bool was_open = frame->open;
    frame->done &= was_open && control->op != OP_IF;
    frame->on = !frame->done && (control->op == OP_ELSE || frame_matches(frame, control->value));
    frame->done |= frame->on;
    frame->open = true;
    if (control->op == OP_IF) {
        return was_open ? "the #IF before this one has no #ENDIF, so it ends here" : NULL;
    }
    return was_open ? NULL : "an #ELSEIF or #ELSE with no #IF before it starts a block of its own";
}

static const char *end_if(control_state *state, const control_record *control) {
    (void)control;
    for (uint32_t level = state->top; level > 0 && !state->frames[level].is_switch; level--) {
        if (state->frames[level].open) {
            state->top = level;
            state->frames[level].open = false;
            state->frames[level].on = true;
            return NULL;
        }
    }
    return "an #ENDIF with no #IF to end is ignored";
}

static const char *end_random(control_state *state, const control_record *control) {
    (void)control;
    if (state->top == 0 || state->frames[state->top].is_switch) {
        return "an #ENDRANDOM with no #RANDOM to end is ignored";
    }
    state->top--;
    return NULL;
}

static const char *step_switch(control_state *state, const control_record *control) {
    uint32_t level = nearest_frame(state, true);
    if (level == 0) {
        return "a #CASE, #DEF, #SKIP or #ENDSW outside any #SWITCH is ignored";
    }
    control_frame *frame = &state->frames[level];
    if (control->op != OP_SKIP) {
        frame->on |= !frame->done && (control->op == OP_DEF || frame_matches(frame, control->value));
        state->top = control->op == OP_ENDSW ? level - 1 : level;
    } else if (is_live(state)) {
        frame->done = true;
        frame->on = false;
        while (level < state->top) {
            state->frames[++level].outer = false;
        }
    }
    return NULL;
}

bpk_result bpki_draw_branches(chart_builder *builder) {
    static const char *(*const steps[OP_COUNT])(control_state *, const control_record *) = {
        [OP_RANDOM] = open_block,    [OP_SETRANDOM] = open_block, [OP_SWITCH] = open_block,
        [OP_SETSWITCH] = open_block, [OP_IF] = choose_branch,     [OP_ELSEIF] = choose_branch,
        [OP_ELSE] = choose_branch,   [OP_ENDIF] = end_if,         [OP_ENDRANDOM] = end_random,
        [OP_CASE] = step_switch,     [OP_DEF] = step_switch,      [OP_SKIP] = step_switch,
        [OP_ENDSW] = step_switch,
    };
    byte_cursor in = builder->input->parts[PART_BRANCHES];
    uint32_t count = take_count(&in, 3);
    builder->live = builder_allocate(builder, count + 1ull, sizeof *builder->live);
    builder->chart->info.draws = builder->chart->draws = builder_allocate(builder, count, sizeof(uint32_t));
    if (!builder->live || !builder->chart->draws) {
        return BPK_ERROR_MEMORY;
    }
    const uint64_t *seed = builder->input->options.seed;
    control_state state = {.builder = builder, .frames = {{.outer = true, .on = true}}, .generator = seed ? *seed : 0};
    builder->live[builder->branch_count++] = true;
    control_record control = {0};
    for (uint32_t i = 0; i < count && !in.failed; i++) {
        bpki_control_decode(&in, &control);
        const char *repair = in.failed ? NULL : steps[control.op](&state, &control);
        if (state.too_deep) {
            return FAIL(builder->error, BPK_ERROR_LIMIT, "control nesting passes the limit of %u at line %u",
                        MAX_CONTROL_DEPTH, (unsigned)control.line);
        }
        if (repair) {
            report_repair(builder, control.line, repair);
        }
        builder->live[builder->branch_count++] = is_live(&state);
    }
    return in.failed ? FAIL_RECORDS(builder->error) : BPK_OK;
}
