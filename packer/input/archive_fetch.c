#include "packer/input/archive_fetch.h"

#include "packer/song/base/text.h"

#include <stdlib.h>

#define PIECE_SIZE (1u << 16)

static int compare_numbers(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

uint32_t *bpki_order_by_entry(const song_source *source, bpk_error *error) {
    uint32_t count = source_count(source);
    uint64_t *pairs = bpki_allocate(NULL, count, sizeof *pairs, error);
    uint32_t *order = pairs ? bpki_allocate(NULL, count, sizeof *order, error) : NULL;
    if (order) {
        for (uint32_t i = 0; i < count; i++) {
            pairs[i] = (uint64_t)source_at(source, i)->entry << 32 | i;
        }
        qsort(pairs, count, sizeof *pairs, compare_numbers);
        for (uint32_t i = 0; i < count; i++) {
            order[i] = (uint32_t)pairs[i];
        }
    }
    free(pairs);
    return order;
}

static bpk_result go_to_entry(song_archive *archive, uint32_t wanted, const song_reporter *reporter, bpk_error *error) {
    archive_reader *reader = &archive->reader;
    bpk_result result = BPK_OK;
    if (!reader->archive || archive->next_entry > wanted) {
        bpki_archive_reader_close(reader);
        archive->next_entry = 0;
        result = bpki_archive_reader_open(reader, archive->entries.label, archive->span, error);
    }
    for (; result == BPK_OK && archive->next_entry <= wanted; archive->next_entry++) {
        struct archive_entry *entry;
        int status = archive_read_next_header(reader->archive, &entry);
        bool is_read = status == ARCHIVE_OK || status == ARCHIVE_WARN;
        result = is_read ? check_for_cancel(reporter, error) : bpki_fail_on_archive(reader, error);
    }
    return result;
}

static bpk_result send_data(song_archive *archive, const source_file *file, byte_sink sink,
                            const song_reporter *reporter, bpk_error *error) {
    uint8_t piece[PIECE_SIZE];
    uint64_t sent = 0;
    bpk_result result = BPK_OK;
    while (result == BPK_OK) {
        la_ssize_t size = archive_read_data(archive->reader.archive, piece, sizeof piece);
        if (size < 0) {
            return bpki_fail_on_archive(&archive->reader, error);
        }
        if (size == 0) {
            return sent < file->size ? FAIL_AS_CUT_SHORT(error, archive->entries.label) : BPK_OK;
        }
        sent += (uint64_t)size;
        result = sink.take(sink.user, piece, (size_t)size, error);
        result = result == BPK_OK ? check_for_cancel(reporter, error) : result;
    }
    return result;
}

bpk_result bpki_archive_send(song_archive *archive, const source_file *file, byte_sink sink,
                             const song_reporter *reporter, bpk_error *error) {
    bpk_result result = go_to_entry(archive, file->entry, reporter, error);
    if (result == BPK_OK) {
        result = send_data(archive, file, sink, reporter, error);
    }
    /* libarchive may not get past a fault, and the next file should have its chance. */
    if (result != BPK_OK) {
        bpki_archive_reader_close(&archive->reader);
    }
    return result;
}

static bpk_result open_spool(song_source *source, bpk_error *error) {
    os_file *spool = malloc(sizeof *spool);
    os_error failure = spool ? bpki_os_open_scratch(spool) : ENOMEM;
    if (failure) {
        free(spool);
        return FAIL_IN(error, source->label, BPK_ERROR_IO, "cannot make a file in the temporary folder (see %s): %s",
                       bpki_os_scratch_variable, bpki_os_message(failure));
    }
    source->spool = spool;
    return BPK_OK;
}

typedef struct spooling {
    const song_source *source;
    const source_file *file;
    uint64_t start;
} spooling;

static bpk_result append_to_spool(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    const spooling *job = user;
    const song_source *source = job->source;
    os_error failure = bpki_os_write_at(source->spool, source->spool->size, data, size);
    if (failure) {
        return FAIL_IN(error, source->label, BPK_ERROR_IO,
                       "cannot expand the archive in the temporary folder (see %s): %s", bpki_os_scratch_variable,
                       bpki_os_message(failure));
    }
    /* An entry may prove larger than it was stated to be. In a tree only that is held against a limit. */
    uint64_t file_size = source->spool->size - job->start;
    if (source->is_tree && file_size <= job->file->size) {
        return BPK_OK;
    }
    uint64_t total = source->is_tree ? 0 : source->spool->size;
    return bpki_check_expanded_size(source->label, job->file->disk_name, file_size, total, error);
}

static bpk_result fetch_file(song_archive *archive, song_source *source, source_file *file,
                             const song_reporter *reporter, bpk_error *error) {
    bpk_result result = source->spool ? BPK_OK : open_spool(source, error);
    if (result != BPK_OK) {
        return result;
    }
    spooling job = {source, file, source->spool->size};
    result = bpki_archive_send(archive, file, (byte_sink){append_to_spool, &job}, reporter, error);
    if (result == BPK_OK) {
        file->spool = source->spool;
        file->spool_offset = job.start;
        file->size = source->spool->size - job.start;
    }
    return result;
}

bpk_result bpki_archive_fetch(song_archive *archive, song_source *source, bool (*wants)(const char *name),
                              const song_reporter *reporter, bpk_error *error) {
    uint32_t *order = bpki_order_by_entry(source, error);
    bpk_result result = order ? BPK_OK : BPK_ERROR_MEMORY;
    const source_file *latest = NULL;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        source_file *file = source_at(source, order[i]);
        if (file->spool || (wants && !wants(file->name ? file->name : file->disk_name))) {
            continue;
        }
        if (latest && latest->entry == file->entry) {
            file->spool = latest->spool;
            file->spool_offset = latest->spool_offset;
            file->size = latest->size;
        } else {
            result = fetch_file(archive, source, file, reporter, error);
            latest = file;
        }
    }
    free(order);
    return result;
}

bpk_result bpki_archive_fetch_one(song_archive *archive, uint32_t index, song_source *holder,
                                  const song_reporter *reporter, bpk_error *error) {
    source_file file = *source_at(&archive->entries, index);
    file.disk_name = bpki_copy_text(file.name);
    file.name = NULL;
    holder->is_tree = true;
    bpk_result result = bpki_source_add(holder, file, error);
    return result == BPK_OK ? bpki_archive_fetch(archive, holder, NULL, reporter, error) : result;
}
