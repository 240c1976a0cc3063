/* Add-on charts, which wait until a run has been through all its songs, and then go to theirs. */
#ifndef BPKI_ADD_ONS_H
#define BPKI_ADD_ONS_H

#include <bmspack/library.h>

#include "packer/library/import/catalog.h"
#include "packer/library/run.h"

/* A folder with add-on charts, or with a song that lacks so many sounds that it may be some. */
typedef struct add_on_bundle {
    char *label, *inner, *inner_stem;
    library_item item;
    song_source source;
    incoming_song song;
    bool is_among_downloads; /* so a file there may have nothing to do with the charts */
    bool is_asked_for;       /* its files were named one by one */
} add_on_bundle;

typedef struct add_on_listener {
    /* For a bundle that is a song after all. It fails only to end the work. */
    bpk_result (*make_song)(void *user, add_on_bundle *bundle, const library_song *song, bpk_error *error);
    /* The bundle's files that are left out are heard of after its charts. */
    void (*routed)(void *user, const add_on_bundle *bundle, const bpk_route *route);
    void (*left_out)(void *user, const bpk_finding *finding); /* may be NULL */
    /* Gives the catalog, as it is now. */
    bpk_result (*catalog)(void *user, library_catalog **catalog, bpk_error *error);
    void *user;
    bool keeps_copies; /* a lesser copy of a song is a song too, and no add-on to the better */
} add_on_listener;

/* It stays in place. */
typedef struct add_on_list {
    const bpk_packer_options *given;
    bpk_packer_options options; /* the same, for work on the calling thread that the caller's progress does not count */
    add_on_listener listener;
    os_mutex lock;
    ARRAY(add_on_bundle *) bundles;
    os_file *spool; /* one for all that came out of archives and packs */
} add_on_list;

void bpki_add_ons_open(add_on_list *list, const bpk_packer_options *options, add_on_listener listener);
void bpki_add_ons_close(add_on_list *list);

/* Keeps a copy of the song's files. Safe from many threads. */
bpk_result bpki_keep_add_ons(add_on_list *list, const library_song *place, incoming_song *song, bpk_error *error);

/* Writes each pack once, however many bundles go into it. A chart that is left out is only an outcome. */
bpk_result bpki_place_add_ons(add_on_list *list, bpk_error *error);

#endif
