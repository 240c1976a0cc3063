#include "tests/vorbis/stream.h"

#include <math.h>
#include <vorbis/vorbisenc.h>

#define FRAMES_AT_ONCE 1024u

void stream_add(test_stream *stream, byte_cursor packet) {
    uint8_t *copy = bpki_allocate(NULL, packet.left, 1, NULL);
    require(copy);
    byte_cursor kept = cursor_over(copy, packet.left);
    take_copy(&packet, copy, packet.left);
    put_bytes(&stream->packets, &kept, sizeof kept);
}

void stream_free(test_stream *stream) {
    for (size_t i = 0; i < packet_count(stream); i++) {
        free((void *)packet_at(stream, i).at);
    }
    bpki_buffer_free(&stream->packets);
}

/* Mode 0, which every setup has, and no floors. */
void add_silent_ending(test_stream *stream) {
    static const uint8_t zeroes[8] = {0};
    stream_add(stream, cursor_over(zeroes, sizeof zeroes));
}

byte_buffer stream_to_ogg(const test_stream *stream, const uint32_t *frame_counts) {
    ogg_stream_state pages;
    ogg_stream_init(&pages, 1);
    byte_buffer file = {0};
    ogg_packet packet = {0};
    for (size_t i = 0; i < packet_count(stream); i++) {
        packet.packet = (unsigned char *)packet_at(stream, i).at;
        packet.bytes = (long)packet_at(stream, i).left;
        packet.granulepos += i < FIRST_AUDIO_PACKET ? 0 : frame_counts[i - FIRST_AUDIO_PACKET];
        packet.e_o_s = i + 1 == packet_count(stream);
        ogg_stream_packetin(&pages, &packet);
        for (ogg_page page; ogg_stream_flush(&pages, &page);) {
            put_bytes(&file, page.header, (size_t)page.header_len);
            put_bytes(&file, page.body, (size_t)page.body_len);
        }
    }
    ogg_stream_clear(&pages);
    return file;
}

static void add_ogg_packet(test_stream *stream, const ogg_packet *packet) {
    stream_add(stream, cursor_over(packet->packet, (size_t)packet->bytes));
}

test_stream stream_from_ogg(byte_cursor file) {
    ogg_sync_state pages;
    ogg_sync_init(&pages);
    memcpy(ogg_sync_buffer(&pages, (long)file.left), file.at, file.left);
    ogg_sync_wrote(&pages, (long)file.left);
    ogg_page page;
    require(ogg_sync_pageout(&pages, &page) == 1);
    ogg_stream_state packets;
    ogg_stream_init(&packets, ogg_page_serialno(&page));
    test_stream stream = {0};
    do {
        ogg_stream_pagein(&packets, &page);
        for (ogg_packet packet; ogg_stream_packetout(&packets, &packet) == 1;) {
            add_ogg_packet(&stream, &packet);
        }
    } while (ogg_sync_pageout(&pages, &page) == 1);
    ogg_stream_clear(&packets);
    ogg_sync_clear(&pages);
    return stream;
}

/* The channels fall silent at different times, and the bursts pass full scale. */
static float test_signal(uint32_t frame, uint32_t channel, uint64_t *seed) {
    if ((frame / 6000 + channel) % 4 == 3) {
        return 0;
    }
    double noise = (random_below(seed, 2001) - 1000.0) / 1000;
    double burst = exp(-(double)(frame % 4700) / 200);
    return (float)(0.4 * sin(frame * (0.03 + 0.011 * channel)) + 0.1 * sin(frame * 1.3) + noise * (0.01 + burst));
}

static void drain_encoder(vorbis_dsp_state *encoder, vorbis_block *block, test_stream *stream) {
    while (vorbis_analysis_blockout(encoder, block) == 1) {
        ogg_packet packet;
        require(vorbis_analysis(block, &packet) == 0);
        add_ogg_packet(stream, &packet);
    }
}

static void add_headers(vorbis_dsp_state *encoder, test_stream *stream) {
    vorbis_comment comment;
    vorbis_comment_init(&comment);
    ogg_packet headers[3];
    require(vorbis_analysis_headerout(encoder, &comment, &headers[0], &headers[1], &headers[2]) == 0);
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        add_ogg_packet(stream, &headers[i]);
    }
    vorbis_comment_clear(&comment);
}

test_stream stream_encode(uint32_t channels, uint32_t sample_rate, float quality, uint32_t frame_count) {
    vorbis_info info;
    vorbis_info_init(&info);
    require(vorbis_encode_init_vbr(&info, channels, sample_rate, quality) == 0);
    vorbis_dsp_state encoder;
    vorbis_block block;
    require(vorbis_analysis_init(&encoder, &info) == 0 && vorbis_block_init(&encoder, &block) == 0);
    test_stream stream = {0};
    add_headers(&encoder, &stream);
    uint64_t seed = 1;
    for (uint32_t first = 0; first < frame_count; first += FRAMES_AT_ONCE) {
        float **planes = vorbis_analysis_buffer(&encoder, FRAMES_AT_ONCE);
        for (uint32_t i = 0; i < FRAMES_AT_ONCE * channels; i++) {
            planes[i % channels][i / channels] = test_signal(first + i / channels, i % channels, &seed);
        }
        vorbis_analysis_wrote(&encoder, FRAMES_AT_ONCE);
        drain_encoder(&encoder, &block, &stream);
    }
    vorbis_analysis_wrote(&encoder, 0);
    drain_encoder(&encoder, &block, &stream);
    vorbis_block_clear(&block);
    vorbis_dsp_clear(&encoder);
    vorbis_info_clear(&info);
    return stream;
}
