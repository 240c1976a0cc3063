/* Telling songs apart, and telling whether a chart is for a song. */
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

/* ---- Whether what has come is a song that a pack holds. */

typedef enum song_state { SONG_IS_WHOLE, SONG_LACKS_SOUNDS, SONG_IS_ADD_ON } song_state;

typedef struct incoming_song {
    song_files files;
    song_state state;
    uint32_t lead; /* the chart that finds the most of its sounds, or BPK_NO_FILE */
} incoming_song;

/* Close the song's files after a failure too. */
bpk_result bpki_size_up(incoming_song *song, song_source *source, song_listener listener, bool is_loose,
                        bpk_error *error);

/* Appends, as texts, the sounds that the chart names in one of its readings and does not find among its own files. */
bpk_result bpki_list_lacking(song_files *files, uint32_t chart, size_t reading, byte_buffer *sounds, bpk_error *error);

typedef struct song_kinship {
    bool is_same;
    bool holds_lead; /* the pack has that very chart */
    bool supplies;   /* and it has the sounds that this lacks */
} song_kinship;

/* A song `is_in_place` if it lies where the pack's source did, and would replace the pack. The charts that were added
 * to that then do not speak for it. */
bpk_result bpki_compare_songs(song_files *held, incoming_song *song, bool is_in_place, song_kinship *kinship,
                              bpk_error *error);

#endif
