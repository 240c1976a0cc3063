/* A song's files, with what takes reading to find out about them: their digests, and the names that its charts give.
 * Each is found out once, when it is first asked for. Files may be added to the source meanwhile. */
#ifndef BPKI_SONG_FILES_H
#define BPKI_SONG_FILES_H

#include "packer/build/fingerprint.h"
#include "packer/song/base/array.h"
#include "packer/song/charts/compile.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/source/file_kinds.h"

typedef struct file_facts {
    file_digest digest;
    named_files named;
    bool has_digest, has_named;
} file_facts;

/* Set the first two, and zero the rest. */
typedef struct song_files {
    song_source *source;
    song_listener listener; /* may cancel */
    ARRAY(file_facts) facts;
    name_index index;
    uint32_t indexed_count;
} song_files;

/* Leaves the source open. */
void bpki_song_files_close(song_files *files);

/* Both return NULL for lack of memory. What they give lasts until the source grows. */
file_facts *bpki_facts_of(song_files *files, uint32_t file);
name_index *bpki_index_of(song_files *files);

bpk_result bpki_digest_of(song_files *files, uint32_t file, file_digest *digest, bpk_error *error);

/* The names stay the files'. */
bpk_result bpki_named_by(song_files *files, uint32_t chart, named_files *named, bpk_error *error);

/* ---- What a chart finds among them. */

/* Unless `is_named` is NULL, it has a flag for each file, which is set if a player may take that for one of the names.
 */
bpk_result bpki_reach_of(song_files *files, uint32_t chart, chart_reach *reach, bool *is_named, bpk_error *error);

static inline bool is_chart_at(const song_files *files, uint32_t file) {
    return bpki_is_chart_name(source_at(files->source, file)->name);
}

#endif
