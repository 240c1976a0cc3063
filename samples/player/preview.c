#include "preview.h"

#include <stdlib.h>

enum { FADE_US = 1000000, READY_TO_START_US = 3000000 };

static bool play_own_preview(preview *playing, const char *name) {
    bpk_file_id file = bpk_file_find(playing->pack, name);
    const bpk_file_info *info = bpk_file_get_info(playing->pack, file);
    if (!info || info->frame_count == 0) {
        return false;
    }
    playing->samples = malloc((size_t)info->decoded_size);
    bpk_own_sound sound = {.struct_size = sizeof sound,
                           .samples = playing->samples,
                           .frame_count = info->frame_count,
                           .sample_rate = info->sample_rate,
                           .channels = info->channels,
                           .fade_in_us = FADE_US / 10,
                           .fade_out_us = FADE_US,
                           .flags = BPK_SOUND_LOOP};
    return playing->samples &&
           bpk_sound_decode(playing->pack, file, BPK_SAMPLES_S16, playing->samples, (size_t)info->decoded_size, NULL) ==
               BPK_OK &&
           audio_start(playing->output, NULL, NULL, false, 0, NULL) && bpk_mixer_play(playing->output->mixer, &sound);
}

static void load_excerpt(preview *playing, const bpk_chart_summary *chart) {
    playing->start_us = chart->has_statistics ? chart->preview_start_us : chart->length_us / 3;
    bpk_loader_options options = {.struct_size = sizeof options,
                                  .flags = BPK_LOADER_NO_IMAGES,
                                  .start_us = playing->start_us,
                                  .end_us = playing->start_us + BPK_PREVIEW_US};
    bpk_chart_options as_listed = {.struct_size = sizeof as_listed, .draws = &(uint32_t){1}, .draw_count = 1};
    if (bpk_chart_load(playing->pack, chart->name, &as_listed, &playing->chart, NULL) == BPK_OK) {
        bpk_loader_start(playing->pack, playing->chart, &options, &playing->loader, NULL);
    }
}

void preview_start(preview *playing, const char *path, const char *sound, const bpk_chart_summary *chart) {
    preview_stop(playing);
    if (bpk_song_open(path, NULL, &playing->pack, NULL) == BPK_OK && !play_own_preview(playing, sound)) {
        load_excerpt(playing, chart);
    }
}

void preview_update(preview *playing) {
    bpk_mixer *mixer = playing->output->mixer;
    if (!playing->loader || bpk_loader_ready_us(playing->loader) < playing->start_us + READY_TO_START_US) {
        return;
    }
    if (!mixer) {
        audio_start(playing->output, playing->chart, playing->loader, true, playing->start_us, NULL);
        return;
    }
    int64_t left_us = playing->start_us + BPK_PREVIEW_US - bpk_mixer_time_us(mixer);
    if (left_us > 0 && left_us < FADE_US && !playing->is_fading_out) {
        playing->is_fading_out = bpk_mixer_set_volume(mixer, BPK_VOLUME_ALL, 0, left_us);
    } else if (left_us <= 0) {
        playing->is_fading_out = false;
        bpk_mixer_jump(mixer, playing->start_us);
        bpk_mixer_set_volume(mixer, BPK_VOLUME_ALL, 1, FADE_US / 10);
    }
}

void preview_stop(preview *playing) {
    audio_stop(playing->output);
    bpk_loader_close(playing->loader);
    bpk_chart_close(playing->chart);
    bpk_pack_close(playing->pack);
    free(playing->samples);
    *playing = (preview){.output = playing->output};
}
