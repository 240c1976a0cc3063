#include "packer/song/source/source.h"

#include "chunkspec/format.h"
#include "packer/song/base/cancel.h"
#include "packer/song/base/path.h"
#include "packer/song/base/text.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

#define MAX_HIDDEN_FILES 2000000u

static void free_file(source_file *file) {
    free(file->name);
    free(file->disk_name);
    free(file->path);
}

bpk_result bpki_source_add(song_source *source, source_file file, bpk_error *error) {
    bool is_full = file.is_hidden ? source->hidden_count == MAX_HIDDEN_FILES
                                  : source_count(source) >= MAX_SONG_FILES + source->hidden_count;
    if (is_full && !source->is_tree) {
        free_file(&file);
        return FAIL_IN(error, source->label, BPK_ERROR_LIMIT, "the song passes the limit of %u %sfiles",
                       file.is_hidden ? MAX_HIDDEN_FILES : MAX_SONG_FILES, file.is_hidden ? "hidden " : "");
    }
    if (file.disk_name && !source->takes_any_depth &&
        (is_too_deep(file.disk_name) || (file.name && is_too_deep(file.name)))) {
        bpki_error_set(error, BPK_ERROR_LIMIT, "the name %.40s... " PAST_FOLDER_DEPTH, file.disk_name);
        bpki_error_locate(error, source->label, 0);
        free_file(&file);
        return BPK_ERROR_LIMIT;
    }
    if (!file.disk_name || !ARRAY_ADD(source->files, file)) {
        free_file(&file);
        return FAIL_MEMORY(error);
    }
    source->hidden_count += file.is_hidden;
    return BPK_OK;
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
    source->files.count = kept;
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
    ARRAY_SORT(source->files, compare_files);
}

void bpki_source_close(song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        free_file(source_at(source, i));
    }
    ARRAY_FREE(source->files);
    bpki_buffer_free(&source->unread_hidden);
    bpki_buffer_free(&source->left_out);
    bpki_buffer_free(&source->removed);
    bpk_pack_close(source->pack);
    if (source->spool) {
        bpki_os_file_close(source->spool);
        free(source->spool);
    }
    *source = source_like(source, source->label);
}

/* ---- Reading a source's files. */

#define PIECE_SIZE (256u << 10)

bpk_result bpki_fail_on_file(const song_source *source, const source_file *file, bpk_result result, const char *cause,
                             bpk_error *error) {
    char *in_archive = file->path ? NULL : bpki_disk_join(source->label, file->disk_name);
    const char *place = file->path ? file->path : in_archive;
    bpki_error_set(error, result, "%s", cause);
    bpki_error_locate(error, place ? place : source->label, 0);
    free(in_archive);
    return result;
}

/* For a file that lies at its offset in `from`. */
static bpk_result read_from(const os_file *from, const song_source *source, const source_file *file, file_target target,
                            bpk_error *error) {
    byte_buffer piece = {0};
    uint8_t *room = target.whole ? buffer_extend(target.whole, file->size)
                                 : buffer_extend(&piece, file->size < PIECE_SIZE ? file->size : PIECE_SIZE);
    if (!room) {
        return bpki_fail_on_file(source, file, BPK_ERROR_MEMORY, "out of memory", error);
    }
    bpk_result result = BPK_OK;
    size_t size = 0;
    for (uint64_t done = 0; done < file->size && result == BPK_OK; done += size) {
        size = done == 0 && !target.whole ? FIRST_PIECE_SIZE : PIECE_SIZE;
        size = file->size - done < size ? (size_t)(file->size - done) : size;
        os_error failure = bpki_os_read_at(from, file->offset + done, target.whole ? room + done : room, size);
        if (failure) {
            const char *cause = file->path ? bpki_os_message(failure) : "cannot read back the expanded archive";
            result = bpki_fail_on_file(source, file, BPK_ERROR_IO, cause, error);
        } else {
            result = target.whole ? count_work(size, error) : target.sink.take(target.sink.user, room, size, error);
        }
    }
    bpki_buffer_free(&piece);
    return result;
}

static bool is_as_listed(const os_file *opened, const source_file *file) {
    os_status status;
    return bpki_os_open_status(opened, &status) == 0 && status.kind == OS_FILE && status.size == file->size &&
           status.change_stamp == file->change_stamp;
}

/* It is looked at beforehand too, since a link out of the song may have taken its place. */
static bpk_result read_disk_file(const song_source *source, const source_file *file, file_target target,
                                 bpk_error *error) {
    os_file opened;
    os_error failure = bpki_os_open_for_reading(file->path, &opened);
    if (failure) {
        const char *cause = failure == ENOENT ? "the file vanished while the song was open" : bpki_os_message(failure);
        return bpki_fail_on_file(source, file, failure == ENOMEM ? BPK_ERROR_MEMORY : BPK_ERROR_IO, cause, error);
    }
    bool is_unchanged = is_as_listed(&opened, file);
    bpk_result result = is_unchanged ? read_from(&opened, source, file, target, error) : BPK_OK;
    is_unchanged = is_unchanged && is_as_listed(&opened, file);
    bpki_os_file_close(&opened);
    return is_unchanged ? result : bpki_fail_on_file(source, file, BPK_ERROR_IO, FILE_HAS_CHANGED, error);
}

static bpk_result take_first_piece(void *start, const uint8_t *data, size_t size, bpk_error *error) {
    byte_buffer *bytes = start;
    size_t wanted = FIRST_PIECE_SIZE - bytes->size;
    put_bytes(bytes, data, size < wanted ? size : wanted);
    return bytes->size == FIRST_PIECE_SIZE ? BPK_ERROR_CANCELLED : buffer_result(bytes, error);
}

bpk_result bpki_source_read_start(const song_source *source, const source_file *file, byte_buffer *start,
                                  bpk_error *error) {
    bpk_result result = bpki_source_send(source, file, (byte_sink){take_first_piece, start}, error);
    return result == BPK_ERROR_CANCELLED && start->size == FIRST_PIECE_SIZE ? BPK_OK : result;
}

source_file bpki_disk_file(char *path, const os_status *status) {
    return (source_file){.encoding = "",
                         .size = status->size,
                         .read = read_disk_file,
                         .path = path,
                         .change_stamp = status->change_stamp,
                         .packed = BPK_NO_FILE};
}

bpk_result bpki_read_entry(const song_source *source, const source_file *file, file_target target, bpk_error *error) {
    return file->container
               ? read_from(file->container, source, file, target, error)
               : bpki_fail_on_file(source, file, BPK_ERROR_SOURCE, "the entry has not been expanded", error);
}
