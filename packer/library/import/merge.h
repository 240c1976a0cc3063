/* Bringing files into a song so that each chart which it has goes on playing and showing what it did. */
#ifndef BPKI_MERGE_H
#define BPKI_MERGE_H

#include "packer/library/song_files.h"

typedef enum merge_role {
    MERGE_NOT,
    MERGE_NAMED, /* a chart finds it by its name, so it can have no other */
    MERGE_OTHER  /* a chart, or a file that none names; it gives way to a namesake, as readme~2.txt */
} merge_role;

typedef struct merge_order {
    song_files *files;
    merge_role *roles;  /* for each of those */
    const char *folder; /* of the song, that they go into; "" or with a last '/' */
    bool is_whole;      /* they are a copy of the song, and so may give its charts the files that those miss */
    bool plays_its_own; /* their charts must not come to play the song's files in place of these */
    bool overwrites;    /* they replace their namesakes, whatever that changes */
    bool brings_back;   /* what has been removed from the song */
} merge_order;

typedef struct merge_outcome {
    uint32_t added_count;
    uint32_t removed_count; /* that stay out, and now have the role MERGE_NOT */
    uint32_t clash;         /* the file because of which none was added, or BPK_NO_FILE */
    bpk_error reason;
} merge_outcome;

/* Adds the files that the song lacks to the end of its source, which is good for as long as theirs is. */
bpk_result bpki_merge(song_files *song, const merge_order *order, song_reporter *reporter, merge_outcome *outcome,
                      bpk_error *error);

/* The same for all the files of another copy of the song. The order needs no roles and no folder. */
bpk_result bpki_merge_song(song_files *song, merge_order order, song_reporter *reporter, merge_outcome *outcome,
                           bpk_error *error);

#endif
