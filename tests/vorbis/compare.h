/* Holding our decoder's paths against each other, and against libvorbis. */
#ifndef TEST_VORBIS_COMPARE_H
#define TEST_VORBIS_COMPARE_H

#include "tests/vorbis/decoders.h"

/* A whole stream, decoded. */
typedef struct decoded_stream {
    byte_buffer frame_counts; /* a uint32_t for each audio packet */
    byte_buffer samples;      /* floats: for each packet, channel after channel */
} decoded_stream;

/* Closes the decoder. */
decoded_stream decode_stream(any_decoder *decoder, const test_stream *stream);
void decoded_free(decoded_stream *decoded);

/* Decodes on each path in turn, and requires the same bits from all, and no sample that is not finite. */
decoded_stream decode_on_every_path(const test_stream *stream);

typedef struct stream_difference {
    float peak;               /* of libvorbis's samples; infinite if one is not finite */
    float largest_gap;        /* between its samples and ours */
    int largest_gap_in_steps; /* the same, once both are 16-bit */
} stream_difference;

/* Requires that libvorbis takes the stream too, and gives as many frames for each packet. */
stream_difference compare_with_libvorbis(const test_stream *stream, const decoded_stream *ours);

#endif
