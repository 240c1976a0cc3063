/* Control lines: #RANDOM, #IF, #SWITCH and their kin. They are only recorded; the builder runs them. */
#include "chunkspec/format.h"
#include "packer/song/charts/bms.h"

#include <math.h>
#include <stdlib.h>

typedef struct control_word {
    const char *word; /* a blank stands for any number of them */
    uint32_t op;
    bool takes_number, is_misspelt, is_prefix;
} control_word;

/* The first that fits is taken. */
static const control_word words[] = {
    {.word = "IFEND", .op = OP_ENDIF, .is_misspelt = true},
    {.word = "IF", .op = OP_IF, .takes_number = true},
    {.word = "ENDIF", .op = OP_ENDIF},
    {.word = "ENDRANDOM", .op = OP_ENDRANDOM},
    {.word = "ENDSW", .op = OP_ENDSW, .is_prefix = true},
    {.word = "END", .op = OP_ENDIF, .is_misspelt = true, .is_prefix = true},
    {.word = "RANDOM", .op = OP_RANDOM, .takes_number = true},
    {.word = "RONDAM", .op = OP_RANDOM, .takes_number = true, .is_misspelt = true},
    {.word = "SETRANDOM", .op = OP_SETRANDOM, .takes_number = true},
    {.word = "ELSEIF", .op = OP_ELSEIF, .takes_number = true},
    {.word = "ELSE IF", .op = OP_ELSEIF, .takes_number = true, .is_misspelt = true},
    {.word = "ELSE", .op = OP_ELSE},
    {.word = "SWITCH", .op = OP_SWITCH, .takes_number = true},
    {.word = "SETSWITCH", .op = OP_SETSWITCH, .takes_number = true},
    {.word = "CASE", .op = OP_CASE, .takes_number = true},
    {.word = "DEF", .op = OP_DEF},
    {.word = "SKIP", .op = OP_SKIP},
};

static bool take_control_word(const char **rest, const control_word *word) {
    const char *text = *rest;
    for (const char *letter = word->word; *letter; letter++) {
        if (*letter == ' ') {
            text = skip_blanks(text);
        } else if (ascii_upper(*text++) != *letter) {
            return false;
        }
    }
    *rest = text;
    return word->is_prefix || digit_value(*text, 36) < 10;
}

static int64_t read_value(const parsed_chart *parsed, const char *text) {
    text += strncmp(text, WIDE_SPACE, 3) == 0 ? 3 : is_separator(*text);
    double number;
    if (!bpki_parse_number(skip_blanks(text), &number)) {
        note_repair(parsed, "a control line with no number is read as having 0");
        return 0;
    }
    return (int64_t)fmax(INT32_MIN, fmin(number, INT32_MAX));
}

bool bpki_bms_control_line(parsed_chart *parsed, const char *command) {
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *rest = command;
        if (!take_control_word(&rest, &words[i])) {
            continue;
        }
        if (words[i].is_misspelt) {
            NOTE_REPAIR(parsed, "#%.20s is read as #%s", command,
                        words[i].op == OP_ENDIF    ? "ENDIF"
                        : words[i].op == OP_RANDOM ? "RANDOM"
                                                   : "ELSEIF");
        }
        control_record control = {words[i].op, parsed->line, words[i].takes_number ? read_value(parsed, rest) : 0};
        /* Here and not in the builder, so that the charts of older packs stay as they are. */
        if ((control.op == OP_RANDOM || control.op == OP_SWITCH) && control.value < 1) {
            note_repair(parsed, "a #RANDOM or #SWITCH of less than 1 always draws 1");
            control.value = 1;
        }
        bpki_parsed_control(parsed, control);
        parsed->branch++;
        return true;
    }
    return false;
}

/* ---- An #IF or #SWITCH that is never closed takes in the rest of the file. The builder runs the control lines for one
 * set of draws; this follows them for all draws at once, to tell whether that can cost any data. Blocks nest the same
 * way whatever is drawn. */

/* A #RANDOM or a #SWITCH. */
typedef struct block {
    int64_t value;
    uint32_t line; /* of the #IF or #SWITCH that is open */
    bool is_switch;
    bool has_value; /* false outside any #RANDOM */
    bool is_fixed;  /* every draw gives `value` */
    bool is_open;   /* it awaits an #ENDIF or #ENDSW */
    bool is_always_on, may_be_done;
    bool hides_data;
} block;

typedef struct block_stack {
    block blocks[MAX_CONTROL_DEPTH + 1];
    uint32_t top;
} block_stack;

/* The builder refuses a chart that nests deeper. */
static void push_block(block_stack *stack, block opened) {
    if (stack->top < MAX_CONTROL_DEPTH) {
        stack->blocks[++stack->top] = opened;
    }
}

/* 0 if there is none. */
static uint32_t nearest_level(const block_stack *stack, bool is_switch) {
    uint32_t level = stack->top;
    while (level > 0 && stack->blocks[level].is_switch != is_switch) {
        level--;
    }
    return level;
}

static bool always_matches(const block *current, const control_record *control) {
    bool is_catch_all = control->op == OP_ELSE || control->op == OP_DEF;
    return !current->may_be_done && (is_catch_all || (current->is_fixed && current->value == control->value));
}

static void follow_draw(block_stack *stack, const control_record *control) {
    bool is_switch = control->op == OP_SWITCH || control->op == OP_SETSWITCH;
    bool is_set = control->op == OP_SETRANDOM || control->op == OP_SETSWITCH;
    if (stack->top > 0 && !stack->blocks[stack->top].is_open) {
        stack->top--;
    }
    push_block(stack, (block){.value = control->value,
                              .line = control->line,
                              .is_switch = is_switch,
                              .has_value = true,
                              .is_fixed = is_set || control->value == 1,
                              .is_open = is_switch});
}

static void follow_if(block_stack *stack, const control_record *control) {
    if (stack->blocks[stack->top].is_switch && control->op == OP_IF) {
        push_block(stack, stack->blocks[nearest_level(stack, false)]);
    }
    block *current = &stack->blocks[stack->top];
    if (!current->has_value || current->is_switch) {
        return;
    }
    if (control->op == OP_IF || !current->is_open) {
        current->line = control->line;
        current->is_open = true;
        current->may_be_done = current->hides_data = false;
    }
    current->is_always_on = always_matches(current, control);
    current->may_be_done |= current->is_always_on || !current->is_fixed;
}

static void follow_end_if(block_stack *stack) {
    for (uint32_t level = stack->top; level > 0 && !stack->blocks[level].is_switch; level--) {
        if (stack->blocks[level].is_open) {
            stack->blocks[level].is_open = false;
            stack->top = level;
            return;
        }
    }
}

static void follow_case(block_stack *stack, const control_record *control) {
    uint32_t level = nearest_level(stack, true);
    block *current = &stack->blocks[level];
    if (level == 0) {
        return;
    }
    if (control->op == OP_SKIP) {
        current->may_be_done |= current->is_always_on || !current->is_fixed;
        current->is_always_on = false;
    } else {
        current->is_always_on |= always_matches(current, control);
        stack->top = control->op == OP_ENDSW ? level - 1 : level;
    }
}

static void follow_control(block_stack *stack, const control_record *control) {
    switch (control->op) {
    case OP_RANDOM:
    case OP_SETRANDOM:
    case OP_SWITCH:
    case OP_SETSWITCH:
        follow_draw(stack, control);
        break;
    case OP_IF:
    case OP_ELSEIF:
    case OP_ELSE:
        follow_if(stack, control);
        break;
    case OP_ENDIF:
        follow_end_if(stack);
        break;
    case OP_ENDRANDOM:
        stack->top -= stack->top > 0 && !stack->blocks[stack->top].is_switch;
        break;
    default:
        follow_case(stack, control);
    }
}

static void mark_branches_with_data(const chart_records *records, bool *has_data) {
    const line_records *lines[] = {&records->bars.lines, &records->timing.lines, &records->objects.lines};
    for (size_t part = 0; part < COUNT_OF(lines); part++) {
        for (size_t i = 0; i < lines[part]->count; i++) {
            has_data[lines[part]->items[i].branch] = true;
        }
    }
    for (size_t i = 0; i < records->bars.numbers.count; i++) {
        has_data[records->bars.numbers.items[i].branch] = true;
    }
}

bpk_result bpki_bms_report_open_blocks(const parsed_chart *parsed, bpk_error *error) {
    size_t control_count = parsed->records.controls.count;
    bool *has_data = bpki_allocate_zeroed(NULL, control_count + 1, sizeof *has_data, error);
    if (!has_data) {
        return BPK_ERROR_MEMORY;
    }
    mark_branches_with_data(&parsed->records, has_data);
    block_stack stack = {0};
    for (size_t i = 0; i < control_count; i++) {
        follow_control(&stack, &parsed->records.controls.items[i]);
        for (uint32_t level = 1; has_data[i + 1] && level <= stack.top; level++) {
            stack.blocks[level].hides_data |= !stack.blocks[level].is_always_on;
        }
    }
    free(has_data);
    for (const block *left = stack.blocks + 1; left <= stack.blocks + stack.top; left++) {
        if (left->is_open && left->hides_data) {
            bpki_report_repair(parsed->resolver->reporter, parsed->name, left->line,
                               left->is_switch ? "this #SWITCH has no #ENDSW, so it can hide the data lines after it"
                                               : "this #IF has no #ENDIF, so it can hide the data lines after it");
        }
    }
    return BPK_OK;
}
