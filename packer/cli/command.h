/* A command, and its command line once that is parsed. */
#ifndef BPKI_COMMAND_H
#define BPKI_COMMAND_H

#include <bmspack/export.h>
#include <bmspack/packer.h>

#include "chunkspec/base/buffer.h"

enum exit_status { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

typedef struct command_line {
    const struct command *command;
    char **operands;
    size_t operand_count;
    const char *output, *against, *table;
    bpk_packer_options packer;
    bpk_chart_options chart;
    bpk_render_options render;
    byte_buffer operand_list, excludes, draws; /* what the fields above point into */
    uint64_t seed;
    bool has_start;
    bool force, json, quiet, recursive, raw, pedantic, preview, foreground, missing, duplicates;
} command_line;

static inline command_line empty_command_line(void) {
    return (command_line){.packer.struct_size = sizeof(bpk_packer_options),
                          .chart.struct_size = sizeof(bpk_chart_options),
                          .render.struct_size = sizeof(bpk_render_options)};
}

typedef struct command {
    const char *name, *operands, *summary, *details;
    const char *options;        /* the long names of those that it takes, between blanks */
    const char *output, *force; /* what -o and -f mean to it */
    const char *strict;         /* and --strict, if that is not the usual */
    size_t min_operands, max_operands;
    bool takes_names;               /* its operands after the first are no paths */
    int (*run)(command_line *line); /* returns the exit status */
} command;

#endif
