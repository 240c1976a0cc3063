#include "tests/vorbis/decoders.h"

#include <vorbis/codec.h>

typedef struct reference_decoder {
    any_decoder calls;
    vorbis_info info;
    vorbis_dsp_state state;
    vorbis_block block;
} reference_decoder;

typedef struct own_decoder {
    any_decoder calls;
    vorbis_setup *setup;
    vorbis_decoder *decoder;
} own_decoder;

static ogg_packet ogg_packet_of(byte_cursor bytes) {
    return (ogg_packet){.packet = (unsigned char *)bytes.at, .bytes = (long)bytes.left, .granulepos = -1};
}

static uint32_t decode_by_reference(any_decoder *decoder, byte_cursor bytes, float *const **planes) {
    reference_decoder *reference = (reference_decoder *)decoder;
    ogg_packet packet = ogg_packet_of(bytes);
    if (vorbis_synthesis(&reference->block, &packet) == 0) {
        vorbis_synthesis_blockin(&reference->state, &reference->block);
    }
    float **given = NULL;
    int count = vorbis_synthesis_pcmout(&reference->state, &given);
    vorbis_synthesis_read(&reference->state, count);
    *planes = given;
    return (uint32_t)count;
}

static void restart_reference(any_decoder *decoder) {
    vorbis_synthesis_restart(&((reference_decoder *)decoder)->state);
}

static void close_reference(any_decoder *decoder) {
    reference_decoder *reference = (reference_decoder *)decoder;
    vorbis_block_clear(&reference->block);
    vorbis_dsp_clear(&reference->state);
    vorbis_info_clear(&reference->info);
    free(reference);
}

static bool read_reference_headers(const test_stream *stream, vorbis_info *info) {
    const byte_cursor headers[] = {packet_at(stream, IDENTIFICATION_PACKET), empty_comment(),
                                   packet_at(stream, SETUP_PACKET)};
    vorbis_comment comment;
    vorbis_comment_init(&comment);
    bool accepted = true;
    for (size_t i = 0; i < COUNT_OF(headers) && accepted; i++) {
        ogg_packet packet = ogg_packet_of(headers[i]);
        packet.b_o_s = i == 0;
        accepted = vorbis_synthesis_headerin(info, &comment, &packet) == 0;
    }
    vorbis_comment_clear(&comment);
    return accepted;
}

any_decoder *open_libvorbis(const test_stream *stream) {
    reference_decoder *reference = calloc(1, sizeof *reference);
    require(reference);
    vorbis_info_init(&reference->info);
    if (!read_reference_headers(stream, &reference->info) ||
        vorbis_synthesis_init(&reference->state, &reference->info) != 0) {
        close_reference(&reference->calls);
        return NULL;
    }
    vorbis_block_init(&reference->state, &reference->block);
    reference->calls =
        (any_decoder){(uint32_t)reference->info.channels, decode_by_reference, restart_reference, close_reference};
    return &reference->calls;
}

static uint32_t decode_by_own(any_decoder *decoder, byte_cursor packet, float *const **planes) {
    own_decoder *own = (own_decoder *)decoder;
    *planes = own->decoder->planes;
    return decode_vorbis_packet(own->decoder, packet);
}

static void restart_own(any_decoder *decoder) {
    restart_vorbis_decoder(((own_decoder *)decoder)->decoder);
}

static void close_own(any_decoder *decoder) {
    own_decoder *own = (own_decoder *)decoder;
    bpki_vorbis_decoder_close(own->decoder);
    bpki_vorbis_setup_close(own->setup);
    free(own);
}

any_decoder *open_own_decoder(const test_stream *stream, const vorbis_path *path) {
    vorbis_format format;
    if (!bpki_vorbis_identify(packet_at(stream, IDENTIFICATION_PACKET), &format)) {
        return NULL;
    }
    vorbis_setup *setup;
    bpk_result result = bpki_vorbis_setup_open(NULL, &format, packet_at(stream, SETUP_PACKET), &setup, NULL);
    if (result != BPK_OK) {
        require(result != BPK_ERROR_MEMORY);
        return NULL;
    }
    own_decoder *own = malloc(sizeof *own);
    require(own);
    *own = (own_decoder){{format.channels, decode_by_own, restart_own, close_own}, setup, NULL};
    assert_ok(bpki_vorbis_decoder_open(NULL, setup, path, &own->decoder, &error));
    return &own->calls;
}
