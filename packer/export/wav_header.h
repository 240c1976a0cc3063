/* Writing all of a WAV file that comes before its samples. */
#ifndef BPKI_WAV_HEADER_H
#define BPKI_WAV_HEADER_H

#include "chunkspec/base/buffer.h"
#include "chunkspec/base/sink.h"

#define WAV_HEADER_SIZE 44u

/* `format` is the body of the fmt chunk. */
void bpki_put_wav_header(byte_buffer *out, byte_cursor format, size_t data_size);

/* For 16-bit frames. Fails with BPK_ERROR_LIMIT if they would not fit in a WAV file. */
bpk_result bpki_send_wav_header(uint32_t sample_rate, uint32_t channels, uint64_t frame_count, byte_sink sink,
                                bpk_error *error);

#endif
