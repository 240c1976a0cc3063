#include "packer/cli/options.h"

#include "packer/cli/console.h"
#include "packer/song/base/text.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>

static bool set_switch(const option_rule *rule, const char *value, void *is_on) {
    (void)rule, (void)value;
    *(bool *)is_on = true;
    return true;
}

static bool set_flag(const option_rule *rule, const char *value, void *flags) {
    (void)value;
    *(uint32_t *)flags |= rule->flag;
    return true;
}

static bool parse_encoding(const option_rule *rule, const char *value, void *encoding) {
    (void)rule;
    *(const char **)encoding = value;
    return bpk_packer_knows_encoding(value);
}

static bool add_word(const option_rule *rule, const char *value, void *words) {
    (void)rule;
    ARRAY_ADD(*(word_list *)words, value);
    return true;
}

static bool parse_profile(const option_rule *rule, const char *value, void *field) {
    (void)rule;
    bpk_profile *profile = field;
    *profile = strcmp(value, "instant") == 0 ? BPK_PROFILE_INSTANT : BPK_PROFILE_COMPACT;
    return strcmp(value, profile_name(*profile)) == 0;
}

static bool parse_layout(const option_rule *rule, const char *value, void *field) {
    (void)rule;
    bpk_layout *layout = field;
    *layout = strcmp(value, "linear") == 0 ? BPK_LAYOUT_LINEAR : BPK_LAYOUT_NESTED;
    return strcmp(value, layout_name(*layout)) == 0;
}

/* Returns where the number ends, or NULL if there is none in this range. */
static const char *read_whole(const char *text, uint64_t min, uint64_t max, uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return is_digit(*text) && errno == 0 && *number >= min && *number <= max ? end : NULL;
}

static bool parse_count(const option_rule *rule, const char *value, void *count) {
    uint64_t number;
    const char *end = read_whole(value, rule->min, rule->max, &number);
    *(uint32_t *)count = (uint32_t)number;
    return end && !*end;
}

static bool parse_mode(const option_rule *rule, const char *value, void *mode) {
    static const bpk_mode modes[] = {BPK_MODE_5K,  BPK_MODE_7K,  BPK_MODE_9K, BPK_MODE_10K,
                                     BPK_MODE_14K, BPK_MODE_24K, BPK_MODE_48K};
    (void)rule;
    uint64_t keys;
    const char *end = read_whole(value, 0, UINT32_MAX, &keys);
    for (size_t i = 0; end && (!*end || equals_in_any_case(end, "k")) && i < COUNT_OF(modes); i++) {
        if (keys == modes[i]) {
            *(bpk_mode *)mode = modes[i];
            return true;
        }
    }
    return false;
}

static bool parse_text(const option_rule *rule, const char *value, void *text) {
    (void)rule;
    *(const char **)text = value;
    return *value != '\0';
}

static bool parse_seed(const option_rule *rule, const char *value, void *field) {
    (void)rule;
    optional_number *seed = field;
    const char *end = read_whole(value, 0, UINT64_MAX, &seed->value);
    seed->is_given = true;
    return end && !*end;
}

static bool parse_draws(const option_rule *rule, const char *value, void *field) {
    (void)rule;
    number_list *draws = field;
    draws->count = 0;
    for (const char *next = value;;) {
        uint64_t draw;
        const char *end = read_whole(next, 0, UINT32_MAX, &draw);
        if (!end) {
            return false;
        }
        ARRAY_ADD(*draws, (uint32_t)draw);
        if (*end != ',') {
            return !*end;
        }
        next = end + 1;
    }
}

/* Gives microseconds, or -1. To the library 0 means the default, so no other time is rounded to it. */
static int64_t read_seconds(const char *text) {
    double seconds;
    const char *end = bpki_parse_number(text, &seconds);
    if (!end || *end || seconds < 0 || seconds >= 1e9) {
        return -1;
    }
    return seconds > 0 ? llround(fmax(seconds * 1e6, 1)) : 0;
}

static bool parse_start(const option_rule *rule, const char *value, void *start) {
    (void)rule;
    int64_t time_us = read_seconds(value);
    *(optional_number *)start = (optional_number){(uint64_t)time_us, true};
    return time_us >= 0;
}

static bool parse_length(const option_rule *rule, const char *value, void *length_us) {
    (void)rule;
    *(int64_t *)length_us = read_seconds(value);
    return *(int64_t *)length_us > 0;
}

#define INTO(parser, field) .parse = (parser), .target = offsetof(command_line, field)
#define SWITCH(field) INTO(set_switch, field)
#define FLAG(bit) INTO(set_flag, packer.flags), .flag = (bit)
#define PATH(field) INTO(parse_text, field), .accepts = "a path", .takes_a_path = true

const option_rule option_rules[] = {
    {"output", "PATH", PATH(output), .letter = 'o'},
    {"profile", "NAME", INTO(parse_profile, packer.profile),
     .help = "compact (default): small and lossless; instant: decoded, for a game's cache",
     .accepts = "compact or instant", .choices = "compact instant"},
    {"layout", "NAME", INTO(parse_layout, packer.layout),
     .help = "nested (default), or linear: every chunk at the top level", .accepts = "nested or linear",
     .choices = "nested linear"},
    {"recursive", SWITCH(recursive), .help = "take every song below the folder", .letter = 'r'},
    {"quick", FLAG(BPK_PACKER_QUICK),
     .help = "with --recursive, skip a song whose names, sizes and dates are as last time"},
    {"exclude", "GLOB", INTO(add_word, excludes),
     .help = "leave out the files or folders that match, in any case; may be repeated"},
    {"used-only", FLAG(BPK_PACKER_USED_ONLY), .help = "leave out the files that no chart names"},
    {"hidden", FLAG(BPK_PACKER_HIDDEN), .help = "take in hidden files and folders, such as .git"},
    {"loudness", FLAG(BPK_PACKER_LOUDNESS),
     .help = "measure each chart's loudness, so that a game can level songs; slower"},
    {"encoding", "NAME", INTO(parse_encoding, packer.encoding),
     .help = "read charts and names as cp932, cp949, utf-8... (default: detect)",
     .accepts = "an encoding that iconv knows, such as cp932, cp949 or utf-8", .choices = "cp932 cp949 utf-8"},
    {"strict", FLAG(BPK_PACKER_STRICT), .help = "fail on any warning"},
    {"pedantic", SWITCH(pedantic), .help = "fail on advice too"},
    {"no-backup", FLAG(BPK_PACKER_NO_BACKUP), .help = "keep nothing of what the pack loses in its history"},
    {"preview", SWITCH(preview), .help = "write the excerpt that a song list plays, faded and levelled"},
    {"start", "SECONDS", INTO(parse_start, start_us), .help = "where the excerpt starts (default: 0)",
     .accepts = "a number of seconds, 0 or more"},
    {"length", "SECONDS", INTO(parse_length, render.length_us), .help = "how long it is (default: to the end)",
     .accepts = "a number of seconds above 0"},
    {"rate", "HZ", INTO(parse_count, render.sample_rate), .help = "the sample rate (default: 44100)",
     .accepts = "a whole number from 1000 to 1000000", .min = 1000, .max = 1000000},
    {"background-only", SWITCH(background_only), .help = "play only the background track, without the notes"},
    {"random", "V,V,...", INTO(parse_draws, draws), .help = "the #RANDOM draws in order; the last repeats (default: 1)",
     .accepts = "whole numbers between commas"},
    {"seed", "N", INTO(parse_seed, seed), .help = "draw them from this seed", .accepts = "a whole number"},
    {"raw", SWITCH(raw), .help = "write decoded s16le frames, or top-down RGBA8 pixels"},
    {"decode", FLAG(BPK_PACKER_DECODE), .help = "also decode every sound and image, and build every chart"},
    {"restore", FLAG(BPK_PACKER_RESTORE), .help = "also rebuild every original file"},
    {"restore", "N", INTO(parse_count, version), .help = "make the pack hold the files of version N again",
     .accepts = "the number of a version", .key = "restore-version", .min = 1, .max = UINT32_MAX},
    {"clear", SWITCH(clear), .help = "delete the history for good"},
    {"undo", SWITCH(undo), .help = "take the agent out of the launchers, and delete it"},
    {"against", "ROOT", PATH(against), .help = "prove that the packs hold every file below ROOT, byte for byte"},
    {"zip", FLAG(BPK_PACKER_ZIP), .help = "write a zip with UTF-8 names, in place of a folder"},
    {"dry-run", FLAG(BPK_PACKER_DRY_RUN), .help = "say what would be done, and write nothing"},
    {"mode", "KEYS", INTO(parse_mode, mode), .help = "list only the charts for that many keys",
     .accepts = "5k, 7k, 9k, 10k, 14k, 24k or 48k", .choices = "5k 7k 9k 10k 14k 24k 48k"},
    {"level", "LEVEL", INTO(parse_text, level),
     .help = "list only the charts of that level, or in a range such as 10-12",
     .accepts = "a level, or a range such as 10-12"},
    {"table", "FILE", PATH(table), .help = "show which entries of a difficulty table's data file the library has"},
    {"missing", SWITCH(missing), .help = "with --table, list only the entries that it lacks, with their addresses"},
    {"duplicates", SWITCH(duplicates), .help = "group the packs that hold the same charts"},
    {"foreground", SWITCH(foreground), .help = "keep running and print what goes wrong; Ctrl-C unmounts"},
    {"jobs", "N", INTO(parse_count, packer.threads), .help = "use N threads (default: one for each core)",
     .accepts = "a whole number, 1 or more", .min = 1, .max = UINT32_MAX, .letter = 'j'},
    {"force", SWITCH(force), .help = "replace a file that is not an earlier output of bmspack", .letter = 'f'},
    {"json", SWITCH(json), .help = "print the report as JSON"},
    {"quiet", SWITCH(quiet), .help = "print only warnings and errors", .letter = 'q'},
    {"help", .help = "show this help", .letter = 'h'},
    {0},
};

bool takes_option(const command *chosen, const option_rule *rule) {
    char word[32];
    (void)snprintf(word, sizeof word, " %s ", rule->key ? rule->key : rule->name);
    return rule->letter == 'h' || strstr(chosen->options, word);
}

const char *option_help(const command *chosen, const option_rule *rule) {
    for (size_t i = 0; i < COUNT_OF(chosen->own_help) && chosen->own_help[i].option; i++) {
        if (strcmp(chosen->own_help[i].option, rule->name) == 0) {
            return chosen->own_help[i].help;
        }
    }
    assert(rule->help);
    return rule->help;
}

bool is_repeatable(const option_rule *rule) {
    return rule->parse == add_word;
}

int usage_error(const command_line *line, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_diagnostic("bmspack", 0, "error", message);
    (void)fprintf(stderr,
                  "Usage: bmspack %s %s [OPTION]...\nSee `bmspack %s --help`, or `bmspack --help` for all commands.\n",
                  line->command->name, line->command->operands, line->command->name);
    return STATUS_USAGE;
}

/* What getopt gives for a rule's long name is its index past this, so that it is no letter. */
#define FIRST_LONG_CODE 256

typedef struct getopt_tables {
    char letters[2 * COUNT_OF(option_rules)];
    struct option names[COUNT_OF(option_rules)];
} getopt_tables;

static bool takes_a_namesake(const command *chosen, const option_rule *rule) {
    for (const option_rule *other = option_rules; other->name; other++) {
        if (other != rule && strcmp(other->name, rule->name) == 0 && takes_option(chosen, other)) {
            return true;
        }
    }
    return false;
}

/* Other commands' options are there too, so that the error can say that this one does not take them. */
static getopt_tables tables_for(const command *chosen) {
    getopt_tables tables = {.letters = ":"};
    char *letter = tables.letters + 1;
    struct option *name = tables.names;
    for (const option_rule *rule = option_rules; rule->name; rule++) {
        if (takes_a_namesake(chosen, rule)) {
            continue;
        }
        int code = FIRST_LONG_CODE + (int)(rule - option_rules);
        *name++ = (struct option){rule->name, rule->value ? required_argument : no_argument, NULL, code};
        if (rule->letter) {
            *letter++ = rule->letter;
        }
        if (rule->letter && rule->value) {
            *letter++ = ':';
        }
    }
    return tables;
}

/* NULL if the code stands for a mistake. */
static const option_rule *rule_of(int code) {
    for (const option_rule *rule = option_rules; rule->name; rule++) {
        if (code == FIRST_LONG_CODE + (rule - option_rules) || (rule->letter && code == rule->letter)) {
            return rule;
        }
    }
    return NULL;
}

static int refuse_word(const command_line *line, int code, const char *word) {
    if (code == ':') {
        return usage_error(line, "%s needs a value", word);
    }
    /* In the middle of a word like -xq, optind has not moved on. */
    const char letter[] = {'-', (char)optopt, '\0'};
    return usage_error(line, "there is no option %s", optopt > 0 && !rule_of(optopt) ? letter : word);
}

static int parse_options(int count, char **words, command_line *line) {
    const getopt_tables tables = tables_for(line->command);
    for (int code; (code = getopt_long(count, words, tables.letters, tables.names, NULL)) != -1;) {
        const option_rule *rule = rule_of(code);
        if (!rule) {
            return refuse_word(line, code, words[optind - 1]);
        }
        if (rule->letter == 'h') {
            return WANTS_HELP;
        }
        if (!takes_option(line->command, rule)) {
            return usage_error(line, "%s does not take --%s", line->command->name, rule->name);
        }
        if (!rule->parse(rule, optarg, (char *)line + rule->target)) {
            return usage_error(line, "--%s takes %s, not \"%s\"", rule->name, rule->accepts, optarg);
        }
    }
    return GO_ON;
}

int parse_arguments(int count, char **words, command_line *line) {
    int status = parse_options(count, words, line);
    if (status != GO_ON) {
        return status;
    }
    for (int i = optind; i < count; i++) {
        if (i == optind || !line->command->takes_names) {
            os_expand_wildcards(words[i], &line->words);
        } else {
            ARRAY_ADD(line->words, words[i]);
        }
    }
    if (line->words.failed || line->excludes.failed || line->draws.failed) {
        return print_out_of_memory();
    }
    line->operands = line->words.items;
    line->operand_count = line->words.count;
    line->packer.exclude = line->excludes.items;
    line->packer.exclude_count = line->excludes.count;
    line->chart.draws = line->draws.items;
    line->chart.draw_count = line->draws.count;
    line->chart.seed = line->seed.is_given ? &line->seed.value : NULL;
    return GO_ON;
}
