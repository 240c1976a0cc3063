/* What a library's folders and archives would like their packs to be called. No two want the same, whatever the disk.
 */
#ifndef BPKI_PACK_NAMES_H
#define BPKI_PACK_NAMES_H

#include "packer/library/import/kinship.h"
#include "packer/library/sources_file.h"
#include "packer/os/valid_names.h"

typedef struct item_stems {
    name_rules rules;
    char **by_site; /* paths from the output; NULL for a site that is not taken */
    uint32_t count;
    lookup_table owners; /* from the disk's key for each stem, and for the folders above it, to its site */
} item_stems;

/* Free the stems after a failure too. */
bpk_result bpki_make_item_stems(item_stems *stems, const mapped_disk *disk, const char *output, bpk_error *error);
void bpki_item_stems_free(item_stems *stems);

/* The stem that a song would like, with `ending` after its item's part. Returns malloc's memory, or NULL. */
char *bpki_stem_of_song(const item_stems *stems, const library_song *song, const char *ending);

/* "song", "song~", "song~2" and so on, from 0. Returns malloc's memory, or NULL. */
char *bpki_numbered_stem(const char *stem, uint32_t number);

/* ---- Which pack is a song's. A pack keeps its name for as long as its source exists, and no other source takes it. */

typedef struct pack_names {
    const sources_file *record;
    item_stems stems;
    os_mutex mutex;
    lookup_table claimed; /* the keys of the stems that songs have been given in this run */
} pack_names;

/* `output` exists. Close the names after a failure too. */
bpk_result bpki_pack_names_open(pack_names *names, const sources_file *record, bpk_error *error);
void bpki_pack_names_close(pack_names *names);

/* These are safe from many threads, and give a stem in malloc's memory. */

/* Of the pack that the record has for this song at this place, with how the two are related; or NULL. */
bpk_result bpki_find_recorded_pack(pack_names *names, const library_song *place, incoming_song *song, char **stem,
                                   song_kinship *kinship, bpk_error *error);

/* For a song that has none such. */
bpk_result bpki_name_pack(pack_names *names, const library_song *place, incoming_song *song, char **stem,
                          bpk_error *error);

/* Whether a source below the root sees to the pack with this stem. */
bool bpki_has_source(const pack_names *names, const char *stem);

#endif
