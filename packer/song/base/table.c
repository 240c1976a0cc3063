#include "packer/song/base/table.h"

#include <assert.h>
#include <stdlib.h>

typedef struct table_cell {
    size_t key_offset, key_size;
    uint32_t hash, value;
    bool taken;
} table_cell;

#define EMPTY_STATE 0xCBF29CE484222325u

/* FNV-1a. */
static uint64_t add_to_state(uint64_t state, const void *key, size_t size) {
    for (size_t i = 0; i < size; i++) {
        state = (state ^ ((const uint8_t *)key)[i]) * 0x100000001B3u;
    }
    return state;
}

static uint32_t fold(uint64_t state) {
    return (uint32_t)(state ^ state >> 32);
}

static uint32_t hash_of(const void *key, size_t size) {
    return fold(add_to_state(EMPTY_STATE, key, size));
}

/* The key's cell, or the free one where it belongs. */
static table_cell *cell_for(const lookup_table *table, const void *key, size_t size, uint32_t hash) {
    assert(table->count < table->capacity);
    for (size_t at = hash;; at++) {
        table_cell *cell = &table->cells[at & (table->capacity - 1)];
        if (!cell->taken || (cell->hash == hash && cell->key_size == size &&
                             (size == 0 || memcmp(table->keys.data + cell->key_offset, key, size) == 0))) {
            return cell;
        }
    }
}

static bool grow(lookup_table *table) {
    size_t capacity = table->capacity ? 2 * table->capacity : 64;
    table_cell *cells = calloc(capacity, sizeof *cells);
    if (!cells) {
        return false;
    }
    for (size_t i = 0; i < table->capacity; i++) {
        size_t at = table->cells[i].hash;
        while (table->cells[i].taken && cells[at & (capacity - 1)].taken) {
            at++;
        }
        if (table->cells[i].taken) {
            cells[at & (capacity - 1)] = table->cells[i];
        }
    }
    free(table->cells);
    table->cells = cells;
    table->capacity = capacity;
    return true;
}

uint32_t bpki_table_find(const lookup_table *table, const void *key, size_t size) {
    const table_cell *cell = table->count ? cell_for(table, key, size, hash_of(key, size)) : NULL;
    return cell && cell->taken ? cell->value : NOT_IN_TABLE;
}

/* The key's bytes lie from `offset` on in `keys`, as far as they have been put there. NULL for lack of memory. */
static table_cell *take_cell(lookup_table *table, const uint8_t *key, table_cell wanted) {
    size_t missing = wanted.key_offset + wanted.key_size - table->keys.size;
    table->failed |=
        (2 * table->count >= table->capacity && !grow(table)) || !bpki_buffer_reserve(&table->keys, missing);
    table_cell *cell = table->failed ? NULL : cell_for(table, key, wanted.key_size, wanted.hash);
    if (cell && !cell->taken) {
        *cell = wanted;
        put_bytes(&table->keys, missing ? key + wanted.key_size - missing : key, missing);
        table->count++;
    }
    return cell;
}

uint32_t bpki_table_add(lookup_table *table, const void *key, size_t size, uint32_t value) {
    const table_cell *cell =
        take_cell(table, key, (table_cell){table->keys.size, size, hash_of(key, size), value, true});
    return cell ? cell->value : value;
}

void bpki_table_set(lookup_table *table, const void *key, size_t size, uint32_t value) {
    table_cell *cell = take_cell(table, key, (table_cell){table->keys.size, size, hash_of(key, size), value, true});
    if (cell) {
        cell->value = value;
    }
}

/* The folders share one copy of the path, and one pass of the hash over it. */
void bpki_table_add_folders(lookup_table *table, const char *path, uint32_t value) {
    size_t offset = table->keys.size, hashed = 0;
    uint64_t state = EMPTY_STATE;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        size_t size = (size_t)(slash - path);
        state = add_to_state(state, path + hashed, size - hashed);
        hashed = size;
        take_cell(table, (const uint8_t *)path, (table_cell){offset, size, fold(state), value, true});
    }
}

void bpki_table_list_keys(const lookup_table *table, byte_buffer *texts) {
    for (size_t i = 0; i < table->capacity; i++) {
        const table_cell *cell = &table->cells[i];
        if (cell->taken) {
            put_bytes(texts, cell->key_size > 0 ? table->keys.data + cell->key_offset : NULL, cell->key_size);
            put_u8(texts, 0);
        }
    }
}

void bpki_table_free(lookup_table *table) {
    free(table->cells);
    bpki_buffer_free(&table->keys);
    *table = (lookup_table){0};
}
