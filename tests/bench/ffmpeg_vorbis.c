#include "tests/bench/ffmpeg_vorbis.h"

#include <libavcodec/avcodec.h>

typedef struct ffmpeg_decoder {
    any_decoder calls;
    AVCodecContext *context;
    AVPacket *packet;
    AVFrame *frame;
} ffmpeg_decoder;

/* libavcodec copies a packet that it does not own, and pads the copy as it needs. */
static uint32_t decode_by_ffmpeg(any_decoder *decoder, byte_cursor packet, float *const **planes) {
    ffmpeg_decoder *ffmpeg = (ffmpeg_decoder *)decoder;
    ffmpeg->packet->data = (uint8_t *)packet.at;
    ffmpeg->packet->size = (int)packet.left;
    if (packet.left == 0 || avcodec_send_packet(ffmpeg->context, ffmpeg->packet) != 0 ||
        avcodec_receive_frame(ffmpeg->context, ffmpeg->frame) != 0) {
        return 0;
    }
    *planes = (float *const *)ffmpeg->frame->extended_data;
    return (uint32_t)ffmpeg->frame->nb_samples;
}

static void restart_ffmpeg(any_decoder *decoder) {
    avcodec_flush_buffers(((ffmpeg_decoder *)decoder)->context);
}

static void close_ffmpeg(any_decoder *decoder) {
    ffmpeg_decoder *ffmpeg = (ffmpeg_decoder *)decoder;
    av_frame_free(&ffmpeg->frame);
    av_packet_free(&ffmpeg->packet);
    avcodec_free_context(&ffmpeg->context);
    free(ffmpeg);
}

/* The three headers, each after its size as 16 big-endian bits. */
static void give_headers(const test_stream *stream, AVCodecContext *context) {
    byte_buffer headers = {0};
    for (size_t i = 0; i < FIRST_AUDIO_PACKET; i++) {
        byte_cursor header = packet_at(stream, i);
        require(header.left <= UINT16_MAX);
        store_big_endian(buffer_extend(&headers, 2), header.left, 2);
        put_bytes(&headers, header.at, header.left);
    }
    context->extradata = av_mallocz(headers.size + AV_INPUT_BUFFER_PADDING_SIZE);
    require(context->extradata && headers.data);
    memcpy(context->extradata, headers.data, headers.size);
    context->extradata_size = (int)headers.size;
    bpki_buffer_free(&headers);
}

any_decoder *open_ffmpeg(const test_stream *stream) {
    const AVCodec *codec = avcodec_find_decoder_by_name("vorbis");
    ffmpeg_decoder *ffmpeg = malloc(sizeof *ffmpeg);
    vorbis_format format;
    require(codec && ffmpeg && bpki_vorbis_identify(packet_at(stream, IDENTIFICATION_PACKET), &format));
    *ffmpeg = (ffmpeg_decoder){{format.channels, decode_by_ffmpeg, restart_ffmpeg, close_ffmpeg},
                               avcodec_alloc_context3(codec),
                               av_packet_alloc(),
                               av_frame_alloc()};
    require(ffmpeg->context && ffmpeg->packet && ffmpeg->frame);
    give_headers(stream, ffmpeg->context);
    require(avcodec_open2(ffmpeg->context, codec, NULL) == 0);
    return &ffmpeg->calls;
}
