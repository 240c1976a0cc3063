/* Unpacking one pack, whole or damaged. */
#ifndef BPKI_UNPACK_H
#define BPKI_UNPACK_H

#include <bmspack/packer.h>

/* As bpk_packer_unpack(), but a file that is there already with the same bytes is not in the way: a song's pack may
 * also hold the files of a song inside it. */
bpk_result bpki_unpack_library_song(const char *pack, const char *folder, const bpk_packer_options *options,
                                    bpk_error *error);

#endif
