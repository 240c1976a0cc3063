#include <bmspack/song.h>

#include "packer/song/base/path.h"
#include "tests/fuzz/target.h"

#include <sndfile.h>

/* A small file may rightly be huge, and decoding those would take all of the fuzzer's time. */
#define MAX_SIZE (1u << 20)

static void put_file(byte_buffer *song, const char *name, byte_buffer bytes) {
    put_text(song, name);
    move_blob(song, &bytes);
}

byte_buffer list_seed_song(void) {
    static const char chart[] = "#WAV01 \x83\x5C.ogg\n#WAV02 SUB\\b.flac\n#BMP01 c.png\n#STAGEFILE c.bmp\n#00111:0102\n"
                                "#00104:01\n";
    byte_buffer song = {0}, samples = make_samples(8, 1, 1), pixels = make_pixels(2, 2, 1);
    put_text(&song, "a.bms");
    put_blob(&song, chart, sizeof chart - 1);
    put_file(&song, "\x83\x5C.wav", make_sound_file(&samples, 8000, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    put_file(&song, "sub/b.wav", make_sound_file(&samples, 8000, 1, SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM));
    put_file(&song, "c.bmp", make_bmp(&pixels, 2, 2));
    bpki_buffer_free(&samples);
    bpki_buffer_free(&pixels);
    return song;
}

/* Returns whether the loader has it as a sound. */
static bool check_file(const bpk_pack *pack, const bpk_loader *loader, bpk_file_id id) {
    static uint8_t bytes[MAX_SIZE];
    const bpk_file_info *info = bpk_file_get_info(pack, id);
    assert_int_equal(bpk_file_find(pack, info->name), id);
    require(bpki_path_stays_inside(info->name));
    (void)bpk_file_read(pack, id, bytes, sizeof bytes, NULL);
    uint64_t frame_count = 0;
    const void *loaded = NULL;
    if (loader && info->kind == BPK_FILE_IMAGE && (loaded = bpk_loader_image(loader, id, 0))) {
        assert_ok(bpk_image_decode(pack, id, 0, bytes, sizeof bytes, &error));
    } else if (loader && (loaded = bpk_loader_sound(loader, id, &frame_count)) && frame_count == info->frame_count) {
        assert_ok(bpk_sound_decode(pack, id, BPK_SAMPLES_S16, bytes, sizeof bytes, &error));
    } else {
        return false;
    }
    require(memcmp(loaded, bytes, (size_t)info->decoded_size) == 0);
    return frame_count > 0;
}

bool play_song(const char *path) {
    bpk_pack *pack;
    bpk_error failure = {0};
    if (bpk_song_open(path, NULL, &pack, &failure) != BPK_OK) {
        require(!pack && *failure.name && *failure.message);
        return false;
    }
    bpk_chart *chart;
    bpk_loader *loader = NULL;
    bpk_chart_options draws = {.struct_size = sizeof draws, .seed = &(uint64_t){1}};
    bpk_loader_options options = {
        .struct_size = sizeof options, .memory_limit = MAX_SIZE, .flags = BPK_LOADER_NO_THREADS};
    if (bpk_chart_load(pack, NULL, &draws, &chart, NULL) == BPK_OK &&
        bpk_loader_start(pack, chart, &options, &loader, NULL) == BPK_OK) {
        (void)bpk_loader_wait(loader, BPK_TIME_ALL, NULL);
        require(bpk_loader_ready_us(loader) == BPK_TIME_ALL && bpk_loader_progress(loader) == 1);
    }
    const bpk_summary *summary = bpk_pack_summary(pack);
    require(summary->chart_count > 0);
    bool has_sound = false;
    for (bpk_file_id id = 0; id < summary->file_count; id++) {
        has_sound |= check_file(pack, loader, id);
    }
    bpk_loader_close(loader);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
    return has_sound;
}
