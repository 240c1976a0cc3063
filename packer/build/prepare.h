/* Storing equal files once. The first file that is written with some bytes is their holder, and later ones refer to
 * it. */
#ifndef BPKI_PREPARE_H
#define BPKI_PREPARE_H

#include "packer/build/fingerprint.h"
#include "packer/build/models.h"
#include "packer/song/base/table.h"
#include "packer/song/media/stored_file.h"
#include "packer/song/open/plan.h"

#define NO_LATER_FORM UINT32_MAX

/* What a file is, as far as sharing goes. It has no padding, since its bytes are a table's key. */
typedef struct content_key {
    file_digest digest;
    uint32_t form; /* the type of its chunk; or before it has one, what it is expected to be */
    /* NO_LATER_FORM; or for a file that a later version stored, its holder in the source pack. Only those that shared
     * their data there do so again, or one's form would be lost and the other's unreadable. */
    uint32_t later_form;
} content_key;

typedef struct content_holders {
    lookup_table by_type;  /* this and the next are the writing thread's */
    lookup_table by_media; /* of sounds that may lend their blocks */
    /* The same bytes with the same expectation end up the same type, so a worker can skip them. */
    lookup_table by_expectation;
    os_mutex lock; /* guards by_expectation */
} content_holders;

void bpki_holders_init(content_holders *holders);
void bpki_holders_free(content_holders *holders);

/* For the writing thread: from now on, this key by expectation is known to have this holder. */
void bpki_holders_foretell(content_holders *holders, content_key key, uint32_t holder);

static inline bool holders_failed(const content_holders *holders) {
    return holders->by_type.failed || holders->by_media.failed || holders->by_expectation.failed;
}

/* ---- What a worker does for one file: all that does not depend on the files before it. */

typedef struct prepared_file {
    stored_file stored;
    chunk_payload chart_parts[PART_COUNT];
    file_digest digest;
    file_digest media_digest; /* of a re-coded Vorbis sound: of all that makes its samples */
    uint32_t later_form;      /* as in its content_key */
    byte_cursor copy_fields;  /* what a later version has added to its record, if that was a copy's */
    bool is_unreadable;       /* by this version, so it is carried over although it was to be stored anew */
    bool is_streamed;         /* so `stored` has only its type, and the writer reads the file */
    bool has_no_twin;         /* of a streamed file: no other has its size, so the digest can wait for the writer too */
    bpk_error fault;          /* why it is not the sound or image that it should be */
    uint32_t foreseen_holder; /* if it was not stored, being a copy of a file already written; else NOT_IN_TABLE */
} prepared_file;

/* For the writing thread. Of Oggs that differ only outside their packets, the first lends its blocks to the others. */
void bpki_holders_share_media(content_holders *holders, prepared_file *prepared);

/* Whether the file could be a sound or an image that is stored anew, and so has a say in the models. */
bpk_result bpki_may_use_model(const song_plan *plan, const planned_file *planned, bool *may, bpk_error *error);

/* Fills a zeroed file, which is to be freed after a failure too. Safe from many threads. */
bpk_result bpki_prepare_file(const song_plan *plan, const planned_file *planned, const song_models *models,
                             content_holders *holders, prepared_file *prepared, bpk_error *error);
void bpki_prepared_free(prepared_file *prepared);

#endif
