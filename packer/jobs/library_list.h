/* The song folders and archives of a library, each with a name for its output that no other has. */
#ifndef BPKI_LIBRARY_LIST_H
#define BPKI_LIBRARY_LIST_H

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
void bpki_library_list_free(library_list *list);

#endif
