#include "packer/cli/help.h"

#include "packer/cli/options.h"

#include <string.h>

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
    if (rule->letter) {
        (void)snprintf(letter, sizeof letter, "-%c,", rule->letter);
    }
    (void)snprintf(form, sizeof form, "%s --%s %s", letter, rule->name, rule->value ? rule->value : "");
    printf("  %-22s %s\n", form, option_help(chosen, rule));
}

void print_help(const command *chosen) {
    printf("Usage: bmspack %s %s [OPTION]...\n\n%s.\n%s\n\nOptions:\n", chosen->name, chosen->operands, chosen->summary,
           chosen->details);
    for (const option_rule *rule = option_rules; rule->name; rule++) {
        if (takes_option(chosen, rule)) {
            print_option(chosen, rule);
        }
    }
}

static void print_bash_values(void) {
    printf("    case $previous in\n");
    for (const option_rule *rule = option_rules; rule->name; rule++) {
        if (!rule->value) {
            continue;
        }
        printf("    --%s", rule->name);
        if (rule->letter) {
            printf(" | -%c", rule->letter);
        }
        if (!rule->takes_a_path) {
            printf(") mapfile -t COMPREPLY < <(compgen -W '%s' -- \"$word\"); compopt +o default 2>/dev/null; return 0 "
                   ";;\n",
                   rule->choices ? rule->choices : "");
        } else {
            printf(") return 0 ;;\n");
        }
    }
    printf("    esac\n");
}

static void print_bash_options(const char *pattern, const command *chosen) {
    printf("    %s) options='", pattern);
    for (const option_rule *rule = option_rules; rule->name; rule++) {
        if (takes_option(chosen, rule)) {
            printf(" --%s", rule->name);
        }
    }
    printf("' ;;\n");
}

/* Where it offers nothing, bash falls back on the names of files. */
static void print_bash(const command *const *commands) {
    printf("_bmspack() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} options\n"
           "    COMPREPLY=()\n"
           "    [[ $word == = ]] && word=\n"
           "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n");
    print_bash_values();
    printf("    case ${COMP_WORDS[1]} in\n");
    for (const command *const *listed = commands + 1; *listed; listed++) {
        print_bash_options((*listed)->name, *listed);
    }
    print_bash_options("*", commands[0]);
    printf("    esac\n"
           "    if [[ $word == -* ]]; then\n"
           "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n"
           "    elif ((COMP_CWORD == 1)); then\n"
           "        mapfile -t COMPREPLY < <(compgen -f -W '");
    for (const command *const *listed = commands; *listed; listed++) {
        printf(" %s", (*listed)->name);
    }
    printf("' -- \"$word\")\n"
           "    fi\n"
           "}\n"
           "complete -o default -o filenames -F _bmspack bmspack\n");
}

/* Between single quotes, and in an option's brackets. */
static void print_for_zsh(const char *text) {
    for (; *text; text++) {
        if (*text == '\'') {
            printf("'\\''");
        } else {
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
        }
    }
}

static void print_zsh_option(const command *chosen, const option_rule *rule) {
    const char *equals = rule->value ? "=" : "";
    if (rule->letter) {
        printf("        '(-%c --%s)'{-%c%s,--%s%s}'[", rule->letter, rule->name, rule->letter, rule->value ? "+" : "",
               rule->name, equals);
    } else {
        printf("        '%s--%s%s[", is_repeatable(rule) ? "*" : "", rule->name, equals);
    }
    print_for_zsh(option_help(chosen, rule));
    printf("]");
    if (rule->value && !rule->takes_a_path) {
        printf(":%s:(%s)", rule->value, rule->choices ? rule->choices : "");
    } else if (rule->value) {
        printf(":%s:_files", rule->value);
    }
    printf("' \\\n");
}

static void print_zsh(const command *const *commands) {
    printf("#compdef bmspack\nlocal name=%s\nlocal -a choices=(\n", commands[0]->name);
    for (const command *const *listed = commands; *listed; listed++) {
        printf("    '%s:", (*listed)->name);
        print_for_zsh((*listed)->summary);
        printf("'\n");
    }
    printf(")\n"
           "if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then\n"
           "    _describe command choices\n"
           "    _files\n"
           "    return\n"
           "elif [[ -n ${(M)choices:#$words[2]:*} ]]; then\n"
           "    name=$words[2]\n"
           "    shift words\n"
           "    ((CURRENT--))\n"
           "fi\n"
           "case $name in\n");
    for (const command *const *listed = commands; *listed; listed++) {
        printf("%s)\n    _arguments -s -S \\\n", (*listed)->name);
        for (const option_rule *rule = option_rules; rule->name; rule++) {
            if (takes_option(*listed, rule)) {
                print_zsh_option(*listed, rule);
            }
        }
        printf("        '*:file:_files' ;;\n");
    }
    printf("esac\n");
}

bool print_completion(const command *const *commands, const char *shell) {
    if (strcmp(shell, "bash") == 0) {
        print_bash(commands);
    } else if (strcmp(shell, "zsh") == 0) {
        print_zsh(commands);
    } else {
        return false;
    }
    return true;
}
