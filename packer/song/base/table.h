/* A hash table from bytes to a number. A zeroed table is empty. */
#ifndef BPKI_TABLE_H
#define BPKI_TABLE_H

#include "chunkspec/base/buffer.h"

#define NOT_IN_TABLE UINT32_MAX

typedef struct lookup_table {
    struct table_cell *cells;
    size_t capacity, count;
    byte_buffer keys;
    bool failed; /* sticks, as a buffer's does */
} lookup_table;

uint32_t bpki_table_find(const lookup_table *table, const void *key, size_t size);

/* Returns the key's number: `value` if the key is new, and else the one that it already has. */
uint32_t bpki_table_add(lookup_table *table, const void *key, size_t size, uint32_t value);

/* Gives the key this number, whether it is new or not. */
void bpki_table_set(lookup_table *table, const void *key, size_t size, uint32_t value);

/* Uses the table as a set. */
static inline bool table_add_is_new(lookup_table *table, const char *key) {
    size_t count = table->count;
    bpki_table_add(table, key, strlen(key), 0);
    return table->count > count || table->failed;
}

/* Adds each folder on a path: "a" and "a/b" for "a/b/c". */
void bpki_table_add_folders(lookup_table *table, const char *path, uint32_t value);

/* Appends each key as a text, in no order. */
void bpki_table_list_keys(const lookup_table *table, byte_buffer *texts);

void bpki_table_free(lookup_table *table);

#endif
