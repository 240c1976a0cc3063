/* Following the library's work: its findings, its progress, and Ctrl-C. */
#ifndef BPKI_CLI_WATCH_H
#define BPKI_CLI_WATCH_H

#include "packer/cli/command.h"
#include "packer/cli/json.h"

/* ---- Findings and failures that are kept for a report. */

typedef struct remark {
    char *path, *message;
    const char *label; /* "warning", the name of a rule, or "" */
    uint64_t count;
    uint32_t line;
} remark;

typedef ARRAY(remark) remark_list;

/* Takes over `path` and `message`, which are malloc's memory, or NULL for lack of it. */
void keep_remark(remark_list *list, remark kept);

/* Keeps a finding under the name of its file, or `with_source` under its whole path. */
void keep_finding(remark_list *list, const bpk_finding *finding, bool with_source);

/* Prints a line for each of the first `limit`, and says how many more there are. `source` stands for an empty path. */
void print_remarks(const remark_list *list, const char *source, size_t limit, const char *where_the_rest_is);

#define JSON_LISTS_THE_REST ", which --json lists"

/* An array of objects with a path and a message, under these keys. */
void describe_remarks(json_writer *json, const char *key, const remark_list *list, const char *path_key,
                      const char *message_key);

/* Empties the list, and passes `result` on unless memory ran out while the list was filled. */
bpk_result free_remarks(remark_list *list, bpk_result result, bpk_error *error);

/* ---- The work in hand. */

/* Makes the line's options print warnings, show progress on a terminal unless it is quiet, and stop at Ctrl-C. Progress
 * is in bytes, or with a `unit` in that many things. */
void watch_work(command_line *line, const char *unit);

/* After that, keeps the files that are left out. */
void watch_left_out(remark_list *left_out);

/* What it makes the options' `hear`, for a command that listens in. */
void print_heard(void *user, const bpk_finding *finding);

/* Wipes the progress, and returns how many warnings there have been, those that were held back included. */
uint64_t stop_watching(void);

#endif
