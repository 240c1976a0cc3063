/* What a chart plays on autoplay, in terms that two charts share, and how two such lists differ. */
#ifndef BPKI_SOUND_EVENTS_H
#define BPKI_SOUND_EVENTS_H

#include <bmspack/review.h>

#include "chunkspec/base/array.h"
#include "packer/song/base/table.h"
#include "packer/song/charts/parsed_chart.h"
#include "packer/song/source/source.h"

/* Numbers the sounds of the charts that are compared. Zeroed, it knows none. */
typedef struct sound_names {
    lookup_table numbers;
    ARRAY(size_t) starts; /* by number, where its name starts in `texts` */
    byte_buffer texts;
} sound_names;

void bpki_sound_names_free(sound_names *names);

typedef struct played_sound {
    int64_t time_us;
    uint32_t sound;
    uint32_t measure;
} played_sound;

typedef ARRAY(played_sound) played_list;
typedef ARRAY(bpk_difference) difference_list;

/* Appends a sound for each time that a file starts, by sound and then by time. `live` is by branch. */
bpk_result bpki_list_played(const song_source *source, const bpk_chart *chart, const chart_outline *outline,
                            const bool *live, sound_names *names, played_list *played, bpk_error *error);

/* Takes two such lists, and uses them up. Appends each difference in order of time, and returns how many sounds are the
 * same. */
uint64_t bpki_match_played(played_list *first, played_list *second, const sound_names *names,
                           difference_list *differences);

#endif
