#include "packer/cli/arguments.h"

#include "packer/cli/completion.h"
#include "packer/cli/console.h"
#include "packer/cli/help.h"
#include "packer/cli/options.h"
#include "packer/os/console.h"
#include "packer/song/os/files.h"

#include <getopt.h>
#include <stdarg.h>

/* In place of an exit status. */
#define GO_ON (-1)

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

static int next_option(int count, char **words) {
    struct option long_options[OPTION_RULE_COUNT + 1] = {0};
    for (size_t i = 0; i < OPTION_RULE_COUNT; i++) {
        long_options[i] = (struct option){option_rules[i].name, option_rules[i].value ? required_argument : no_argument,
                                          NULL, option_rules[i].code};
    }
    return getopt_long(count, words, ":o:j:rfqh", long_options, NULL);
}

/* Returns the exit status, or GO_ON. */
static int parse_options(int count, char **words, command_line *line) {
    for (int code; (code = next_option(count, words)) != -1;) {
        const option_rule *rule = option_rules;
        while (rule < option_rules + OPTION_RULE_COUNT && rule->code != code) {
            rule++;
        }
        if (rule == option_rules + OPTION_RULE_COUNT) {
            /* In the middle of a word like -xq, optind has not moved on. */
            const char letter[] = {'-', (char)optopt, '\0'}, *word = words[optind - 1];
            bool is_letter = optopt > 0 && optopt < FIRST_LONG_OPTION && !strchr(SHORT_OPTIONS, optopt);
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

static const command *find_command(const command *const *commands, const char *name) {
    while (*commands && strcmp((*commands)->name, name) != 0) {
        commands++;
    }
    return *commands;
}

static int take_operands(char **words, size_t count, command_line *line) {
    for (size_t i = 0; i < count; i++) {
        bool is_path = i == 0 || !line->command->takes_names;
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

static int parse_words(const command *const *commands, int count, char **words, command_line *line) {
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
    if (strcmp(first, "--completion") == 0) {
        if (count == 3 && print_completion(commands, words[2])) {
            return STATUS_OK;
        }
        print_diagnostic("bmspack", 0, "error", "--completion takes bash or zsh");
        return STATUS_USAGE;
    }
    const command *found = find_command(commands, first);
    int named = found != NULL;
    line->command = named ? found : commands[0];
    int status = parse_options(count - named, words + named, line);
    if (status == GO_ON) {
        status = take_operands(words + named + optind, (size_t)(count - named - optind), line);
    }
    return status == GO_ON ? check_line(line, named) : status;
}

bool parse_command_line(const command *const *commands, int count, char **words, command_line *line, int *status) {
    *line = empty_command_line();
    *status = parse_words(commands, count, words, line);
    return *status == GO_ON;
}

void free_command_line(command_line *line) {
    bpki_buffer_free(&line->operand_list);
    bpki_buffer_free(&line->excludes);
    bpki_buffer_free(&line->draws);
}
