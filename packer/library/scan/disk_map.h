/* The songs and archives below a folder. */
#ifndef BPKI_DISK_MAP_H
#define BPKI_DISK_MAP_H

#include "packer/input/settings.h"
#include "packer/library/scan/song_map.h"

/* It stays in place. */
typedef struct mapped_disk {
    const char *root;
    song_map map;
    song_reporter reporter; /* of the root */
} mapped_disk;

/* Settles the map. `root` may be a file too. Free the map after a failure too. */
bpk_result bpki_map_disk(mapped_disk *disk, const char *root, map_scope scope, const bpk_packer_options *options,
                         bpk_error *error);

/* The same, but it fails if there is no song to try. */
bpk_result bpki_map_songs(mapped_disk *disk, const char *root, map_scope scope, const bpk_packer_options *options,
                          bpk_error *error);

/* The path of a site, in malloc's memory; or NULL. */
char *bpki_path_of_site(const mapped_disk *disk, const char *name);

/* Reports each file that the map does not take, unless it is foreign to the root. */
bpk_result bpki_report_strays(mapped_disk *disk, song_bounds bounds, bpk_error *error);

#endif
