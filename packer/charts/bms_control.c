/* Control lines: #RANDOM, #IF, #SWITCH and their kin. They are only recorded; the builder runs them. */
#include "packer/charts/bms.h"

#include <math.h>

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

static int64_t read_value(const chart_draft *draft, const char *text) {
    text += strncmp(text, WIDE_SPACE, 3) == 0 ? 3 : is_separator(*text);
    double number;
    if (!bpki_parse_number(skip_blanks(text), &number)) {
        draft_repair(draft, "a control line with no number is read as having 0");
        return 0;
    }
    return (int64_t)fmax(INT32_MIN, fmin(number, INT32_MAX));
}

bool bpki_bms_control_line(chart_draft *draft, const char *command) {
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *rest = command;
        if (!take_control_word(&rest, &words[i])) {
            continue;
        }
        if (words[i].is_misspelt) {
            DRAFT_REPAIR(draft, "#%.20s is read as #%s", command,
                         words[i].op == OP_ENDIF    ? "ENDIF"
                         : words[i].op == OP_RANDOM ? "RANDOM"
                                                    : "ELSEIF");
        }
        control_record control = {words[i].op, draft->line, words[i].takes_number ? read_value(draft, rest) : 0};
        bpki_draft_add(draft, &draft->records.controls, &control, sizeof control);
        draft->branch++;
        return true;
    }
    return false;
}
