/* Writing a pack's files as a zip with UTF-8 names. Its entries have no dates, so its bytes depend on the pack alone.
 */
#include "packer/input/packed_file.h"
#include "packer/os/entry_names.h"
#include "packer/os/output.h"
#include "packer/pack/unpack/names.h"
#include "packer/pack/unpack/unpack.h"
#include "packer/song/os/paths.h"

#include <archive.h>
#include <archive_entry.h>

/* An entry cannot be taken back, so each file is proved first. One that is larger than this is restored twice. */
#define MAX_HELD_SIZE (32u << 20)

typedef struct zip_writer {
    unpacking *job;
    output_file file;
    byte_sink sink; /* into that; or if a library's zip is there already, to be held against it */
    struct archive *archive;
    byte_buffer held;
    uint64_t proved_size;
} zip_writer;

static la_ssize_t write_to_sink(struct archive *archive, void *user, const void *data, size_t size) {
    (void)archive;
    const byte_sink *sink = user;
    return sink->take(sink->user, data, size, NULL) == BPK_OK ? (la_ssize_t)size : -1;
}

static bpk_result fail_to_write(const zip_writer *zip, bpk_error *error) {
    const char *cause = zip->file.failure ? bpki_os_message(zip->file.failure) : archive_error_string(zip->archive);
    return FAIL_IN(error, zip->job->output, BPK_ERROR_IO, "cannot write: %s", cause ? cause : "libarchive has failed");
}

static bpk_result take_as_proof(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    zip_writer *zip = user;
    zip->proved_size += size;
    if (zip->proved_size <= MAX_HELD_SIZE) {
        put_bytes(&zip->held, data, size);
    }
    return zip->held.failed ? FAIL_MEMORY(error) : advance_unpacking(zip->job, 0, error);
}

static bpk_result take_into_entry(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    zip_writer *zip = user;
    if (size > 0 && archive_write_data(zip->archive, data, size) < 0) {
        return fail_to_write(zip, error);
    }
    return advance_unpacking(zip->job, size, error);
}

static bpk_result start_entry(zip_writer *zip, const char *name) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry || !bpki_os_name_entry(entry, name)) {
        archive_entry_free(entry);
        return FAIL_MEMORY(zip->job->error);
    }
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)zip->proved_size);
    int status = archive_write_header(zip->archive, entry);
    archive_entry_free(entry);
    return status == ARCHIVE_OK ? BPK_OK : fail_to_write(zip, zip->job->error);
}

static bpk_result write_entry(zip_writer *zip, uint32_t number) {
    unpacking *job = zip->job;
    const source_file *file = source_at(&job->source, number);
    zip->held.size = 0;
    zip->proved_size = 0;
    bpk_error fault;
    if (bpki_export_file(job->source.pack, number, (byte_sink){take_as_proof, zip}, &fault) != BPK_OK) {
        return bpki_note_loss(&job->losses, &job->reporter, file->name, &fault, job->error);
    }
    bpk_result result = start_entry(zip, file->disk_name);
    if (result != BPK_OK) {
        return result;
    }
    if (zip->proved_size <= MAX_HELD_SIZE) {
        return take_into_entry(zip, zip->held.data, zip->held.size, job->error);
    }
    return bpki_export_file(job->source.pack, number, (byte_sink){take_into_entry, zip}, job->error);
}

static bpk_result write_archive(zip_writer *zip) {
    struct archive *archive = zip->archive;
    if (archive_write_set_format_zip(archive) != ARCHIVE_OK ||
        archive_write_set_options(archive, "zip:hdrcharset=UTF-8") != ARCHIVE_OK ||
        archive_write_set_bytes_in_last_block(archive, 1) != ARCHIVE_OK ||
        archive_write_open(archive, &zip->sink, NULL, write_to_sink, NULL) != ARCHIVE_OK) {
        return fail_to_write(zip, zip->job->error);
    }
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(&zip->job->source) && result == BPK_OK; i++) {
        result = write_entry(zip, i);
    }
    if (result != BPK_OK) {
        archive_write_fail(archive);
        return result;
    }
    return archive_write_close(archive) == ARCHIVE_OK ? BPK_OK : fail_to_write(zip, zip->job->error);
}

static bpk_result write_with_libarchive(zip_writer *zip) {
    os_entry_names *names = bpki_os_entry_names_begin(NULL, NULL);
    if (!names) {
        return FAIL_MEMORY(zip->job->error);
    }
    zip->archive = archive_write_new();
    bpk_result result = zip->archive ? write_archive(zip) : FAIL_MEMORY(zip->job->error);
    archive_write_free(zip->archive);
    bpki_os_entry_names_end(names);
    bpki_buffer_free(&zip->held);
    return result;
}

#define FAIL_AS_EXISTING(job)                                                                                          \
    FAIL_HINTING((job)->error, BPK_HINT_OVERWRITE, (job)->output, BPK_ERROR_IO, "the file exists")

static bpk_result require_same_zip(unpacking *job) {
    file_comparison there;
    if (!bpki_comparison_open(&there, job->output)) {
        return FAIL_AS_EXISTING(job);
    }
    bpk_result result = write_with_libarchive(&(zip_writer){.job = job, .sink = {bpki_compare_piece, &there}});
    return bpki_comparison_close(&there, result) ? FAIL_AS_EXISTING(job) : result;
}

static bpk_result require_room(const unpacking *job, bool *may_be_done) {
    os_kind kind = kind_at(job->output);
    if (kind == OS_NOTHING) {
        return bpki_make_folder_above(job->output, job->error);
    }
    if (kind != OS_FILE) {
        return FAIL_IN(job->error, job->output, BPK_ERROR_IO, "this is %s, not the name of a zip",
                       kind == OS_FOLDER ? "a folder" : "a device");
    }
    bpk_result detected = bpk_packer_detect_pack(job->output, job->error);
    if (detected != BPK_OK && detected != BPK_ERROR_NOT_A_PACK) {
        return detected;
    }
    if (detected == BPK_OK) {
        return FAIL_IN(job->error, job->output, BPK_ERROR_IO,
                       "this is a pack, so it is not replaced; choose another output");
    }
    *may_be_done = !(job->source.options->flags & BPK_PACKER_OVERWRITE);
    return *may_be_done && !job->is_of_library ? FAIL_AS_EXISTING(job) : BPK_OK;
}

bpk_result bpki_unpack_to_zip(unpacking *job) {
    bool may_be_done = false;
    bpk_result result = require_room(job, &may_be_done);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_choose_names(&job->source, (name_rules){.needs_unicode = true}, &job->reporter, job->error);
    if (result != BPK_OK) {
        return result;
    }
    if (may_be_done) {
        return require_same_zip(job);
    }
    zip_writer zip = {.job = job, .sink = bpki_output_sink(&zip.file)};
    result = bpki_output_open_path(&zip.file, job->output, job->error);
    if (result == BPK_OK) {
        result = write_with_libarchive(&zip);
    }
    return bpki_output_close(&zip.file, result, false, job->error);
}
