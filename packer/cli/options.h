/* The options of all commands: their names, their help, and what each sets. */
#ifndef BPKI_CLI_OPTIONS_H
#define BPKI_CLI_OPTIONS_H

#include "packer/cli/command.h"

/* An option that has a short form has that letter for its code. */
#define SHORT_OPTIONS "ojrfqh"
#define FIRST_LONG_OPTION 256

enum option_code {
    OPTION_PROFILE = FIRST_LONG_OPTION,
    OPTION_LAYOUT,
    OPTION_QUICK,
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
    OPTION_PEDANTIC,
    OPTION_PREVIEW,
    OPTION_ZIP,
    OPTION_DRY_RUN,
    OPTION_TABLE,
    OPTION_MISSING,
    OPTION_DUPLICATES,
    OPTION_FOREGROUND,
    OPTION_JSON,
    END_OF_OPTIONS
};

#define OPTION_RULE_COUNT (sizeof SHORT_OPTIONS - 1 + END_OF_OPTIONS - FIRST_LONG_OPTION)

typedef struct option_rule {
    int code;
    const char *name, *value, *help;
    const char *accepts; /* for the complaint about another value */
} option_rule;

/* In the order of the help. */
extern const option_rule option_rules[];

bool takes_option(const command *chosen, const option_rule *rule);

/* What the option means to this command. */
const char *option_help(const command *chosen, const option_rule *rule);

/* The values that a shell should offer, between blanks; "" for none, and NULL for the names of files. */
const char *option_choices(const option_rule *rule);

/* Returns false if the value is not one that the option takes. */
bool apply_value(command_line *line, int code, const char *value);
void apply_switch(command_line *line, int code);

#endif
