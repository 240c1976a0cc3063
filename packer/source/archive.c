/* Expanding a zip, 7z or rar archive. It can only be read in its own order, and the packer needs charts first, so the
 * entries go into one unnamed temporary file. */
#include "chunkspec/format.h"
#include "packer/os/output.h"
#include "packer/selection.h"
#include "packer/source/rar.h"
#include "packer/source/source.h"
#include "packer/text/encoding.h"
#include "packer/text/names.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_EXPANDED_SIZE ((uint64_t)32 << 30)
#define READ_SIZE (1u << 16)

typedef struct expansion {
    song_source *source;
    song_reporter *reporter;
    os_file file;
    struct archive *archive;
    uint64_t spooled;
    bpk_error *error;
} expansion;

/* libarchive does not recognise a zip whose end is missing, which is what a broken download leaves. */
static bool starts_like_an_archive(expansion *job) {
    char start[4];
    return bpki_os_file_read(&job->file, 0, start, sizeof start) &&
           (memcmp(start, "PK", 2) == 0 || memcmp(start, "Rar!", 4) == 0 || memcmp(start, "7z\xBC\xAF", 4) == 0);
}

static bpk_result fail_as_cut_short(const expansion *job) {
    return FAIL_IN(job->error, job->source->label, BPK_ERROR_SOURCE,
                   "the archive is damaged: it is cut short, or is one part of several");
}

static bpk_result fail_on_password(const expansion *job) {
    return FAIL_IN(job->error, job->source->label, BPK_ERROR_SOURCE, "the archive needs a password: extract it first");
}

static bpk_result fail_on_archive(expansion *job) {
    const char *label = job->source->label, *said = archive_error_string(job->archive);
    if (archive_errno(job->archive) == ENOMEM) {
        return FAIL_IN(job->error, label, BPK_ERROR_MEMORY, "out of memory");
    }
    said = said ? said : "truncated";
    /* Asking an archive of no known format crashes libarchive 3.6. */
    if ((archive_format(job->archive) && archive_read_has_encrypted_entries(job->archive) > 0) ||
        strcasestr(said, "encrypt") || strcasestr(said, "passphrase")) {
        return fail_on_password(job);
    }
    if (strcasestr(said, "solid") && archive_format(job->archive) == ARCHIVE_FORMAT_RAR) {
        return FAIL_IN(job->error, label, BPK_ERROR_SOURCE, "solid RAR4 archives cannot be read: extract it first");
    }
    bool is_unknown = strcasestr(said, "unrecognized archive format");
    if (is_unknown && !starts_like_an_archive(job)) {
        return FAIL_IN(job->error, label, BPK_ERROR_SOURCE, "this is not a pack, nor a zip, 7z or rar archive");
    }
    if (is_unknown || strcasestr(said, "truncated")) {
        return fail_as_cut_short(job);
    }
    const char *other_cause =
        strcasestr(said, "support") ? ", or uses something that cannot be read: try extracting it first" : "";
    return FAIL_IN(job->error, label, BPK_ERROR_SOURCE, "the archive is damaged%s (%.*s)", other_cause,
                   (int)strcspn(said, "\n"), said);
}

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
    uint8_t piece[READ_SIZE];
    bpk_result result = BPK_OK;
    for (la_ssize_t got; result == BPK_OK && (got = archive_read_data(job->archive, piece, sizeof piece)) != 0;) {
        if (got < 0) {
            return fail_on_archive(job);
        }
        if (!bpki_write_at(job->source->spool, job->spooled, piece, (size_t)got)) {
            return FAIL_IN(job->error, job->source->label, BPK_ERROR_IO,
                           "cannot expand the archive in the temporary folder (see TMPDIR): %s", strerror(errno));
        }
        *size += (uint64_t)got;
        job->spooled += (uint64_t)got;
        result = check_limits(job, name, *size, job->spooled);
        if (result == BPK_OK) {
            result = bpki_report_progress(job->reporter, 0, 0, job->error);
        }
    }
    return result;
}

/* libarchive turns each 0x5C in an old RAR name into '/', even where it is the second half of a character. */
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

static bpk_result take_entry(expansion *job, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry);
    if (!name) {
        return FAIL_IN(job->error, job->source->label, BPK_ERROR_SOURCE,
                       "an entry's name cannot be read: extract the archive first");
    }
    if (archive_entry_filetype(entry) == AE_IFDIR) {
        return BPK_OK;
    }
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry)) {
        if (!bpki_is_excluded(job->reporter->options, name)) {
            bpki_report(job->reporter, FINDING_FILE, name, 0, "the entry is a link or a device, so it is left out");
        }
        return BPK_OK;
    }
    uint64_t stated = stated_size(entry);
    source_file file = {.encoding = "", .packed = BPK_NO_FILE, .spool_offset = job->spooled};
    bpk_result result = check_limits(job, name, stated, job->spooled + stated);
    if (result == BPK_OK) {
        result = spool_data(job, name, &file.size);
    }
    if (result != BPK_OK || file.size < stated) {
        return result != BPK_OK ? result : fail_as_cut_short(job);
    }
    file.disk_name = strdup(name);
    if (file.disk_name && archive_format(job->archive) == ARCHIVE_FORMAT_RAR) {
        restore_trail_bytes(file.disk_name, job->reporter->options->encoding);
    }
    return bpki_source_add(job->source, file, job->error);
}

/* Refuses an archive that is too large before any of it is expanded. Other faults are left for the expansion to find.
 * RAR5 is left to check_rar(), since passing over a solid entry costs as much as reading it. */
static bpk_result check_headers(expansion *job) {
    bpk_result result = BPK_OK;
    struct archive_entry *entry;
    for (uint64_t total = 0; result == BPK_OK && archive_read_next_header(job->archive, &entry) == ARCHIVE_OK &&
                             archive_format(job->archive) != ARCHIVE_FORMAT_RAR_V5;) {
        const char *name = archive_entry_pathname(entry);
        total += stated_size(entry);
        result = check_limits(job, name ? name : "an entry", stated_size(entry), total);
    }
    return result;
}

static bpk_result check_rar(expansion *job) {
    uint64_t expanded_size;
    switch (bpki_find_rar_fault(&job->file, &expanded_size)) {
    case RAR_CUT_SHORT:
        return fail_as_cut_short(job);
    case RAR_WRONG_CHECKSUM:
        return FAIL_IN(job->error, job->source->label, BPK_ERROR_SOURCE,
                       "the archive is damaged: an entry does not match its checksum");
    case RAR_ENCRYPTED:
        return fail_on_password(job);
    default:
        return check_limits(job, "", 0, expanded_size);
    }
}

static bpk_result take_entries(expansion *job) {
    bpk_result result = BPK_OK;
    struct archive_entry *entry;
    for (int status; result == BPK_OK && (status = archive_read_next_header(job->archive, &entry)) != ARCHIVE_EOF;) {
        result = status == ARCHIVE_OK || status == ARCHIVE_WARN ? take_entry(job, entry) : fail_on_archive(job);
    }
    return result;
}

static bpk_result read_through(expansion *job, bpk_result (*pass)(expansion *job)) {
    job->archive = archive_read_new();
    if (!job->archive) {
        return FAIL_MEMORY(job->error);
    }
    archive_read_support_format_zip_seekable(job->archive);
    archive_read_support_format_7zip(job->archive);
    archive_read_support_format_rar(job->archive);
    archive_read_support_format_rar5(job->archive);
    bool is_open = archive_read_open_filename(job->archive, job->source->label, READ_SIZE) == ARCHIVE_OK;
    bpk_result result = is_open ? pass(job) : fail_on_archive(job);
    archive_read_free(job->archive);
    return result;
}

static bpk_result expand(expansion *job) {
    bpk_result result = bpki_os_file_open(job->source->label, &job->file, job->error);
    if (result != BPK_OK) {
        bpki_error_locate(job->error, job->source->label, 0);
        return result;
    }
    /* libarchive gives Unicode names in the thread's locale, or not at all. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), previous = uselocale(utf8);
    result = check_rar(job);
    if (result == BPK_OK) {
        result = read_through(job, check_headers);
    }
    if (result == BPK_OK) {
        result = read_through(job, take_entries);
    }
    uselocale(previous);
    if (utf8) {
        freelocale(utf8);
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
        bpki_report(reporter, FINDING_FILE, "", 0, "the entry %s points outside the song, so it is left out", shown);
        return false;
    }
    return *file->name && !is_folder;
}

static int open_spool(void) {
    const char *folder = getenv("TMPDIR");
    char *path = bpki_path_join(folder && *folder ? folder : "/tmp", "bmspack-XXXXXX");
    int descriptor = path ? mkostemp(path, O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        unlink(path);
    }
    free(path);
    return descriptor;
}

bpk_result bpki_list_archive(song_source *source, song_reporter *reporter, bpk_error *error) {
    source->spool = source->spool >= 0 ? source->spool : open_spool();
    off_t spooled = source->spool >= 0 ? lseek(source->spool, 0, SEEK_END) : -1;
    if (spooled < 0) {
        return FAIL_IN(error, source->label, BPK_ERROR_IO,
                       "cannot make a file in the temporary folder (see TMPDIR): %s", strerror(errno));
    }
    bpk_result result =
        expand(&(expansion){.source = source, .reporter = reporter, .spooled = (uint64_t)spooled, .error = error});
    if (result == BPK_OK) {
        result = bpki_name_files(source, reporter->options->encoding, error);
    }
    if (result == BPK_OK) {
        bpki_source_filter(source, keep_if_inside, reporter);
        result = bpki_sort_files(source, reporter, error);
    }
    return result;
}
