/* What a worker does for one file: all that does not depend on the files before it. */
#ifndef BPKI_PREPARE_H
#define BPKI_PREPARE_H

#include "packer/build/deduplicate.h"
#include "packer/build/plan.h"
#include "packer/codecs/stored_file.h"

typedef struct prepared_file {
    stored_file stored;
    chunk_payload chart_parts[PART_COUNT];
    file_digest digest;
    uint32_t later_form;      /* as in its content_key */
    byte_cursor copy_fields;  /* what a later version has added to its record, if that was a copy's */
    bool is_unreadable;       /* by this version, so it is carried over although it was to be stored anew */
    bool is_streamed;         /* so `stored` has only its type, and the writer reads the file */
    bool has_no_twin;         /* of a streamed file: no other has its size, so the digest can wait for the writer too */
    bpk_error fault;          /* why it is not the sound or image that it should be */
    uint32_t foreseen_holder; /* if it was not stored, being a copy of a file already written; else NOT_IN_TABLE */
} prepared_file;

/* Fills a zeroed file, which is to be freed after a failure too. Safe from many threads. */
bpk_result bpki_prepare_file(const song_plan *plan, const planned_file *planned, content_holders *holders,
                             prepared_file *prepared, bpk_error *error);
void bpki_prepared_free(prepared_file *prepared);

#endif
