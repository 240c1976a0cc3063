#include "packer/export/marked_file.h"

#include <bmspack/export.h>

#include "chunkspec/base/deflate.h"
#include "packer/input/packed_file.h"
#include "packer/input/png_writer.h"
#include "packer/song/media/wav.h"
#include "packer/song/os/files.h"
#include "runtime/codecs/samples.h"

#include <assert.h>
#include <inttypes.h>
#include <ogg/ogg.h>
#include <sndfile.h>
#include <stdio.h>

#define MARK_START "bmspack "
#define MARK_SIZE (sizeof MARK_START - 1 + 8)

static void write_mark(void *place, uint32_t checksum) {
    char mark[MARK_SIZE + 1];
    (void)snprintf(mark, sizeof mark, MARK_START "%08" PRIX32, checksum);
    memcpy(place, mark, MARK_SIZE);
}

/* ---- A WAV or PNG file has a chunk for its mark, and the checksum is of all the rest. */

typedef struct mark_chunk {
    uint8_t bytes[64];
    size_t size, mark_offset;
} mark_chunk;

/* Between the format and the samples. */
#define WAV_MARK_OFFSET (WAV_HEADER_SIZE - 8)

/* A list of facts that has only the software, as a text that NULs pad to a whole frame. */
static mark_chunk wav_chunk(uint32_t checksum) {
    mark_chunk chunk = {"LIST\x20\0\0\0INFOISFT\x14\0\0\0", .size = 8 + 0x20, .mark_offset = 20};
    write_mark(chunk.bytes + chunk.mark_offset, checksum);
    return chunk;
}

static const uint8_t png_end_chunk[] = {0, 0, 0, 0, 'I', 'E', 'N', 'D', 0xAE, 0x42, 0x60, 0x82};

/* A text chunk, and the chunk that ends every PNG. */
static mark_chunk png_chunk(uint32_t checksum) {
    mark_chunk chunk = {"\0\0\0\x19tEXtSoftware", .mark_offset = 17};
    write_mark(chunk.bytes + chunk.mark_offset, checksum);
    chunk.size = chunk.mark_offset + MARK_SIZE;
    uint32_t chunk_checksum = bpki_crc32(0, chunk.bytes + 4, chunk.size - 4);
    for (int shift = 24; shift >= 0; shift -= 8) {
        chunk.bytes[chunk.size++] = (uint8_t)(chunk_checksum >> shift);
    }
    assert(chunk.size + sizeof png_end_chunk <= sizeof chunk.bytes);
    memcpy(chunk.bytes + chunk.size, png_end_chunk, sizeof png_end_chunk);
    chunk.size += sizeof png_end_chunk;
    return chunk;
}

static bpk_result send_chunk(byte_sink sink, mark_chunk chunk, bpk_error *error) {
    return sink.take(sink.user, chunk.bytes, chunk.size, error);
}

static bpk_result add_to_checksum(void *checksum, const uint8_t *data, size_t size, bpk_error *error) {
    (void)error;
    *(uint32_t *)checksum = bpki_crc32(*(uint32_t *)checksum, data, size);
    return BPK_OK;
}

static bpk_result send_samples(const stereo_sound *sound, byte_sink sink, bpk_error *error) {
    bpk_result result = sound->start(sound->user, error);
    for (uint64_t done = 0; done < sound->frame_count && result == BPK_OK; done += PIECE_FRAMES) {
        float piece[2 * PIECE_FRAMES];
        int16_t samples[2 * PIECE_FRAMES];
        size_t count = 2 * sound->mix(sound->user, done, piece);
        for (size_t i = 0; i < count; i++) {
            samples[i] = sample_to_s16(piece[i]);
        }
        result = sink.take(sink.user, (const uint8_t *)samples, count * sizeof *samples, error);
    }
    return result;
}

/* After the samples, the mark would be a click to a reader that plays to the end of the file. So they are mixed once
 * more, for the checksum. */
static bpk_result send_wav(const stereo_sound *sound, const uint8_t header[WAV_HEADER_SIZE], byte_sink sink,
                           bpk_error *error) {
    uint32_t checksum = bpki_crc32(0, header, WAV_HEADER_SIZE);
    bpk_result result = send_samples(sound, (byte_sink){add_to_checksum, &checksum}, error);
    if (result != BPK_OK) {
        return result;
    }
    mark_chunk chunk = wav_chunk(checksum);
    uint8_t marked[WAV_HEADER_SIZE + sizeof chunk.bytes];
    memcpy(marked, header, WAV_MARK_OFFSET);
    memcpy(marked + WAV_MARK_OFFSET, chunk.bytes, chunk.size);
    memcpy(marked + WAV_MARK_OFFSET + chunk.size, header + WAV_MARK_OFFSET, WAV_HEADER_SIZE - WAV_MARK_OFFSET);
    result = sink.take(sink.user, marked, WAV_HEADER_SIZE + chunk.size, error);
    return result == BPK_OK ? send_samples(sound, sink, error) : result;
}

bpk_result bpki_send_marked_wav(const stereo_sound *sound, byte_sink sink, bpk_error *error) {
    assert(sound->frame_count <= MAX_WAV_FRAMES);
    byte_buffer header = {0};
    bpk_result result =
        bpki_send_wav_header(sound->sample_rate, 2, sound->frame_count, bpki_buffer_sink(&header), error);
    if (result == BPK_OK) {
        assert(header.size == WAV_HEADER_SIZE);
        uint64_t file_size = header.size + wav_chunk(0).size + sound->frame_count * 2 * sizeof(int16_t);
        store_little_endian(header.data + 4, file_size - 8, 4);
        result = send_wav(sound, header.data, sink, error);
    }
    bpki_buffer_free(&header);
    return result;
}

bpk_result bpki_send_marked_png(const uint8_t *rgba, uint32_t width, uint32_t height, byte_sink sink,
                                bpk_error *error) {
    byte_buffer png = {0};
    uint32_t checksum = 0;
    bpk_result result = bpki_send_png(rgba, width, height, bpki_buffer_sink(&png), error);
    if (result == BPK_OK) {
        size_t size = png.size - sizeof png_end_chunk;
        checksum = bpki_crc32(0, png.data, size);
        result = sink.take(sink.user, png.data, size, error);
    }
    bpki_buffer_free(&png);
    return result == BPK_OK ? send_chunk(sink, png_chunk(checksum), error) : result;
}

/* ---- An Ogg file has its mark among its first comments, and the checksum is of all that follows the mark. */

/* oggenc's -q6, about 190 kbit/s. */
#define OGG_QUALITY 0.6
/* The first page has only the Vorbis identification, and the comments start on the second. */
#define OGG_COMMENT_PAGE 58u
#define OGG_MARK_REACH 1024u

/* Returns the mark's offset, or 0. */
static size_t find_ogg_mark(const uint8_t *start, size_t size) {
    if (size < 4 || memcmp(start, "OggS", 4) != 0) {
        return 0;
    }
    for (size_t at = OGG_COMMENT_PAGE; at + MARK_SIZE <= size && at + MARK_SIZE <= OGG_MARK_REACH; at++) {
        if (memcmp(start + at, MARK_START, strlen(MARK_START)) == 0) {
            return at;
        }
    }
    return 0;
}

static void complete_ogg_mark(byte_buffer *ogg) {
    size_t mark = find_ogg_mark(ogg->data, ogg->size);
    if (!mark) {
        return;
    }
    write_mark(ogg->data + mark, bpki_crc32(0, ogg->data + mark + MARK_SIZE, ogg->size - mark - MARK_SIZE));
    const long fixed_size = 27; /* of a page's header; its last byte counts the sizes that follow */
    ogg_page page = {.header = ogg->data + OGG_COMMENT_PAGE};
    page.header_len = fixed_size + page.header[fixed_size - 1];
    page.body = page.header + page.header_len;
    for (long i = fixed_size; i < page.header_len; i++) {
        page.body_len += page.header[i];
    }
    assert(ogg->data + mark + MARK_SIZE <= page.body + page.body_len);
    ogg_page_checksum_set(&page);
}

static sf_count_t get_size(void *ogg) {
    return (sf_count_t)((const byte_buffer *)ogg)->size;
}

/* An Ogg file is written from front to back, so the position is always the end. */
static sf_count_t seek(sf_count_t offset, int whence, void *ogg) {
    (void)offset;
    (void)whence;
    return get_size(ogg);
}

static sf_count_t append(const void *data, sf_count_t size, void *ogg) {
    put_bytes(ogg, data, (size_t)size);
    return size;
}

static SNDFILE *open_encoder(uint32_t sample_rate, byte_buffer *ogg, bpk_error *error) {
    SF_VIRTUAL_IO callbacks = {get_size, seek, NULL, append, get_size};
    SF_INFO info = {.samplerate = (int)sample_rate, .channels = 2, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    /* Opening goes through libsndfile's globals. */
    bpki_os_lock_globals();
    SNDFILE *encoder = sf_open_virtual(&callbacks, SFM_WRITE, &info, ogg);
    if (!encoder) {
        bpki_error_set(error, BPK_ERROR_UNSUPPORTED, "libsndfile cannot write Ogg Vorbis: %s", sf_strerror(NULL));
    }
    bpki_os_unlock_globals();
    return encoder;
}

static bpk_result encode(SNDFILE *encoder, const stereo_sound *sound, const byte_buffer *ogg, bpk_error *error) {
    sf_command(encoder, SFC_SET_VBR_ENCODING_QUALITY, &(double){OGG_QUALITY}, sizeof(double));
    if (sf_set_string(encoder, SF_STR_SOFTWARE, MARK_START "00000000") != 0 ||
        (*sound->title && sf_set_string(encoder, SF_STR_TITLE, sound->title) != 0) ||
        (*sound->artist && sf_set_string(encoder, SF_STR_ARTIST, sound->artist) != 0)) {
        return FAIL_MEMORY(error);
    }
    bpk_result result = sound->start(sound->user, error);
    for (uint64_t done = 0; done < sound->frame_count && result == BPK_OK && !ogg->failed; done += PIECE_FRAMES) {
        float piece[2 * PIECE_FRAMES];
        sf_count_t count = (sf_count_t)sound->mix(sound->user, done, piece);
        if (sf_writef_float(encoder, piece, count) != count) {
            return FAIL(error, BPK_ERROR_IO, "cannot encode Ogg Vorbis: %s", sf_strerror(encoder));
        }
    }
    return result;
}

bpk_result bpki_send_marked_ogg(const stereo_sound *sound, byte_sink sink, bpk_error *error) {
    byte_buffer ogg = {0};
    SNDFILE *encoder = open_encoder(sound->sample_rate, &ogg, error);
    bpk_result result = encoder ? encode(encoder, sound, &ogg, error) : BPK_ERROR_UNSUPPORTED;
    if (encoder) {
        sf_close(encoder);
    }
    if (ogg.failed) {
        result = FAIL_MEMORY(error);
    } else if (result == BPK_OK) {
        complete_ogg_mark(&ogg);
        result = sink.take(sink.user, ogg.data, ogg.size, error);
    }
    bpki_buffer_free(&ogg);
    return result;
}

/* ---- Recognising them. */

static bool sum_range(const os_file *file, uint64_t offset, uint64_t end, uint32_t *checksum) {
    uint8_t piece[1 << 15];
    for (; offset < end; offset += sizeof piece) {
        size_t size = end - offset < sizeof piece ? (size_t)(end - offset) : sizeof piece;
        if (bpki_os_read_at(file, offset, piece, size) != 0) {
            return false;
        }
        *checksum = bpki_crc32(*checksum, piece, size);
    }
    return true;
}

static bool has_chunk_at(const os_file *file, uint64_t offset, mark_chunk (*chunk_for)(uint32_t checksum)) {
    mark_chunk found = chunk_for(0);
    uint32_t checksum = 0;
    return offset < file->size && bpki_os_read_at(file, offset, found.bytes, found.size) == 0 &&
           memcmp(found.bytes + found.mark_offset, MARK_START, strlen(MARK_START)) == 0 &&
           sum_range(file, 0, offset, &checksum) && sum_range(file, offset + found.size, file->size, &checksum) &&
           memcmp(found.bytes, chunk_for(checksum).bytes, found.size) == 0;
}

static bool is_marked_ogg(const os_file *file) {
    uint8_t start[OGG_MARK_REACH], expected[MARK_SIZE];
    size_t size = file->size < sizeof start ? (size_t)file->size : sizeof start;
    size_t mark = bpki_os_read_at(file, 0, start, size) == 0 ? find_ogg_mark(start, size) : 0;
    uint32_t checksum = 0;
    if (!mark || !sum_range(file, mark + MARK_SIZE, file->size, &checksum)) {
        return false;
    }
    write_mark(expected, checksum);
    return memcmp(start + mark, expected, MARK_SIZE) == 0;
}

bool bpk_export_is_output(const char *path) {
    os_file file;
    os_status status;
    if (bpki_os_status(path, &status) != 0 || status.kind != OS_FILE || bpki_os_open_for_reading(path, &file) != 0) {
        return false;
    }
    file.size = status.size;
    bool is_output = has_chunk_at(&file, WAV_MARK_OFFSET, wav_chunk) ||
                     has_chunk_at(&file, file.size - png_chunk(0).size, png_chunk) || is_marked_ogg(&file);
    bpki_os_file_close(&file);
    return is_output;
}
