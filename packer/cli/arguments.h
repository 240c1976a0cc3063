/* The command line, parsed. */
#ifndef BPKI_ARGUMENTS_H
#define BPKI_ARGUMENTS_H

#include <bmspack/chart.h>
#include <bmspack/packer.h>

#include "chunkspec/base/buffer.h"

enum exit_status { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

typedef struct command_line {
    const struct command *command;
    char **operands;
    size_t operand_count;
    const char *output;
    bpk_packer_options packer;
    bpk_chart_options chart;
    byte_buffer excludes, draws; /* what those two point into */
    uint64_t seed;
    double start_seconds, length_seconds; /* a length of 0 is all the rest */
    uint32_t sample_rate;
    bool json, quiet, recursive, raw, decode, background_only;
} command_line;

typedef struct command {
    const char *name, *operands, *summary, *details;
    const char *options;        /* the long names of those that it takes, between blanks */
    const char *output, *force; /* what -o and -f mean to it */
    size_t min_operands, max_operands;
    int (*run)(command_line *line);
} command;

/* Returns true if the command is to run, and else sets the exit status after printing help or an error. */
bool parse_command_line(int count, char **words, command_line *line, int *status);

/* Prints the mistake and a hint, and returns STATUS_USAGE. */
int usage_error(const command_line *line, const char *format, ...) BPKI_PRINTF(2, 3);

/* Ends with one whose name is NULL. */
extern const command commands[];

int run_pack(command_line *line);
int run_library(command_line *line);
int run_add(command_line *line);
int run_unpack(command_line *line);
int run_check(command_line *line);
int run_info(command_line *line);
int run_list(command_line *line);
int run_chart(command_line *line);
int run_extract(command_line *line);
int run_verify(command_line *line);
int run_render(command_line *line);
int run_plot(command_line *line);

#endif
