#include "packer/export/wav_header.h"

#define CHUNK_START 8u
#define FORMAT_PCM 1u

static void put_chunk_start(byte_buffer *out, const char *id, size_t size) {
    put_bytes(out, id, 4);
    put_u32(out, (uint32_t)size);
}

void bpki_put_wav_header(byte_buffer *out, byte_cursor format, size_t data_size) {
    size_t padding = format.left % 2;
    put_chunk_start(out, "RIFF", 4 + CHUNK_START + format.left + padding + CHUNK_START + data_size);
    put_bytes(out, "WAVE", 4);
    put_chunk_start(out, "fmt ", format.left);
    put_bytes(out, format.at, format.left);
    put_bytes(out, "", padding);
    put_chunk_start(out, "data", data_size);
}

bpk_result bpki_send_wav_header(uint32_t sample_rate, uint32_t channels, uint64_t frame_count, byte_sink sink,
                                bpk_error *error) {
    uint64_t frame_size = channels * sizeof(int16_t);
    if (frame_count > (UINT32_MAX - WAV_HEADER_SIZE) / frame_size) {
        return FAIL(error, BPK_ERROR_LIMIT, "the sound passes the limit of 4 GiB for a WAV file");
    }
    uint8_t format[16];
    store_little_endian(format, FORMAT_PCM, 2);
    store_little_endian(format + 2, channels, 2);
    store_little_endian(format + 4, sample_rate, 4);
    store_little_endian(format + 8, sample_rate * frame_size, 4);
    store_little_endian(format + 12, frame_size, 2);
    store_little_endian(format + 14, 16, 2);
    byte_buffer header = {0};
    bpki_put_wav_header(&header, cursor_over(format, sizeof format), (size_t)(frame_count * frame_size));
    bpk_result result = header.failed ? FAIL_MEMORY(error) : sink.take(sink.user, header.data, header.size, error);
    bpki_buffer_free(&header);
    return result;
}
