#include "packer/source/gzip_check.h"

#include "chunkspec/base/deflate.h"
#include "packer/source/archive_reader.h"

#define TRAILER_SIZE 8u

/* Both are as gzip states them: modulo 2^32. */
typedef struct gzip_sums {
    uint32_t checksum, size;
} gzip_sums;

static bpk_result sum_contents(const archive_reader *reader, const song_reporter *reporter, gzip_sums *sums,
                               bpk_error *error) {
    uint8_t piece[1u << 16];
    bpk_result result = BPK_OK;
    while (result == BPK_OK) {
        la_ssize_t size = archive_read_data(reader->archive, piece, sizeof piece);
        if (size <= 0) {
            return size == 0 ? BPK_OK : bpki_fail_on_archive(reader, error);
        }
        sums->checksum = bpki_crc32(sums->checksum, piece, (size_t)size);
        sums->size += (uint32_t)size;
        result = check_for_cancel(reporter, error);
    }
    return result;
}

bpk_result bpki_check_gzip(const char *label, file_span span, const song_reporter *reporter, bpk_error *error) {
    uint8_t trailer[TRAILER_SIZE];
    if (read_span(span, span.size - TRAILER_SIZE, trailer, sizeof trailer) != 0) {
        return FAIL_AS_CUT_SHORT(error, label);
    }
    archive_reader reader;
    gzip_sums sums = {0};
    bpk_result result = bpki_gzip_reader_open(&reader, label, span, error);
    if (result == BPK_OK) {
        result = sum_contents(&reader, reporter, &sums, error);
    }
    bpki_archive_reader_close(&reader);
    byte_cursor stated = cursor_over(trailer, sizeof trailer);
    uint32_t checksum = take_u32(&stated), size = take_u32(&stated);
    /* Another size means padding, or several files joined, whose last trailer speaks only for the last. */
    if (result == BPK_OK && size == sums.size && checksum != sums.checksum) {
        return FAIL_IN(error, label, BPK_ERROR_SOURCE, "the archive is damaged: it does not match its checksum");
    }
    return result;
}
