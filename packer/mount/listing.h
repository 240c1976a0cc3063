/* The entries of one shown folder, as they were at one moment. */
#ifndef BPKI_LISTING_H
#define BPKI_LISTING_H

#include "packer/mount/folder_sources.h"

typedef struct listed_entry {
    size_t name, meaning; /* among the texts. The second is what a name in a legacy encoding says, and else the same. */
    os_node node;         /* a folder's has no id and no date */
} listed_entry;

typedef struct folder_listing {
    ARRAY(listed_entry) entries;
    byte_buffer texts;
    lookup_table by_name;
    lookup_table by_key; /* made when first needed */
} folder_listing;

static inline const char *name_of_entry(const folder_listing *listing, const listed_entry *entry) {
    return (const char *)listing->texts.data + entry->name;
}

/* Whether a file or folder on the disk is one of those that the system or bmspack keeps for itself. */
bool bpki_is_never_shown(const char *name);

/* Fills a zeroed listing. Free it after a failure too. */
os_error bpki_list_shown_folder(folder_listing *listing, mounted_library *library, const char *shown_path,
                                const folder_sources *sources);
void bpki_listing_free(folder_listing *listing);

/* The entry of that name, or else the first that a chart would take for it; or NULL. */
const listed_entry *bpki_listing_find(folder_listing *listing, const char *name);

#endif
