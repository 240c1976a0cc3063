#include "packer/source/archive.h"

#include "chunkspec/format.h"
#include "packer/base/path.h"
#include "packer/source/archive_reader.h"
#include "packer/source/decode_names.h"
#include "packer/source/exclusion.h"
#include "packer/source/rar.h"
#include "packer/source/unique_names.h"
#include "packer/text/encoding.h"

#include <archive_entry.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_EXPANDED_SIZE ((uint64_t)32 << 30)

typedef struct expansion {
    song_source *source;
    song_reporter *reporter;
    os_file file;
    archive_reader reader;
    bpk_error *error;
} expansion;

static bpk_result check_limits(const expansion *job, const char *name, uint64_t file_size, uint64_t total) {
    if (file_size > MAX_FILE_SIZE) {
        return FAIL_IN(job->error, job->source->label, BPK_ERROR_LIMIT, "%s passes the limit of 4 GiB for one file",
                       name);
    }
    if (total > MAX_EXPANDED_SIZE) {
        return FAIL_IN(job->error, job->source->label, BPK_ERROR_LIMIT,
                       "the archive passes the limit of 32 GiB when expanded");
    }
    return BPK_OK;
}

static bpk_result spool_data(expansion *job, const char *name, uint64_t *size) {
    os_file *spool = job->source->spool;
    uint8_t piece[1u << 16];
    bpk_result result = BPK_OK;
    while (result == BPK_OK) {
        la_ssize_t got = archive_read_data(job->reader.archive, piece, sizeof piece);
        if (got <= 0) {
            return got == 0 ? BPK_OK : bpki_fail_on_archive(&job->reader, job->error);
        }
        os_error failure = bpki_os_write_at(spool, spool->size, piece, (size_t)got);
        if (failure) {
            return FAIL_IN(job->error, job->source->label, BPK_ERROR_IO,
                           "cannot expand the archive in the temporary folder (see %s): %s", bpki_os_scratch_variable,
                           bpki_os_message(failure));
        }
        *size += (uint64_t)got;
        result = check_limits(job, name, *size, spool->size);
        if (result == BPK_OK) {
            result = check_for_cancel(job->reporter, job->error);
        }
    }
    return result;
}

/* Puts back each 0x5C that was the second half of a character before libarchive made it a '/'. */
static void restore_trail_bytes(char *name, const char *given_encoding) {
    const char *encoding = given_encoding ? given_encoding : "CP932";
    for (char *start = name, *slash; (slash = strchr(start, '/')); start = slash + 1) {
        byte_cursor before = cursor_over(start, (size_t)(slash - start));
        if (!bpki_is_utf8(before) && !bpki_encoding_fits(before, encoding) &&
            (given_encoding || !bpki_is_shaped_like_euc_kr(before))) {
            *slash = '\\';
            *slash = bpki_encoding_fits(cursor_over(start, before.left + 1), encoding) ? '\\' : '/';
        }
    }
}

static uint64_t stated_size(struct archive_entry *entry) {
    return archive_entry_size(entry) > 0 ? (uint64_t)archive_entry_size(entry) : 0;
}

static bpk_result take_file(expansion *job, const char *name, uint64_t stated) {
    song_source *source = job->source;
    source_file file = {.encoding = "",
                        .packed = BPK_NO_FILE,
                        .spool = source->spool,
                        .spool_offset = source->spool->size,
                        .entry = source_count(source)};
    bpk_result result = check_limits(job, name, stated, file.spool_offset + stated);
    if (result == BPK_OK) {
        result = spool_data(job, name, &file.size);
    }
    if (result != BPK_OK) {
        return result;
    }
    if (file.size < stated) {
        return FAIL_AS_CUT_SHORT(job->error, source->label);
    }
    file.disk_name = bpki_copy_text(name);
    if (file.disk_name && bpki_os_turns_trail_bytes(job->reader.archive)) {
        restore_trail_bytes(file.disk_name, source->options->encoding);
    }
    return bpki_source_add(source, file, job->error);
}

static bpk_result take_entry(expansion *job, struct archive_entry *entry) {
    const char *name = bpki_os_entry_name(job->reader.names, job->reader.archive, entry);
    if (!name) {
        return FAIL_IN(job->error, job->source->label, BPK_ERROR_SOURCE,
                       "an entry's name cannot be read: extract the archive first");
    }
    if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry)) {
        return take_file(job, name, stated_size(entry));
    }
    if (archive_entry_filetype(entry) != AE_IFDIR && !bpki_is_excluded(job->source->options, name)) {
        bpki_report(job->reporter, BPK_FINDING_ODD_FILE, name, 0, "the entry is a link or a device, so it is left out");
    }
    return BPK_OK;
}

static bpk_result take_entries(expansion *job) {
    bpk_result result = BPK_OK;
    while (result == BPK_OK) {
        struct archive_entry *entry;
        int status = archive_read_next_header(job->reader.archive, &entry);
        if (status == ARCHIVE_EOF) {
            break;
        }
        bool is_read = status == ARCHIVE_OK || status == ARCHIVE_WARN;
        result = is_read ? take_entry(job, entry) : bpki_fail_on_archive(&job->reader, job->error);
    }
    return result;
}

/* Refuses an archive that is too large before any of it is expanded. Other faults are left for the expansion to find.
 * RAR5 is left to check_rar(), since passing over a solid entry costs as much as reading it. */
static bpk_result check_headers(expansion *job) {
    struct archive *archive = job->reader.archive;
    struct archive_entry *entry;
    bpk_result result = BPK_OK;
    uint64_t total = 0;
    while (result == BPK_OK && archive_read_next_header(archive, &entry) == ARCHIVE_OK &&
           archive_format(archive) != ARCHIVE_FORMAT_RAR_V5) {
        const char *name = bpki_os_entry_name(job->reader.names, archive, entry);
        total += stated_size(entry);
        result = check_limits(job, name ? name : "an entry", stated_size(entry), total);
    }
    return result;
}

static bpk_result check_rar(expansion *job) {
    const char *label = job->source->label;
    uint64_t expanded_size;
    switch (bpki_find_rar_fault(&job->file, &expanded_size)) {
    case RAR_CUT_SHORT:
        return FAIL_AS_CUT_SHORT(job->error, label);
    case RAR_WRONG_CHECKSUM:
        return FAIL_IN(job->error, label, BPK_ERROR_SOURCE,
                       "the archive is damaged: an entry does not match its checksum");
    case RAR_ENCRYPTED:
        return FAIL_ON_PASSWORD(job->error, label);
    default:
        return check_limits(job, "", 0, expanded_size);
    }
}

static bpk_result read_through(expansion *job, bpk_result (*pass)(expansion *job)) {
    bpk_result result = bpki_archive_reader_open(&job->reader, job->source->label, &job->file, job->error);
    if (result == BPK_OK) {
        result = pass(job);
    }
    bpki_archive_reader_close(&job->reader);
    return result;
}

static bpk_result expand(expansion *job) {
    bpk_result result = bpki_os_file_open(job->source->label, &job->file, job->error);
    if (result != BPK_OK) {
        bpki_error_locate(job->error, job->source->label, 0);
        return result;
    }
    result = check_rar(job);
    if (result == BPK_OK) {
        result = read_through(job, check_headers);
    }
    if (result == BPK_OK) {
        result = read_through(job, take_entries);
    }
    bpki_os_file_close(&job->file);
    return result;
}

/* Only now that the name is decoded is a backslash surely a separator. */
static bool keep_if_inside(const source_file *file, uint32_t index, void *reporter) {
    (void)index;
    char shown[256];
    (void)snprintf(shown, sizeof shown, "%s", file->name);
    bpki_turn_backslashes(file->name);
    bool is_folder = *file->name && file->name[strlen(file->name) - 1] == '/';
    if (*file->name == '/' || has_drive_letter(file->name) || !bpki_path_tidy(file->name)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0, "the entry %s points outside the song, so it is left out",
                    shown);
        return false;
    }
    return *file->name && !is_folder;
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

bpk_result bpki_list_archive(song_source *source, song_reporter *reporter, bpk_error *error) {
    bpk_result result = source->spool ? BPK_OK : open_spool(source, error);
    if (result == BPK_OK) {
        result = expand(&(expansion){.source = source, .reporter = reporter, .error = error});
    }
    if (result == BPK_OK) {
        result = bpki_decode_names(source, error);
    }
    if (result == BPK_OK) {
        bpki_source_filter(source, keep_if_inside, reporter);
        result = bpki_make_names_unique(source, reporter, error);
    }
    return result;
}
