/* A song's files, with what takes reading to find out about them: their digests, and what its charts say. Each
 * is found out once, when it is first asked for. Files may be added to the source meanwhile. */
#ifndef BPKI_SONG_FILES_H
#define BPKI_SONG_FILES_H

#include "chunkspec/base/array.h"
#include "packer/build/fingerprint.h"
#include "packer/song/base/path.h"
#include "packer/song/charts/compile.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/source/file_kinds.h"

/* What a chart's headers say of its song. The texts are search keys, cut to fit. */
typedef struct chart_traits {
    file_digest digest;
    char title[96];       /* its words, without what names the difficulty */
    char artist[64];      /* without whoever made only the chart */
    uint32_t whole_title; /* a checksum of that, with the subtitle */
    double bpm, main_bpm;
    int64_t length_us;
    chart_reach played; /* of the sounds that it really plays, unless it is a pack's; it has no names */
} chart_traits;

/* Returns false for lack of memory. */
bool bpki_traits_of_summary(const bpk_chart_summary *chart, chart_traits *traits);

/* The same for all the names that a player may take for one sound, in whatever folder. Returns malloc's memory, or
 * NULL. */
char *bpki_sound_key(const char *name);

typedef struct file_facts {
    file_digest digest;
    named_files named;
    chart_traits *traits; /* malloc's, or NULL */
    bool has_digest, has_named;
} file_facts;

/* Set the first two, and zero the rest. */
typedef struct song_files {
    song_source *source;
    song_listener listener; /* may cancel */
    ARRAY(file_facts) facts;
    name_index index;
    lookup_table names; /* each as it is and as its key */
    uint32_t indexed_count, named_count;
} song_files;

/* Leaves the source open. */
void bpki_song_files_close(song_files *files);

/* Both return NULL for lack of memory. What they give lasts until the source grows. */
file_facts *bpki_facts_of(song_files *files, uint32_t file);
name_index *bpki_index_of(song_files *files);

bpk_result bpki_digest_of(song_files *files, uint32_t file, file_digest *digest, bpk_error *error);

/* The names stay the files'. */
bpk_result bpki_named_by(song_files *files, uint32_t chart, named_files *named, bpk_error *error);

/* Fails with BPK_ERROR_SOURCE or _LIMIT for a chart that cannot be read. */
bpk_result bpki_traits_of(song_files *files, uint32_t chart, chart_traits *traits, bpk_error *error);

/* The same for any file, which is passed over unless it is a chart that can be read. */
bpk_result bpki_try_traits(song_files *files, uint32_t file, chart_traits *traits, bool *is_read, bpk_error *error);

/* Unless `is_named` is NULL, it has a flag for each file, which is set if a player may take that for one of the names.
 */
bpk_result bpki_reach_of(song_files *files, uint32_t chart, chart_reach *reach, bool *is_named, bpk_error *error);

static inline bool is_chart_at(const song_files *files, uint32_t file) {
    return bpki_is_chart_name(source_at(files->source, file)->name);
}

static inline bool is_sound_at(const song_files *files, uint32_t file) {
    const char *name = source_at(files->source, file)->name;
    return bpki_has_extension(name, bpki_sound_extensions) && !bpki_is_sidecar(name);
}

static inline uint32_t count_sounds(const song_files *files) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < source_count(files->source); i++) {
        count += is_sound_at(files, i);
    }
    return count;
}

/* ---- Holding the files of one song against another's. What is looked for is BPK_NO_FILE if there is none. */

/* In any case, but first as it is. */
bpk_result bpki_find_namesake(song_files *files, const char *name, uint32_t *namesake, bpk_error *error);

/* An instant pack's sound or image is equal to whatever would be stored as it is. */
bpk_result bpki_compare_bytes(song_files *files, uint32_t file, song_files *others, uint32_t other, bool *is_equal,
                              bpk_error *error);

/* Looks among `files` for the bytes of `other`. */
bpk_result bpki_find_bytes_of(song_files *files, song_files *others, uint32_t other, uint32_t *twin, bpk_error *error);

/* Appends a file of `from` under a name. With a `spool` it then lasts without `from`; and else it needs that open. */
bpk_result bpki_copy_file(song_files *to, song_files *from, uint32_t file, const char *name, os_file **spool,
                          bpk_error *error);

/* The same in place of a file, whose name it takes. */
bpk_result bpki_replace_file(song_files *to, uint32_t old, song_files *from, uint32_t file, bpk_error *error);

/* Appends a file that cannot be read, but of which all the facts are known. */
bpk_result bpki_remember_file(song_files *to, song_files *from, uint32_t file, bpk_error *error);

void bpki_drop_files_from(song_files *files, uint32_t first);

#endif
