#include "packer/song/media/wav.h"

#include "chunkspec/records/file.h"
#include "packer/song/base/text.h"

#define WAV_EXTENSIBLE 0xFFFEu
#define CHUNK_START 8u

static bool starts_with_id(byte_cursor in) {
    const uint8_t *id = take_bytes(&in, CHUNK_START);
    for (size_t i = 0; id && i < 4; i++) {
        if (id[i] < ' ' || id[i] > '~') {
            return false;
        }
    }
    return id != NULL;
}

static bool starts_with_chunk(byte_cursor in) {
    return starts_with_id(in) && load_little_endian(in.at + 4, 4) <= in.left - CHUNK_START;
}

/* A chunk of odd size should have a pad byte after it, but many writers leave that out. */
static void skip_padding(byte_cursor *in, uint32_t size) {
    byte_cursor padded = *in;
    take_bytes(&padded, 1);
    if (size % 2 && !starts_with_chunk(*in) && (starts_with_chunk(padded) || !starts_with_id(*in))) {
        *in = padded;
    }
}

static void take_data(byte_cursor in, uint32_t size, wav_file *wav) {
    wav->data = cursor_over(in.at, size < in.left ? size : in.left);
    if (size > in.left) {
        wav->mended = "its data is shorter than its header says; what there is of it is used";
    } else if (size == 0 && in.left > 0 && !starts_with_chunk(in) &&
               !(in.left == 128 && memcmp(in.at, "TAG", 3) == 0)) {
        wav->data = in;
        wav->mended = "its header was never finished; the samples after it are used";
    }
}

/* The size of the RIFF as a whole is wrong so often that it is not even read. */
static void walk_chunks(byte_cursor in, wav_file *wav) {
    while (starts_with_id(in)) {
        const uint8_t *id = take_bytes(&in, 4);
        uint32_t size = take_u32(&in);
        byte_cursor body = cursor_over(in.at, size < in.left ? size : in.left);
        if (memcmp(id, "fmt ", 4) == 0 && !wav->format_chunk.at) {
            wav->format_chunk = body;
        } else if (memcmp(id, "data", 4) == 0 && !wav->data.at) {
            take_data(in, size, wav);
        } else if (memcmp(id, "fact", 4) == 0) {
            wav->stated_frames = take_u32(&body);
        }
        take_bytes(&in, size);
        skip_padding(&in, size);
    }
}

/* Where a wrong size has derailed the walk, it starts again at the chunk's name. */
static void search_for_chunk(byte_cursor in, const char *id, wav_file *wav) {
    const uint8_t *found = bpki_find_bytes(in, text_cursor(id));
    if (found) {
        take_bytes(&in, (size_t)(found - in.at));
        wav->mended = "one of its chunks has a wrong size";
        walk_chunks(in, wav);
    }
}

bpk_result bpki_wav_parse(byte_cursor bytes, wav_file *wav, bpk_error *error) {
    *wav = (wav_file){0};
    take_bytes(&bytes, 12);
    walk_chunks(bytes, wav);
    if (!wav->format_chunk.at) {
        search_for_chunk(bytes, "fmt ", wav);
    }
    if (!wav->data.at) {
        search_for_chunk(bytes, "data", wav);
    }
    byte_cursor in = wav->format_chunk;
    wav->format = take_u16(&in);
    wav->channels = take_u16(&in);
    wav->sample_rate = take_u32(&in);
    take_u32(&in);
    wav->block_size = take_u16(&in);
    wav->bits = take_u16(&in);
    if (in.failed || !wav->data.at) {
        return FAIL(error, BPK_ERROR_SOURCE, "the WAV file is cut short, or has no %s chunk",
                    in.failed ? "fmt" : "data");
    }
    if (wav->format == WAV_EXTENSIBLE) {
        take_bytes(&in, 8);
        wav->format = in.left >= 2 ? take_u16(&in) : WAV_PCM;
    }
    return BPK_OK;
}

/* The block size is wrong more often than the depth, so it is trusted only for 24 bits padded to 32. */
uint32_t bpki_wav_pcm_type(const wav_file *wav) {
    if (wav->format == WAV_FLOAT) {
        return wav->bits == 32 ? PCM_F32 : 0;
    }
    uint32_t size = wav->bits == 24 && wav->block_size == 4 * wav->channels ? 4 : (wav->bits + 7) / 8;
    return wav->format == WAV_PCM && size <= 4 ? size : 0;
}

static void put_chunk_start(byte_buffer *out, const char *id, size_t size) {
    put_bytes(out, id, 4);
    put_u32(out, (uint32_t)size);
}

/* `format` is the body of the fmt chunk. */
static void put_wav_header(byte_buffer *out, byte_cursor format, size_t data_size) {
    size_t padding = format.left % 2;
    put_chunk_start(out, "RIFF", 4 + CHUNK_START + format.left + padding + CHUNK_START + data_size);
    put_bytes(out, "WAVE", 4);
    put_chunk_start(out, "fmt ", format.left);
    put_bytes(out, format.at, format.left);
    put_bytes(out, "", padding);
    put_chunk_start(out, "data", data_size);
}

void bpki_wav_rebuild(const wav_file *wav, byte_buffer *out) {
    put_wav_header(out, wav->format_chunk, wav->data.left);
    put_bytes(out, wav->data.at, wav->data.left);
}

bpk_result bpki_send_wav_header(uint32_t sample_rate, uint32_t channels, uint64_t frame_count, byte_sink sink,
                                bpk_error *error) {
    uint64_t frame_size = channels * sizeof(int16_t);
    if (frame_count > (UINT32_MAX - WAV_HEADER_SIZE) / frame_size) {
        return FAIL(error, BPK_ERROR_LIMIT, "the sound passes the limit of 4 GiB for a WAV file");
    }
    uint8_t format[16];
    store_little_endian(format, WAV_PCM, 2);
    store_little_endian(format + 2, channels, 2);
    store_little_endian(format + 4, sample_rate, 4);
    store_little_endian(format + 8, sample_rate * frame_size, 4);
    store_little_endian(format + 12, frame_size, 2);
    store_little_endian(format + 14, 16, 2);
    byte_buffer header = {0};
    put_wav_header(&header, cursor_over(format, sizeof format), (size_t)(frame_count * frame_size));
    bpk_result result = header.failed ? FAIL_MEMORY(error) : sink.take(sink.user, header.data, header.size, error);
    bpki_buffer_free(&header);
    return result;
}
