/* An open song from the inside. */
#ifndef BPKI_REVIEW_H
#define BPKI_REVIEW_H

#include <bmspack/review.h>

#include "packer/input/archive.h"
#include "packer/song/open/lazy_pack.h"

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

/* Gives the source's own pack, or else opens it as bpk_song_open() does. The arguments are as in lazy_song. Closing
 * takes NULL too, and reports the findings that were held back. */
bpk_result bpki_review_open_pack(bpk_review *review, bpk_file_id only_chart, bool trusts_names, song_reporter *reporter,
                                 bpk_pack **pack, bpk_error *error);
void bpki_review_close_pack(bpk_review *review, bpk_pack *pack);

/* An archive is read in its own order, so its files are expanded ahead: those that `is_wanted` marks by their index, or
 * those that a chart has to choose among. For another source they do nothing. */
bpk_result bpki_review_fetch(bpk_review *review, const bool *is_wanted, bpk_error *error);
bpk_result bpki_review_fetch_rivals(bpk_review *review, const source_file *chart, bpk_error *error);

/* Finds the chart that a person means. Gives its index in the review's source, by the rules in bmspack/review.h. */
bpk_result bpki_find_chart(const bpk_review *review, const char *typed, bpk_file_id *file, bpk_error *error);

#endif
