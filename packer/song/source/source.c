#include "packer/song/source/source.h"

#include "chunkspec/format.h"
#include "packer/input/packed_file.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/text.h"
#include "packer/song/os/paths.h"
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
    } else if (source_count(source) == MAX_SONG_FILES && !source->is_tree) {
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

bpk_result bpki_source_move_files(song_source *source, song_source *from, bpk_error *error) {
    put_buffer(&source->left_out, &from->left_out);
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(from) && result == BPK_OK; i++) {
        result = bpki_source_add(source, *source_at(from, i), error);
        *source_at(from, i) = (source_file){0};
    }
    return result;
}

bpk_result bpki_list_packed_file(song_source *source, bpk_file_id id, bpk_error *error) {
    const pack_file *file = &source->pack->files[id];
    source_file listed = {.encoding = file->record.encoding, .size = file->info.size, .packed = id};
    listed.name = bpki_copy_text(file->info.name);
    if (listed.name) {
        listed.disk_name = bpki_copy_text(*file->record.disk_name ? file->record.disk_name : listed.name);
    }
    return bpki_source_add(source, listed, error);
}

bpk_result bpki_list_pack(song_source *source, bpk_error *error) {
    bpk_result result = BPK_OK;
    if (!source->pack) {
        result = blame_pack(bpk_pack_open_file(source->label, NULL, &source->pack, error), source->label, error);
    }
    for (bpk_file_id id = 0; result == BPK_OK && id < source->pack->summary->file_count; id++) {
        result = bpki_list_packed_file(source, id, error);
    }
    return result;
}

uint32_t bpki_source_search(const song_source *source, const char *name) {
    uint32_t low = 0, high = source_count(source);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(source_at(source, middle)->name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void bpki_source_filter(song_source *source, bool (*keep)(const source_file *file, uint32_t index, void *user),
                        void *user) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (keep(source_at(source, i), i, user)) {
            *source_at(source, kept++) = *source_at(source, i);
        } else {
            put_text(&source->left_out, source_at(source, i)->name);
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
    return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

void bpki_source_sort(song_source *source) {
    if (source_count(source) > 1) {
        qsort(source->files.data, source_count(source), sizeof(source_file), compare_files);
    }
}

void bpki_source_close(song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        free_file(source_at(source, i));
    }
    bpki_buffer_free(&source->files);
    bpki_buffer_free(&source->left_out);
    bpk_pack_close(source->pack);
    if (source->spool) {
        bpki_os_file_close(source->spool);
        free(source->spool);
    }
    *source = empty_source(source->label, source->options);
}

/* ---- Reading a source's files. */

#define PIECE_SIZE (256u << 10)

/* A file on disk or in a spool, while it is being read. */
typedef struct open_file {
    const song_source *source;
    const source_file *file;
    os_file on_disk;
    bpk_error *error;
} open_file;

static bpk_result fail_on_file(const open_file *opened, bpk_result result, const char *cause) {
    const source_file *file = opened->file;
    char *in_archive = file->path ? NULL : bpki_disk_join(opened->source->label, file->disk_name);
    const char *place = file->path ? file->path : in_archive;
    bpki_error_set(opened->error, result, "%s", cause);
    bpki_error_locate(opened->error, place ? place : opened->source->label, 0);
    free(in_archive);
    return result;
}

static bpk_result start_reading(open_file *opened) {
    const source_file *file = opened->file;
    if (!file->path) {
        return file->spool ? BPK_OK : fail_on_file(opened, BPK_ERROR_SOURCE, "the entry has not been expanded");
    }
    os_error failure = bpki_os_open_for_reading(file->path, &opened->on_disk);
    if (failure == ENOENT) {
        return fail_on_file(opened, BPK_ERROR_IO, "the file vanished while the song was being packed");
    }
    return failure ? fail_on_file(opened, BPK_ERROR_IO, bpki_os_message(failure)) : BPK_OK;
}

static bpk_result read_piece(const open_file *opened, uint64_t offset, uint8_t *out, size_t size) {
    const source_file *file = opened->file;
    os_error failure = file->path ? bpki_os_read_at(&opened->on_disk, offset, out, size)
                                  : bpki_os_read_at(file->spool, file->spool_offset + offset, out, size);
    if (!failure) {
        return BPK_OK;
    }
    return fail_on_file(opened, BPK_ERROR_IO,
                        file->path ? bpki_os_message(failure) : "cannot read back the expanded archive");
}

/* Passes on the result of the reading, unless the file has changed meanwhile. */
static bpk_result finish_reading(open_file *opened, bpk_result result) {
    const source_file *file = opened->file;
    if (!file->path) {
        return result;
    }
    os_status status;
    bool is_as_listed = bpki_os_open_status(&opened->on_disk, &status) == 0 && status.kind == OS_FILE &&
                        status.size == file->size && status.change_stamp == file->change_stamp;
    bpki_os_file_close(&opened->on_disk);
    return is_as_listed ? result
                        : fail_on_file(opened, BPK_ERROR_IO, "the file changed while the song was being packed");
}

bpk_result bpki_source_read(const song_source *source, const source_file *file, byte_buffer *out, bpk_error *error) {
    if (file->packed != BPK_NO_FILE) {
        return bpki_source_send(source, file, bpki_buffer_sink(out), error);
    }
    open_file opened = {.source = source, .file = file, .error = error};
    bpk_result result = start_reading(&opened);
    if (result != BPK_OK) {
        return result;
    }
    uint8_t *room = buffer_extend(out, file->size);
    result = room ? read_piece(&opened, 0, room, out->size) : fail_on_file(&opened, BPK_ERROR_MEMORY, "out of memory");
    return finish_reading(&opened, result);
}

static bpk_result send_pieces(const open_file *opened, byte_sink sink) {
    uint64_t size = opened->file->size;
    uint8_t *piece = bpki_allocate(NULL, size < PIECE_SIZE ? size : PIECE_SIZE, 1, opened->error);
    bpk_result result = piece ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint64_t offset = 0; offset < size && result == BPK_OK; offset += PIECE_SIZE) {
        size_t piece_size = size - offset < PIECE_SIZE ? (size_t)(size - offset) : PIECE_SIZE;
        result = read_piece(opened, offset, piece, piece_size);
        if (result == BPK_OK) {
            result = sink.take(sink.user, piece, piece_size, opened->error);
        }
    }
    free(piece);
    return result;
}

bpk_result bpki_source_send(const song_source *source, const source_file *file, byte_sink sink, bpk_error *error) {
    if (file->packed != BPK_NO_FILE) {
        bpk_result result = bpki_export_file(source->pack, file->packed, sink, error);
        return result == BPK_ERROR_CANCELLED ? result : blame_pack(result, source->label, error);
    }
    open_file opened = {.source = source, .file = file, .error = error};
    bpk_result result = start_reading(&opened);
    return result == BPK_OK ? finish_reading(&opened, send_pieces(&opened, sink)) : result;
}
