/* An open song from the inside. */
#ifndef BPKI_REVIEW_H
#define BPKI_REVIEW_H

#include <bmspack/review.h>

#include "packer/charts/compile.h"
#include "packer/source/archive.h"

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

/* Compiles a chart of the review's song, or one outside it, and builds it with the caller's draws. `flags` are those of
 * bpk_review_load_chart(). Free `compiled` after a failure too. */
bpk_result bpki_review_compile(bpk_review *review, const source_file *file, const bpk_chart_options *options,
                               uint32_t flags, compiled_chart *compiled, bpk_chart **chart, bpk_error *error);

/* A source of those files that `is_wanted` marks by their index. It borrows them, so free only its `files`. */
song_source bpki_review_part(const bpk_review *review, const bool *is_wanted);

/* Makes those files readable. */
bpk_result bpki_review_fetch(bpk_review *review, const bool *is_wanted, bpk_error *error);

#endif
