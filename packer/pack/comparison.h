/* Holding a pack against the source that is about to take its place. */
#ifndef BPKI_COMPARISON_H
#define BPKI_COMPARISON_H

#include "packer/build/fingerprint.h"
#include "packer/song/base/table.h"

typedef struct pack_comparison {
    const song_source *source;
    song_source old; /* the pack, for reading its files */
    const song_reporter *reporter;
    lookup_table names;   /* the source's, with their numbers; those left out have none */
    lookup_table digests; /* of the source's files of the sizes in `digested_sizes` */
    lookup_table digested_sizes;
} pack_comparison;

/* The pack, which lies at `path`, stays the caller's. Close the comparison after a failure too. */
bpk_result bpki_comparison_open(pack_comparison *comparison, const song_source *source, bpk_pack *pack,
                                const char *path, const song_reporter *reporter, bpk_error *error);
void bpki_comparison_close(pack_comparison *comparison);

/* The source's file with the name of this one of the pack, or NULL. */
const source_file *bpki_namesake_of(const pack_comparison *comparison, bpk_file_id id);

/* Whether the source has a file of that name, be it one that its options leave out. */
bool bpki_source_has_name(const pack_comparison *comparison, bpk_file_id id);

/* Whether that namesake, or any file of the source, has its bytes. What the pack cannot give back is like no other. */
bpk_result bpki_namesake_is_equal(pack_comparison *comparison, bpk_file_id id, bool *is_equal, bpk_error *error);
bpk_result bpki_source_has_bytes(pack_comparison *comparison, bpk_file_id id, bool *has_them, bpk_error *error);

#endif
