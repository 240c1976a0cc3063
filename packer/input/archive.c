#include "packer/input/archive.h"

#include "chunkspec/format.h"
#include "packer/input/archive_reader.h"
#include "packer/input/rar.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/base/text.h"
#include "packer/song/open/entries.h"
#include "packer/song/text/encoding.h"

#include <archive_entry.h>
#include <stdlib.h>

typedef struct archive_listing {
    song_archive *archive;
    archive_place place;
    song_reporter *reporter;
    rar_survey rar;
    lookup_table originals; /* from the name of a RAR5 copy to the offset of its original's in `rar.copies` */
    lookup_table files;     /* from the name that libarchive gave to the file's index */
    uint64_t total_size;
    bpk_error *error;
} archive_listing;

/* Puts back each 0x5C that was the second half of a character before libarchive made it a '/'. */
static void restore_trail_bytes(char *name, const char *given_encoding, bool *failed) {
    const char *encoding = given_encoding ? given_encoding : "CP932";
    for (char *start = name, *slash; (slash = strchr(start, '/')); start = slash + 1) {
        byte_cursor before = cursor_over(start, (size_t)(slash - start));
        if (!bpki_is_utf8(before) && !bpki_encoding_fits(before, encoding, failed) &&
            (given_encoding || !bpki_is_shaped_like_euc_kr(before))) {
            *slash = '\\';
            *slash = bpki_encoding_fits(cursor_over(start, before.left + 1), encoding, failed) ? '\\' : '/';
        }
    }
}

static uint64_t stated_size(struct archive_entry *entry) {
    return archive_entry_size(entry) > 0 ? (uint64_t)archive_entry_size(entry) : 0;
}

static bpk_result list_file(archive_listing *listing, const char *name, uint32_t entry, uint64_t size) {
    song_source *entries = &listing->archive->entries;
    if (listing->place.is_one_song && !bpki_excludes(&entries->settings, name)) {
        listing->total_size += size;
        bpk_result result = bpki_check_expanded_size(entries->label, name, size, listing->total_size, listing->error);
        if (result != BPK_OK) {
            return result;
        }
    }
    bpki_table_add(&listing->files, name, strlen(name), source_count(entries));
    source_file file = {.encoding = "", .size = size, .read = bpki_read_entry, .packed = BPK_NO_FILE, .entry = entry};
    file.disk_name = listing->files.failed ? NULL : bpki_copy_text(name);
    bool lacks_converter = false;
    if (file.disk_name && bpki_os_turns_trail_bytes(listing->archive->reader.archive)) {
        restore_trail_bytes(file.disk_name, entries->settings.encoding, &lacks_converter);
    }
    bpk_result result = bpki_source_add(entries, file, listing->error);
    if (result != BPK_OK || !lacks_converter) {
        return result;
    }
    result = bpki_require_converter("CP932", listing->error);
    return result == BPK_OK ? FAIL_MEMORY(listing->error) : result;
}

/* The name of the earlier entry that holds this one's bytes, or NULL. */
static const char *original_of(const archive_listing *listing, struct archive_entry *entry, const char *name) {
    uint32_t offset = bpki_table_find(&listing->originals, name, strlen(name));
    return offset == NOT_IN_TABLE ? archive_entry_hardlink(entry) : (const char *)listing->rar.copies.data + offset;
}

static bpk_result list_copy(archive_listing *listing, const char *name, const char *original) {
    const song_source *entries = &listing->archive->entries;
    uint32_t index = bpki_table_find(&listing->files, original, strlen(original));
    if (index == NOT_IN_TABLE) {
        return FAIL_IN(listing->error, entries->label, BPK_ERROR_SOURCE,
                       "%s is a copy of a file that cannot be found in the archive: extract it first", name);
    }
    return list_file(listing, name, source_at(entries, index)->entry, source_at(entries, index)->size);
}

static bpk_result list_entry(archive_listing *listing, struct archive_entry *entry, uint32_t number) {
    const archive_reader *reader = &listing->archive->reader;
    const char *name = bpki_os_entry_name(reader->names, reader->archive, entry);
    if (!name && !bpki_os_reads_unicode_names(reader->names)) {
        return FAIL_WITHOUT_LOCALE(listing->error, reader->label);
    }
    if (!name && errno == ENOMEM) {
        return FAIL_MEMORY(listing->error);
    }
    if (!name) {
        return FAIL_IN(listing->error, reader->label, BPK_ERROR_SOURCE,
                       "an entry's name cannot be read: extract the archive first");
    }
    const char *original = original_of(listing, entry, name);
    if (original) {
        return list_copy(listing, name, original);
    }
    if (archive_entry_filetype(entry) == AE_IFREG) {
        return list_file(listing, name, number, stated_size(entry));
    }
    if (archive_entry_filetype(entry) != AE_IFDIR) {
        bpki_report_odd_entry(&listing->archive->entries, name, listing->reporter);
    }
    return BPK_OK;
}

static bpk_result list_each_entry(archive_listing *listing) {
    const archive_reader *reader = &listing->archive->reader;
    for (uint32_t number = 0;; number++) {
        struct archive_entry *entry;
        bpk_result result = bpki_archive_next(reader, &entry, listing->error);
        if (!entry) {
            return result;
        }
        if (number == MAX_ENTRIES) {
            return FAIL_ON_ENTRY_COUNT(listing->error, reader->label);
        }
        listing->archive->is_solid = bpki_may_be_solid(reader->archive);
        result = list_entry(listing, entry, number);
        result = result == BPK_OK ? check_for_cancel(listing->reporter, listing->error) : result;
        if (result != BPK_OK) {
            return result;
        }
    }
}

static bpk_result list_entries(archive_listing *listing) {
    archive_reader *reader = &listing->archive->reader;
    file_span span = listing->archive->span;
    bpk_result result = bpki_archive_reader_open(reader, listing->place.label, span, listing->error);
    result = result == BPK_OK ? list_each_entry(listing) : result;
    bool is_gzip = result == BPK_OK && archive_filter_code(reader->archive, 0) == ARCHIVE_FILTER_GZIP;
    bpki_archive_reader_close(reader);
    return is_gzip ? bpki_check_gzip(listing->place.label, span, listing->reporter, listing->error) : result;
}

static bpk_result index_rar_copies(archive_listing *listing) {
    const byte_buffer *copies = &listing->rar.copies;
    for (byte_cursor rest = buffer_cursor(copies); rest.left > 0 && !copies->failed;) {
        const char *name = take_text(&rest);
        bpki_table_add(&listing->originals, name, strlen(name), (uint32_t)(rest.at - copies->data));
        take_text(&rest);
    }
    return copies->failed || listing->originals.failed ? FAIL_MEMORY(listing->error) : BPK_OK;
}

static bpk_result survey_rar(archive_listing *listing) {
    const char *label = listing->place.label;
    switch (bpki_survey_rar(listing->archive->span, &listing->rar)) {
    case RAR_CUT_SHORT:
        return FAIL_AS_CUT_SHORT(listing->error, label);
    case RAR_WRONG_CHECKSUM:
        return FAIL_IN(listing->error, label, BPK_ERROR_SOURCE,
                       "the archive is damaged: an entry does not match its checksum");
    case RAR_ENCRYPTED:
        return FAIL_ON_PASSWORD(listing->error, label);
    default:
        break;
    }
    /* Listing a solid archive expands it, which is no quick way to learn that it is too large. */
    bool takes_all = listing->place.is_one_song && listing->archive->entries.settings.exclude_count == 0;
    bpk_result result =
        takes_all ? bpki_check_expanded_size(label, "", 0, listing->rar.expanded_size, listing->error) : BPK_OK;
    return result == BPK_OK ? index_rar_copies(listing) : result;
}

static bpk_result find_bytes(song_archive *archive, archive_place place, bpk_error *error) {
    if (place.entry) {
        archive->span = (file_span){place.entry->container, place.entry->offset, place.entry->size};
    } else {
        bpk_result result = bpki_os_file_open(place.label, &archive->file, error);
        if (result != BPK_OK) {
            bpki_error_locate(error, place.label, 0);
            return result;
        }
        archive->span = (file_span){&archive->file, 0, archive->file.size};
    }
    return bpki_trim_zip(&archive->span, error);
}

/* A tar that was split between two entries would else pass for whole. */
static bool has_another_part(const char *path) {
    const char *extension = bpki_extension(path);
    if (!bpki_is_part_name(path) || !is_digit(extension[1])) {
        return false;
    }
    long number = strtol(extension + 1, NULL, 10);
    bool has_one = false;
    for (long other = number - 1; other <= number + 1 && !has_one; other += 2) {
        char *sibling = bpki_format("%.*s.%0*ld", (int)(extension - path), path, (int)strlen(extension + 1), other);
        has_one = sibling && kind_at(sibling) == OS_FILE;
        free(sibling);
    }
    return has_one;
}

#define FAIL_AS_PART(error, label)                                                                                     \
    FAIL_IN(error, label, BPK_ERROR_SOURCE, "this is one part of a split archive: extract it first")

bpk_result bpki_archive_open(song_archive *archive, archive_place place, const bpk_packer_options *options,
                             song_reporter *reporter, bpk_error *error) {
    *archive = (song_archive){.entries = {.label = place.label, .settings = settings_of(options), .options = options}};
    archive->entries.is_tree = true;
    archive_listing listing = {.archive = archive, .place = place, .reporter = reporter, .error = error};
    bpk_result result = find_bytes(archive, place, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!place.entry && has_another_part(place.label)) {
        return FAIL_AS_PART(error, place.label);
    }
    result = survey_rar(&listing);
    result = result == BPK_OK ? list_entries(&listing) : result;
    bpki_buffer_free(&listing.rar.copies);
    bpki_table_free(&listing.originals);
    bpki_table_free(&listing.files);
    if (result != BPK_OK) {
        return result == BPK_ERROR_SOURCE && bpki_is_part_name(place.label) ? FAIL_AS_PART(error, place.label) : result;
    }
    return bpki_settle_entries(&archive->entries, reporter, error);
}

void bpki_archive_close(song_archive *archive) {
    bpki_archive_reader_close(&archive->reader);
    bpki_source_close(&archive->entries);
    if (archive->span.file == &archive->file) {
        bpki_os_file_close(&archive->file);
    }
    archive->span.file = NULL;
}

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
        result = bpki_archive_next(reader, &entry, error);
        if (result == BPK_OK) {
            result = entry ? check_for_cancel(reporter, error) : FAIL_AS_CUT_SHORT(error, reader->label);
        }
    }
    return result;
}

typedef struct bounded_sink {
    byte_sink next;
    const char *label;
    const source_file *file;
    uint64_t left;
} bounded_sink;

/* libarchive would expand all of an entry before it compared the sizes. */
static bpk_result take_stated_bytes(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    bounded_sink *sink = user;
    if (size > sink->left) {
        return FAIL_IN(error, sink->label, BPK_ERROR_SOURCE,
                       "the archive is damaged: %s is larger than it is stated to be",
                       sink->file->name ? sink->file->name : sink->file->disk_name);
    }
    sink->left -= size;
    return sink->next.take(sink->next.user, data, size, error);
}

bpk_result bpki_archive_send(song_archive *archive, const source_file *file, byte_sink sink,
                             const song_reporter *reporter, bpk_error *error) {
    bpk_result result = go_to_entry(archive, file->entry, reporter, error);
    bounded_sink bounded = {sink, archive->entries.label, file, file->size};
    sink = (byte_sink){take_stated_bytes, &bounded};
    uint64_t sent = 0;
    result = result == BPK_OK ? bpki_archive_send_data(&archive->reader, sink, reporter, &sent, error) : result;
    if (result == BPK_OK && sent < file->size) {
        result = FAIL_AS_CUT_SHORT(error, archive->entries.label);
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
        return failure == ENOMEM ? FAIL_MEMORY(error)
                                 : FAIL_IN(error, source->label, BPK_ERROR_IO,
                                           "cannot make a file in the temporary folder (see %s): %s",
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
    return source->is_tree ? BPK_OK
                           : bpki_check_expanded_size(source->label, job->file->disk_name,
                                                      source->spool->size - job->start, source->spool->size, error);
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
        file->container = source->spool;
        file->offset = job.start;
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
        if (file->container || (wants && !wants(file->name ? file->name : file->disk_name))) {
            continue;
        }
        if (latest && latest->entry == file->entry) {
            file->container = latest->container;
            file->offset = latest->offset;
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
