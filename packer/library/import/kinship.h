/* Telling songs apart: whether what has come is a song that a pack holds. */
#ifndef BPKI_KINSHIP_H
#define BPKI_KINSHIP_H

#include "packer/library/song_files.h"

typedef enum song_state { SONG_IS_WHOLE, SONG_LACKS_SOUNDS, SONG_IS_ADD_ON } song_state;

typedef struct incoming_song {
    song_files files;
    song_state state;
    uint32_t lead; /* the chart that finds the most of its sounds, or BPK_NO_FILE */
} incoming_song;

/* Close the song's files after a failure too. */
bpk_result bpki_size_up(incoming_song *song, song_source *source, song_listener listener, bool is_loose,
                        bpk_error *error);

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
