/* A library while songs are taken into it. It is read from the packs' summaries alone, which is enough to name the few
 * packs that a song may be, and it learns of each change. In a dry run it remembers what would have been written. */
#ifndef BPKI_CATALOG_H
#define BPKI_CATALOG_H

#include "packer/library/import/kinship.h"
#include "packer/library/pack_list.h"

typedef struct catalog_entry {
    char *path; /* NULL until its song has a pack */
    bool is_on_disk, is_busy;
    /* The files that a dry run would have put in it, of which all is known that anyone will ask. */
    song_source foreseen_source;
    song_files foreseen;
} catalog_entry;

typedef ARRAY(catalog_entry *) entry_list;

typedef struct library_catalog {
    const char *library;
    entry_list entries;
    lookup_table keys; /* to the number of a chain */
    ARRAY(struct key_chain) chains;
    ARRAY(struct key_link) links;
    os_mutex lock; /* of all of it, while there are workers */
    os_condition has_released;
} library_catalog;

/* The library may be empty. Close the catalog after a failure too. */
bpk_result bpki_catalog_open(library_catalog *catalog, const char *library, const bpk_packer_options *options,
                             bpk_error *error);
void bpki_catalog_close(library_catalog *catalog);

/* Appends the packs that hold this very chart. */
void bpki_list_holders(library_catalog *catalog, const file_digest *chart, entry_list *holders);

/* ---- One thread's hold on the packs that a song may be. */

typedef struct song_claim {
    byte_buffer keys;
    entry_list relatives; /* the likeliest first */
    catalog_entry *own;   /* for a new pack */
} song_claim;

/* `place` is the path that its pack would like. Release the claim after a failure too. */
bpk_result bpki_prepare_claim(song_claim *claim, incoming_song *song, const char *place, bpk_error *error);

/* Waits until no other thread has one of the relatives. */
bpk_result bpki_claim(library_catalog *catalog, song_claim *claim, bpk_error *error);

/* `home` is the entry that now has the song, or NULL. */
void bpki_release_claim(library_catalog *catalog, song_claim *claim, catalog_entry *home);

/* ---- An entry's song. */

/* Is given the song as it is now. It may add files to its source. */
typedef bpk_result (*song_visitor)(song_files *song, song_reporter *reporter, void *user, bpk_error *error);

/* What it adds is forgotten. */
bpk_result bpki_look_at_song(catalog_entry *entry, const bpk_packer_options *options, song_visitor visit, void *user,
                             bpk_error *error);

/* What it adds is written. */
bpk_result bpki_change_song(catalog_entry *entry, const bpk_packer_options *options, song_visitor visit, void *user,
                            bpk_error *error);

/* Makes a pack for an entry that has none, and takes over `path`. */
bpk_result bpki_create_song(catalog_entry *entry, char *path, song_files *song, song_reporter *reporter,
                            bpk_error *error);

#endif
