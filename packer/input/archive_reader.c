#include "packer/input/archive_reader.h"

#include "chunkspec/base/cursor.h"
#include "chunkspec/base/deflate.h"
#include "packer/song/base/text.h"

#include <archive.h>
#include <stdio.h>
#include <stdlib.h>

/* Each kind of archive is one row. */
static const struct {
    const char *signature; /* NULL if it has none at its start */
    int (*support)(struct archive *reader);
} formats[] = {
    {"PK", archive_read_support_format_zip_seekable}, {"7z\xBC\xAF", archive_read_support_format_7zip},
    {"Rar!", archive_read_support_format_rar},        {"Rar!", archive_read_support_format_rar5},
    {NULL, archive_read_support_format_tar},          {NULL, archive_read_support_format_lha},
};

/* What a tar may be compressed with. Without the library for one, libarchive would start another program. */
static const struct {
    const char *(*library_version)(void);
    int (*support)(struct archive *reader);
} filters[] = {
    {archive_zlib_version, archive_read_support_filter_gzip},
    {archive_bzlib_version, archive_read_support_filter_bzip2},
    {archive_liblzma_version, archive_read_support_filter_xz},
    {archive_liblzma_version, archive_read_support_filter_lzma},
    {archive_liblzma_version, archive_read_support_filter_lzip},
    {archive_liblz4_version, archive_read_support_filter_lz4},
    {archive_libzstd_version, archive_read_support_filter_zstd},
    {archive_version_string, archive_read_support_filter_compress},
};

static bool starts_like_an_archive(file_span span) {
    char start[4];
    bool is_read = read_span(span, 0, start, sizeof start) == 0;
    for (size_t i = 0; i < COUNT_OF(formats) && is_read; i++) {
        const char *signature = formats[i].signature;
        if (signature && memcmp(start, signature, strlen(signature)) == 0) {
            return true;
        }
    }
    return false;
}

/* Its end record numbers the part that it is in. */
static bool is_last_part_of_zip(file_span span) {
    uint8_t record[END_RECORD_SIZE];
    return read_span(span, span.size - sizeof record, record, sizeof record) == 0 && memcmp(record, "PK\5\6", 4) == 0 &&
           load_little_endian(record + 4, 2) > 0;
}

/* Lets the reader take each kind, and no other. Both return false for lack of memory. */
static bool support_archives(struct archive *reader) {
    bool has_memory = true;
    for (size_t i = 0; i < COUNT_OF(formats) && has_memory; i++) {
        has_memory = formats[i].support(reader) != ARCHIVE_FATAL;
    }
    for (size_t i = 0; i < COUNT_OF(filters) && has_memory; i++) {
        has_memory = !filters[i].library_version() || filters[i].support(reader) != ARCHIVE_FATAL;
    }
    return has_memory;
}

static bool support_bare_gzip(struct archive *reader) {
    return archive_read_support_filter_gzip(reader) != ARCHIVE_FATAL &&
           archive_read_support_format_raw(reader) != ARCHIVE_FATAL;
}

bool bpki_may_be_solid(struct archive *reader) {
    return archive_format(reader) == ARCHIVE_FORMAT_7ZIP || archive_format(reader) == ARCHIVE_FORMAT_RAR_V5 ||
           archive_filter_code(reader, 0) != ARCHIVE_FILTER_NONE;
}

/* libarchive reads through these callbacks, so that only os/ has to know how a path is opened. */
typedef struct archive_input {
    file_span span;
    int64_t position;
    uint8_t piece[1u << 16];
} archive_input;

static la_ssize_t read_piece(struct archive *archive, void *user, const void **piece) {
    archive_input *input = user;
    uint64_t position = (uint64_t)input->position;
    uint64_t left = position < input->span.size ? input->span.size - position : 0;
    size_t size = left < sizeof input->piece ? (size_t)left : sizeof input->piece;
    os_error failure = size > 0 ? read_span(input->span, position, input->piece, size) : 0;
    if (failure) {
        archive_set_error(archive, failure, "%s", bpki_os_message(failure));
        return ARCHIVE_FATAL;
    }
    input->position += (int64_t)size;
    *piece = input->piece;
    return (la_ssize_t)size;
}

static la_int64_t seek(struct archive *archive, void *user, la_int64_t offset, int whence) {
    (void)archive;
    archive_input *input = user;
    int64_t base = 0;
    if (whence != SEEK_SET) {
        base = whence == SEEK_CUR ? input->position : (int64_t)input->span.size;
    }
    if (offset < -base || offset > INT64_MAX - base) {
        return ARCHIVE_FATAL;
    }
    input->position = base + offset;
    return input->position;
}

static la_int64_t skip(struct archive *archive, void *user, la_int64_t size) {
    /* Stopping at the end lets libarchive notice an archive that is cut short. */
    const archive_input *input = user;
    la_int64_t left = (la_int64_t)input->span.size - input->position;
    return size > left || seek(archive, user, size, SEEK_CUR) < 0 ? 0 : size;
}

static int free_input(struct archive *archive, void *input) {
    (void)archive;
    free(input);
    return ARCHIVE_OK;
}

static bool needs_password(struct archive *archive, const char *said) {
    /* Asking an archive of no known format crashes libarchive 3.6. */
    return (archive_format(archive) && archive_read_has_encrypted_entries(archive) > 0) ||
           contains_in_any_case(said, "encrypt") || contains_in_any_case(said, "passphrase");
}

/* Other programs pass over a zip's extra field if they cannot read it. */
static bool is_about_an_extra_field(const char *said) {
    return contains_in_any_case(said, "extra") || contains_in_any_case(said, "field") ||
           contains_in_any_case(said, "malformed");
}

static bool may_be_intact(const archive_reader *reader, const char *said) {
    /* libarchive fails on many whole RAR archives, in any words. Real damage to their frame is found before. */
    int format = archive_format(reader->archive);
    return format == ARCHIVE_FORMAT_RAR || format == ARCHIVE_FORMAT_RAR_V5 || contains_in_any_case(said, "support") ||
           contains_in_any_case(said, "codec") || contains_in_any_case(said, "convert") ||
           ((format & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP && is_about_an_extra_field(said));
}

/* libarchive calls most lack of memory damage, so errno was cleared before the call. Its lzh reader gives no reason
 * only when it cannot convert a name for lack of memory. */
static bool has_run_out(struct archive *archive) {
    return errno == ENOMEM || !archive || archive_errno(archive) == ENOMEM ||
           (archive_format(archive) == ARCHIVE_FORMAT_LHA && !archive_error_string(archive)) ||
           !bpki_has_memory_to_spare();
}

/* Explains libarchive's last failure. */
static bpk_result fail_on_archive(const archive_reader *reader, bpk_error *error) {
    const char *label = reader->label;
    if (has_run_out(reader->archive)) {
        return FAIL_IN(error, label, BPK_ERROR_MEMORY, "out of memory");
    }
    const char *said = archive_error_string(reader->archive);
    said = said ? said : "truncated";
    if (reader->names && !bpki_os_reads_unicode_names(reader->names) && contains_in_any_case(said, "convert")) {
        return FAIL_WITHOUT_LOCALE(error, label);
    }
    if (needs_password(reader->archive, said)) {
        return FAIL_ON_PASSWORD(error, label);
    }
    if (contains_in_any_case(said, "solid") && archive_format(reader->archive) == ARCHIVE_FORMAT_RAR) {
        return FAIL_IN(error, label, BPK_ERROR_SOURCE, "solid RAR4 archives cannot be read: extract it first");
    }
    int length = (int)strcspn(said, "\n");
    if (may_be_intact(reader, said)) {
        return FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive cannot be read (%.*s): extract it first", length,
                       said);
    }
    /* libarchive does not recognise a zip whose end is missing, which is what a broken download leaves. */
    bool is_unknown = contains_in_any_case(said, "unrecognized archive format");
    if (is_unknown && is_last_part_of_zip(reader->span)) {
        return FAIL_IN(error, label, BPK_ERROR_SOURCE, "this is one part of a split archive: extract it first");
    }
    if (is_unknown && !starts_like_an_archive(reader->span)) {
        return FAIL_IN(error, label, BPK_ERROR_SOURCE, "this is not a pack, nor a " ARCHIVE_KINDS " that can be read");
    }
    if (is_unknown || contains_in_any_case(said, "truncated")) {
        return FAIL_AS_CUT_SHORT(error, label);
    }
    return FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive is damaged (%.*s)", length, said);
}

/* NULL for lack of memory. libarchive does not check all that it allocates for a new reader. */
static struct archive *new_reader(void) {
    errno = 0;
    struct archive *archive = archive_read_new();
    if (errno != ENOMEM) {
        return archive;
    }
    archive_read_free(archive);
    return bpki_has_memory_to_spare() ? archive_read_new() : NULL;
}

/* Gives the archive even if it does not open, since that holds the reason. It is NULL for lack of memory. */
static bool open_archive(file_span span, bool (*support)(struct archive *), const char *options,
                         struct archive **archive) {
    archive_input *input = malloc(sizeof *input);
    *archive = input ? new_reader() : NULL;
    if (!*archive || !support(*archive) || archive_read_set_options(*archive, options) == ARCHIVE_FATAL ||
        archive_read_set_callback_data(*archive, input) != ARCHIVE_OK) {
        archive_read_free(*archive);
        *archive = NULL;
        free(input);
        return false;
    }
    input->span = span;
    input->position = 0;
    archive_read_set_read_callback(*archive, read_piece);
    archive_read_set_skip_callback(*archive, skip);
    archive_read_set_seek_callback(*archive, seek);
    archive_read_set_close_callback(*archive, free_input);
    errno = 0;
    return archive_read_open1(*archive) == ARCHIVE_OK;
}

static struct archive *reopen(void *reader, const char *options) {
    struct archive *archive;
    if (!open_archive(((archive_reader *)reader)->span, support_archives, options, &archive)) {
        archive_read_free(archive);
        return NULL;
    }
    return archive;
}

bpk_result bpki_archive_reader_open(archive_reader *reader, const char *label, file_span span, bpk_error *error) {
    *reader = (archive_reader){.label = label, .span = span, .names = bpki_os_entry_names_begin(reopen, reader)};
    if (reader->names && open_archive(span, support_archives, bpki_os_archive_options, &reader->archive)) {
        return BPK_OK;
    }
    return fail_on_archive(reader, error);
}

bpk_result bpki_archive_next(const archive_reader *reader, struct archive_entry **entry, bpk_error *error) {
    errno = 0;
    int status = archive_read_next_header(reader->archive, entry);
    if (status == ARCHIVE_OK || (status == ARCHIVE_WARN && errno != ENOMEM)) {
        return BPK_OK;
    }
    *entry = NULL;
    return status == ARCHIVE_EOF ? BPK_OK : fail_on_archive(reader, error);
}

bpk_result bpki_archive_send_data(const archive_reader *reader, byte_sink sink, const song_reporter *reporter,
                                  uint64_t *size, bpk_error *error) {
    uint8_t piece[1u << 16];
    for (*size = 0;;) {
        errno = 0;
        la_ssize_t piece_size = archive_read_data(reader->archive, piece, sizeof piece);
        if (piece_size <= 0) {
            return piece_size == 0 ? BPK_OK : fail_on_archive(reader, error);
        }
        *size += (uint64_t)piece_size;
        bpk_result result = sink.take(sink.user, piece, (size_t)piece_size, error);
        result = result == BPK_OK ? check_for_cancel(reporter, error) : result;
        if (result != BPK_OK) {
            return result;
        }
    }
}

void bpki_archive_reader_close(archive_reader *reader) {
    archive_read_free(reader->archive);
    if (reader->names) {
        bpki_os_entry_names_end(reader->names);
    }
    *reader = (archive_reader){0};
}

#define TRAILER_SIZE 8u

static bpk_result add_to_checksum(void *checksum, const uint8_t *data, size_t size, bpk_error *error) {
    (void)error;
    *(uint32_t *)checksum = bpki_crc32(*(uint32_t *)checksum, data, size);
    return BPK_OK;
}

bpk_result bpki_check_gzip(const char *label, file_span span, const song_reporter *reporter, bpk_error *error) {
    uint8_t trailer[TRAILER_SIZE];
    if (read_span(span, span.size - TRAILER_SIZE, trailer, sizeof trailer) != 0) {
        return FAIL_AS_CUT_SHORT(error, label);
    }
    archive_reader reader = {.label = label, .span = span};
    struct archive_entry *entry;
    uint32_t checksum = 0;
    uint64_t size = 0;
    bool is_open = open_archive(span, support_bare_gzip, NULL, &reader.archive) &&
                   archive_read_next_header(reader.archive, &entry) == ARCHIVE_OK;
    byte_sink sink = {add_to_checksum, &checksum};
    bpk_result result =
        is_open ? bpki_archive_send_data(&reader, sink, reporter, &size, error) : fail_on_archive(&reader, error);
    bpki_archive_reader_close(&reader);
    byte_cursor stated = cursor_over(trailer, sizeof trailer);
    uint32_t stated_checksum = take_u32(&stated), stated_size = take_u32(&stated);
    /* Another size means padding, or several files joined, whose last trailer speaks only for the last. */
    if (result == BPK_OK && stated_size == (uint32_t)size && stated_checksum != checksum) {
        return FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive is damaged: it does not match its checksum");
    }
    return result;
}
