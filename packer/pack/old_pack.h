/* Keeping the pack that a new one replaces, if it may be the last copy of something. */
#ifndef BPKI_OLD_PACK_H
#define BPKI_OLD_PACK_H

#include "packer/os/output.h"
#include "packer/song/source/source.h"

/* Why an old pack is worth keeping, as the end of a sentence; or "" if it is not. */
typedef struct keep_reason {
    char text[640];
} keep_reason;

/* Whether a chart of the old song has the hash or the title of one that the source brings to the new. */
bool bpki_is_same_song(const bpk_summary *old, const bpk_summary *new, const song_source *source);

/* Judges whatever is at `path`, where the pack with the summary `new` is about to go. */
bpk_result bpki_judge_old_pack(const char *path, const song_source *source, const bpk_summary *new,
                               const song_reporter *reporter, keep_reason *reason, bpk_error *error);

/* As bpki_output_close() of a finished pack, but the one in its place first becomes NAME.ck.old, with a note. */
bpk_result bpki_replace_keeping_old(output_file *file, const keep_reason *reason, song_reporter *reporter,
                                    bpk_error *error);

/* Whether the name is one that an old pack is given. */
bool bpki_is_old_pack_name(const char *path);

#endif
