/* A command, and its command line once that is parsed. */
#ifndef BPKI_CLI_COMMAND_H
#define BPKI_CLI_COMMAND_H

#include <bmspack/export.h>
#include <bmspack/packer.h>

#include "chunkspec/base/error.h"
#include "packer/os/console.h"

enum exit_status { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

typedef ARRAY(uint32_t) number_list;

typedef struct optional_number {
    uint64_t value;
    bool is_given;
} optional_number;

typedef struct command_line {
    const struct command *command;
    word_list words; /* the operands, with wildcards expanded */
    const char *const *operands;
    size_t operand_count;

    /* What the options set. */
    const char *output, *against, *table, *level;
    bpk_mode mode;
    bpk_packer_options packer;
    bpk_chart_options chart;
    bpk_render_options render;
    word_list excludes;
    number_list draws;
    optional_number seed, start_us;
    uint32_t version;
    bool clear, undo, force, json, quiet, recursive, raw, pedantic, preview, background_only, foreground, missing,
        duplicates;
} command_line;

typedef struct command {
    const char *name, *operands, *summary, *details;
    const char *options; /* the keys of those that it takes, between blanks */
    struct {
        const char *option, *help;
    } own_help[4]; /* for the options that mean something particular to it */
    size_t min_operands, max_operands;
    bool takes_names;               /* its operands after the first are no paths */
    int (*run)(command_line *line); /* returns the exit status */
} command;

/* Each has a file in commands/, which has its help, calls the library and prints. */
extern const command pack_command, add_command, remove_command, history_command, unpack_command, mount_command,
    connect_command, serve_command, find_command, check_command, diff_command, info_command, list_command,
    chart_command, extract_command, verify_command, render_command, plot_command;

/* Packs each operand beside itself, or connects it if it is a game, as when it was dropped on the program. */
int pack_dropped(command_line *line);
int connect_game(command_line *line, const char *folder);

/* Prints the mistake and where the help is, and returns STATUS_USAGE. */
int usage_error(const command_line *line, const char *format, ...) BPKI_PRINTF(2, 3);

#endif
