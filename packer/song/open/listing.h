/* Which of the files that have been listed are the song's. A pack is given away, so it takes in nothing private. */
#ifndef BPKI_LISTING_H
#define BPKI_LISTING_H

#include "packer/song/base/table.h"
#include "packer/song/source/source.h"

/* Takes out, with a warning, the hidden files that no chart names, and packs. What comes from the source's own pack
 * stays. All files have their names, and the charts can be read. Doing it again changes nothing. */
bpk_result bpki_leave_out_private_files(song_source *source, song_reporter *reporter, bpk_error *error);

/* For files that have just been listed: names them, does the above, and sorts them under names that are unique. */
bpk_result bpki_settle_listing(song_source *source, song_reporter *reporter, bpk_error *error);

/* Takes out of the source what its settings exclude, and gives charts the encoding that those ask for. */
bpk_result bpki_apply_reading_options(song_source *source, bpk_error *error);

/* The one warning for hidden files and folders. Zeroed, it knows of none. */
typedef struct hidden_names {
    lookup_table seen;
    byte_buffer shown;
} hidden_names;

/* Notes the first hidden file or folder on the path. */
void bpki_note_hidden(hidden_names *names, const char *path);

/* Warns, if any were noted, and frees the names. Fails only for lack of memory. */
bpk_result bpki_report_hidden(hidden_names *names, song_reporter *reporter, bpk_error *error);

#endif
