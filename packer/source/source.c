/* Opening a source of any kind, and reading its files. */
#include "packer/source/source.h"

#include "chunkspec/format.h"
#include "packer/export/export.h"
#include "packer/source/survey.h"
#include "packer/text/names.h"
#include "runtime/pack/pack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void bpki_source_file_free(source_file *file) {
    free(file->name);
    free(file->disk_name);
    free(file->path);
}

static bpk_result fail_on_file(const song_source *source, const source_file *file, bpk_result result, const char *cause,
                               bpk_error *error) {
    char *path = file->path ? NULL : bpki_path_join(source->label, file->disk_name);
    bpki_error_set(error, result, "%s", cause);
    bpki_error_locate(error, file->path ? file->path : path ? path : source->label, 0);
    free(path);
    return result;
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
        bpki_source_file_free(&file);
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
            bpki_source_file_free(source_at(source, i));
        }
    }
    source->files.size = kept * sizeof(source_file);
}

void bpki_source_close(song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        bpki_source_file_free(source_at(source, i));
    }
    bpki_buffer_free(&source->files);
    bpk_pack_close(source->pack);
    if (source->spool >= 0) {
        close(source->spool);
    }
    *source = source_labelled(source->label);
}

bpk_result bpki_list_pack(song_source *source, bpk_error *error) {
    bpk_result result =
        bpki_blame_pack(bpk_pack_open_file(source->label, NULL, &source->pack, error), source->label, error);
    for (bpk_file_id id = 0; result == BPK_OK && id < source->pack->summary->file_count; id++) {
        const pack_file *file = &source->pack->files[id];
        source_file listed = {
            .name = strdup(file->info.name), .encoding = file->record.encoding, .size = file->info.size, .packed = id};
        listed.disk_name = listed.name ? strdup(*file->record.disk_name ? file->record.disk_name : listed.name) : NULL;
        result = bpki_source_add(source, listed, error);
    }
    return result;
}

static bpk_result open_folder(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_require_song_folder(source->label, error);
    if (result == BPK_OK) {
        result = bpki_list_path(source, source->label, output, reporter, error);
    }
    return result == BPK_OK ? bpki_name_files(source, reporter->options->encoding, error) : result;
}

static bpk_result open_file(song_source *source, song_reporter *reporter, bpk_error *error) {
    if (bpki_is_chart_name(source->label)) {
        return FAIL_IN(error, source->label, BPK_ERROR_SOURCE,
                       "this is one chart: give the folder that holds it, or use `bmspack add` to put it in a pack");
    }
    bpk_result result = bpki_list_pack(source, error);
    return result == BPK_ERROR_NOT_A_PACK ? bpki_list_archived_song(source, source->label, reporter, error) : result;
}

bpk_result bpki_source_open(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    struct stat status;
    if (stat(source->label, &status) != 0) {
        return FAIL_IN(error, source->label, BPK_ERROR_IO, "cannot open: %s", strerror(errno));
    }
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)) {
        return FAIL_IN(error, source->label, BPK_ERROR_SOURCE, "this is not a folder, an archive or a pack");
    }
    bpk_result result =
        S_ISDIR(status.st_mode) ? open_folder(source, output, reporter, error) : open_file(source, reporter, error);
    return result == BPK_OK ? bpki_sort_files(source, reporter, error) : result;
}

static bool is_as_listed(int descriptor, const source_file *file) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size == file->size &&
           status.st_mtim.tv_sec == file->modified.tv_sec && status.st_mtim.tv_nsec == file->modified.tv_nsec;
}

/* Returns the cause of a failure, or NULL. */
static const char *read_from_disk(const source_file *file, uint8_t *out) {
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return errno == ENOENT ? "the file vanished while the song was being packed" : strerror(errno);
    }
    const char *cause =
        bpki_os_file_read(&(os_file){.handle = descriptor}, 0, out, (size_t)file->size) ? NULL : strerror(errno);
    cause = is_as_listed(descriptor, file) ? cause : "the file changed while the song was being packed";
    close(descriptor);
    return cause;
}

bpk_result bpki_source_read(const song_source *source, const source_file *file, byte_buffer *out, bpk_error *error) {
    if (file->packed != BPK_NO_FILE) {
        return bpki_blame_pack(bpki_export_file(source->pack, file->packed, bpki_buffer_sink(out), error),
                               source->label, error);
    }
    uint8_t *room = buffer_extend(out, file->size);
    if (!room) {
        return fail_on_file(source, file, BPK_ERROR_MEMORY, "out of memory", error);
    }
    const char *cause = NULL;
    if (file->path) {
        cause = read_from_disk(file, room);
    } else if (!bpki_os_file_read(&(os_file){.handle = source->spool}, file->spool_offset, room, out->size)) {
        cause = "cannot read back the expanded archive";
    }
    return cause ? fail_on_file(source, file, BPK_ERROR_IO, cause, error) : BPK_OK;
}
