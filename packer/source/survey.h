/* Finding the songs below a folder. */
#ifndef BPKI_SURVEY_H
#define BPKI_SURVEY_H

#include "chunkspec/base/buffer.h"

#define NO_CHART "no chart (.bms, .bme, .bml, .pms or .bmson)"

typedef enum found_kind { FOUND_SONG_FOLDER, FOUND_ARCHIVE, FOUND_PACK, FOUND_UNREADABLE } found_kind;

typedef struct survey_visitor {
    /* `name` is the path from the root, and "" for the root itself. Returning false ends the survey. */
    bool (*visit)(void *user, found_kind kind, const char *path, const char *name);
    void *user;
    bool enters_songs; /* else all that lies below a song's folder is taken to be part of it */
} survey_visitor;

/* Visits in the byte order of names, following links but never round in a circle. Fails only for lack of memory. */
bpk_result bpki_survey(const char *root, survey_visitor visitor, bpk_error *error);

/* Fails, saying what to do instead, unless the folder directly holds a chart. */
bpk_result bpki_require_song_folder(const char *path, bpk_error *error);

#endif
