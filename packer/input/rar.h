/* What libarchive 3.6 overlooks in a RAR archive: the checksums of stored entries, which is how RAR keeps Ogg files and
 * videos; an end that is missing; and RAR5's passwords and copies of files. */
#ifndef BPKI_RAR_H
#define BPKI_RAR_H

#include "packer/input/archive_reader.h"

typedef enum rar_fault { RAR_NO_FAULT, RAR_CUT_SHORT, RAR_WRONG_CHECKSUM, RAR_ENCRYPTED } rar_fault;

typedef struct rar_survey {
    uint64_t expanded_size; /* as RAR5 entries state it */
    byte_buffer copies;     /* two texts for each entry that is a copy: its name, and its original's */
} rar_survey;

/* Fills a zeroed survey up to the first fault, and returns that. A file of another format has none. */
rar_fault bpki_survey_rar(file_span span, rar_survey *survey);

#endif
