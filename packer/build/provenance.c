#include "packer/build/provenance.h"

#include "packer/input/packed_file.h"
#include "packer/song/base/table.h"

#include "packer/song/base/text.h"
#include <stdlib.h>

#include <stdlib.h>

static bool has_packed_files(const song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (source_at(source, i)->packed != BPK_NO_FILE) {
            return true;
        }
    }
    return false;
}

uint32_t bpki_revision_to_write(const song_source *source) {
    if (!source->pack || reading_revision_of(source->pack) >= READING_REVISION) {
        return READING_REVISION;
    }
    bool is_instant = bpk_pack_summary(source->pack)->profile == BPK_PROFILE_INSTANT;
    bool stays_as_stored = source->is_addition || (is_instant && has_packed_files(source));
    return stays_as_stored ? reading_revision_of(source->pack) : READING_REVISION;
}

void bpki_encode_added_runs(const song_source *source, byte_buffer *runs) {
    bool is_in_added_run = false;
    uint32_t run_start = 0;
    for (uint32_t i = 0; i <= source_count(source); i++) {
        bool is_added = i < source_count(source) && source_at(source, i)->is_added;
        if (is_added != is_in_added_run) {
            put_varint(runs, i - run_start);
            run_start = i;
            is_in_added_run = is_added;
        }
    }
}

bool *bpki_decode_added_runs(const bpk_pack *pack, bpk_error *error) {
    uint32_t file_count = bpk_pack_summary(pack)->file_count, next = 0;
    bool *is_added = bpki_allocate_zeroed(NULL, file_count, sizeof *is_added, error);
    for (byte_cursor runs = whole_summary(pack)->added_runs; is_added && runs.left > 0;) {
        next += take_varint_to(&runs, file_count - next);
        for (uint32_t left = take_varint_to(&runs, file_count - next); left > 0; left--) {
            is_added[next++] = true;
        }
    }
    return is_added;
}

bpk_result bpki_keep_provenance(song_source *source, bpk_error *error) {
    bool *is_added = bpki_decode_added_runs(source->pack, error);
    if (!is_added) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < source_count(source); i++) {
        source_at(source, i)->is_added = is_added[source_at(source, i)->packed];
    }
    free(is_added);
    source->has_origin = true;
    source->has_unmarked_additions = has_unmarked_additions(source->pack);
    memcpy(source->origin, whole_summary(source->pack)->origin, FINGERPRINT_SIZE);
    bpki_keep_removed(source, source->pack);
    return BPK_OK;
}

bpk_result bpki_list_with_provenance(song_source *source, bpk_error *error) {
    bpk_result result = bpki_list_pack(source, error);
    return result == BPK_OK ? bpki_keep_provenance(source, error) : result;
}

/* ---- Removed files. */

/* It has no padding, and is stored as it is. */
typedef struct removed_file {
    uint8_t was_added;
    uint8_t name[8], bytes[8]; /* the starts of their SHA-256 */
} removed_file;

static removed_file describe(const char *name, const file_digest *digest) {
    removed_file file = {0};
    file_digest of_name;
    digest_bytes(text_cursor(name ? name : ""), of_name.bytes);
    memcpy(file.name, of_name.bytes, sizeof file.name);
    memcpy(file.bytes, digest->bytes, sizeof file.bytes);
    return file;
}

void bpki_note_removed(byte_buffer *removed, const source_file *file, const file_digest *digest) {
    removed_file noted = describe(file->name, digest);
    noted.was_added = file->is_added;
    put_bytes(removed, &noted, sizeof noted);
}

static int compare_removed(const void *left, const void *right) {
    const removed_file *a = left, *b = right;
    int order = memcmp(a->name, b->name, sizeof a->name);
    return order ? order : memcmp(a, b, sizeof *a);
}

void bpki_sort_removed(byte_buffer *removed) {
    const size_t size = sizeof(removed_file);
    if (removed->size == 0) {
        return;
    }
    qsort(removed->data, removed->size / size, size, compare_removed);
    uint8_t *last = removed->data;
    for (const uint8_t *next = last + size; next < removed->data + removed->size; next += size) {
        if (memcmp(last, next, size) != 0) {
            last = memmove(last + size, next, size);
        }
    }
    removed->size = (size_t)(last - removed->data) + size;
}

void bpki_keep_removed(song_source *source, const bpk_pack *pack) {
    byte_cursor removed = whole_summary(pack)->removed;
    put_bytes(&source->removed, removed.at, removed.left - removed.left % sizeof(removed_file));
    bpki_sort_removed(&source->removed);
}

void bpki_keep_still_removed(song_source *source, const bpk_pack *pack) {
    byte_cursor removed = whole_summary(pack)->removed;
    lookup_table names = {0};
    for (uint32_t i = 0; i < source_count(source) && removed.left > 0; i++) {
        removed_file file = describe(source_at(source, i)->name, &(file_digest){0});
        bpki_table_add(&names, file.name, sizeof file.name, i);
    }
    for (removed_file file; removed.left >= sizeof file;) {
        take_copy(&removed, &file, sizeof file);
        if (bpki_table_find(&names, file.name, sizeof file.name) == NOT_IN_TABLE) {
            put_bytes(&source->removed, &file, sizeof file);
        }
    }
    source->removed.failed |= names.failed;
    bpki_table_free(&names);
}

/* The list from the first file whose name is not before this one's. */
static byte_cursor skip_to_name(byte_cursor removed, const removed_file *wanted) {
    for (size_t count = removed.left / sizeof *wanted; count > 0;) {
        size_t half = count / 2;
        const uint8_t *name = removed.at + half * sizeof *wanted + offsetof(removed_file, name);
        bool is_before = memcmp(name, wanted->name, sizeof wanted->name) < 0;
        take_bytes(&removed, is_before ? (half + 1) * sizeof *wanted : 0);
        count = is_before ? count - half - 1 : half;
    }
    return removed;
}

static bool is_listed(byte_cursor removed, const char *name, const file_digest *digest, bool name_is_enough) {
    removed_file wanted = describe(name, digest), file;
    removed = name ? skip_to_name(removed, &wanted) : removed;
    while (removed.left >= sizeof file) {
        take_copy(&removed, &file, sizeof file);
        if (name && memcmp(file.name, wanted.name, sizeof file.name) != 0) {
            return false;
        }
        if ((name_is_enough && !file.was_added) || memcmp(file.bytes, wanted.bytes, sizeof file.bytes) == 0) {
            return true;
        }
    }
    return false;
}

bool bpki_was_removed(byte_cursor removed, const char *name, const file_digest *digest) {
    return is_listed(removed, name, digest, false);
}

bool bpki_was_removed_from_source(byte_cursor removed, const char *name, const file_digest *digest) {
    return is_listed(removed, name, digest, true);
}
