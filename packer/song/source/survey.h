/* Telling a song's folder from one that only has songs below it. */
#ifndef BPKI_SURVEY_H
#define BPKI_SURVEY_H

#include "packer/song/source/walk.h"

/* Whether a chart lies directly in the folder that the walk has come to. */
bool bpki_holds_a_chart(const walk_entry *folder);

/* Fails, saying what to do instead, unless the folder is a song's. */
bpk_result bpki_require_song_folder(const char *path, bpk_error *error);

#endif
