/* Re-coded Vorbis, on every path: a blob of the setup's chunk, a blob of the model, and a block. */
#include "runtime/codecs/vorbis/packets.h"
#include "tests/faults/recoded.h"
#include "tests/fuzz/target.h"

#include "chunkspec/base/deflate.h"

#include <sndfile.h>

#define MOST_PACKETS 40

/* Gives a checksum of the samples and the packets, or 0 if there are none. */
static uint32_t read_block(const vorbis_setup *setup, const entropy_model *model, const vorbis_path *path,
                           byte_cursor block) {
    vorbis_decoder *decoder;
    vorbis_recoder *player, *rebuilder;
    assert_ok(bpki_vorbis_decoder_open(NULL, setup, path, &decoder, &error));
    assert_ok(bpki_recoder_open(NULL, setup->plan, model, decoder->scratch, &player, &error));
    assert_ok(bpki_recoder_open(NULL, setup->plan, model, NULL, &rebuilder, &error));
    require(bpki_recoder_start(player, block, block.left) == bpki_recoder_start(rebuilder, block, block.left));
    uint32_t crc = 0;
    byte_cursor packet;
    for (int i = 0; i < MOST_PACKETS && bpki_recoder_next(player, decoder->path, &packet); i++) {
        uint32_t frames = player->head == RAW_HEAD ? decode_vorbis_packet(decoder, packet)
                                                   : decoder->path->decode_symbols(decoder, player);
        for (uint32_t channel = 0; channel < setup->format.channels; channel++) {
            crc = bpki_crc32(crc, decoder->planes[channel], frames * sizeof(float));
        }
        require(bpki_recoder_rebuild(rebuilder, path, &packet));
        crc = bpki_crc32(crc, packet.at, packet.left);
    }
    bpki_recoder_close(player);
    bpki_recoder_close(rebuilder);
    bpki_vorbis_decoder_close(decoder);
    return crc;
}

bool fuzz_one(byte_cursor input) {
    vorbis_setup *setup;
    entropy_model *model = NULL;
    uint32_t crc = 0;
    if (bpki_vorbis_setup_read(NULL, take_blob(&input), true, &setup, NULL) == BPK_OK &&
        bpki_model_open(NULL, take_blob(&input), &model, NULL) == BPK_OK &&
        bpki_recoding_plan_suits(setup->plan, model)) {
        crc = read_block(setup, model, bpki_vorbis_path(0), input);
        for (size_t i = 1; bpki_vorbis_path(i); i++) {
            require(read_block(setup, model, bpki_vorbis_path(i), input) == crc);
        }
    }
    bpki_model_close(model);
    bpki_vorbis_setup_close(setup);
    return crc != 0;
}

void fuzz_seeds(seed_taker take) {
    for (uint32_t channels = 1; channels <= 2; channels++) {
        byte_buffer samples = make_samples(6000, channels, channels), seed = {0};
        byte_buffer ogg =
            make_sound_file(&samples, channels == 1 ? 8000 : 44100, channels, SF_FORMAT_OGG | SF_FORMAT_VORBIS);
        recoded_file file;
        require(recode_alone(buffer_cursor(&ogg), 10, &file));
        put_blob(&seed, file.stored.vorbis_setup.data, file.stored.vorbis_setup.size);
        put_blob(&seed, file.model.data, file.model.size);
        put_buffer(&seed, &file.stored.payload.bytes);
        take(seed);
        recoded_free(&file);
        bpki_buffer_free(&ogg);
        bpki_buffer_free(&samples);
    }
}
