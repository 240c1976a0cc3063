/* Expanding a zip, 7z or rar archive. It can only be read in its own order, and the packer needs charts first, so the
 * entries go into one unnamed temporary file. */
#include "chunkspec/format.h"
#include "packer/output.h"
#include "packer/source/source.h"
#include "packer/text/encoding.h"
#include "packer/text/names.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_EXPANDED_SIZE ((uint64_t)32 << 30)
#define READ_SIZE (1u << 16)

typedef struct expansion {
    song_source *source;
    song_reporter *reporter;
    struct archive *archive;
    uint64_t spooled;
    bpk_error *error;
} expansion;

static bpk_result fail_on_archive(const expansion *job) {
    const char *label = job->source->label, *said = archive_error_string(job->archive);
    said = said ? said : "it ends too soon";
    if (archive_read_has_encrypted_entries(job->archive) > 0 || strcasestr(said, "encrypt") ||
        strcasestr(said, "passphrase")) {
        return FAIL_IN(job->error, label, BPK_ERROR_SOURCE, "the archive needs a password: extract it first");
    }
    if (strcasestr(said, "solid")) {
        return FAIL_IN(job->error, label, BPK_ERROR_SOURCE, "solid RAR4 archives cannot be read: extract it first");
    }
    if (strcasestr(said, "unrecognized archive format")) {
        return FAIL_IN(job->error, label, BPK_ERROR_SOURCE,
                       "this is not a pack, nor a zip, 7z or rar archive; or its start is damaged");
    }
    if (strcasestr(said, "unsupported") || strcasestr(said, "not supported")) {
        return FAIL_IN(job->error, label, BPK_ERROR_SOURCE,
                       "the archive is damaged, or uses something that cannot be read (%s): extract it first", said);
    }
    return FAIL_IN(job->error, label, BPK_ERROR_SOURCE, "the archive is damaged: %s", said);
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

/* libarchive turns each 0x5C in an old RAR name into '/', even where it is the second half of a CP932 character. */
static void restore_trail_bytes(char *name) {
    byte_cursor bytes = cursor_over(name, strlen(name));
    if (bpki_is_utf8(bytes) || bpki_encoding_fits(bytes, "CP932") || bpki_encoding_fits(bytes, "CP949")) {
        return;
    }
    for (uint8_t *at = (uint8_t *)name; at[0] && at[1]; at++) {
        if ((*at >= 0x81 && *at <= 0x9F) || (*at >= 0xE0 && *at <= 0xFC)) {
            at++;
            *at = *at == '/' ? '\\' : *at;
        }
    }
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
        bpki_report(job->reporter, FINDING_FILE, name, 0, "the entry is a link or a device, so it is left out");
        return BPK_OK;
    }
    uint64_t stated = archive_entry_size(entry) > 0 ? (uint64_t)archive_entry_size(entry) : 0;
    source_file file = {.encoding = "", .packed = BPK_NO_FILE, .spool_offset = job->spooled};
    bpk_result result = check_limits(job, name, stated, job->spooled + stated);
    if (result == BPK_OK) {
        result = spool_data(job, name, &file.size);
    }
    if (result != BPK_OK) {
        return result;
    }
    file.disk_name = strdup(name);
    if (file.disk_name && archive_format(job->archive) == ARCHIVE_FORMAT_RAR) {
        restore_trail_bytes(file.disk_name);
    }
    return bpki_source_add(job->source, file, job->error);
}

static bpk_result expand(expansion *job) {
    archive_read_support_format_zip_seekable(job->archive);
    archive_read_support_format_7zip(job->archive);
    archive_read_support_format_rar(job->archive);
    archive_read_support_format_rar5(job->archive);
    if (archive_read_open_filename(job->archive, job->source->label, READ_SIZE) != ARCHIVE_OK) {
        return fail_on_archive(job);
    }
    bpk_result result = BPK_OK;
    struct archive_entry *entry;
    for (int status; result == BPK_OK && (status = archive_read_next_header(job->archive, &entry)) != ARCHIVE_EOF;) {
        result = status == ARCHIVE_OK || status == ARCHIVE_WARN ? take_entry(job, entry) : fail_on_archive(job);
    }
    return result;
}

/* Only now that the name is decoded is a backslash surely a separator. */
static bool keep_if_inside(const source_file *file, uint32_t index, void *reporter) {
    (void)index;
    bpki_turn_backslashes(file->name);
    bool is_folder = *file->name && file->name[strlen(file->name) - 1] == '/';
    if (*file->name == '/' || has_drive_letter(file->name) || !bpki_path_tidy(file->name)) {
        bpki_report(reporter, FINDING_FILE, "", 0, "the entry %s points outside the song, so it is left out",
                    file->disk_name);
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
    source->spool = open_spool();
    if (source->spool < 0) {
        return FAIL_IN(error, source->label, BPK_ERROR_IO,
                       "cannot make a file in the temporary folder (see TMPDIR): %s", strerror(errno));
    }
    /* libarchive gives Unicode names in the thread's locale, or not at all. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), previous = uselocale(utf8);
    expansion job = {.source = source, .reporter = reporter, .archive = archive_read_new(), .error = error};
    bpk_result result = job.archive ? expand(&job) : FAIL_MEMORY(error);
    archive_read_free(job.archive);
    uselocale(previous);
    if (utf8) {
        freelocale(utf8);
    }
    if (result == BPK_OK) {
        result = bpki_name_files(source, reporter->options->encoding, error);
    }
    if (result == BPK_OK) {
        bpki_source_filter(source, keep_if_inside, reporter);
        result = bpki_sort_files(source, reporter, error);
    }
    return result;
}
