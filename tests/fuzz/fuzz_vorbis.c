/* Setups and packets right into the Vorbis decoder, on each path and against libvorbis. An input is a row of blobs: the
 * identification header, the setup header, and audio packets. */
#include "tests/fuzz/target.h"
#include "tests/vorbis/compare.h"
#include "tests/vorbis/generate.h"

#define MAX_PACKETS 12u

enum comparison { COMPARE_NOTHING, COMPARE_FRAME_COUNTS, COMPARE_SAMPLES };

/* Where libvorbis is no reference: it divides by the dimensions of a strided book, its floor 0 rounds and overflows in
 * single precision, and it does not cut off absurd values as we do. */
static enum comparison what_to_compare(const submap *part) {
    enum comparison most = part->floor->is_floor1 ? COMPARE_SAMPLES : COMPARE_FRAME_COUNTS;
    for (uint32_t i = 0; i < MAX_RESIDUE_PASSES * part->residue->class_count; i++) {
        const codebook *book = part->residue->books[i % MAX_RESIDUE_PASSES][i / MAX_RESIDUE_PASSES];
        if (book && book->dimensions == 0 && part->residue->type == RESIDUE_STRIDED) {
            return COMPARE_NOTHING;
        }
        if (book && book->largest_value >= MAX_VECTOR_MAGNITUDE) {
            most = COMPARE_FRAME_COUNTS;
        }
    }
    return most;
}

static enum comparison what_to_compare_in(const vorbis_setup *setup) {
    enum comparison most = COMPARE_SAMPLES;
    for (const packet_mode *mode = setup->modes; mode < setup->modes + setup->mode_count; mode++) {
        for (uint32_t i = 0; i < mode->mapping->submap_count; i++) {
            enum comparison here = what_to_compare(&mode->mapping->submaps[i]);
            most = here < most ? here : most;
        }
    }
    return most;
}

static void decode_and_compare(test_stream *stream, enum comparison comparison) {
    add_silent_ending(stream);
    decoded_stream ours = decode_on_every_path(stream);
    if (comparison != COMPARE_NOTHING) {
        stream_difference difference = compare_with_libvorbis(stream, &ours);
        float full_scale = difference.peak > 1 ? difference.peak : 1;
        require(comparison != COMPARE_SAMPLES || difference.largest_gap <= full_scale * 2 / 32768);
    }
    decoded_free(&ours);
}

/* Within the format's limits, we refuse exactly the headers that libvorbis does. */
static bool check_stream(test_stream *stream) {
    vorbis_format format;
    vorbis_setup *setup = NULL;
    bpk_error error = {0};
    if (bpki_vorbis_identify(packet_at(stream, IDENTIFICATION_PACKET), &format)) {
        bpk_result result = bpki_vorbis_setup_open(NULL, &format, packet_at(stream, SETUP_PACKET), &setup, &error);
        require(result == BPK_OK || result == BPK_ERROR_CORRUPT || result == BPK_ERROR_LIMIT);
    }
    if (!setup) {
        require(error.result == BPK_ERROR_LIMIT || !open_libvorbis(stream));
        return false;
    }
    decode_and_compare(stream, what_to_compare_in(setup));
    bpki_vorbis_setup_close(setup);
    return true;
}

bool fuzz_one(byte_cursor input) {
    test_stream stream = {0};
    stream_add(&stream, take_blob(&input));
    stream_add(&stream, empty_comment());
    do {
        stream_add(&stream, take_blob(&input));
    } while (input.left > 0 && packet_count(&stream) < MAX_PACKETS);
    bool accepted = check_stream(&stream);
    stream_free(&stream);
    return accepted;
}

static byte_buffer input_of(test_stream stream) {
    byte_buffer input = {0};
    for (size_t i = 0; i < packet_count(&stream) && i < MAX_PACKETS; i++) {
        byte_cursor packet = packet_at(&stream, i);
        if (i != COMMENT_PACKET) {
            put_varint(&input, packet.left);
            put_bytes(&input, packet.at, packet.left);
        }
    }
    stream_free(&stream);
    return input;
}

void fuzz_seeds(seed_taker take) {
    take(input_of(stream_encode(2, 44100, 0.3f, 4096)));
    take(input_of(stream_encode(1, 8000, 0, 2048)));
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 40; i++) {
        stream_recipe recipe = random_recipe(i % 5 != 0, 4, &seed);
        recipe.block_exponents[1] = recipe.block_exponents[0] + i % 2;
        recipe.has_short_packets |= recipe.channels > 2;
        take(input_of(stream_generate(&recipe, i)));
    }
}
