#include "packer/source/source.h"

#include "chunkspec/format.h"
#include "packer/base/blame.h"
#include "packer/export/file.h"
#include "packer/os/paths.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

static void free_file(source_file *file) {
    free(file->name);
    free(file->disk_name);
    free(file->path);
}

bpk_result bpki_source_add(song_source *source, source_file file, bpk_error *error) {
    bpk_result result = BPK_OK;
    if (!file.disk_name || !bpki_buffer_reserve(&source->files, sizeof file)) {
        result = FAIL_MEMORY(error);
    } else if (source_count(source) == MAX_SONG_FILES) {
        result =
            FAIL_IN(error, source->label, BPK_ERROR_LIMIT, "the song passes the limit of %u files", MAX_SONG_FILES);
    }
    if (result == BPK_OK) {
        *source_at(source, source_count(source)) = file;
        source->files.size += sizeof file;
    } else {
        free_file(&file);
    }
    return result;
}

bpk_result bpki_list_pack(song_source *source, bpk_error *error) {
    bpk_result result = blame_pack(bpk_pack_open_file(source->label, NULL, &source->pack, error), source->label, error);
    for (bpk_file_id id = 0; result == BPK_OK && id < source->pack->summary->file_count; id++) {
        const pack_file *file = &source->pack->files[id];
        source_file listed = {.encoding = file->record.encoding, .size = file->info.size, .packed = id};
        listed.name = bpki_copy_text(file->info.name);
        if (listed.name) {
            listed.disk_name = bpki_copy_text(*file->record.disk_name ? file->record.disk_name : listed.name);
        }
        result = bpki_source_add(source, listed, error);
    }
    return result;
}

void bpki_source_filter(song_source *source, bool (*keep)(const source_file *file, uint32_t index, void *user),
                        void *user) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (keep(source_at(source, i), i, user)) {
            *source_at(source, kept++) = *source_at(source, i);
        } else {
            free_file(source_at(source, i));
        }
    }
    source->files.size = kept * sizeof(source_file);
}

static int compare_files(const void *left, const void *right) {
    const source_file *a = left, *b = right;
    bool both_are_named = a->name && b->name;
    int order = both_are_named ? strcmp(a->name, b->name) : !a->name - !b->name;
    /* Of two files with one name, the one that is spelt that way on disk goes first and keeps it. */
    if (order == 0 && both_are_named) {
        order = (strcmp(a->name, a->disk_name) != 0) - (strcmp(b->name, b->disk_name) != 0);
    }
    if (order == 0) {
        order = strcmp(a->disk_name, b->disk_name);
    }
    return order ? order : (a->spool_offset > b->spool_offset) - (a->spool_offset < b->spool_offset);
}

void bpki_source_sort(song_source *source) {
    if (source_count(source) > 1) {
        qsort(source->files.data, source_count(source), sizeof(source_file), compare_files);
    }
}

static bpk_result fail_on_file(const song_source *source, const source_file *file, bpk_result result, const char *cause,
                               bpk_error *error) {
    char *in_archive = file->path ? NULL : bpki_disk_join(source->label, file->disk_name);
    const char *place = file->path ? file->path : in_archive;
    bpki_error_set(error, result, "%s", cause);
    bpki_error_locate(error, place ? place : source->label, 0);
    free(in_archive);
    return result;
}

static bool is_as_listed(const os_file *opened, const source_file *file) {
    os_status status;
    return bpki_os_open_status(opened, &status) == 0 && status.kind == OS_FILE && status.size == file->size &&
           status.change_stamp == file->change_stamp;
}

/* Returns the cause of a failure, or NULL. */
static const char *read_from_disk(const source_file *file, uint8_t *out) {
    os_file opened;
    os_error failure = bpki_os_open_for_reading(file->path, &opened);
    if (failure) {
        return failure == ENOENT ? "the file vanished while the song was being packed" : bpki_os_message(failure);
    }
    failure = bpki_os_read_at(&opened, 0, out, (size_t)file->size);
    bool has_changed = !is_as_listed(&opened, file);
    bpki_os_file_close(&opened);
    if (has_changed) {
        return "the file changed while the song was being packed";
    }
    return failure ? bpki_os_message(failure) : NULL;
}

bpk_result bpki_source_read(const song_source *source, const source_file *file, byte_buffer *out, bpk_error *error) {
    if (file->packed != BPK_NO_FILE) {
        return blame_pack(bpki_export_file(source->pack, file->packed, bpki_buffer_sink(out), error), source->label,
                          error);
    }
    uint8_t *room = buffer_extend(out, file->size);
    if (!room) {
        return fail_on_file(source, file, BPK_ERROR_MEMORY, "out of memory", error);
    }
    const char *cause = NULL;
    if (file->path) {
        cause = read_from_disk(file, room);
    } else if (bpki_os_read_at(file->spool, file->spool_offset, room, out->size) != 0) {
        cause = "cannot read back the expanded archive";
    }
    return cause ? fail_on_file(source, file, BPK_ERROR_IO, cause, error) : BPK_OK;
}

void bpki_source_close(song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        free_file(source_at(source, i));
    }
    bpki_buffer_free(&source->files);
    bpk_pack_close(source->pack);
    if (source->spool) {
        bpki_os_file_close(source->spool);
        free(source->spool);
    }
    *source = empty_source(source->label, source->options);
}
