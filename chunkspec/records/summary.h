/* The song summary: the second chunk of a pack that holds a song. */
#ifndef BPKI_SUMMARY_H
#define BPKI_SUMMARY_H

#include <bmspack/summary.h>

#include "chunkspec/records/head.h"

#define FINGERPRINT_SIZE 16u
#define MAX_DENSITY_SECONDS 3600u

typedef struct song_summary {
    bpk_summary song;                 /* first, so that the public pointer is also this one */
    uint8_t origin[FINGERPRINT_SIZE]; /* the fingerprint from before any file was added */
    bpk_chart_summary *charts;
    /* Versions before 1.2 drop these three whenever they rewrite a pack, and then all are zero. */
    uint32_t reading_revision; /* of the rules by which the files were read */
    bool lists_additions;      /* all of them, and not only the later ones */
    byte_cursor added_runs;    /* a var for each run of files: in turn those that were not added, and those that were */
    byte_cursor removed;       /* the files that were taken out; not written if there are none */
    memory_heap heap;
} song_summary;

/* Whether a pack of this size may hold the summary. */
bool bpki_summary_is_valid(const song_summary *summary, uint64_t pack_size);

/* Changing only the counts, sizes and fingerprints of the song, or a loudness, leaves the encoded size as it is. */
void bpki_summary_encode(byte_buffer *out, const song_summary *summary);

/* Gives a summary of no pack that owns its texts, to be closed as any other. */
bpk_result bpki_summary_copy(const song_summary *summary, bpk_summary **copy, bpk_error *error);

bpk_result bpki_summary_read(const pack_input *input, const pack_head *head, bpk_summary **summary, bpk_error *error);

/* `input` is not configured yet. */
bpk_result bpki_summary_open(pack_input input, const bpk_open_options *options, bpk_summary **summary,
                             bpk_error *error);

#endif
