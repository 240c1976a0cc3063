#include "packer/cli/help.h"

#include "packer/cli/options.h"

void print_overview(const command *const *commands, FILE *out) {
    (void)fputs("bmspack packs a BMS song into one file that games load quickly.\n\nUsage:\n"
                "  bmspack SOURCE [OPTION]...              the same as `bmspack pack`\n",
                out);
    for (const command *const *listed = commands; *listed; listed++) {
        char form[64];
        (void)snprintf(form, sizeof form, "%-7s %s", (*listed)->name, (*listed)->operands);
        (void)fprintf(out, "  bmspack %-31s %s\n", form, (*listed)->summary);
    }
    (void)fputs("\n`bmspack COMMAND --help` gives a command's options, and `bmspack --version` the version.\n"
                "`bmspack --completion bash` prints a script that completes commands and options; zsh has one too.\n"
                "The exit status is 0 on success (with or without warnings), 1 on failure, and 2 on wrong usage.\n",
                out);
}

static void print_option(const command *chosen, const option_rule *rule) {
    char letter[] = "   ", form[40];
    if (rule->code < FIRST_LONG_OPTION) {
        (void)snprintf(letter, sizeof letter, "-%c,", rule->code);
    }
    (void)snprintf(form, sizeof form, "%s --%s %s", letter, rule->name, rule->value ? rule->value : "");
    printf("  %-22s %s\n", form, option_help(chosen, rule));
}

void print_help(const command *chosen) {
    printf("Usage: bmspack %s %s [OPTION]...\n\n%s.\n%s\n\nOptions:\n", chosen->name, chosen->operands, chosen->summary,
           chosen->details);
    for (size_t i = 0; i < OPTION_RULE_COUNT; i++) {
        if (takes_option(chosen, &option_rules[i])) {
            print_option(chosen, &option_rules[i]);
        }
    }
}
