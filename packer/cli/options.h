/* The options of all commands. Each is one row of a table, which the parser, the help and the completion read. */
#ifndef BPKI_CLI_OPTIONS_H
#define BPKI_CLI_OPTIONS_H

#include "packer/cli/command.h"

typedef struct option_rule {
    const char *name;
    const char *value; /* what the help calls it, or NULL if there is none */
    /* Sets the field of a command_line that lies at `target`. Returns false if it does not take the value. */
    bool (*parse)(const struct option_rule *rule, const char *value, void *field);
    size_t target;
    const char *help;    /* or NULL, if each command has its own */
    const char *accepts; /* for the complaint about another value */
    const char *choices; /* that a shell should offer, between blanks */
    const char *key;     /* by which commands list it; default: its name. Two rows with one name need one. */
    uint32_t flag, min, max;
    char letter;
    bool takes_a_path;
} option_rule;

/* In the order of the help. The last has no name. */
extern const option_rule option_rules[];

bool takes_option(const command *chosen, const option_rule *rule);

/* What the option means to this command. */
const char *option_help(const command *chosen, const option_rule *rule);

/* Whether it may be given again and again. */
bool is_repeatable(const option_rule *rule);

/* In place of an exit status. */
enum { GO_ON = -1, WANTS_HELP = -2 };

/* Takes the options and operands that follow words[0], for the line's command. Returns one of those, or the exit status
 * after printing an error. */
int parse_arguments(int count, char **words, command_line *line);

#endif
