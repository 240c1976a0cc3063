/* Loading and playing one chart. */
#ifndef PLAYER_PLAY_H
#define PLAYER_PLAY_H

#include "audio.h"
#include "draw.h"

/* Runs until the song ends or the player leaves it, and prints the score. Says why and returns false if it fails. */
bool play_chart(SDL_Renderer *renderer, audio *output, const char *path, const char *chart_name, bool autoplay);

#endif
