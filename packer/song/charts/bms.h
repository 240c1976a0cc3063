/* What the parts of the BMS parser share. Each takes a line that is trimmed, and has lost its '#'. */
#ifndef BPKI_BMS_H
#define BPKI_BMS_H

#include "packer/song/base/text.h"
#include "packer/song/charts/parsed_chart.h"

#define WIDE_SPACE "\xE3\x80\x80"

static inline bool is_blank(char character) {
    return character != '\0' && (unsigned char)character <= ' ';
}

static inline char *skip_blanks(const char *text) {
    while (is_blank(*text)) {
        text++;
    }
    return (char *)text;
}

/* What may stand between a command and its value in place of blanks. */
static inline bool is_separator(char character) {
    return character == ':' || character == '=';
}

/* -1 for a character that is no digit. */
static inline int digit_value(char character, uint32_t base) {
    if (character >= 'a' && character <= 'z') {
        return character - 'a' + (base == 62 ? 36 : 10);
    }
    return is_digit(character) ? character - '0' : character >= 'A' && character <= 'Z' ? character - 'A' + 10 : -1;
}

/* The value of two characters, or -1. */
static inline int id_value(const char *text, uint32_t base) {
    int high = digit_value(text[0], base), low = high < 0 ? -1 : digit_value(text[1], base);
    return low < 0 ? -1 : high * (int)base + low;
}

/* Reads a value that should be one number and nothing else, with a repair if it is nearly that. */
bool bpki_bms_number(const parsed_chart *parsed, const char *value, double *number);

/* Returns false if it is no such line. */
bool bpki_bms_control_line(parsed_chart *parsed, const char *command);
void bpki_bms_header_line(parsed_chart *parsed, char *command);

/* Once all lines are read: warns of each #IF or #SWITCH that is still open, if some draw lets it hide data lines. */
bpk_result bpki_bms_report_open_blocks(const parsed_chart *parsed, bpk_error *error);

#endif
