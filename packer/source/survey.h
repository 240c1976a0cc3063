/* Finding the songs below a folder. */
#ifndef BPKI_SURVEY_H
#define BPKI_SURVEY_H

#include "packer/source/walk.h"

typedef enum found_kind { FOUND_SONG_FOLDER, FOUND_ARCHIVE, FOUND_UNREADABLE } found_kind;

/* Returning false ends the survey. */
typedef bool (*survey_visitor)(void *user, found_kind kind, const walk_entry *entry);

/* Fails only for lack of memory. */
bpk_result bpki_survey(const char *root, survey_visitor visit, void *user, bpk_error *error);

/* Fails, saying what to do instead, unless the folder is a song's. */
bpk_result bpki_require_song_folder(const char *path, bpk_error *error);

#endif
