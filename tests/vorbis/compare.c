#include "tests/vorbis/compare.h"

#include "runtime/codecs/samples.h"

#include <math.h>

decoded_stream decode_stream(any_decoder *decoder, const test_stream *stream) {
    require(decoder);
    decoded_stream decoded = {0};
    for (size_t i = FIRST_AUDIO_PACKET; i < packet_count(stream); i++) {
        float *const *planes;
        uint32_t count = decoder->decode(decoder, packet_at(stream, i), &planes);
        put_u32(&decoded.frame_counts, count);
        for (uint32_t channel = 0; count > 0 && channel < decoder->channels; channel++) {
            put_bytes(&decoded.samples, planes[channel], count * sizeof(float));
        }
    }
    decoder->close(decoder);
    return decoded;
}

void decoded_free(decoded_stream *decoded) {
    bpki_buffer_free(&decoded->frame_counts);
    bpki_buffer_free(&decoded->samples);
}

static bool same_bytes(const byte_buffer *a, const byte_buffer *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

static float peak_of(const byte_buffer *samples) {
    float peak = 0;
    for (size_t i = 0; i < ITEM_COUNT(*samples, float); i++) {
        float magnitude = fabsf(ITEMS(*samples, float)[i]);
        if (!(magnitude <= peak)) {
            peak = isnan(magnitude) ? INFINITY : magnitude;
        }
    }
    return peak;
}

decoded_stream decode_on_every_path(const test_stream *stream) {
    decoded_stream first = decode_stream(open_own_decoder(stream, bpki_vorbis_path(0)), stream);
    require(isfinite(peak_of(&first.samples)));
    const vorbis_path *path;
    for (size_t i = 1; (path = bpki_vorbis_path(i)); i++) {
        decoded_stream other = decode_stream(open_own_decoder(stream, path), stream);
        if (!same_bytes(&first.frame_counts, &other.frame_counts) || !same_bytes(&first.samples, &other.samples)) {
            fail_msg("the %s path gives other samples than the %s path", path->name, bpki_vorbis_path(0)->name);
        }
        decoded_free(&other);
    }
    return first;
}

stream_difference compare_with_libvorbis(const test_stream *stream, const decoded_stream *ours) {
    decoded_stream theirs = decode_stream(open_libvorbis(stream), stream);
    require(same_bytes(&ours->frame_counts, &theirs.frame_counts));
    require(ours->samples.size == theirs.samples.size && (theirs.samples.data || ours->samples.size == 0));
    stream_difference difference = {.peak = peak_of(&theirs.samples)};
    for (size_t i = 0; i < ITEM_COUNT(ours->samples, float); i++) {
        float our = ITEMS(ours->samples, float)[i], their = ITEMS(theirs.samples, float)[i];
        if (fabsf(our - their) > difference.largest_gap) {
            difference.largest_gap = fabsf(our - their);
        }
        int steps = our == their ? 0 : abs(sample_to_s16(our) - sample_to_s16(their));
        if (steps > difference.largest_gap_in_steps) {
            difference.largest_gap_in_steps = steps;
        }
    }
    decoded_free(&theirs);
    return difference;
}
