/* A Vorbis stream as its packets, without a container. */
#ifndef TEST_VORBIS_STREAM_H
#define TEST_VORBIS_STREAM_H

#include "tests/support/support.h"

enum { IDENTIFICATION_PACKET, COMMENT_PACKET, SETUP_PACKET, FIRST_AUDIO_PACKET };

/* Starts zeroed. Each packet has an allocation of exactly its size, so a sanitizer sees any read past it. */
typedef struct test_stream {
    byte_buffer packets; /* of byte_cursor */
} test_stream;

static inline size_t packet_count(const test_stream *stream) {
    return ITEM_COUNT(stream->packets, byte_cursor);
}

static inline byte_cursor packet_at(const test_stream *stream, size_t number) {
    require(number < packet_count(stream));
    return ITEMS(stream->packets, byte_cursor)[number];
}

static inline byte_cursor empty_comment(void) {
    static const char header[] = "\3vorbis\0\0\0\0\0\0\0\0\1";
    return cursor_over(header, sizeof header - 1);
}

void stream_add(test_stream *stream, byte_cursor packet);
void stream_free(test_stream *stream);

/* A decoder's rounding errors go by its blocks' peaks, and this lets the whole of the last block be heard. */
void add_silent_ending(test_stream *stream);

/* `frame_counts` has one for each audio packet. */
byte_buffer stream_to_ogg(const test_stream *stream, const uint32_t *frame_counts);

/* The first logical stream of an Ogg file. */
test_stream stream_from_ogg(byte_cursor file);

/* Has libvorbis encode tones, bursts of noise and silence, which between them take short and long blocks. */
test_stream stream_encode(uint32_t channels, uint32_t sample_rate, float quality, uint32_t frame_count);

#endif
