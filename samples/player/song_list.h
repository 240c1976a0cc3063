/* The songs of a folder, and the screen on which the player picks a chart. */
#ifndef PLAYER_SONG_LIST_H
#define PLAYER_SONG_LIST_H

#include "audio.h"
#include "draw.h"

typedef struct song {
    char *path;
    bpk_summary *summary;
    uint32_t chart; /* the one that is picked */
} song;

typedef struct song_list {
    song *songs;
    size_t count, selected;
    bool autoplay;
} song_list;

/* Lists the packs, song folders and zips in the folder; or if there are none, the folder itself. It reads no sound or
 * image. Says why and returns false if it finds no song. Close the list either way. */
bool song_list_open(song_list *list, const char *folder);
void song_list_close(song_list *list);

/* Runs until the player picks songs[selected], or quits, for which it returns false. */
bool song_list_choose(song_list *list, SDL_Renderer *renderer, audio *output);

#endif
