/* Cuts BMS text into commands, and hands each to the part that reads its kind. */
#include "packer/charts/bms.h"

#include "packer/base/path.h"

#define WIDE_HASH "\xEF\xBC\x83"

static char *skip_indent(const char *text) {
    for (;;) {
        if (is_blank(*text) && *text != '\r' && *text != '\n') {
            text++;
        } else if (strncmp(text, WIDE_SPACE, 3) == 0) {
            text += 3;
        } else {
            return (char *)text;
        }
    }
}

static char *start_of_next_line(char *line_end) {
    return line_end + (line_end[0] == '\r' && line_end[1] == '\n' ? 2 : line_end[0] != '\0');
}

/* It changes how the lines before it are read, so it is found first. */
static uint32_t find_id_base(char *text) {
    uint32_t base = 36;
    for (; *text; text = start_of_next_line(text + strcspn(text, "\r\n"))) {
        const char *value = after_word(skip_indent(text), "#BASE");
        double number;
        if (value && (is_separator(*value) || skip_indent(value) != value) &&
            bpki_parse_number(skip_indent(value + is_separator(*value)), &number)) {
            base = number == 62 ? 62 : 36;
        }
    }
    return base;
}

bool bpki_bms_number(const chart_draft *draft, const char *value, double *number) {
    const char *end = bpki_parse_number(value, number);
    if (end && memchr(value, ',', (size_t)(end - value))) {
        draft_repair(draft, "a decimal comma is read as a point");
    }
    if (end && *end) {
        draft_repair(draft, "the text after a number is ignored");
    }
    return end != NULL;
}

/* Returns whether the line is a command. */
static bool read_line(chart_draft *draft, char *line) {
    if (strncmp(line, WIDE_HASH, 3) == 0 && after_word(line + 3, "END")) {
        draft_repair(draft, "a full-width # is read as #");
        return bpki_bms_control_line(draft, line + 3);
    }
    if (after_word(line, "%URL ") || after_word(line, "%EMAIL ")) {
        bpki_bms_header_line(draft, line);
    }
    if (*line != '#') {
        return false;
    }
    char *command = line + 1, *extended = after_word(command, "EXT");
    if (extended && *skip_blanks(extended) == '#' && bpki_bms_data_line(draft, skip_blanks(extended) + 1)) {
        return true;
    }
    bool has_name = digit_value(*command, 36) >= 0 || *command == '@';
    if (has_name && !bpki_bms_data_line(draft, command) && !bpki_bms_control_line(draft, command)) {
        bpki_bms_header_line(draft, command);
    }
    return has_name;
}

bpk_result bpki_parse_bms(chart_draft *draft, char *text, bpk_error *error) {
    static const char *const nine_keys[] = {".pms", NULL};
    draft->records.id_base = find_id_base(text);
    draft->records.mode = bpki_has_extension(draft->name, nine_keys) ? BPK_MODE_9K : 0;
    bool has_command = false;
    bpk_result result = BPK_OK;
    while (*text && result == BPK_OK) {
        char *line = skip_indent(text), *end = line + strcspn(line, "\r\n");
        text = start_of_next_line(end);
        while (end > line && is_blank(end[-1])) {
            end--;
        }
        *end = '\0';
        draft->line++;
        has_command |= read_line(draft, line);
        result = bpki_draft_check(draft, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    return has_command ? bpki_bms_report_open_blocks(draft, error)
                       : FAIL(error, BPK_ERROR_SOURCE, "it has no # command");
}
