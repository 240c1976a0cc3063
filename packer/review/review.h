/* An open song from the inside. */
#ifndef BPKI_REVIEW_H
#define BPKI_REVIEW_H

#include <bmspack/review.h>

#include "packer/input/archive.h"

struct bpk_review {
    bpk_packer_options options;
    char *path;   /* as it was given */
    char *folder; /* of the song, if `path` is a chart file */
    song_source source;
    song_archive archive; /* open if the source is one, whose files but the charts wait for bpki_review_fetch() */
    song_reporter reporter;
    bpk_file_id given_chart; /* in the source, if `path` is a chart file; else BPK_NO_FILE */
    /* What the latest calls have handed out. */
    bpk_chart_summary loaded;
    byte_buffer density;
    char *compared[2];
};

static inline bool is_archived(const bpk_review *review) {
    return review->source.spool != NULL;
}

/* A source of those files that `is_wanted` marks by their index. It borrows them, so free only its `files`. */
song_source bpki_review_part(const bpk_review *review, const bool *is_wanted);

/* Makes those files readable. */
bpk_result bpki_review_fetch(bpk_review *review, const bool *is_wanted, bpk_error *error);

/* Finds the chart that a person means. Gives its index in the review's source, by the rules in bmspack/review.h. */
bpk_result bpki_find_chart(const bpk_review *review, const char *typed, bpk_file_id *file, bpk_error *error);

#endif
