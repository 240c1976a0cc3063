/* The song folders and archives of a library. */
#ifndef BPKI_LIBRARY_LIST_H
#define BPKI_LIBRARY_LIST_H

#include "packer/os/valid_names.h"
#include "packer/source/survey.h"

typedef struct library_item {
    char *path;
    char *stem; /* of its output, from the top of that */
    found_kind kind;
    os_error failure; /* why it is unreadable */
} library_item;

typedef struct library_list {
    library_item *items;
    size_t count;
} library_list;

/* Fails if there is nothing to pack. Free the list after a failure too. */
bpk_result bpki_list_library(const char *root, library_list *list, bpk_error *error);

/* Changes the stems so that each item has an output of its own on a disk with these rules. */
bpk_result bpki_make_stems_unique(library_list *list, name_rules rules, bpk_error *error);

void bpki_library_list_free(library_list *list);

#endif
