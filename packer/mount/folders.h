/* The folders of a mounted library that programs have come to, and the listings of the latest. One thread at a time may
 * use them. */
#ifndef BPKI_FOLDERS_H
#define BPKI_FOLDERS_H

#include "packer/mount/listing.h"

#include <time.h>

typedef struct folder_view {
    recency_link link;
    uint64_t folder; /* its id */
    folder_makeup makeup;
    folder_listing listing; /* its entries never change */
    time_t makeup_first_seen, listed;
} folder_view;

/* Set the library, and zero the rest. */
typedef struct shown_folders {
    mounted_library *library;
    byte_buffer folders; /* by id, from OS_ROOT_NODE on */
    lookup_table ids;
    recency_list views;
} shown_folders;

os_error bpki_folders_open(shown_folders *shown);
void bpki_folders_close(shown_folders *shown);

/* Each of these sees the library as it is now. */
os_error bpki_folders_describe(const shown_folders *shown, uint64_t id, os_node *node);
os_error bpki_folders_look_up(shown_folders *shown, uint64_t id, const char *name, os_node *node);

/* The view lasts until the next call, or for as long as it has a user. */
os_error bpki_folders_list(shown_folders *shown, uint64_t id, folder_view **view);

#endif
