#ifndef BML_GROW_H
#define BML_GROW_H

#include <stdint.h>
#include <stdlib.h>

/* Returns `items`, moved if need be, with room for `count` items. Returns NULL, and leaves `items` and `capacity` as
 * they were, if memory runs out. */
static inline void *bml_grow(void *items, size_t *capacity, size_t count, size_t item_size) {
    if (items && count <= *capacity) {
        return items;
    }
    if (count > SIZE_MAX / 4 / item_size) {
        return NULL;
    }
    size_t larger = count < 2 ? 4 : count * 2;
    void *moved = realloc(items, larger * item_size);
    if (moved) {
        *capacity = larger;
    }
    return moved;
}

#endif
