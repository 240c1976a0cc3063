/* What a chart plays on autoplay, in terms that two charts share. */
#ifndef BPKI_SOUND_EVENTS_H
#define BPKI_SOUND_EVENTS_H

#include "packer/song/base/table.h"
#include "packer/song/charts/parsed_chart.h"
#include "packer/song/source/source.h"

/* Numbers the sounds of the charts that are compared. Zeroed, it knows none. */
typedef struct sound_names {
    lookup_table numbers;
    byte_buffer starts, texts; /* by number, the size_t at which its name starts in `texts` */
} sound_names;

static inline const char *sound_name(const sound_names *names, uint32_t sound) {
    return (const char *)names->texts.data + ITEMS(names->starts, size_t)[sound];
}

void bpki_sound_names_free(sound_names *names);

typedef struct played_sound {
    int64_t time_us;
    uint32_t sound;
    uint32_t measure;
} played_sound;

/* Appends a played_sound for each time that a file starts, by sound and then by time. `live` is by branch. */
bpk_result bpki_list_played(const song_source *source, const bpk_chart *chart, const chart_outline *outline,
                            const bool *live, sound_names *names, byte_buffer *played, bpk_error *error);

#endif
