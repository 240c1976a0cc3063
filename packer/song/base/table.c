#include "packer/song/base/table.h"

#include <assert.h>
#include <stdlib.h>

typedef struct table_cell {
    size_t key_offset, key_size;
    uint32_t hash, value;
    bool taken;
} table_cell;

/* FNV-1a. */
static uint32_t hash_of(const uint8_t *key, size_t size) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ key[i]) * 0x100000001B3u;
    }
    return (uint32_t)(hash ^ hash >> 32);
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

uint32_t bpki_table_add(lookup_table *table, const void *key, size_t size, uint32_t value) {
    table->failed |= (2 * table->count >= table->capacity && !grow(table)) || !bpki_buffer_reserve(&table->keys, size);
    if (table->failed) {
        return value;
    }
    uint32_t hash = hash_of(key, size);
    table_cell *cell = cell_for(table, key, size, hash);
    if (!cell->taken) {
        *cell = (table_cell){table->keys.size, size, hash, value, true};
        put_bytes(&table->keys, key, size);
        table->count++;
    }
    return cell->value;
}

void bpki_table_add_folders(lookup_table *table, const char *path, uint32_t value) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        bpki_table_add(table, path, (size_t)(slash - path), value);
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
