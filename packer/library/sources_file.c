/* The file is a signature, the rows, and the CRC-32 of both. */
#include "packer/library/sources_file.h"

#include "chunkspec/base/deflate.h"
#include "packer/os/output.h"
#include "packer/song/base/path.h"
#include "packer/song/os/files.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

#define SIGNATURE "bmspack sources 1\n"
#define CRC_SIZE 4u

void bpki_put_row(byte_buffer *out, const record_row *row) {
    const char *texts[] = {row->root, row->item, row->inner, row->stem, row->reason};
    uint64_t numbers[] = {row->item_stamp, row->item_row_count, row->pack_stamp, row->source_size, row->pack_size};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text(out, texts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        put_u64(out, numbers[i]);
    }
}

record_row bpki_take_row(byte_cursor *in) {
    record_row row;
    const char **texts[] = {&row.root, &row.item, &row.inner, &row.stem, &row.reason};
    uint64_t *numbers[] = {&row.item_stamp, &row.item_row_count, &row.pack_stamp, &row.source_size, &row.pack_size};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = take_text(in);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        *numbers[i] = take_u64(in);
    }
    return row;
}

static byte_buffer key_of_item(const char *root, const char *item) {
    byte_buffer key = {0};
    put_text(&key, root);
    put_text(&key, item);
    return key;
}

static bool is_of_item(const record_row *row, const char *root, const char *item) {
    return strcmp(row->item, item) == 0 && strcmp(row->root, root) == 0;
}

const record_row *bpki_rows_of_item(const library_record *record, const char *root, const char *item, uint32_t *count) {
    byte_buffer key = key_of_item(root, item);
    uint32_t first = key.failed ? NOT_IN_TABLE : bpki_table_find(&record->by_item, key.data, key.size);
    bpki_buffer_free(&key);
    *count = 0;
    if (first == NOT_IN_TABLE) {
        return NULL;
    }
    while (first + *count < row_count(record) && is_of_item(row_at(record, first + *count), root, item)) {
        ++*count;
    }
    return row_at(record, first);
}

static bool is_whole(byte_cursor bytes) {
    if (bytes.left < strlen(SIGNATURE) + CRC_SIZE || memcmp(bytes.at, SIGNATURE, strlen(SIGNATURE)) != 0) {
        return false;
    }
    byte_cursor end = cursor_over(bytes.at + bytes.left - CRC_SIZE, CRC_SIZE);
    return take_u32(&end) == bpki_crc32(0, bytes.at, bytes.left - CRC_SIZE);
}

static void parse_rows(library_record *record) {
    byte_cursor in = cursor_over(record->bytes.data, record->bytes.size - CRC_SIZE);
    take_bytes(&in, strlen(SIGNATURE));
    while (in.left > 0 && !in.failed) {
        record_row row = bpki_take_row(&in);
        /* A library may come from a stranger, whose record must not send a pack elsewhere. */
        if (!in.failed && (!*row.stem || bpki_path_stays_inside(row.stem))) {
            byte_buffer key = key_of_item(row.root, row.item);
            bpki_table_add(&record->by_item, key.data, key.size, row_count(record));
            put_bytes(&record->rows, &row, sizeof row);
            record->rows.failed |= key.failed;
            bpki_buffer_free(&key);
        }
    }
}

bpk_result bpki_record_load(library_record *record, const char *folder, bpk_error *error) {
    char *path = bpki_disk_join(folder, RECORD_NAME);
    if (!path) {
        return FAIL_MEMORY(error);
    }
    if (bpki_read_whole_file(path, UINT32_MAX, &record->bytes, NULL) == BPK_OK &&
        is_whole(buffer_cursor(&record->bytes))) {
        parse_rows(record);
    }
    free(path);
    return record->bytes.failed || record->rows.failed || record->by_item.failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_record_free(library_record *record) {
    bpki_buffer_free(&record->bytes);
    bpki_buffer_free(&record->rows);
    bpki_table_free(&record->by_item);
}

static int compare_rows(const void *left, const void *right) {
    const record_row *a = left, *b = right;
    const char *const pairs[][2] = {{a->root, b->root}, {a->item, b->item}, {a->inner, b->inner}, {a->stem, b->stem}};
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(pairs) && order == 0; i++) {
        order = strcmp(pairs[i][0], pairs[i][1]);
    }
    return order;
}

static bpk_result write_record(const byte_buffer *bytes, const char *folder, bpk_error *error) {
    char *path = bpki_disk_join(folder, RECORD_NAME);
    if (!path) {
        return FAIL_MEMORY(error);
    }
    output_file file;
    bpk_result result = bpki_output_open(&file, NULL, path, path, error);
    if (result == BPK_OK) {
        byte_sink sink = bpki_output_sink(&file);
        result = sink.take(sink.user, bytes->data, bytes->size, error);
    }
    result = bpki_output_close(&file, result, true, error);
    free(path);
    return result;
}

bpk_result bpki_record_save(const library_record *old, byte_buffer *rows, const char *folder, bpk_error *error) {
    size_t count = ITEM_COUNT(*rows, record_row);
    if (count == 0) {
        return buffer_result(rows, error);
    }
    qsort(rows->data, count, sizeof(record_row), compare_rows);
    byte_buffer bytes = {.failed = rows->failed};
    put_bytes(&bytes, SIGNATURE, strlen(SIGNATURE));
    for (size_t i = 0; i < count; i++) {
        bpki_put_row(&bytes, &ITEMS(*rows, record_row)[i]);
    }
    put_u32(&bytes, bytes.failed ? 0 : bpki_crc32(0, bytes.data, bytes.size));
    bpk_result result = buffer_result(&bytes, error);
    if (result == BPK_OK && (bytes.size != old->bytes.size || memcmp(bytes.data, old->bytes.data, bytes.size) != 0)) {
        result = write_record(&bytes, folder, error);
    }
    bpki_buffer_free(&bytes);
    return result;
}
