/* Cuts BMS text into commands, and hands each to the part that reads its kind. */
#include "packer/song/charts/bms.h"

#include "packer/song/base/path.h"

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

bool bpki_bms_number(const parsed_chart *parsed, const char *value, double *number) {
    const char *end = bpki_parse_number(value, number);
    if (end && memchr(value, ',', (size_t)(end - value))) {
        note_repair(parsed, "a decimal comma is read as a point");
    }
    if (end && *end) {
        note_repair(parsed, "the text after a number is ignored");
    }
    return end != NULL;
}

/* ---- Data lines: #mmmcc:payload. */

static void read_measure_length(parsed_chart *parsed, uint32_t measure, const char *payload) {
    double scale;
    if (bpki_bms_number(parsed, payload, &scale) && scale >= 0) {
        bpki_parsed_number(parsed, TABLE_LENGTH, measure, scale);
        return;
    }
    note_repair(parsed, "a measure length that is negative or no number is ignored");
    bpki_parsed_line(parsed, measure, CHANNEL_BAR, 0); /* It still makes the chart reach its measure. */
}

/* Makes each character one byte, so that a wide one takes half a slot like any other. Returns the length. */
static size_t narrow_characters(char *payload) {
    size_t length = 0;
    for (const char *at = payload; *at; at++) {
        if (((unsigned char)*at & 0xC0) != 0x80) {
            payload[length++] = *at;
        }
    }
    return length;
}

static void read_slots(parsed_chart *parsed, uint32_t measure, uint32_t channel, char *payload) {
    size_t length = narrow_characters(payload);
    if (length % 2) {
        note_repair(parsed, "the odd last character of a data line is dropped");
    }
    bool is_hex = channel == CHANNEL_TEMPO || channel_is_opacity_or_volume(channel), has_bad_pair = false,
         has_bad_hex = false;
    uint32_t base = is_hex || channel_in_group(channel, GROUP_MINE) ? 36 : parsed->records.id_base;
    bpki_parsed_line(parsed, measure, channel, (uint32_t)(length / 2));
    for (size_t slot = 0; slot < length / 2; slot++) {
        int id = id_value(payload + 2 * slot, base);
        has_bad_pair |= id < 0;
        if (id > 0) {
            has_bad_hex |= is_hex && (id / 36 > 15 || id % 36 > 15);
            bpki_parsed_object(parsed, channel,
                               (object_record){(uint32_t)slot, (uint32_t)(is_hex ? id / 36 * 16 + id % 36 : id), 0});
        }
    }
    if (has_bad_pair) {
        note_repair(parsed, "a pair that is not letters or digits is read as a rest");
    }
    if (has_bad_hex) {
        note_repair(parsed, "a value that should be hexadecimal has its letters past F read as 16 to 35");
    }
}

/* Returns false if it is no such line. */
static bool read_data_line(parsed_chart *parsed, char *command) {
    if (!is_digit(command[0]) || !is_digit(command[1]) || !is_digit(command[2])) {
        return false;
    }
    int channel = id_value(command + 3, 36);
    if (channel < 0 || (command[5] != ':' && !is_blank(command[5]))) {
        note_repair(parsed, "a line that is not quite #mmmcc:data is not read as data");
        return false;
    }
    char *payload = skip_blanks(command + 5);
    if (*payload == ':') {
        payload = skip_blanks(payload + 1);
    } else {
        note_repair(parsed, "a blank is read as the colon of a data line");
    }
    char *end = payload;
    while (*end && !is_blank(*end)) {
        end++;
    }
    if (*end) {
        note_repair(parsed, "a data line is cut at its first blank");
        *end = '\0';
    }
    uint32_t measure = (uint32_t)((command[0] - '0') * 100 + (command[1] - '0') * 10 + (command[2] - '0'));
    if (channel == CHANNEL_BAR) {
        read_measure_length(parsed, measure, payload);
    } else {
        read_slots(parsed, measure, (uint32_t)channel, payload);
    }
    return true;
}

/* ---- The text as a whole. */

/* Returns whether the line is a command. */
static bool read_line(parsed_chart *parsed, char *line) {
    if (strncmp(line, WIDE_HASH, 3) == 0 && after_word(line + 3, "END")) {
        note_repair(parsed, "a full-width # is read as #");
        return bpki_bms_control_line(parsed, line + 3);
    }
    if (after_word(line, "%URL ") || after_word(line, "%EMAIL ")) {
        bpki_bms_header_line(parsed, line);
    }
    if (*line != '#') {
        return false;
    }
    char *command = line + 1, *extended = after_word(command, "EXT");
    if (extended && *skip_blanks(extended) == '#' && read_data_line(parsed, skip_blanks(extended) + 1)) {
        return true;
    }
    bool has_name = digit_value(*command, 36) >= 0 || *command == '@';
    if (has_name && !read_data_line(parsed, command) && !bpki_bms_control_line(parsed, command)) {
        bpki_bms_header_line(parsed, command);
    }
    return has_name;
}

bpk_result bpki_parse_bms(parsed_chart *parsed, char *text, bpk_error *error) {
    static const char *const nine_keys[] = {".pms", NULL};
    parsed->records.id_base = find_id_base(text);
    parsed->records.mode = bpki_has_extension(parsed->name, nine_keys) ? BPK_MODE_9K : 0;
    bool has_command = false;
    bpk_result result = BPK_OK;
    while (*text && result == BPK_OK) {
        char *line = skip_indent(text), *end = line + strcspn(line, "\r\n");
        text = start_of_next_line(end);
        while (end > line && is_blank(end[-1])) {
            end--;
        }
        *end = '\0';
        parsed->line++;
        has_command |= read_line(parsed, line);
        result = bpki_parsed_check(parsed, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    return has_command ? bpki_bms_report_open_blocks(parsed, error)
                       : FAIL(error, BPK_ERROR_SOURCE, "it has no # command");
}
