#include "compiler/expression.h"

#include <math.h>
#include <string.h>

enum { MAX_NESTING = 32 };

/* Each level of nesting holds back a term and a factor, on top of the earlier parameters of a call. */
_Static_assert(BML_MAX_PARAMETERS + 2 * (MAX_NESTING + 1) + 1 <= BML_MAX_VALUES, "the runner's stack is too small");

typedef struct scanner {
    bml_program *program;
    const bml_element *element;
    const char *at;
    unsigned nesting;
} scanner;

static void expected(const scanner *text, const char *what) {
    const char *tag = bml_tag_name(text->element->tag);
    int shown = (int)strcspn(text->at, "\r\n");
    if (shown == 0) {
        bml_program_fail(text->program, BPK_ERROR_SOURCE, text->element->line, "expected %s at the end of <%s>", what,
                         tag);
    } else {
        bml_program_fail(text->program, BPK_ERROR_SOURCE, text->element->line, "expected %s in <%s>, found \"%.*s\"",
                         what, tag, shown, text->at);
    }
}

static void skip_space(scanner *text) {
    text->at += strspn(text->at, " \t\r\n");
}

static bool accept(scanner *text, const char *token) {
    skip_space(text);
    size_t length = strlen(token);
    if (text->program->result != BPK_OK || strncmp(text->at, token, length) != 0) {
        return false;
    }
    text->at += length;
    return true;
}

static void emit(const scanner *text, bml_instruction instruction) {
    instruction.line = text->element->line;
    bml_program_emit(text->program, instruction);
}

static void emit_operator(const scanner *text, uint8_t op) {
    bml_program *program = text->program;
    if (program->result != BPK_OK) {
        return;
    }
    bml_instruction *last = &program->code[program->instruction_count - 1];
    if (last->op == BML_OP_NUMBER && op == BML_OP_NEGATE) {
        last->number = -last->number;
    } else if (last->op == BML_OP_NUMBER && last[-1].op == BML_OP_NUMBER) {
        last[-1].number = bml_calculate(op, last[-1].number, last->number);
        program->instruction_count--;
    } else {
        emit(text, (bml_instruction){.op = op});
        return;
    }
    if (!isfinite(program->code[program->instruction_count - 1].number)) {
        bml_program_fail(program, BPK_ERROR_SOURCE, text->element->line, "the value is not a finite number");
    }
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static double scan_digits(scanner *text) {
    double value = 0;
    while (is_digit(*text->at)) {
        value = value * 10 + (*text->at++ - '0');
    }
    return value;
}

/* Not strtod, which follows the locale. One division of exact integers rounds just as well, up to 15 digits. */
static void scan_number(scanner *text) {
    double digits = scan_digits(text);
    double scale = 1;
    if (*text->at == '.') {
        for (text->at++; is_digit(*text->at); text->at++) {
            digits = digits * 10 + (*text->at - '0');
            scale *= 10;
        }
    }
    if (!isfinite(digits / scale)) {
        bml_program_fail(text->program, BPK_ERROR_SOURCE, text->element->line, "the number has too many digits");
    }
    emit(text, (bml_instruction){.op = BML_OP_NUMBER, .number = digits / scale});
}

static void scan_parameter(scanner *text) {
    const char *dollar = text->at++;
    double number = scan_digits(text);
    if (number >= 1 && number <= BML_MAX_PARAMETERS) {
        emit(text, (bml_instruction){.op = BML_OP_PARAMETER, .index = (uint64_t)number - 1});
    } else {
        _Static_assert(BML_MAX_PARAMETERS == 32, "the message names the limit");
        text->at = dollar;
        expected(text, "$rand, $rank or $1 to $32");
    }
}

static void scan_sum(scanner *text);

static void scan_factor(scanner *text) {
    if (text->nesting++ > MAX_NESTING) {
        bml_program_fail(text->program, BPK_ERROR_LIMIT, text->element->line, "the expression nests more than %d deep",
                         MAX_NESTING);
    } else if (accept(text, "-")) {
        scan_factor(text);
        emit_operator(text, BML_OP_NEGATE);
    } else if (accept(text, "+")) {
        scan_factor(text);
    } else if (accept(text, "(")) {
        scan_sum(text);
        if (!accept(text, ")")) {
            expected(text, "\")\"");
        }
    } else if (accept(text, "$rand")) {
        emit(text, (bml_instruction){.op = BML_OP_RANDOM});
    } else if (accept(text, "$rank")) {
        emit(text, (bml_instruction){.op = BML_OP_RANK});
    } else if (text->at[0] == '$') {
        scan_parameter(text);
    } else if (is_digit(text->at[0]) || (text->at[0] == '.' && is_digit(text->at[1]))) {
        scan_number(text);
    } else {
        expected(text, "a value");
    }
    text->nesting--;
}

static bool accept_operator(scanner *text, uint8_t first, uint8_t last, uint8_t *op) {
    static const char *const SYMBOLS[] = {[BML_OP_ADD] = "+",
                                          [BML_OP_SUBTRACT] = "-",
                                          [BML_OP_MULTIPLY] = "*",
                                          [BML_OP_DIVIDE] = "/",
                                          [BML_OP_MODULO] = "%"};
    for (*op = first; *op <= last; ++*op) {
        if (accept(text, SYMBOLS[*op])) {
            return true;
        }
    }
    return false;
}

static void scan_product(scanner *text) {
    scan_factor(text);
    for (uint8_t op; accept_operator(text, BML_OP_MULTIPLY, BML_OP_MODULO, &op);) {
        scan_factor(text);
        emit_operator(text, op);
    }
}

static void scan_sum(scanner *text) {
    scan_product(text);
    for (uint8_t op; accept_operator(text, BML_OP_ADD, BML_OP_SUBTRACT, &op);) {
        scan_product(text);
        emit_operator(text, op);
    }
}

void bml_emit_expression(bml_program *program, const bml_element *element) {
    scanner text = {.program = program, .element = element, .at = element->text ? element->text : ""};
    scan_sum(&text);
    skip_space(&text);
    if (*text.at) {
        expected(&text, "an operator");
    }
}
