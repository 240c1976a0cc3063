#include "packer/cli/arguments.h"

#include "packer/base/number.h"
#include "packer/cli/console.h"
#include "packer/os/console.h"
#include "packer/os/files.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#define MIN_RENDER_RATE 1000u
#define MAX_RENDER_RATE 1000000u
/* In place of an exit status. */
#define GO_ON (-1)

enum option_code {
    OPTION_PROFILE = 256,
    OPTION_LAYOUT,
    OPTION_EXCLUDE,
    OPTION_USED_ONLY,
    OPTION_LOUDNESS,
    OPTION_ENCODING,
    OPTION_STRICT,
    OPTION_RANDOM,
    OPTION_SEED,
    OPTION_RAW,
    OPTION_DECODE,
    OPTION_RESTORE,
    OPTION_AGAINST,
    OPTION_NO_BACKUP,
    OPTION_START,
    OPTION_LENGTH,
    OPTION_RATE,
    OPTION_BACKGROUND_ONLY,
    OPTION_JSON
};

typedef struct option_rule {
    int code; /* the short option's letter, if it has one */
    const char *name, *value, *help;
    const char *accepts; /* for the complaint about another value */
} option_rule;

static const option_rule rules[] = {
    {'o', "output", "PATH", NULL, "a path"},
    {OPTION_PROFILE, "profile", "NAME", "compact (default): small and lossless; instant: decoded, for a game's cache",
     "compact or instant"},
    {OPTION_LAYOUT, "layout", "NAME", "nested (default), or linear: every chunk at the top level", "nested or linear"},
    {'r', "recursive", NULL, "pack every song below SOURCE", NULL},
    {OPTION_EXCLUDE, "exclude", "GLOB", "leave out the files or folders that match, in any case; may be repeated", ""},
    {OPTION_USED_ONLY, "used-only", NULL, "leave out the files that no chart names", NULL},
    {OPTION_LOUDNESS, "loudness", NULL, "measure each chart's loudness, so that a game can level songs; slower", NULL},
    {OPTION_ENCODING, "encoding", "NAME", "read charts and names as cp932, cp949, utf-8... (default: detect)",
     "an encoding that iconv knows, such as cp932, cp949 or utf-8"},
    {OPTION_STRICT, "strict", NULL, "fail on any warning", NULL},
    {OPTION_NO_BACKUP, "no-backup", NULL, "never keep the pack that is replaced as NAME.ck.old", NULL},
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
    {'j', "jobs", "N", "use N threads (default: one for each core)", "a whole number, 1 or more"},
    {'f', "force", NULL, NULL, NULL},
    {OPTION_JSON, "json", NULL, "print the report as JSON", NULL},
    {'q', "quiet", NULL, "print only warnings and errors", NULL},
    {'h', "help", NULL, "show this help", NULL},
};

static bool takes_option(const command *chosen, const option_rule *rule) {
    char word[32];
    (void)snprintf(word, sizeof word, " %s ", rule->name);
    return rule->code == 'h' || strstr(chosen->options, word);
}

static void print_overview(const command *commands, FILE *out) {
    (void)fputs("bmspack packs a BMS song into one file that games load quickly.\n\nUsage:\n"
                "  bmspack SOURCE [OPTION]...      the same as `bmspack pack`\n",
                out);
    for (const command *listed = commands; listed->name; listed++) {
        (void)fprintf(out, "  bmspack %-7s %-15s %s\n", listed->name, listed->operands, listed->summary);
    }
    (void)fputs("\n`bmspack COMMAND --help` gives a command's options, and `bmspack --version` the version.\n"
                "The exit status is 0 on success (with or without warnings), 1 on failure, and 2 on wrong usage.\n",
                out);
}

static void print_help(const command *chosen) {
    printf("Usage: bmspack %s %s [OPTION]...\n\n%s.\n%s\n\nOptions:\n", chosen->name, chosen->operands, chosen->summary,
           chosen->details);
    for (const option_rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        char form[40];
        (void)snprintf(form, sizeof form, "%c%c%c --%s %s", rule->code < 256 ? '-' : ' ',
                       rule->code < 256 ? rule->code : ' ', rule->code < 256 ? ',' : ' ', rule->name,
                       rule->value ? rule->value : "");
        if (takes_option(chosen, rule)) {
            printf("  %-22s %s\n", form, rule->help ? rule->help : rule->code == 'o' ? chosen->output : chosen->force);
        }
    }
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

/* Returns false if the value is not one that the option takes. */
static bool apply_value(command_line *line, int code, const char *value) {
    switch (code) {
    case 'o':
        line->output = value;
        return *value != '\0';
    case OPTION_AGAINST:
        line->against = value;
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
        {'f', BPK_PACKER_OVERWRITE},
        {OPTION_STRICT, BPK_PACKER_STRICT},
        {OPTION_USED_ONLY, BPK_PACKER_USED_ONLY},
        {OPTION_LOUDNESS, BPK_PACKER_LOUDNESS},
        {OPTION_DECODE, BPK_PACKER_DECODE},
        {OPTION_RESTORE, BPK_PACKER_RESTORE},
        {OPTION_NO_BACKUP, BPK_PACKER_NO_BACKUP},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].code == code) {
            return flags[i].flag;
        }
    }
    return 0;
}

static void apply_switch(command_line *line, int code) {
    line->packer.flags |= packer_flag_of(code);
    line->render.flags |= code == OPTION_BACKGROUND_ONLY ? BPK_RENDER_BACKGROUND_ONLY : 0;
    line->recursive |= code == 'r';
    line->quiet |= code == 'q';
    line->json |= code == OPTION_JSON;
    line->raw |= code == OPTION_RAW;
}

/* Returns the exit status, or GO_ON. */
static int parse_options(int count, char **words, command_line *line) {
    struct option long_options[COUNT_OF(rules) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        long_options[i] =
            (struct option){rules[i].name, rules[i].value ? required_argument : no_argument, NULL, rules[i].code};
    }
    for (int code; (code = getopt_long(count, words, ":o:j:rfqh", long_options, NULL)) != -1;) {
        const option_rule *rule = rules;
        while (rule < rules + COUNT_OF(rules) && rule->code != code) {
            rule++;
        }
        if (rule == rules + COUNT_OF(rules)) {
            /* In the middle of a word like -xq, optind has not moved on. */
            const char letter[] = {'-', (char)optopt, '\0'}, *word = words[optind - 1];
            bool is_letter = optopt > 0 && optopt < 256 && !strchr("ojrfqh", optopt);
            return code == ':' ? usage_error(line, "%s needs a value", word)
                               : usage_error(line, "there is no option %s", is_letter ? letter : word);
        }
        if (code == 'h') {
            print_help(line->command);
            return STATUS_OK;
        }
        if (!takes_option(line->command, rule)) {
            return usage_error(line, "%s does not take --%s", line->command->name, rule->name);
        }
        if (rule->value && !apply_value(line, code, optarg)) {
            return usage_error(line, "--%s takes %s, not \"%s\"", rule->name, rule->accepts, optarg);
        }
        apply_switch(line, code);
    }
    return GO_ON;
}

static const command *find_command(const command *commands, const char *name) {
    const command *found = commands;
    while (found->name && strcmp(found->name, name) != 0) {
        found++;
    }
    return found->name ? found : NULL;
}

static int take_operands(char **words, size_t count, command_line *line) {
    for (size_t i = 0; i < count; i++) {
        /* Where a command takes two at most, the second is a name in the song and no path. */
        bool is_path = i == 0 || line->command->max_operands != 2;
        if (is_path) {
            os_expand_wildcards(words[i], &line->operand_list);
        } else {
            put_bytes(&line->operand_list, &words[i], sizeof *words);
        }
    }
    if (line->operand_list.failed || line->excludes.failed || line->draws.failed) {
        print_diagnostic("bmspack", 0, "error", "out of memory");
        return STATUS_FAILED;
    }
    line->operands = ITEMS(line->operand_list, char *);
    line->operand_count = ITEM_COUNT(line->operand_list, char *);
    return GO_ON;
}

static int check_line(const command_line *line, bool names_command) {
    if (!names_command && line->operand_count > 1 && kind_at(line->operands[0]) == OS_NOTHING) {
        return usage_error(line, "there is no command \"%s\"", line->operands[0]);
    }
    if (line->operand_count < line->command->min_operands) {
        return usage_error(line, "too few arguments");
    }
    if (line->operand_count > line->command->max_operands) {
        return usage_error(line, "too many arguments");
    }
    return line->chart.draws && line->chart.seed ? usage_error(line, "give --random or --seed, not both") : GO_ON;
}

static int parse_words(const command *commands, int count, char **words, command_line *line) {
    const char *first = count > 1 ? words[1] : "";
    bool wants_help = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    if (wants_help && count > 2 && find_command(commands, words[2])) {
        print_help(find_command(commands, words[2]));
        return STATUS_OK;
    }
    if (count < 2 || wants_help) {
        print_overview(commands, wants_help ? stdout : stderr);
        return wants_help ? STATUS_OK : STATUS_USAGE;
    }
    if (strcmp(first, "--version") == 0) {
        printf("bmspack %s (format version %u)\n", bpk_version(), BPK_FORMAT_VERSION);
        return STATUS_OK;
    }
    int named = find_command(commands, first) != NULL;
    line->command = named ? find_command(commands, first) : &commands[0];
    int status = parse_options(count - named, words + named, line);
    if (status == GO_ON) {
        status = take_operands(words + named + optind, (size_t)(count - named - optind), line);
    }
    return status == GO_ON ? check_line(line, named) : status;
}

bool parse_command_line(const command *commands, int count, char **words, command_line *line, int *status) {
    *line = empty_command_line();
    *status = parse_words(commands, count, words, line);
    return *status == GO_ON;
}

void free_command_line(command_line *line) {
    bpki_buffer_free(&line->operand_list);
    bpki_buffer_free(&line->excludes);
    bpki_buffer_free(&line->draws);
}
