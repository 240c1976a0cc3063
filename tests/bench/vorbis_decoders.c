/* bench_vorbis FILE.ogg...: decodes the files to 16 bits on one thread with each decoder. Prints the count of samples,
 * and a line with the seconds and the name of each decoder. Reading the files and their setups is not timed. */
#include "runtime/codecs/samples.h"
#include "tests/bench/clock.h"
#include "tests/bench/ffmpeg_vorbis.h"

#include <stdio.h>

#define ROUNDS 3
#define MAX_CONTENDERS 8u
#define MAX_PACKET_SAMPLES (4096 * MAX_SOUND_CHANNELS)

typedef struct contender {
    const char *name;
    any_decoder *(*open)(const test_stream *stream); /* NULL for a path of ours */
    const vorbis_path *path;
    any_decoder *decoder;
    double seconds;
} contender;

static size_t list_contenders(contender *contenders) {
    size_t count = 0;
    contenders[count++] = (contender){.name = "libvorbis", .open = open_libvorbis};
#ifdef BENCH_HAVE_FFMPEG
    contenders[count++] = (contender){.name = "FFmpeg", .open = open_ffmpeg};
#endif
    const vorbis_path *path;
    for (size_t i = 0; (path = bpki_vorbis_path(i)); i++) {
        contenders[count++] = (contender){.name = path->name, .path = path};
    }
    return count;
}

static int compare_packets(byte_cursor a, byte_cursor b) {
    return a.left == b.left ? memcmp(a.at, b.at, a.left) : (a.left > b.left) - (a.left < b.left);
}

static int compare_headers(const void *a, const void *b) {
    int order = compare_packets(packet_at(a, SETUP_PACKET), packet_at(b, SETUP_PACKET));
    return order ? order : compare_packets(packet_at(a, IDENTIFICATION_PACKET), packet_at(b, IDENTIFICATION_PACKET));
}

/* Returns the count of samples. All the decoders share our conversion to 16 bits. */
static size_t decode_to_16_bits(any_decoder *decoder, const test_stream *stream) {
    static int16_t out[MAX_PACKET_SAMPLES];
    size_t samples = 0;
    decoder->restart(decoder);
    for (size_t i = FIRST_AUDIO_PACKET; i < packet_count(stream); i++) {
        sample_run run = {0};
        size_t count = decoder->decode(decoder, packet_at(stream, i), &run.planes);
        if (count > 0) {
            bpki_samples_convert(&run, 0, count, decoder->channels, BPK_SAMPLES_S16, out);
        }
        samples += count * decoder->channels;
    }
    return samples;
}

/* The streams share their headers. Each one's best time counts, and the rounds go over them all, so that a processor
 * cannot learn a short sound's branches by heart. */
static size_t time_streams(contender *contenders, size_t contender_count, const test_stream *streams, size_t count) {
    double(*best)[MAX_CONTENDERS] = calloc(count, sizeof *best);
    require(best);
    size_t samples = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t number = 0; number < contender_count; number++) {
            samples = 0;
            for (size_t i = 0; i < count; i++) {
                double start = now();
                samples += decode_to_16_bits(contenders[number].decoder, &streams[i]);
                best[i][number] = least(round == 0 ? 1e9 : best[i][number], start);
                contenders[number].seconds += round == ROUNDS - 1 ? best[i][number] : 0;
            }
        }
    }
    free(best);
    return samples;
}

int main(int word_count, char **words) {
    size_t count = (size_t)word_count - 1, samples = 0;
    test_stream *streams = calloc(count + 1, sizeof *streams);
    require(streams);
    for (size_t i = 0; i < count; i++) {
        byte_buffer file = read_whole_file(words[1 + i]);
        streams[i] = stream_from_ogg(buffer_cursor(&file));
        bpki_buffer_free(&file);
    }
    qsort(streams, count, sizeof *streams, compare_headers);
    contender contenders[MAX_CONTENDERS];
    size_t contender_count = list_contenders(contenders);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_headers(&streams[first], &streams[end]) == 0) {
            end++;
        }
        for (contender *one = contenders; one < contenders + contender_count; one++) {
            one->decoder = one->open ? one->open(&streams[first]) : open_own_decoder(&streams[first], one->path);
            require(one->decoder);
        }
        samples += time_streams(contenders, contender_count, streams + first, end - first);
        for (contender *one = contenders; one < contenders + contender_count; one++) {
            one->decoder->close(one->decoder);
        }
    }
    printf("%zu\n", samples);
    for (size_t number = 0; number < contender_count; number++) {
        printf("%g %s\n", contenders[number].seconds, contenders[number].name);
    }
    free(streams);
    return 0;
}
