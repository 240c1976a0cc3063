/* Telling whether a chart is for a song. */
#ifndef BPKI_MATCH_H
#define BPKI_MATCH_H

#include "packer/library/song_files.h"

/* ---- What a chart's headers say of a song. Each side is the best of any of the song's charts. */

typedef enum title_likeness { TITLES_DIFFER, TITLES_START_ALIKE, TITLES_SHARE_CORE, TITLES_ARE_EQUAL } title_likeness;
typedef enum agreement { DISAGREES = -1, SAYS_NOTHING, AGREES } agreement;

typedef struct header_evidence {
    title_likeness title;
    agreement artist, tempo, length;
    bool holds_chart;
} header_evidence;

#define NO_HEADER_EVIDENCE ((header_evidence){TITLES_DIFFER, DISAGREES, DISAGREES, DISAGREES, false})

void bpki_compare_headers(header_evidence *evidence, const chart_traits *chart, const chart_traits *of_song);
double bpki_header_points(const header_evidence *evidence);

/* With each of the song's charts. Unless `first` is NULL, it gets the traits of the first that is the song's own. */
bpk_result bpki_compare_with_song(header_evidence *evidence, const chart_traits *chart, song_files *song,
                                  bool ignores_added, chart_traits *first, bpk_error *error);

/* ---- Whether a chart is for a song. */

typedef struct chart_needs {
    const char *name; /* of the chart */
    const chart_traits *traits;
    byte_cursor sounds; /* as texts, the names that it needs of the song */
    /* For each of those, how many songs that do not suit the chart have such a name; or NULL. */
    const uint32_t *stranger_counts;
} chart_needs;

typedef struct chart_fit {
    uint32_t sound_count, found_count;
    double points;
    bool fits, holds_chart;
    bool owns_chart; /* and that was not added to it */
    /* Of the song: its first chart, and how complete it is. */
    file_digest first_chart;
    uint32_t usable_count, file_count;
    char folder[256]; /* of the song, from which the chart finds them; "" or with a last '/' */
} chart_fit;

static inline bool covers(uint32_t found_count, uint32_t sound_count) {
    return found_count > 0 && 5 * (uint64_t)found_count >= 4 * (uint64_t)sound_count;
}

bpk_result bpki_weigh_chart(song_files *song, const chart_needs *needs, chart_fit *fit, bpk_error *error);

/* Appends, as texts, the sounds that the chart names in one of its readings and does not find among its own files. */
bpk_result bpki_list_lacking(song_files *files, uint32_t chart, size_t reading, byte_buffer *sounds, bpk_error *error);

#endif
