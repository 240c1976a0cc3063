/* Getting at what a command line names: packs, and songs and charts whether they are packed or not. Each function
 * prints its own errors, and those that return an int give the exit status. */
#ifndef BPKI_CLI_OPERANDS_H
#define BPKI_CLI_OPERANDS_H

#include <bmspack/review.h>

#include "packer/cli/command.h"

/* Calls `act` for the pack at `path`, or for a folder each pack below it, and goes on past failures. */
int for_each_pack(const char *path, int (*act)(void *user, const char *path), void *user);

/* Returns NULL on failure. */
bpk_pack *open_pack(const char *path);

#define CHART_OPERANDS_HELP                                                                                            \
    "SOURCE is a song's folder, archive or pack, or a chart file. NAME is any part of a chart's name that no other\n"  \
    "has; the default is the first chart that plays something.\n"

/* What a command needs of a chart. It hears only the warnings that bear on that. */
typedef enum chart_need { NEEDS_NOTES, NEEDS_FILE_NAMES, NEEDS_SOUNDS } chart_need;

bpk_packer_options review_options(const command_line *line, chart_need need);

typedef struct chosen_chart {
    bpk_review *review;
    const bpk_chart *chart;
    const bpk_chart_summary *summary;
} chosen_chart;

/* Opens the first operand and loads the second, or else the default chart, saying which. */
int with_chosen_chart(const command_line *line, chart_need need,
                      int (*act)(const command_line *line, const chosen_chart *chosen));

#endif
