/* No library will do for this. libarchive reads only in order, Debian's libzip brings in GnuTLS, which is under the
 * LGPL, and its minizip takes every zip64 size for 4 GiB on 64-bit systems. */
#include "packer/song/source/zip.h"

#include "chunkspec/base/deflate.h"
#include "packer/song/base/text.h"
#include "packer/song/source/folder.h"

#include <zlib.h>

/* ---- Where a zip ends. */

#define ZIP64_LOCATOR_SIZE 20u
#define MAX_ZIP_TRAILER (16u << 20)

static bool has_mark_at(file_span span, uint64_t offset, const char *mark) {
    char found[4];
    return read_span(span, offset, found, sizeof found) == 0 && memcmp(found, mark, sizeof found) == 0;
}

/* A zip that is stored inside one that is cut short has an end record too, but its offsets do not fit. */
static bool is_own_end(file_span span, const uint8_t *record, uint64_t offset) {
    uint64_t directory_size = load_little_endian(record + 12, 4), directory_offset = load_little_endian(record + 16, 4);
    if (offset + END_RECORD_SIZE + load_little_endian(record + 20, 2) == span.size) {
        return true;
    }
    if (directory_offset + directory_size == offset) {
        return has_mark_at(span, directory_offset, "PK\1\2");
    }
    uint8_t locator[ZIP64_LOCATOR_SIZE];
    return read_span(span, offset - sizeof locator, locator, sizeof locator) == 0 &&
           memcmp(locator, "PK\6\7", 4) == 0 && has_mark_at(span, load_little_endian(locator + 8, 8), "PK\6\6");
}

/* Looks in the last `size` bytes, and sets `end` if it finds it. Returns false for lack of memory. */
static bool find_zip_end(file_span span, size_t size, uint64_t *end) {
    uint8_t *tail = malloc(size);
    bool has_memory = tail != NULL;
    uint64_t start = span.size - size;
    bool is_read = tail && read_span(span, start, tail, size) == 0;
    for (size_t after = size; is_read && after >= END_RECORD_SIZE && *end == 0; after--) {
        const uint8_t *record = tail + after - END_RECORD_SIZE;
        if (memcmp(record, "PK\5\6", 4) == 0 && is_own_end(span, record, start + after - END_RECORD_SIZE)) {
            *end = start + after;
        }
    }
    free(tail);
    return has_memory;
}

static bpk_result cut_after_end(file_span *span, bpk_error *error) {
    static const size_t reaches[] = {END_RECORD_SIZE + UINT16_MAX, END_RECORD_SIZE + MAX_ZIP_TRAILER};
    uint64_t end = 0;
    for (size_t i = 0; i < COUNT_OF(reaches) && end == 0; i++) {
        if (!find_zip_end(*span, span->size < reaches[i] ? (size_t)span->size : reaches[i], &end)) {
            return FAIL_MEMORY(error);
        }
    }
    span->size = end ? end : span->size;
    return BPK_OK;
}

bpk_result bpki_trim_zip(file_span *span, bpk_error *error) {
    char start[2];
    bool starts_as_zip = read_span(*span, 0, start, sizeof start) == 0 && memcmp(start, "PK", sizeof start) == 0;
    return starts_as_zip ? cut_after_end(span, error) : BPK_OK;
}

/* ---- Reading an entry. */

#define LOCAL_HEADER_SIZE 30u
#define PIECE_SIZE (256u << 10)
#define DAMAGED_ENTRY "the archive is damaged: the file does not match its checksum or its stated size"

typedef struct zip_entry {
    uint64_t header_offset, stored_size;
    uint32_t checksum;
    bool is_deflated;
} zip_entry;

struct song_zip {
    os_file file; /* first, since it is its entries' container */
    file_span span;
    ARRAY(zip_entry) entries; /* by a file's `entry` */
};

typedef struct entry_reading {
    zip_entry entry;
    uint64_t size;
    file_span stored;
    os_error failure;
    bool has_sink_failed;
} entry_reading;

/* Until the caller explains it, any failure below is only a result. */
static bpk_result read_stored(entry_reading *job, uint64_t offset, void *out, size_t size) {
    job->failure = read_span(job->stored, offset, out, size);
    return job->failure ? BPK_ERROR_IO : BPK_OK;
}

/* No size is believed that the zip's own bytes cannot back. */
static bpk_result start_reading(const source_file *file, entry_reading *job) {
    const song_zip *zip = (const song_zip *)file->container;
    *job = (entry_reading){.entry = zip->entries.items[file->entry], .size = file->size, .stored = zip->span};
    uint64_t offset = job->entry.header_offset, stored_size = job->entry.stored_size;
    uint8_t header[LOCAL_HEADER_SIZE];
    if (zip->span.size < sizeof header || offset > zip->span.size - sizeof header) {
        return BPK_ERROR_CORRUPT;
    }
    bpk_result result = read_stored(job, offset, header, sizeof header);
    if (result != BPK_OK) {
        return result;
    }
    offset += sizeof header + load_little_endian(header + 26, 2) + load_little_endian(header + 28, 2);
    job->stored = (file_span){&zip->file, offset, stored_size};
    bool is_inside = offset <= zip->span.size && stored_size <= zip->span.size - offset;
    bool is_backed = job->entry.is_deflated ? job->size / MAX_INFLATE_RATIO <= stored_size : job->size == stored_size;
    return memcmp(header, "PK\3\4", 4) == 0 && is_inside && is_backed ? BPK_OK : BPK_ERROR_CORRUPT;
}

/* Inflating all of it at once is several times as fast. */
static bpk_result read_whole(entry_reading *job, byte_buffer *whole) {
    byte_buffer deflated = {0};
    uint8_t *out = buffer_extend(whole, job->size);
    uint8_t *stored = job->entry.is_deflated ? buffer_extend(&deflated, job->stored.size) : out;
    bpk_result result = out && stored ? read_stored(job, 0, stored, (size_t)job->stored.size) : BPK_ERROR_MEMORY;
    if (result == BPK_OK && job->entry.is_deflated) {
        result = bpki_inflate(NULL, stored, deflated.size, out, whole->size, NULL);
    }
    bpki_buffer_free(&deflated);
    return result == BPK_OK && bpki_crc32(0, out, whole->size) != job->entry.checksum ? BPK_ERROR_CORRUPT : result;
}

typedef struct entry_stream {
    z_stream inflater;
    uint64_t taken; /* of the stored bytes */
    uint8_t stored[FIRST_PIECE_SIZE * 4], piece[PIECE_SIZE];
} entry_stream;

static bpk_result fill_piece(entry_reading *job, entry_stream *stream, size_t size) {
    if (!job->entry.is_deflated) {
        stream->taken += size;
        return read_stored(job, stream->taken - size, stream->piece, size);
    }
    z_stream *inflater = &stream->inflater;
    inflater->next_out = stream->piece;
    for (inflater->avail_out = (uInt)size; inflater->avail_out > 0;) {
        if (inflater->avail_in == 0) {
            uint64_t left = job->stored.size - stream->taken;
            inflater->next_in = stream->stored;
            inflater->avail_in = (uInt)(left < sizeof stream->stored ? left : sizeof stream->stored);
            stream->taken += inflater->avail_in;
            if (read_stored(job, stream->taken - inflater->avail_in, stream->stored, inflater->avail_in) != BPK_OK) {
                return BPK_ERROR_IO;
            }
        }
        int status = inflate(inflater, Z_NO_FLUSH);
        if (status != Z_OK && (status != Z_STREAM_END || inflater->avail_out > 0)) {
            return status == Z_MEM_ERROR ? BPK_ERROR_MEMORY : BPK_ERROR_CORRUPT;
        }
    }
    return BPK_OK;
}

static bpk_result send_pieces(entry_reading *job, byte_sink sink, bpk_error *error) {
    entry_stream *stream = malloc(sizeof *stream);
    if (!stream) {
        return BPK_ERROR_MEMORY;
    }
    stream->inflater = (z_stream){0};
    stream->taken = 0;
    bpk_result result = inflateInit2(&stream->inflater, -MAX_WBITS) == Z_OK ? BPK_OK : BPK_ERROR_MEMORY;
    uint32_t checksum = 0;
    size_t size = 0;
    for (uint64_t sent = 0; sent < job->size && result == BPK_OK; sent += size) {
        size = sent == 0 ? FIRST_PIECE_SIZE : PIECE_SIZE;
        size = job->size - sent < size ? (size_t)(job->size - sent) : size;
        result = fill_piece(job, stream, size);
        if (result == BPK_OK) {
            checksum = bpki_crc32(checksum, stream->piece, size);
            result = sink.take(sink.user, stream->piece, size, error);
            job->has_sink_failed = result != BPK_OK;
        }
    }
    (void)inflateEnd(&stream->inflater);
    free(stream);
    return result == BPK_OK && checksum != job->entry.checksum ? BPK_ERROR_CORRUPT : result;
}

static bpk_result read_zip_entry(const song_source *source, const source_file *file, file_target target,
                                 bpk_error *error) {
    entry_reading job;
    bpk_result result = start_reading(file, &job);
    if (result == BPK_OK && file->size > 0) {
        result = target.whole ? read_whole(&job, target.whole) : send_pieces(&job, target.sink, error);
    }
    if (result == BPK_OK || job.has_sink_failed) {
        return result;
    }
    const char *cause = result == BPK_ERROR_MEMORY ? "out of memory"
                        : result == BPK_ERROR_IO   ? bpki_os_message(job.failure)
                                                   : DAMAGED_ENTRY;
    return bpki_fail_on_file(source, file, result, cause, error);
}

void bpki_zip_attach(song_zip *zip, song_source *song) {
    for (uint32_t i = 0; i < source_count(song); i++) {
        source_at(song, i)->container = &zip->file;
        source_at(song, i)->read = read_zip_entry;
    }
}

uint64_t bpki_zip_plain_offset(const source_file *file) {
    entry_reading job;
    bool is_plain =
        file->read == read_zip_entry && !((const song_zip *)file->container)->entries.items[file->entry].is_deflated;
    return is_plain && start_reading(file, &job) == BPK_OK ? job.stored.offset : 0;
}

/* ---- Listing the entries. */

#define ZIP64_END_SIZE 56u
#define HEADER_SIZE 46u
#define LARGEST_HEADER_SIZE (HEADER_SIZE + 3u * UINT16_MAX)
#define IS_ENCRYPTED 1u
#define ZIP64_FIELD 1u
#define UNICODE_NAME_FIELD 0x7075u
#define MADE_ON_UNIX 3u
#define UNIX_KIND 0170000u
#define UNIX_FILE 0100000u
#define UNIX_FOLDER 0040000u
#define DOS_FOLDER 0x10u
#define FAIL_DIRECTORY(error, label)                                                                                   \
    FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive is damaged: its list of files makes no sense")

typedef struct zip_listing {
    song_zip *zip;
    song_source *entries;
    song_reporter *reporter;
    file_span directory;
    uint64_t prefix_size; /* of a program that comes before the zip, which its offsets may not count */
    bpk_error *error;
} zip_listing;

/* The span ends with the end record, if it has one. */
static bpk_result find_directory(zip_listing *listing) {
    file_span span = listing->zip->span;
    uint8_t records[ZIP64_END_SIZE + ZIP64_LOCATOR_SIZE + END_RECORD_SIZE] = {0};
    size_t size = span.size < sizeof records ? (size_t)span.size : sizeof records;
    os_error failure = read_span(span, span.size - size, records + sizeof records - size, size);
    if (failure) {
        return FAIL_TO_OPEN(listing->error, listing->entries->label, failure);
    }
    const uint8_t *end = records + sizeof records - END_RECORD_SIZE;
    bool is_wide = memcmp(records, "PK\6\6", 4) == 0 && memcmp(records + ZIP64_END_SIZE, "PK\6\7", 4) == 0;
    if (memcmp(end, "PK\5\6", 4) != 0) {
        return FAIL(listing->error, BPK_ERROR_NOT_FOUND, "this is no zip");
    }
    if (is_wide ? load_little_endian(records + 16, 4) : load_little_endian(end + 4, 2)) {
        return FAIL_AS_CUT_SHORT(listing->error, listing->entries->label);
    }
    uint64_t before = span.size - (is_wide ? sizeof records : END_RECORD_SIZE);
    uint64_t length = is_wide ? load_little_endian(records + 40, 8) : load_little_endian(end + 12, 4);
    uint64_t offset = is_wide ? load_little_endian(records + 48, 8) : load_little_endian(end + 16, 4);
    if (length > before || offset > before - length) {
        return FAIL_DIRECTORY(listing->error, listing->entries->label);
    }
    listing->directory = (file_span){span.file, before - length, length};
    listing->prefix_size = before - length - offset;
    return BPK_OK;
}

typedef struct entry_header {
    uint32_t system, flags, method, attributes;
    uint64_t size;
    zip_entry place;
    byte_cursor name;
} entry_header;

static void take_field(uint32_t id, byte_cursor field, entry_header *header) {
    uint64_t *const numbers[] = {&header->size, &header->place.stored_size, &header->place.header_offset};
    for (size_t i = 0; id == ZIP64_FIELD && i < COUNT_OF(numbers); i++) {
        *numbers[i] = *numbers[i] == UINT32_MAX && field.left >= 8 ? take_u64(&field) : *numbers[i];
    }
    /* Some programs put the name a second time, in UTF-8. That counts unless another has renamed the entry since. */
    if (id == UNICODE_NAME_FIELD && take_u8(&field) == 1 &&
        take_u32(&field) == bpki_crc32(0, header->name.at, header->name.left) && field.left > 0) {
        header->name = field;
    }
}

static bool take_header(byte_cursor *in, entry_header *header) {
    const uint8_t *fixed = take_bytes(in, HEADER_SIZE);
    if (!fixed || memcmp(fixed, "PK\1\2", 4) != 0) {
        return false;
    }
    *header = (entry_header){.system = fixed[5],
                             .flags = (uint32_t)load_little_endian(fixed + 8, 2),
                             .method = (uint32_t)load_little_endian(fixed + 10, 2),
                             .attributes = (uint32_t)load_little_endian(fixed + 38, 4),
                             .size = load_little_endian(fixed + 24, 4),
                             .place = {.header_offset = load_little_endian(fixed + 42, 4),
                                       .stored_size = load_little_endian(fixed + 20, 4),
                                       .checksum = (uint32_t)load_little_endian(fixed + 16, 4)},
                             .name = take_part(in, (size_t)load_little_endian(fixed + 28, 2))};
    header->place.is_deflated = header->method == Z_DEFLATED;
    for (byte_cursor fields = take_part(in, (size_t)load_little_endian(fixed + 30, 2)); fields.left >= 4;) {
        uint32_t id = take_u16(&fields), size = take_u16(&fields);
        take_field(id, take_part(&fields, size), header);
    }
    take_bytes(in, load_little_endian(fixed + 32, 2));
    return !in->failed;
}

void bpki_report_odd_entry(const song_source *entries, const char *name, song_reporter *reporter) {
    if (bpki_excludes(&entries->settings, name)) {
        bpki_report_left_out(reporter, name, LEFT_OUT_BY_OPTIONS);
        return;
    }
    bpki_report(reporter, BPK_FINDING_ODD_FILE, name, 0, "the entry is a link or a device, so it is left out");
    bpki_report_left_out(reporter, name, "it is a link or a device");
}

static bpk_result list_entry(const zip_listing *listing, entry_header header) {
    song_source *entries = listing->entries;
    uint32_t kind = header.system == MADE_ON_UNIX ? header.attributes >> 16 & UNIX_KIND : 0;
    if (kind == UNIX_FOLDER || (header.system != MADE_ON_UNIX && (header.attributes & DOS_FOLDER))) {
        return BPK_OK;
    }
    if (header.flags & IS_ENCRYPTED) {
        return FAIL_ON_PASSWORD(listing->error, entries->label);
    }
    if (header.method != 0 && !header.place.is_deflated) {
        return FAIL_IN(listing->error, entries->label, BPK_ERROR_UNSUPPORTED,
                       "the zip is compressed in a way that cannot be read in place: pack it, or extract it first");
    }
    source_file file = {.disk_name = bpki_copy_start((const char *)header.name.at, header.name.left),
                        .encoding = "",
                        .size = header.size,
                        .read = bpki_read_entry,
                        .change_stamp = header.place.checksum,
                        .packed = BPK_NO_FILE,
                        .entry = (uint32_t)listing->zip->entries.count};
    if (file.disk_name && kind != 0 && kind != UNIX_FILE) {
        bpki_report_odd_entry(entries, file.disk_name, listing->reporter);
        free(file.disk_name);
        return BPK_OK;
    }
    header.place.header_offset += listing->prefix_size;
    bpk_result result = bpki_source_add(entries, file, listing->error);
    return result == BPK_OK && !ARRAY_ADD(listing->zip->entries, header.place) ? FAIL_MEMORY(listing->error) : result;
}

/* The directory passes through a window that has room for the largest header. The count that the end record states is
 * wrong in many large zips, and is not needed. */
static bpk_result list_entries(const zip_listing *listing, uint8_t *window, size_t capacity) {
    const char *label = listing->entries->label;
    file_span directory = listing->directory;
    byte_cursor in = {0};
    bpk_result result = BPK_OK;
    for (uint64_t offset = 0, count = 0; offset < directory.size && result == BPK_OK; count++) {
        if (in.left < LARGEST_HEADER_SIZE && in.left < directory.size - offset) {
            in = cursor_over(window, directory.size - offset < capacity ? (size_t)(directory.size - offset) : capacity);
            os_error failure = read_span(directory, offset, window, in.left);
            if (failure) {
                return FAIL_TO_OPEN(listing->error, label, failure);
            }
        }
        size_t left = in.left;
        entry_header header;
        if (!take_header(&in, &header)) {
            return FAIL_DIRECTORY(listing->error, label);
        }
        offset += left - in.left;
        result = count < MAX_ENTRIES ? list_entry(listing, header) : FAIL_ON_ENTRY_COUNT(listing->error, label);
    }
    return result;
}

bpk_result bpki_zip_open(song_source *entries, song_reporter *reporter, song_zip **zip, bpk_error *error) {
    song_zip *opened = *zip = bpki_allocate_zeroed(NULL, 1, sizeof *opened, error);
    bpk_result result = opened ? bpki_os_file_open(entries->label, &opened->file, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        return result;
    }
    opened->span = (file_span){&opened->file, 0, opened->file.size};
    zip_listing listing = {.zip = opened, .entries = entries, .reporter = reporter, .error = error};
    result = cut_after_end(&opened->span, error);
    result = result == BPK_OK ? find_directory(&listing) : result;
    if (result != BPK_OK) {
        return result;
    }
    size_t capacity = 2 * (size_t)LARGEST_HEADER_SIZE;
    uint8_t *window = bpki_allocate(NULL, capacity, 1, error);
    result = window ? list_entries(&listing, window, capacity) : BPK_ERROR_MEMORY;
    free(window);
    return result;
}

void bpki_zip_close(song_zip *zip) {
    if (!zip) {
        return;
    }
    if (zip->span.file) {
        bpki_os_file_close(&zip->file);
    }
    ARRAY_FREE(zip->entries);
    free(zip);
}
