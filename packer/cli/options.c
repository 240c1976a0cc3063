#include "packer/cli/options.h"

#include "packer/cli/console.h"
#include "packer/song/base/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define MIN_RENDER_RATE 1000u
#define MAX_RENDER_RATE 1000000u

const option_rule option_rules[] = {
    {'o', "output", "PATH", NULL, "a path"},
    {OPTION_PROFILE, "profile", "NAME", "compact (default): small and lossless; instant: decoded, for a game's cache",
     "compact or instant"},
    {OPTION_LAYOUT, "layout", "NAME", "nested (default), or linear: every chunk at the top level", "nested or linear"},
    {'r', "recursive", NULL, "take every song below the folder", NULL},
    {OPTION_QUICK, "quick", NULL, "with --recursive, skip a song whose names, sizes and dates are as last time", NULL},
    {OPTION_EXCLUDE, "exclude", "GLOB", "leave out the files or folders that match, in any case; may be repeated", ""},
    {OPTION_USED_ONLY, "used-only", NULL, "leave out the files that no chart names", NULL},
    {OPTION_LOUDNESS, "loudness", NULL, "measure each chart's loudness, so that a game can level songs; slower", NULL},
    {OPTION_ENCODING, "encoding", "NAME", "read charts and names as cp932, cp949, utf-8... (default: detect)",
     "an encoding that iconv knows, such as cp932, cp949 or utf-8"},
    {OPTION_STRICT, "strict", NULL, NULL, NULL},
    {OPTION_PEDANTIC, "pedantic", NULL, "fail on advice too", NULL},
    {OPTION_NO_BACKUP, "no-backup", NULL, "never keep the pack that is replaced as NAME.ck.old", NULL},
    {OPTION_PREVIEW, "preview", NULL, "write the excerpt that a song list plays, faded and levelled", NULL},
    {OPTION_START, "start", "SECONDS", "where the excerpt starts (default: 0)", "a number of seconds, 0 or more"},
    {OPTION_LENGTH, "length", "SECONDS", "how long it is (default: to the end)", "a number of seconds above 0"},
    {OPTION_RATE, "rate", "HZ", "the sample rate (default: 44100)", "a whole number from 1000 to 1000000"},
    {OPTION_BACKGROUND_ONLY, "background-only", NULL, "play only the background track, without the notes", NULL},
    {OPTION_RANDOM, "random", "V,V,...", "the #RANDOM draws in order; the last repeats (default: 1)",
     "whole numbers between commas"},
    {OPTION_SEED, "seed", "N", "draw them from this seed", "a whole number"},
    {OPTION_RAW, "raw", NULL, "write decoded s16le frames, or top-down RGBA8 pixels", NULL},
    {OPTION_DECODE, "decode", NULL, "also decode every sound and image, and build every chart", NULL},
    {OPTION_RESTORE, "restore", NULL, "also rebuild every original file", NULL},
    {OPTION_AGAINST, "against", "ROOT", "prove that the packs hold every file below ROOT, byte for byte", "a path"},
    {OPTION_ZIP, "zip", NULL, "write a zip with UTF-8 names, in place of a folder", NULL},
    {OPTION_DRY_RUN, "dry-run", NULL, "say what would be done, and write nothing", NULL},
    {OPTION_TABLE, "table", "FILE", "show which entries of a difficulty table's data file the library has", "a path"},
    {OPTION_MISSING, "missing", NULL, "with --table, list only the entries that it lacks, with their addresses", NULL},
    {OPTION_DUPLICATES, "duplicates", NULL, "group the packs that hold the same charts", NULL},
    {OPTION_FOREGROUND, "foreground", NULL, "keep running and print what goes wrong; Ctrl-C unmounts", NULL},
    {'j', "jobs", "N", "use N threads (default: one for each core)", "a whole number, 1 or more"},
    {'f', "force", NULL, NULL, NULL},
    {OPTION_JSON, "json", NULL, "print the report as JSON", NULL},
    {'q', "quiet", NULL, "print only warnings and errors", NULL},
    {'h', "help", NULL, "show this help", NULL},
};
_Static_assert(COUNT_OF(option_rules) == OPTION_RULE_COUNT, "each code has one rule");

bool takes_option(const command *chosen, const option_rule *rule) {
    char word[32];
    (void)snprintf(word, sizeof word, " %s ", rule->name);
    return rule->code == 'h' || strstr(chosen->options, word);
}

const char *option_help(const command *chosen, const option_rule *rule) {
    switch (rule->code) {
    case 'o':
        return chosen->output;
    case 'f':
        return chosen->force;
    case OPTION_STRICT:
        return chosen->strict ? chosen->strict : "fail on any warning";
    default:
        return rule->help;
    }
}

const char *option_choices(const option_rule *rule) {
    switch (rule->code) {
    case 'o':
    case OPTION_AGAINST:
    case OPTION_TABLE:
        return NULL;
    case OPTION_PROFILE:
        return "compact instant";
    case OPTION_LAYOUT:
        return "nested linear";
    case OPTION_ENCODING:
        return "cp932 cp949 utf-8";
    default:
        return "";
    }
}

/* Returns where the number ends, or NULL if there is none in this range. */
static const char *parse_whole(const char *text, uint64_t min, uint64_t max, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return is_digit(*text) && errno == 0 && *value >= min && *value <= max ? end : NULL;
}

static bool parse_count(const char *text, uint32_t min, uint32_t max, uint32_t *count) {
    uint64_t value;
    const char *end = parse_whole(text, min, max, &value);
    *count = (uint32_t)value;
    return end && !*end;
}

static bool parse_seconds(const char *text, int64_t *time_us) {
    double seconds;
    const char *end = bpki_parse_number(text, &seconds);
    if (!end || *end || seconds < 0 || seconds >= 1e9) {
        return false;
    }
    /* To the library 0 means the default, so no other time is rounded to it. */
    *time_us = seconds > 0 ? llround(fmax(seconds * 1e6, 1)) : 0;
    return true;
}

static bool parse_draws(const char *text, command_line *line) {
    line->draws.size = 0;
    do {
        uint64_t value;
        text = parse_whole(text, 0, UINT32_MAX, &value);
        put_bytes(&line->draws, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    } while (text && *text == ',' && text++);
    line->chart.draws = ITEMS(line->draws, uint32_t);
    line->chart.draw_count = ITEM_COUNT(line->draws, uint32_t);
    return text && !*text;
}

bool apply_value(command_line *line, int code, const char *value) {
    switch (code) {
    case 'o':
        line->output = value;
        return *value != '\0';
    case OPTION_AGAINST:
        line->against = value;
        return *value != '\0';
    case OPTION_TABLE:
        line->table = value;
        return *value != '\0';
    case 'j':
        return parse_count(value, 1, UINT32_MAX, &line->packer.threads);
    case OPTION_PROFILE:
        line->packer.profile = strcmp(value, "instant") == 0 ? BPK_PROFILE_INSTANT : BPK_PROFILE_COMPACT;
        return strcmp(value, profile_name(line->packer.profile)) == 0;
    case OPTION_LAYOUT:
        line->packer.layout = strcmp(value, "linear") == 0 ? BPK_LAYOUT_LINEAR : BPK_LAYOUT_NESTED;
        return strcmp(value, layout_name(line->packer.layout)) == 0;
    case OPTION_EXCLUDE:
        put_bytes(&line->excludes, &value, sizeof value);
        line->packer.exclude = ITEMS(line->excludes, const char *);
        line->packer.exclude_count = ITEM_COUNT(line->excludes, const char *);
        return true;
    case OPTION_ENCODING:
        line->packer.encoding = value;
        return bpk_packer_knows_encoding(value);
    case OPTION_RANDOM:
        return parse_draws(value, line);
    case OPTION_SEED:
        line->chart.seed = &line->seed;
        value = parse_whole(value, 0, UINT64_MAX, &line->seed);
        return value && !*value;
    case OPTION_START:
        line->has_start = true;
        return parse_seconds(value, &line->render.start_us);
    case OPTION_LENGTH:
        return parse_seconds(value, &line->render.length_us) && line->render.length_us > 0;
    default:
        return parse_count(value, MIN_RENDER_RATE, MAX_RENDER_RATE, &line->render.sample_rate);
    }
}

static uint32_t packer_flag_of(int code) {
    static const struct {
        int code;
        uint32_t flag;
    } flags[] = {
        {OPTION_STRICT, BPK_PACKER_STRICT},
        {OPTION_USED_ONLY, BPK_PACKER_USED_ONLY},
        {OPTION_LOUDNESS, BPK_PACKER_LOUDNESS},
        {OPTION_DECODE, BPK_PACKER_DECODE},
        {OPTION_QUICK, BPK_PACKER_QUICK},
        {OPTION_RESTORE, BPK_PACKER_RESTORE},
        {OPTION_NO_BACKUP, BPK_PACKER_NO_BACKUP},
        {OPTION_DRY_RUN, BPK_PACKER_DRY_RUN},
        {OPTION_ZIP, BPK_PACKER_ZIP},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].code == code) {
            return flags[i].flag;
        }
    }
    return 0;
}

void apply_switch(command_line *line, int code) {
    line->packer.flags |= packer_flag_of(code);
    line->render.flags |= code == OPTION_BACKGROUND_ONLY ? BPK_RENDER_BACKGROUND_ONLY : 0;
    line->recursive |= code == 'r';
    line->force |= code == 'f';
    line->quiet |= code == 'q';
    line->json |= code == OPTION_JSON;
    line->pedantic |= code == OPTION_PEDANTIC;
    line->preview |= code == OPTION_PREVIEW;
    line->raw |= code == OPTION_RAW;
    line->missing |= code == OPTION_MISSING;
    line->duplicates |= code == OPTION_DUPLICATES;
    line->foreground |= code == OPTION_FOREGROUND;
}
