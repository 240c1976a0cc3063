/* A growing array of one type: `ARRAY(source_file) files`. A zeroed one is empty. Failure sticks, as a buffer's does,
 * so a loop can add many items and look at `failed` once. */
#ifndef BPKI_ARRAY_H
#define BPKI_ARRAY_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
        bool failed;                                                                                                   \
    }

/* Returns the items, with room for one more unless `failed` is set. */
static inline void *array_grown(void *items, size_t item_size, size_t count, size_t *capacity, bool *failed) {
    assert(count <= *capacity);
    if (*failed || count < *capacity) {
        return items;
    }
    size_t wanted = count < 8 ? 8 : 2 * count;
    void *moved = wanted <= SIZE_MAX / item_size ? realloc(items, wanted * item_size) : NULL;
    *failed = !moved;
    *capacity = moved ? wanted : *capacity;
    return moved ? moved : items;
}

/* Appends an item, and gives false if there is no memory for it. Pointers into the array die, also one in the item's
 * own expression. `array` is evaluated several times. */
#define ARRAY_ADD(array, ...)                                                                                          \
    (((array).items = array_grown((array).items, sizeof(*(array).items), /* NOLINT(bugprone-sizeof-expression) */      \
                                  (array).count, &(array).capacity, &(array).failed),                                  \
      (array).failed)                                                                                                  \
         ? false                                                                                                       \
         : ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))

#define ARRAY_FREE(array)                                                                                              \
    (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0, (array).failed = false)

/* qsort() may not be given NULL, which an empty array has. */
#define ARRAY_SORT(array, compare)                                                                                     \
    ((array).count > 1 ? qsort((array).items, (array).count, sizeof(*(array).items), compare) : (void)0)

#endif
