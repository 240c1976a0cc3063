/* The file is a signature, the rows, and the CRC-32 of both. */
#include "packer/library/sources_file.h"

#include "chunkspec/base/deflate.h"
#include "packer/build/provenance.h"
#include "packer/encode/digest.h"
#include "packer/os/folder.h"
#include "packer/os/output.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/walk.h"

#include <stdlib.h>

#define SIGNATURE "bmspack sources 1\n"
#define CRC_SIZE 4u

char *bpki_path_of_pack(const char *library, const char *stem) {
    char *name = bpki_format("%s.ck", stem), *path = name ? bpki_disk_join(library, name) : NULL;
    free(name);
    return path;
}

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

/* ---- Reading it. */

static byte_buffer key_of_item(const char *root, const char *item) {
    byte_buffer key = {0};
    put_text(&key, root);
    put_text(&key, item);
    return key;
}

static bool is_of_item(const record_row *row, const char *root, const char *item) {
    return strcmp(row->item, item) == 0 && strcmp(row->root, root) == 0;
}

const record_row *bpki_rows_of_site(const sources_file *file, uint32_t site, uint32_t *count) {
    const char *item = site_at(&file->disk->map, site)->name;
    byte_buffer key = key_of_item(file->real_root, item);
    uint32_t first = key.failed ? NOT_IN_TABLE : bpki_table_find(&file->by_item, key.data, key.size);
    bpki_buffer_free(&key);
    *count = 0;
    if (first == NOT_IN_TABLE) {
        return NULL;
    }
    while (first + *count < file->rows.count && is_of_item(&file->rows.items[first + *count], file->real_root, item)) {
        ++*count;
    }
    return &file->rows.items[first];
}

const record_row *bpki_owner_of_pack(const sources_file *file, const char *key) {
    uint32_t number = bpki_table_find(&file->by_pack, key, strlen(key));
    return number == NOT_IN_TABLE ? NULL : &file->rows.items[number];
}

/* Gives the encoded rows of a record that is whole. */
static bool read_record(const char *path, byte_buffer *bytes, byte_cursor *rows) {
    size_t start = strlen(SIGNATURE);
    if (bpki_read_whole_file(path, UINT32_MAX, bytes, NULL) != BPK_OK || bytes->size < start + CRC_SIZE ||
        memcmp(bytes->data, SIGNATURE, start) != 0) {
        return false;
    }
    size_t end = bytes->size - CRC_SIZE;
    *rows = cursor_over(bytes->data + start, end - start);
    byte_cursor crc = cursor_over(bytes->data + end, CRC_SIZE);
    return take_u32(&crc) == bpki_crc32(0, bytes->data, end);
}

bool bpki_is_sources_file(const char *path) {
    byte_buffer bytes = {0};
    bool is_one = strcmp(bpki_disk_base_name(path), SOURCES_FILE) == 0 && read_record(path, &bytes, &(byte_cursor){0});
    bpki_buffer_free(&bytes);
    return is_one;
}

/* Notes a row's pack in `packs`, and returns whether it is the first to own that one. */
static bool is_first_owner(const sources_file *file, const record_row *row, uint32_t number, lookup_table *packs) {
    if (!owns_its_pack(row)) {
        return false;
    }
    char *key = disk_key(row->stem, file->rules);
    packs->failed |= !key;
    bool is_first = key && bpki_table_add(packs, key, strlen(key), number) == number;
    free(key);
    return is_first;
}

static void index_rows(sources_file *file, byte_cursor in) {
    while (in.left > 0 && !in.failed) {
        record_row row = bpki_take_row(&in);
        uint32_t number = (uint32_t)file->rows.count;
        /* A library may come from a stranger, whose record must not send a pack elsewhere. */
        if (!in.failed && (!*row.stem || bpki_path_stays_inside(row.stem)) && ARRAY_ADD(file->rows, row)) {
            byte_buffer key = key_of_item(row.root, row.item);
            bpki_table_add(&file->by_item, key.data, key.size, number);
            file->by_item.failed |= key.failed;
            bpki_buffer_free(&key);
            (void)is_first_owner(file, &row, number, &file->by_pack);
        }
    }
}

bpk_result bpki_sources_open(sources_file *file, const mapped_disk *disk, const char *output, bpk_error *error) {
    *file = (sources_file){.disk = disk, .output = output, .rules = name_rules_at(output)};
    os_error failure = bpki_os_real_path(disk->root, &file->real_root);
    if (failure) {
        file->real_root = NULL;
        return FAIL_TO_OPEN(error, disk->root, failure);
    }
    file->items = bpki_allocate_zeroed(NULL, site_count(&disk->map), sizeof *file->items, NULL);
    char *path = bpki_disk_join(output, SOURCES_FILE);
    byte_cursor rows;
    if (path && read_record(path, &file->bytes, &rows)) {
        index_rows(file, rows);
    }
    bool failed = !file->items || !path || file->bytes.failed || file->rows.failed || file->by_item.failed ||
                  file->by_pack.failed;
    free(path);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_sources_close(sources_file *file) {
    free(file->real_root);
    bpki_buffer_free(&file->bytes);
    ARRAY_FREE(file->rows);
    bpki_table_free(&file->by_item);
    bpki_table_free(&file->by_pack);
    free(file->items);
    bpki_buffer_free(&file->new_rows);
}

/* ---- Stamps, which tell that nothing has changed. None is 0 but that of what cannot be looked at. */

typedef struct stamping {
    running_digest digest;
    song_bounds bounds;
    bool failed;
} stamping;

static void add_status(running_digest *digest, const os_status *status) {
    digest_add_number(digest, status->size);
    digest_add_number(digest, status->change_stamp);
}

static uint64_t finish_stamp(running_digest *digest) {
    uint8_t bytes[DIGEST_SIZE];
    digest_finish(digest, bytes);
    byte_cursor start = cursor_over(bytes, sizeof bytes);
    return take_u64(&start) | 1;
}

static uint64_t stamp_pack(const sources_file *file, const record_row *row, uint64_t *size) {
    char *path = *row->stem ? bpki_path_of_pack(file->output, row->stem) : NULL;
    os_status status;
    bool is_there = path && bpki_os_status(path, &status) == 0;
    free(path);
    if (!is_there) {
        return 0;
    }
    *size = status.size;
    running_digest digest = digest_start();
    add_status(&digest, &status);
    return finish_stamp(&digest);
}

static bool is_within_bounds(void *user, const char *name) {
    return !is_foreign(((const stamping *)user)->bounds, name);
}

static walk_step add_entry(void *user, const walk_entry *entry) {
    stamping *job = user;
    job->failed |= entry->failure != 0;
    /* A folder's own date changes when a pack is written into it. */
    if (entry->status.kind != OS_FOLDER) {
        digest_add_text(&job->digest, entry->name);
        add_status(&job->digest, &entry->status);
    }
    return WALK_ON;
}

static void add_options(running_digest *digest, const bpk_packer_options *options) {
    digest_add_number(digest, READING_REVISION);
    digest_add_number(digest, options->profile);
    digest_add_number(digest, options->layout);
    digest_add_number(digest, options->flags & (BPK_PACKER_USED_ONLY | BPK_PACKER_HIDDEN | BPK_PACKER_LOUDNESS));
    digest_add_text(digest, options->encoding ? options->encoding : "");
    digest_add_number(digest, options->exclude_count);
    for (size_t i = 0; i < options->exclude_count; i++) {
        digest_add_text(digest, options->exclude[i]);
    }
}

static uint64_t stamp_source(const library_item *item, const bpk_packer_options *options) {
    stamping job = {.digest = digest_start(), .bounds = item->bounds};
    add_options(&job.digest, options);
    bpk_result result =
        bpki_walk(item->path, (folder_walker){is_within_bounds, add_entry, &job, .is_in_song = true}, NULL);
    return result == BPK_OK && !job.failed ? finish_stamp(&job.digest) : 0;
}

bool bpki_stamp_item(sources_file *file, const library_item *item, const bpk_packer_options *options) {
    uint64_t stamp = file->items[item->site].stamp = stamp_source(item, options), expected_count = 0;
    uint32_t count, unchanged_count = 0;
    const record_row *rows = bpki_rows_of_site(file, item->site, &count);
    /* A song that the item has lost still has its row, with an older stamp. */
    for (uint32_t i = 0; i < count && stamp != 0; i++) {
        if (rows[i].item_stamp == stamp) {
            expected_count = rows[i].item_row_count;
            unchanged_count += stamp_pack(file, &rows[i], &(uint64_t){0}) == rows[i].pack_stamp;
        }
    }
    return unchanged_count > 0 && unchanged_count == expected_count;
}

/* ---- Writing it. */

void bpki_add_row(sources_file *file, uint32_t site, record_row row) {
    row.root = file->real_root;
    row.item = site_at(&file->disk->map, site)->name;
    put_u32(&file->new_rows, site);
    bpki_put_row(&file->new_rows, &row);
    file->items[site].row_count++;
}

/* A pack is stamped only now, since add-ons may have gone into it after its song. */
static record_row take_new_row(const sources_file *file, byte_cursor *in) {
    const item_record *item = &file->items[take_u32(in)];
    record_row row = bpki_take_row(in);
    row.item_stamp = item->undone_count == 0 ? item->stamp : 0;
    row.item_row_count = item->row_count;
    row.pack_stamp = stamp_pack(file, &row, &row.pack_size);
    return row;
}

static bool still_holds(const sources_file *file, const record_row *old, uint32_t number, lookup_table *packs) {
    if (!owns_its_pack(old)) {
        /* This run has said anew what became of those. */
        return strcmp(old->root, file->real_root) != 0;
    }
    return is_first_owner(file, old, number, packs) && stamp_pack(file, old, &(uint64_t){0}) != 0;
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

static void encode_rows(const sources_file *file, byte_buffer *bytes) {
    ARRAY(record_row) rows = {.failed = file->new_rows.failed};
    lookup_table packs = {0};
    for (byte_cursor rest = buffer_cursor(&file->new_rows); rest.left > 0 && !rows.failed;) {
        record_row row = take_new_row(file, &rest);
        if (is_first_owner(file, &row, (uint32_t)rows.count, &packs) || row.item_stamp != 0) {
            ARRAY_ADD(rows, row);
        }
    }
    for (size_t i = 0, new_count = rows.count; i < file->rows.count; i++) {
        if (still_holds(file, &file->rows.items[i], (uint32_t)(new_count + i), &packs)) {
            ARRAY_ADD(rows, file->rows.items[i]);
        }
    }
    ARRAY_SORT(rows, compare_rows);
    for (size_t i = 0; i < rows.count; i++) {
        bpki_put_row(bytes, &rows.items[i]);
    }
    bytes->failed |= rows.failed || packs.failed;
    bpki_table_free(&packs);
    ARRAY_FREE(rows);
}

static bpk_result write_record(const byte_buffer *bytes, const char *folder, bpk_error *error) {
    char *path = bpki_disk_join(folder, SOURCES_FILE);
    if (!path) {
        return FAIL_MEMORY(error);
    }
    output_file file;
    bpk_result result = bpki_output_open(&file, NULL, path, path, error);
    /* Closing tells of a failure. */
    (void)bpki_output_write(&file, 0, bytes->data, bytes->size);
    result = bpki_output_close(&file, result, true, error);
    free(path);
    return result;
}

bpk_result bpki_sources_save(sources_file *file, bpk_error *error) {
    byte_buffer bytes = {0};
    put_bytes(&bytes, SIGNATURE, strlen(SIGNATURE));
    encode_rows(file, &bytes);
    bool has_rows = bytes.size > strlen(SIGNATURE);
    put_u32(&bytes, bytes.failed ? 0 : bpki_crc32(0, bytes.data, bytes.size));
    bpk_result result = buffer_result(&bytes, error);
    if (result == BPK_OK && has_rows &&
        (bytes.size != file->bytes.size || memcmp(bytes.data, file->bytes.data, bytes.size) != 0)) {
        result = write_record(&bytes, file->output, error);
    }
    bpki_buffer_free(&bytes);
    return result;
}
