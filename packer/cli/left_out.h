/* The files that no pack holds, as a library run or `verify --against` finds them. */
#ifndef BPKI_CLI_LEFT_OUT_H
#define BPKI_CLI_LEFT_OUT_H

#include <bmspack/packer.h>

#include "chunkspec/base/buffer.h"
#include "packer/cli/json.h"

/* Zeroed, it is empty. */
typedef struct left_out_list {
    uint64_t count;
    byte_buffer texts; /* a path and a reason for each; to be freed */
} left_out_list;

void note_left_out(left_out_list *list, const bpk_finding *finding);

/* Notes a file that is left out, and prints any other finding. */
void note_or_print(left_out_list *list, const bpk_finding *finding);

/* Prints a line for each of the first `limit`, and says how many more there are. */
void print_left_out(const left_out_list *list, uint64_t limit);
void describe_left_out(json_writer *json, const char *key, const left_out_list *list);

#endif
