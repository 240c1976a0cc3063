/* What taggers and writers put around the audio of a sound file. */
#ifndef BPKI_SOUND_H
#define BPKI_SOUND_H

#include "chunkspec/base/cursor.h"

/* Past any ID3v2 tags, and the zeroes that some writers put after or in place of them. */
byte_cursor bpki_skip_leading_tags(byte_cursor bytes);

/* Whether bytes that follow some audio are a tag or padding, and so no damage. */
bool bpki_is_tag_or_padding(byte_cursor bytes);

#endif
