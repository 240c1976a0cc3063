/* What is heard in the song list: the song's own preview if it has one, and else an excerpt of a chart. */
#ifndef PLAYER_PREVIEW_H
#define PLAYER_PREVIEW_H

#include "audio.h"

/* Start with `output` set and the rest zero. */
typedef struct preview {
    audio *output;
    bpk_pack *pack;
    int16_t *samples; /* of the song's own */
    bpk_chart *chart;
    bpk_loader *loader;
    int64_t start_us;
    bool is_fading_out;
} preview;

/* `sound` is the summary's preview: asking an open folder for it would read all its charts. A song that cannot be read
 * stays silent. */
void preview_start(preview *playing, const char *path, const char *sound, const bpk_chart_summary *chart);

/* Call it each frame. */
void preview_update(preview *playing);
void preview_stop(preview *playing);

#endif
