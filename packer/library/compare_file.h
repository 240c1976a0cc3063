/* Holding one file against a library's holdings. An archive is held if it is as a whole, or if each of its files is. */
#ifndef BPKI_COMPARE_FILE_H
#define BPKI_COMPARE_FILE_H

#include "packer/library/digest_set.h"
#include "packer/song/os/files.h"

typedef struct file_comparison {
    char *path;
    os_status status;
    byte_buffer log; /* of what is not held, as left out */
    uint64_t held_count;
} file_comparison;

/* Of the options' callbacks only `progress` is called, to learn of a cancellation. */
bpk_result bpki_compare_file(file_comparison *comparison, const byte_buffer *keys, const bpk_packer_options *options,
                             bpk_error *error);

#endif
