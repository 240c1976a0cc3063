/* libvorbis and our own decoder behind one set of calls, for the tests and the benchmark. */
#ifndef TEST_VORBIS_DECODERS_H
#define TEST_VORBIS_DECODERS_H

#include "runtime/codecs/vorbis/decoder.h"
#include "tests/vorbis/stream.h"

typedef struct any_decoder any_decoder;

struct any_decoder {
    uint32_t channels;
    /* Returns how many frames the packet gives, and points `planes` at them. */
    uint32_t (*decode)(any_decoder *decoder, byte_cursor packet, float *const **planes);
    void (*restart)(any_decoder *decoder);
    void (*close)(any_decoder *decoder);
};

/* Each reads the stream's headers, and gives NULL if it refuses them. */
any_decoder *open_libvorbis(const test_stream *stream);
any_decoder *open_own_decoder(const test_stream *stream, const vorbis_path *path);

#endif
