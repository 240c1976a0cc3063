/* Data lines: #mmmcc:payload. */
#include "packer/charts/bms.h"

static void read_measure_length(chart_draft *draft, uint32_t measure, const char *payload) {
    double scale;
    if (bpki_bms_number(draft, payload, &scale) && scale >= 0) {
        bpki_draft_number(draft, TABLE_LENGTH, measure, scale);
        return;
    }
    draft_repair(draft, "a measure length that is negative or no number is ignored");
    bpki_draft_line(draft, measure, CHANNEL_BAR, 0); /* It still makes the chart reach its measure. */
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

static void read_slots(chart_draft *draft, uint32_t measure, uint32_t channel, char *payload) {
    size_t length = narrow_characters(payload);
    if (length % 2) {
        draft_repair(draft, "the odd last character of a data line is dropped");
    }
    bool is_hex = channel == CHANNEL_TEMPO || channel_is_opacity_or_volume(channel), has_bad_pair = false,
         has_bad_hex = false;
    uint32_t base = is_hex || channel_in_group(channel, GROUP_MINE) ? 36 : draft->records.id_base;
    bpki_draft_line(draft, measure, channel, (uint32_t)(length / 2));
    for (size_t slot = 0; slot < length / 2; slot++) {
        int id = id_value(payload + 2 * slot, base);
        has_bad_pair |= id < 0;
        if (id > 0) {
            has_bad_hex |= is_hex && (id / 36 > 15 || id % 36 > 15);
            bpki_draft_object(draft, channel,
                              (object_record){(uint32_t)slot, (uint32_t)(is_hex ? id / 36 * 16 + id % 36 : id), 0});
        }
    }
    if (has_bad_pair) {
        draft_repair(draft, "a pair that is not letters or digits is read as a rest");
    }
    if (has_bad_hex) {
        draft_repair(draft, "a value that should be hexadecimal has its letters past F read as 16 to 35");
    }
}

bool bpki_bms_data_line(chart_draft *draft, char *command) {
    if (!is_digit(command[0]) || !is_digit(command[1]) || !is_digit(command[2])) {
        return false;
    }
    int channel = id_value(command + 3, 36);
    if (channel < 0 || (command[5] != ':' && !is_blank(command[5]))) {
        draft_repair(draft, "a line that is not quite #mmmcc:data is not read as data");
        return false;
    }
    char *payload = skip_blanks(command + 5);
    if (*payload == ':') {
        payload = skip_blanks(payload + 1);
    } else {
        draft_repair(draft, "a blank is read as the colon of a data line");
    }
    char *end = payload;
    while (*end && !is_blank(*end)) {
        end++;
    }
    if (*end) {
        draft_repair(draft, "a data line is cut at its first blank");
        *end = '\0';
    }
    uint32_t measure = (uint32_t)((command[0] - '0') * 100 + (command[1] - '0') * 10 + (command[2] - '0'));
    if (channel == CHANNEL_BAR) {
        read_measure_length(draft, measure, payload);
    } else {
        read_slots(draft, measure, (uint32_t)channel, payload);
    }
    return true;
}
