/* What the command prints for people. Text from a song never reaches the terminal with its control characters. */
#ifndef BPKI_CONSOLE_H
#define BPKI_CONSOLE_H

#include <bmspack/packer.h>

#include "packer/song/base/text.h"

#include <stdio.h>

typedef struct short_text {
    char text[32];
} short_text;

/* "1.2 MB", and "2:05". */
short_text format_size(uint64_t bytes);
short_text format_duration(double seconds);

static inline const char *profile_name(bpk_profile profile) {
    return profile == BPK_PROFILE_INSTANT ? "instant" : "compact";
}

static inline const char *layout_name(bpk_layout layout) {
    return layout == BPK_LAYOUT_LINEAR ? "linear" : "nested";
}

/* Reads one character, and returns its size in bytes. A byte that is not UTF-8 is one character of -1. */
size_t next_character(const char *text, int32_t *character);

/* What the command adds to a message of the library, or "". */
const char *hint_words(bpk_hint hint);

typedef struct error_text {
    char text[sizeof(bpk_error)];
} error_text;

/* The error's message, with the words for its hint. */
error_text explain(const bpk_error *error);

void print_escaped(FILE *out, const char *text);

/* file[:line]: severity: message */
void print_finding(FILE *out, const char *file, uint32_t line, const char *severity, const char *message);
void print_diagnostic(const char *file, uint32_t line, const char *severity, const char *message);

/* These return the exit status for a failure. The second is for a failure inside the pack at `path`. */
int print_error(const bpk_error *error);
int print_pack_error(const char *path, bpk_error *error);
int print_out_of_memory(void);

/* Prints the error of a failure, and returns the exit status. */
int conclude(bpk_result result, const bpk_error *error);

/* The last line of a terminal, which the caller prints to standard error and the next diagnostic wipes. */
void start_status_line(void);
bool has_status_line(void);
void wipe_status_line(void);

#endif
