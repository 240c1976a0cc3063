/* Reading a source's files. */
#include "packer/base/blame.h"
#include "packer/export/file.h"
#include "packer/os/paths.h"
#include "packer/source/source.h"

#include <stdlib.h>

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
