/* Vorbis sounds in a pack: seeking, threads that share a setup, and memory. */
#include "runtime/codecs/samples.h"
#include "tests/support/counted_heap.h"
#include "tests/vorbis/compare.h"
#include "tests/vorbis/generate.h"

#include <pthread.h>
#include <stdio.h>

#define SOUND_COUNT 40u /* more setups than a pack keeps */
#define THREAD_COUNT 4u
#define MOST_FRAMES_AT_ONCE 5000u

/* Each sound has a setup of its own, and several blocks in the pack. */
typedef struct generated_song {
    test_song song;
    bpk_pack *pack;
    byte_buffer frames[SOUND_COUNT]; /* floats, interleaved, from the decoder by itself */
} generated_song;

static byte_buffer interleave(const decoded_stream *decoded, uint32_t channels) {
    byte_buffer frames = {0};
    const float *planes = ITEMS(decoded->samples, float);
    for (size_t packet = 0; packet < ITEM_COUNT(decoded->frame_counts, uint32_t); packet++) {
        size_t count = ITEMS(decoded->frame_counts, uint32_t)[packet];
        for (size_t i = 0; i < count * channels; i++) {
            put_bytes(&frames, &planes[i % channels * count + i / channels], sizeof(float));
        }
        planes += count * channels;
    }
    return frames;
}

static int make_song(void **state) {
    generated_song *made = *state = calloc(1, sizeof *made);
    require(made);
    made->song = song_create();
    song_add_text(&made->song, "a.bms", "#BPM 120");
    uint64_t seed = 3;
    for (uint32_t i = 0; i < SOUND_COUNT; i++) {
        stream_recipe recipe = random_recipe(i % 2, 0, &seed);
        recipe.has_short_packets = false;
        recipe.packet_count = 4 + (50000 >> recipe.block_exponents[1]) / recipe.channels;
        test_stream stream = stream_generate(&recipe, i);
        decoded_stream decoded = decode_on_every_path(&stream);
        made->frames[i] = interleave(&decoded, recipe.channels);
        char name[16];
        (void)snprintf(name, sizeof name, "%02u.ogg", i);
        song_add_file(&made->song, name, stream_to_ogg(&stream, ITEMS(decoded.frame_counts, uint32_t)));
        decoded_free(&decoded);
        stream_free(&stream);
    }
    made->pack = song_pack(&made->song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED);
    return 0;
}

static int remove_song(void **state) {
    generated_song *made = *state;
    for (size_t i = 0; i < SOUND_COUNT; i++) {
        bpki_buffer_free(&made->frames[i]);
    }
    bpk_pack_close(made->pack);
    song_remove(&made->song);
    free(made);
    return 0;
}

/* Fails with BPK_ERROR_SOURCE if the frames are other than expected. The sounds are the pack's first files. */
static bpk_result decode_whole(const bpk_pack *pack, bpk_file_id sound, const byte_buffer *expected) {
    void *frames = malloc(expected->size);
    bpk_result result = bpk_sound_decode(pack, sound, BPK_SAMPLES_F32, frames, expected->size, NULL);
    bool is_right = bpk_file_get_info(pack, sound)->decoded_size * 2 == expected->size;
    if (result == BPK_OK && (!is_right || memcmp(frames, expected->data, expected->size) != 0)) {
        result = BPK_ERROR_SOURCE;
    }
    free(frames);
    return result;
}

static void check_pieces(const bpk_pack *pack, bpk_file_id sound, const float *whole) {
    const bpk_file_info *info = bpk_file_get_info(pack, sound);
    static int16_t piece[MOST_FRAMES_AT_ONCE * MAX_SOUND_CHANNELS];
    bpk_stream *stream;
    assert_ok(bpk_stream_open(pack, sound, BPK_SAMPLES_S16, &stream, &error));
    uint64_t seed = sound, frame = 0;
    for (int turn = 0; turn < 12; turn++) {
        if (turn % 3) {
            bpk_stream_seek(stream, frame = random_below(&seed, (uint32_t)info->frame_count));
        }
        size_t wanted = random_below(&seed, MOST_FRAMES_AT_ONCE), got;
        assert_ok(bpk_stream_read(stream, piece, wanted, &got, &error));
        assert_int_equal(got, wanted < info->frame_count - frame ? wanted : info->frame_count - frame);
        for (size_t i = 0; i < got * info->channels; i++) {
            require(piece[i] == sample_to_s16(whole[frame * info->channels + i]));
        }
        frame += got;
    }
    bpk_stream_close(stream);
}

static void streaming_and_seeking_give_the_frames_of_a_whole_decode(void **state) {
    const generated_song *made = *state;
    for (bpk_file_id sound = 0; sound < SOUND_COUNT; sound++) {
        assert_int_equal(decode_whole(made->pack, sound, &made->frames[sound]), BPK_OK);
        check_pieces(made->pack, sound, ITEMS(made->frames[sound], float));
    }
}

/* Returns NULL on a failure, since cmocka's own cannot leave a thread. */
static void *decode_all(void *song) {
    const generated_song *made = song;
    for (bpk_file_id sound = 0; sound < SOUND_COUNT; sound++) {
        if (decode_whole(made->pack, sound, &made->frames[sound]) != BPK_OK) {
            return NULL;
        }
    }
    return song;
}

static void threads_that_meet_a_setup_together_decode_alike(void **state) {
    generated_song fresh = *(generated_song *)*state;
    assert_ok(bpk_pack_open_file(fresh.song.pack_path, NULL, &fresh.pack, &error));
    pthread_t threads[THREAD_COUNT];
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        require(pthread_create(&threads[i], NULL, decode_all, &fresh) == 0);
    }
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        void *outcome;
        require(pthread_join(threads[i], &outcome) == 0 && outcome);
    }
    bpk_pack_close(fresh.pack);
}

static bpk_pack *open_counted(const generated_song *made, counted_heap *heap) {
    bpk_allocator allocator = allocator_of(heap);
    bpk_pack *pack;
    assert_ok(bpk_pack_open_file(made->song.pack_path,
                                 &(bpk_open_options){.struct_size = sizeof(bpk_open_options), .allocator = &allocator},
                                 &pack, &error));
    heap->calls = 0;
    return pack;
}

/* Returns whether the decoding got as far as that allocation. */
static bool fail_one_allocation(const generated_song *made, bpk_file_id sound, uint32_t number) {
    counted_heap heap = {0};
    bpk_pack *pack = open_counted(made, &heap);
    heap.failing_call = number;
    bpk_result result = decode_whole(pack, sound, &made->frames[sound]);
    bool has_failed = heap.calls >= number;
    assert_int_equal(result, has_failed ? BPK_ERROR_MEMORY : BPK_OK);
    heap.failing_call = 0;
    assert_int_equal(decode_whole(pack, sound, &made->frames[sound]), BPK_OK);
    bpk_pack_close(pack);
    assert_int_equal(heap.live, 0);
    return has_failed;
}

static void each_allocation_can_fail_without_a_leak_or_lasting_harm(void **state) {
    for (bpk_file_id sound = 0; sound < 2; sound++) {
        uint32_t number = 1;
        while (fail_one_allocation(*state, sound, number)) {
            number++;
        }
        assert_true(number > 30); /* Each codebook takes a few. */
    }
}

static void a_setup_is_read_once(void **state) {
    const generated_song *made = *state;
    counted_heap heap = {0};
    bpk_pack *pack = open_counted(made, &heap);
    uint32_t calls[2];
    for (size_t i = 0; i < COUNT_OF(calls); i++, heap.calls = 0) {
        bpk_stream *stream;
        assert_ok(bpk_stream_open(pack, 0, BPK_SAMPLES_S16, &stream, &error));
        bpk_stream_close(stream);
        calls[i] = heap.calls;
    }
    assert_true(calls[0] > 30 && calls[1] < 6);
    bpk_pack_close(pack);
}

static void decoding_packets_allocates_nothing(void **state) {
    (void)state;
    counted_heap counts = {0};
    memory_heap heap = {.allocator = allocator_of(&counts)};
    uint64_t seed = 4;
    for (uint32_t i = 0; i < 20; i++) {
        stream_recipe recipe = random_recipe(i % 2, 10, &seed);
        test_stream stream = stream_generate(&recipe, i);
        vorbis_format format;
        vorbis_setup *setup;
        vorbis_decoder *decoder;
        require(bpki_vorbis_identify(packet_at(&stream, IDENTIFICATION_PACKET), &format));
        assert_ok(bpki_vorbis_setup_open(&heap, &format, packet_at(&stream, SETUP_PACKET), &setup, &error));
        assert_ok(bpki_vorbis_decoder_open(&heap, setup, bpki_vorbis_path(0), &decoder, &error));
        counts.calls = 0;
        for (size_t packet = FIRST_AUDIO_PACKET; packet < packet_count(&stream); packet++) {
            decode_vorbis_packet(decoder, packet_at(&stream, packet));
        }
        assert_int_equal(counts.calls, 0);
        bpki_vorbis_decoder_close(decoder);
        bpki_vorbis_setup_close(setup);
        stream_free(&stream);
    }
}

static void a_setup_that_is_cut_anywhere_is_refused(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (uint32_t floor_type = 0; floor_type <= 1; floor_type++) {
        stream_recipe recipe = random_recipe(floor_type, 0, &seed);
        test_stream stream = stream_generate(&recipe, seed);
        vorbis_format format;
        require(bpki_vorbis_identify(packet_at(&stream, IDENTIFICATION_PACKET), &format));
        for (byte_cursor packet = packet_at(&stream, SETUP_PACKET); packet.left-- > 0;) {
            vorbis_setup *setup;
            assert_int_equal(bpki_vorbis_setup_open(NULL, &format, packet, &setup, NULL), BPK_ERROR_CORRUPT);
        }
        stream_free(&stream);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streaming_and_seeking_give_the_frames_of_a_whole_decode),
        cmocka_unit_test(threads_that_meet_a_setup_together_decode_alike),
        cmocka_unit_test(each_allocation_can_fail_without_a_leak_or_lasting_harm),
        cmocka_unit_test(a_setup_is_read_once),
        cmocka_unit_test(decoding_packets_allocates_nothing),
        cmocka_unit_test(a_setup_that_is_cut_anywhere_is_refused),
    };
#ifdef __SANITIZE_THREAD__
    /* The others decode on one thread. */
    cmocka_set_test_filter("threads_*");
#endif
    return cmocka_run_group_tests(tests, make_song, remove_song);
}
