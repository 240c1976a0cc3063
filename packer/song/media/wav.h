/* The RIFF container of a WAV file, read as forgivingly as players do. */
#ifndef BPKI_WAV_H
#define BPKI_WAV_H

#include "chunkspec/base/buffer.h"
#include "chunkspec/base/sink.h"

enum wav_format {
    WAV_PCM = 1,
    WAV_MS_ADPCM = 2,
    WAV_FLOAT = 3,
    WAV_A_LAW = 6,
    WAV_MU_LAW = 7,
    WAV_IMA_ADPCM = 0x11,
    WAV_MPEG = 0x50,
    WAV_MP3 = 0x55
};

typedef struct wav_file {
    byte_cursor format_chunk, data;
    uint32_t format; /* the sub-format, if the file is WAVE_FORMAT_EXTENSIBLE */
    uint32_t channels, sample_rate, block_size, bits;
    uint32_t stated_frames; /* from the fact chunk, or 0 */
    const char *mended;
} wav_file;

bpk_result bpki_wav_parse(byte_cursor bytes, wav_file *wav, bpk_error *error);

/* The pcm_type of its samples, or 0 if they are not plain. */
uint32_t bpki_wav_pcm_type(const wav_file *wav);

/* In wav_codecs.c. The second fills an empty buffer with 16-bit frames, and takes only what the first accepts. */
bool bpki_wav_has_own_codec(const wav_file *wav);
bpk_result bpki_wav_decode(const wav_file *wav, byte_buffer *samples, bpk_error *error);

/* Writes the file again with nothing odd about it, for libsndfile. */
void bpki_wav_rebuild(const wav_file *wav, byte_buffer *out);

/* ---- Writing all of a WAV file that comes before its samples. */

#define WAV_HEADER_SIZE 44u

/* For 16-bit frames. Fails with BPK_ERROR_LIMIT if they would not fit in a WAV file. */
bpk_result bpki_send_wav_header(uint32_t sample_rate, uint32_t channels, uint64_t frame_count, byte_sink sink,
                                bpk_error *error);

#endif
