/* Header lines: #NAME value, and #NAMExx value. */
#include "packer/song/charts/bms.h"

#include <math.h>

/* As in beatoraja. Packs may hold more than this, since version 1.0 took any volume. */
#define MIN_VOLUME_PERCENT 1
#define MAX_VOLUME_PERCENT 199

typedef struct header_line {
    const char *key;
    const char *value; /* not empty */
    uint32_t id;
    uint32_t what; /* the rule's */
} header_line;

/* Each reader returns false for a value that it cannot use, and the line is then ignored. */
typedef bool (*header_reader)(parsed_chart *parsed, const header_line *header);

static bool read_text(parsed_chart *parsed, const header_line *header) {
    bpki_parsed_header(parsed, header->what, header->key, header->value, 0);
    return true;
}

static bool read_number(parsed_chart *parsed, const header_line *header) {
    double number;
    bool valid = bpki_bms_number(parsed, header->value, &number) && bpki_header_number_is_valid(header->what, number);
    if (valid && header->what == FIELD_VOLUME) {
        valid = number >= MIN_VOLUME_PERCENT && number <= MAX_VOLUME_PERCENT;
    }
    if (valid) {
        bpki_parsed_header(parsed, header->what, header->key, header->value, number);
    }
    return valid;
}

static bool read_long_end(parsed_chart *parsed, const header_line *header) {
    int id = id_value(header->value, parsed->records.id_base);
    if (id > 0) {
        bpki_parsed_header(parsed, FIELD_LNOBJ, header->key, header->value, id);
    }
    return id > 0;
}

static bool read_file(parsed_chart *parsed, const header_line *header) {
    uint8_t role = header->what == FIELD_PREVIEW ? ROLE_SOUND : ROLE_VISUAL;
    bpki_parsed_file_header(parsed, header->what, header->key, header->value, role);
    return true;
}

static bool read_other_file(parsed_chart *parsed, const header_line *header) {
    bpki_parsed_file_header(parsed, FIELD_NONE, header->key, header->value, ROLE_ANY);
    return true;
}

/* #STP mmm.fff ms */
static bool read_pause(parsed_chart *parsed, const header_line *header) {
    uint32_t parts[2] = {0};
    const char *at = header->value;
    for (size_t part = 0; part < COUNT_OF(parts) && (part == 0 || *at == '.'); part++) {
        at += part;
        for (int digits = 0; digits < 3 && starts_with_digit(at); digits++) {
            parts[part] = parts[part] * 10 + (uint32_t)bpki_take_digit(&at);
        }
    }
    double milliseconds;
    if (!starts_with_digit(header->value) || !is_blank(*at) ||
        !bpki_bms_number(parsed, skip_blanks(at), &milliseconds)) {
        return false;
    }
    if (milliseconds < 0) {
        note_repair(parsed, "a negative #STP counts as its absolute value");
    }
    uint32_t id = (uint32_t)parsed->records.timing.numbers.count;
    bpki_parsed_number(parsed, TABLE_PAUSE, id, fabs(milliseconds));
    bpki_parsed_line(parsed, parts[0], CHANNEL_PAUSE, 1000);
    bpki_parsed_object(parsed, CHANNEL_PAUSE, (object_record){parts[1], id, 0});
    return true;
}

static bool read_table_number(parsed_chart *parsed, const header_line *header) {
    double number;
    if (!bpki_bms_number(parsed, header->value, &number) || (header->what == TABLE_BPM && number <= 0)) {
        return false;
    }
    if (header->what == TABLE_STOP && number < 0) {
        note_repair(parsed, "a negative #STOPxx counts as its absolute value");
        number = -number;
    }
    bpki_parsed_number(parsed, header->what, header->id, number);
    return true;
}

static bool declare_file(parsed_chart *parsed, slot_record slot, const char *name) {
    if (*name) {
        slot.file = bpki_parsed_file(parsed, name, slot.kind == SLOT_SOUND ? ROLE_SOUND : ROLE_VISUAL);
        bpki_parsed_slot(parsed, slot, name);
    }
    return *name != '\0';
}

static bool read_slot(parsed_chart *parsed, const header_line *header) {
    return declare_file(parsed, (slot_record){.kind = header->what, .id = header->id}, header->value);
}

/* Reads a whole number and the blanks or the comma after it. Returns NULL if there is none, or `at` is NULL. */
static const char *take_integer(const char *at, int64_t *value) {
    const char *digits = at ? at + (*at == '-' || *at == '+') : NULL;
    if (!digits || !starts_with_digit(digits)) {
        return NULL;
    }
    *value = 0;
    for (int digit; (digit = bpki_take_digit(&digits)) >= 0;) {
        *value = *value < INT32_MAX / 10 ? *value * 10 + digit : *value;
    }
    *value = *at == '-' ? -*value : *value;
    return *digits && *digits != ',' && !is_blank(*digits) ? NULL : skip_blanks(digits + (*digits == ','));
}

/* #EXWAVxx flags values file */
static bool read_extended_sound(parsed_chart *parsed, const header_line *header) {
    slot_record slot = {.kind = SLOT_SOUND, .id = header->id, .value_count = SOUND_VALUE_COUNT};
    size_t flag_count = strspn(header->value, "pvfPVF");
    if (!is_blank(header->value[flag_count])) {
        return read_slot(parsed, header);
    }
    const char *at = skip_blanks(header->value + flag_count);
    for (size_t i = 0; i < flag_count; i++) {
        char flag = ascii_upper(header->value[i]);
        at = take_integer(at, &slot.values[flag == 'P' ? SOUND_PAN : flag == 'V' ? SOUND_VOLUME : SOUND_RATE]);
    }
    return at && declare_file(parsed, slot, at);
}

/* #EXBMPxx a,r,g,b file */
static bool read_keyed_image(parsed_chart *parsed, const header_line *header) {
    slot_record slot = {.kind = SLOT_IMAGE, .id = header->id, .value_count = 1};
    const char *at = header->value;
    for (int i = 0; i < 4; i++) {
        int64_t part = 0;
        at = take_integer(at, &part);
        slot.values[0] = slot.values[0] << 8 | (part & 0xFF);
    }
    return at && declare_file(parsed, slot, at);
}

/* #BGAxx yy x1 y1 x2 y2 dx dy, or with `what` set, #@BGAxx yy x y w h dx dy */
static bool read_crop(parsed_chart *parsed, const header_line *header) {
    slot_record slot = {.kind = SLOT_CROP, .id = header->id, .file = BPK_NO_FILE, .value_count = CROP_VALUE_COUNT};
    bool is_short = is_blank(header->value[1]);
    slot.values[CROP_SOURCE] = (is_short ? digit_value(*header->value, parsed->records.id_base)
                                         : id_value(header->value, parsed->records.id_base));
    const char *at = header->value + 2 - is_short;
    at = slot.values[CROP_SOURCE] >= 0 && is_blank(*at) ? skip_blanks(at) : NULL;
    for (size_t i = CROP_X; i < CROP_VALUE_COUNT; i++) {
        at = take_integer(at, &slot.values[i]);
    }
    if (!header->what) {
        slot.values[CROP_WIDTH] -= slot.values[CROP_X];
        slot.values[CROP_HEIGHT] -= slot.values[CROP_Y];
    }
    if (at) {
        bpki_parsed_slot(parsed, slot, "");
    }
    return at != NULL;
}

typedef struct header_rule {
    const char *name;
    header_reader read;
    uint32_t what;
} header_rule;

static const header_rule rules_with_id[] = {
    {"WAV", read_slot, SLOT_SOUND},
    {"BMP", read_slot, SLOT_IMAGE},
    {"BPM", read_table_number, TABLE_BPM},
    {"EXBPM", read_table_number, TABLE_BPM},
    {"STOP", read_table_number, TABLE_STOP},
    {"SCROLL", read_table_number, TABLE_SCROLL},
    {"SPEED", read_table_number, TABLE_SPEED},
    {"EXWAV", read_extended_sound, SLOT_SOUND},
    {"EXBMP", read_keyed_image, SLOT_IMAGE},
    {"BGA", read_crop, false},
    {"@BGA", read_crop, true},
    {"TEXT", read_text, FIELD_NONE},
    {"SONG", read_text, FIELD_NONE},
    {"EXRANK", read_text, FIELD_NONE},
    {"ARGB", read_text, FIELD_NONE},
    {"SWBGA", read_text, FIELD_NONE},
    {"SEEK", read_text, FIELD_NONE},
    {"CHANGEOPTION", read_text, FIELD_NONE},
};

static const header_rule plain_rules[] = {
    {"TITLE", read_text, FIELD_TITLE},
    {"SUBTITLE", read_text, FIELD_SUBTITLE},
    {"ARTIST", read_text, FIELD_ARTIST},
    {"SUBARTIST", read_text, FIELD_SUBARTIST},
    {"GENRE", read_text, FIELD_GENRE},
    {"PLAYLEVEL", read_text, FIELD_LEVEL},
    {"COMMENT", read_text, FIELD_NONE},
    {"MAKER", read_text, FIELD_NONE},
    {"PLAYER", read_text, FIELD_NONE},
    {"BPM", read_number, FIELD_BPM},
    {"TOTAL", read_number, FIELD_TOTAL},
    {"RANK", read_number, FIELD_RANK},
    {"DEFEXRANK", read_number, FIELD_JUDGE_PERCENT},
    {"DIFFICULTY", read_number, FIELD_DIFFICULTY},
    {"VOLWAV", read_number, FIELD_VOLUME},
    {"LNTYPE", read_number, FIELD_LNTYPE},
    {"LNMODE", read_number, FIELD_LNMODE},
    {"LNOBJ", read_long_end, FIELD_LNOBJ},
    {"STP", read_pause, FIELD_NONE},
    {"STAGEFILE", read_file, FIELD_STAGE},
    {"BANNER", read_file, FIELD_BANNER},
    {"BACKBMP", read_file, FIELD_BACK},
    {"PREVIEW", read_file, FIELD_PREVIEW},
    {"VIDEOFILE", read_file, FIELD_NONE},
    {"MOVIE", read_file, FIELD_NONE},
    {"MIDIFILE", read_other_file, FIELD_NONE},
    {"CHARFILE", read_other_file, FIELD_NONE},
};

/* Returns NULL for an unknown header. Makes the key upper case, but for an id in base 62. */
static const header_rule *find_rule(char *key, uint32_t base, uint32_t *id) {
    const header_rule *found = NULL;
    size_t cased_length = strlen(key);
    for (size_t i = 0; i < COUNT_OF(rules_with_id) && !found; i++) {
        const char *rest = after_word(key, rules_with_id[i].name);
        if (rest && id_value(rest, base) >= 0 && !rest[2]) {
            found = &rules_with_id[i];
            *id = (uint32_t)id_value(rest, base);
            cased_length -= base == 62 ? 2 : 0;
        }
    }
    for (size_t i = 0; i < cased_length; i++) {
        key[i] = ascii_upper(key[i]);
    }
    for (size_t i = 0; i < COUNT_OF(plain_rules) && !found; i++) {
        found = strcmp(key, plain_rules[i].name) == 0 ? &plain_rules[i] : NULL;
    }
    return found;
}

void bpki_bms_header_line(parsed_chart *parsed, char *command) {
    char *end = command;
    while (*end && !is_separator(*end) && !is_blank(*end) && strncmp(end, WIDE_SPACE, 3) != 0) {
        end++;
    }
    header_line header = {.key = command, .value = skip_blanks(end + (*end == WIDE_SPACE[0] ? 3 : is_separator(*end)))};
    *end = '\0';
    const header_rule *rule = find_rule(command, parsed->records.id_base, &header.id);
    if (!rule) {
        read_text(parsed, &header);
        return;
    }
    header.what = rule->what;
    /* Editors write most headers whether or not they have a value, but timing that lacks one is a mistake. */
    bool needs_value = rule->read == read_table_number || (rule->read == read_number && rule->what == FIELD_BPM);
    if (*header.value ? !rule->read(parsed, &header) : needs_value) {
        NOTE_REPAIR(parsed, "#%s cannot be \"%.40s\", so the line is ignored", header.key, header.value);
    }
}
