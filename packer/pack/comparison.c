#include "packer/pack/comparison.h"

#include <bmspack/export.h>

#include "packer/encode/encode.h"
#include "packer/input/packed_file.h"
#include "packer/song/os/paths.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

#define LEFT_OUT (NOT_IN_TABLE - 1)

bpk_result bpki_comparison_open(pack_comparison *comparison, const song_source *source, bpk_pack *pack,
                                const char *path, const song_reporter *reporter, bpk_error *error) {
    *comparison = (pack_comparison){.source = source, .old = empty_source(path, source->options), .reporter = reporter};
    comparison->old.pack = pack;
    for (uint32_t i = 0; i < source_count(source); i++) {
        const char *name = source_at(source, i)->name;
        bpki_table_add(&comparison->names, name, strlen(name), i);
    }
    for (byte_cursor names = buffer_cursor(&source->left_out); names.left > 0;) {
        const char *name = take_text(&names);
        bpki_table_add(&comparison->names, name, strlen(name), LEFT_OUT);
    }
    return comparison->names.failed || source->left_out.failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_comparison_close(pack_comparison *comparison) {
    bpki_table_free(&comparison->names);
    bpki_table_free(&comparison->digests);
    bpki_table_free(&comparison->digested_sizes);
}

static uint32_t find_name(const pack_comparison *comparison, bpk_file_id id) {
    const char *name = comparison->old.pack->files[id].info.name;
    return bpki_table_find(&comparison->names, name, strlen(name));
}

const source_file *bpki_namesake_of(const pack_comparison *comparison, bpk_file_id id) {
    uint32_t number = find_name(comparison, id);
    return number < source_count(comparison->source) ? source_at(comparison->source, number) : NULL;
}

bool bpki_source_has_name(const pack_comparison *comparison, bpk_file_id id) {
    if (find_name(comparison, id) != NOT_IN_TABLE) {
        return true;
    }
    /* A folder's listing does not even look at what it leaves out. */
    const pack_file *file = &comparison->old.pack->files[id];
    const char *name = *file->record.disk_name ? file->record.disk_name : file->info.name;
    char *path = bpki_path_stays_inside(name) ? bpki_disk_join(comparison->source->label, name) : NULL;
    os_status status;
    bool is_there =
        path && bpki_os_link_status(path, &status) == 0 && status.kind == OS_FILE && bpki_os_can_read(path) == 0;
    free(path);
    return is_there;
}

/* Fails only if the whole comparison has to end. */
static bpk_result digest_packed(const pack_comparison *comparison, bpk_file_id id, file_digest *digest, bool *is_read,
                                bpk_error *error) {
    bpk_result result = BPK_ERROR_UNSUPPORTED;
    if (!bpk_export_extension(comparison->old.pack, id)) {
        source_file packed = bpki_packed_file(id);
        result = bpki_digest_file(&comparison->old, &packed, comparison->reporter, digest, error);
    }
    *is_read = result == BPK_OK;
    return result == BPK_ERROR_CANCELLED || result == BPK_ERROR_MEMORY ? result : BPK_OK;
}

bpk_result bpki_namesake_is_equal(pack_comparison *comparison, bpk_file_id id, bool *is_equal, bpk_error *error) {
    *is_equal = false;
    const source_file *namesake = bpki_namesake_of(comparison, id);
    if (!namesake || namesake->size != comparison->old.pack->files[id].info.size) {
        return BPK_OK;
    }
    file_digest old, new;
    bool is_read;
    bpk_result result = digest_packed(comparison, id, &old, &is_read, error);
    if (result == BPK_OK && is_read) {
        result = bpki_digest_file(comparison->source, namesake, comparison->reporter, &new, error);
        *is_equal = result == BPK_OK && digests_are_equal(&old, &new);
    }
    return result;
}

/* Gives how many of the source's files have this size. */
static bpk_result digest_files_of_size(pack_comparison *comparison, uint64_t size, uint32_t *count, bpk_error *error) {
    *count = bpki_table_find(&comparison->digested_sizes, &size, sizeof size);
    if (*count != NOT_IN_TABLE) {
        return BPK_OK;
    }
    *count = 0;
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(comparison->source) && result == BPK_OK; i++) {
        const source_file *file = source_at(comparison->source, i);
        if (file->size == size) {
            file_digest digest;
            result = bpki_digest_file(comparison->source, file, comparison->reporter, &digest, error);
            bpki_table_add(&comparison->digests, &digest, sizeof digest, i);
            ++*count;
        }
    }
    bpki_table_add(&comparison->digested_sizes, &size, sizeof size, *count);
    return comparison->digests.failed || comparison->digested_sizes.failed ? FAIL_MEMORY(error) : result;
}

bpk_result bpki_source_has_bytes(pack_comparison *comparison, bpk_file_id id, bool *has_them, bpk_error *error) {
    *has_them = false;
    uint32_t count;
    bpk_result result = digest_files_of_size(comparison, comparison->old.pack->files[id].info.size, &count, error);
    if (result != BPK_OK || count == 0) {
        return result;
    }
    file_digest digest;
    bool is_read;
    result = digest_packed(comparison, id, &digest, &is_read, error);
    *has_them = is_read && bpki_table_find(&comparison->digests, &digest, sizeof digest) != NOT_IN_TABLE;
    return result;
}
