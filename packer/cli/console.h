/* What the command prints for people. Text from a song never reaches the terminal with its control characters. */
#ifndef BPKI_CONSOLE_H
#define BPKI_CONSOLE_H

#include <bmspack/packer.h>

#include <stdio.h>

typedef struct short_text {
    char text[32];
} short_text;

/* "1.2 MB", and "2:05". */
short_text format_size(uint64_t bytes);
short_text format_duration(double seconds);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static inline const char *profile_name(bpk_profile profile) {
    return profile == BPK_PROFILE_INSTANT ? "instant" : "compact";
}

static inline const char *layout_name(bpk_layout layout) {
    return layout == BPK_LAYOUT_LINEAR ? "linear" : "nested";
}

/* Reads one character, and returns its size in bytes. A byte that is not UTF-8 is one character of -1. */
size_t next_character(const char *text, int32_t *character);

void print_escaped(FILE *out, const char *text);

/* file[:line]: severity: message */
void print_finding(FILE *out, const char *file, uint32_t line, const char *severity, const char *message);
void print_diagnostic(const char *file, uint32_t line, const char *severity, const char *message);

/* Both return the exit status for a failure. The second is for a failure inside the pack at `path`. */
int print_error(const bpk_error *error);
int print_pack_error(const char *path, bpk_error *error);

/* Makes the options print warnings, show progress on a terminal unless `quiet`, and stop at Ctrl-C. Progress is in
 * bytes, or with a `unit` in that many things. */
void watch_work(bpk_packer_options *options, bool quiet, const char *unit);
void clear_progress(void);

/* After the clean-up, ends the process by the signal that interrupted it, so that a calling script stops too. */
void end_if_interrupted(void);

#endif
