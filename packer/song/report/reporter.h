/* Findings and progress, on their way to the caller. Repeats of one kind are counted, and not all passed on. */
#ifndef BPKI_REPORTER_H
#define BPKI_REPORTER_H

#include <bmspack/finding.h>

#include "chunkspec/base/error.h"

/* Either callback may be NULL. */
typedef struct song_listener {
    void (*hear)(void *user, const bpk_finding *finding);
    bool (*progress)(void *user, uint64_t done, uint64_t total);
    void *user;
} song_listener;

void bpki_pass_finding(song_listener listener, const bpk_finding *finding);

/* Fails with BPK_ERROR_CANCELLED, naming `subject`, if the listener says to stop. */
bpk_result bpki_pass_progress(song_listener listener, const char *subject, uint64_t done, uint64_t total,
                              bpk_error *error);

typedef struct repeat_count {
    const char *key;
    bpk_finding_kind kind;
    uint64_t count;
    char first_hidden[160];
} repeat_count;

typedef struct song_reporter {
    song_listener listener;
    const char *source;
    bpk_hint full_list; /* what lists the findings that are held back, if a check does not */
    bool tells_all;     /* also of what only a check reports, and it holds back nothing but repairs */
    bool is_endless;    /* it is never asked for its repeats, so it too holds back nothing but repairs */
    bool muted;         /* for good: to say nothing for a while, pass a silent_reporter() */
    bool accounts;      /* for each file that goes into no pack */
    uint64_t warning_count;
    repeat_count repeats[64];
    size_t repeat_count;
} song_reporter;

/* One that passes on progress, and no finding. */
static inline song_reporter silent_reporter(const song_reporter *model) {
    return (song_reporter){.listener = model->listener, .source = model->source, .muted = true};
}

/* Findings with the same `format` are repeats. `file` is "" for the song as a whole. */
void bpki_report_hinting(song_reporter *reporter, bpk_hint hint, bpk_finding_kind kind, const char *file, uint32_t line,
                         const char *format, ...) BPKI_PRINTF(6, 7);
#define bpki_report(reporter, ...) bpki_report_hinting(reporter, BPK_HINT_NONE, __VA_ARGS__)

/* `what` is a string constant. */
void bpki_report_repair(song_reporter *reporter, const char *file, uint32_t line, const char *what);

#define LEFT_OUT_BY_OPTIONS "an option leaves it out"
#define LEFT_OUT_AS_HIDDEN "it is hidden"
#define LEFT_OUT_AS_OURS "it is one of bmspack's own files"

static inline bpk_finding left_out_finding(const char *source, const char *file, const char *reason) {
    return (bpk_finding){.source = source, .file = file, .message = reason, .count = 1, .kind = BPK_FINDING_LEFT_OUT};
}

/* Notes that the file, or for "" the whole source, goes into no pack. That is no warning. */
void bpki_report_left_out(const song_reporter *reporter, const char *file, const char *reason);

/* Says how many repeats were held back: the repairs of the chart `file`, or for "" all the rest. */
void bpki_report_repeats(song_reporter *reporter, const char *file);

static inline bpk_result report_progress(const song_reporter *reporter, uint64_t done, uint64_t total,
                                         bpk_error *error) {
    return bpki_pass_progress(reporter->listener, reporter->source, done, total, error);
}

/* For work whose size is not known yet. */
static inline bpk_result check_for_cancel(const song_reporter *reporter, bpk_error *error) {
    return report_progress(reporter, 0, 0, error);
}

#endif
