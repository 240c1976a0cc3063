/* What the packer has to say about a song. Repeats of one kind are counted, not printed. */
#ifndef BPKI_REPORT_H
#define BPKI_REPORT_H

#include <bmspack/packer.h>

#include "chunkspec/base/error.h"

typedef enum finding_kind {
    FINDING_REPAIR,      /* in a chart */
    FINDING_MISSING,     /* a file that a chart names */
    FINDING_UNDECODABLE, /* a sound, image or chart */
    FINDING_FILE,        /* a file that was mended, renamed or left out */
    /* Only a lister hears of these. */
    FINDING_CASE,
    FINDING_EXTENSION,
    FINDING_UNUSED,
    FINDING_KIND_COUNT
} finding_kind;

typedef struct finding {
    finding_kind kind;
    const char *file; /* its name in the song */
    uint32_t line;
    const char *message;
} finding;

typedef struct repeat_count {
    const char *key;
    finding_kind kind;
    uint64_t count;
    char first_hidden[160];
} repeat_count;

typedef struct song_reporter {
    const bpk_packer_options *options;
    const char *source; /* what a file's name is joined to in warnings */
    /* If set, takes every finding in place of options->warn, and only repairs are folded. */
    void (*list)(void *user, const finding *found);
    void *list_user;
    bool muted;
    uint64_t warning_count;
    repeat_count repeats[64];
    size_t repeat_count;
} song_reporter;

/* Findings with the same `format` are repeats. `file` is "" for the song as a whole. */
void bpki_report(song_reporter *reporter, finding_kind kind, const char *file, uint32_t line, const char *format, ...)
    BPKI_PRINTF(5, 6);

/* `what` is a string constant. */
void bpki_report_repair(song_reporter *reporter, const char *file, uint32_t line, const char *what);

/* Says how many repeats were held back: the repairs of the chart `file`, or for "" all the rest. */
void bpki_report_repeats(song_reporter *reporter, const char *file);

/* Fails with BPK_ERROR_SOURCE if the options are strict and there has been a warning. */
bpk_result bpki_require_no_warnings(const song_reporter *reporter, bpk_error *error);

/* Calls options->progress. Fails with BPK_ERROR_CANCELLED if that says to stop. */
bpk_result bpki_report_progress(const song_reporter *reporter, uint64_t done, uint64_t total, bpk_error *error);

/* Passes a result on. If it is a failure inside the pack at `path`, the error then names the pack, and its message the
 * chunk. */
bpk_result bpki_blame_pack(bpk_result result, const char *path, bpk_error *error);

#endif
