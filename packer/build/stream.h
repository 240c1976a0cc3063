/* Videos and other plain files that are too large to hold go into a pack a block at a time. They come out the same as
 * if they had been held. */
#ifndef BPKI_STREAM_H
#define BPKI_STREAM_H

#include "chunkspec/records/file.h"
#include "packer/build/fingerprint.h"
#include "packer/song/open/plan.h"

#define NOT_STREAMED 0

/* Gives the type of chunk to stream the file as, or NOT_STREAMED. Safe from many threads. */
bpk_result bpki_choose_streamed_type(const song_source *source, const planned_file *planned, uint16_t *type,
                                     bpk_error *error);

/* Whether the file could be a copy of another, or another of it. */
bool bpki_has_twin_in_size(const song_source *source, const source_file *file);

typedef struct streamed_file {
    const song_source *source;
    const source_file *file;
    uint16_t type;
    file_record record; /* with its numbers and texts */
    const song_reporter *reporter;
    uint64_t bytes_done, bytes_total; /* of the song, before this file */
} streamed_file;

/* Writes the file's chunk, and gives the digest of what went into it. */
bpk_result bpki_stream_file(bpk_writer *writer, const streamed_file *streamed, file_digest *digest, bpk_error *error);

#endif
