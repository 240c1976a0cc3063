/* Files in the codecs of format 2 that are far too small for the packer to choose those. */
#ifndef FAULTS_RECODED_H
#define FAULTS_RECODED_H

#include "packer/encode/recode.h"
#include "tests/support/support.h"

/* Noisy slopes, with rubbish in each row's padding and three bytes after the last. A negative height puts the top row
 * first. */
byte_buffer make_paletted_bmp(uint32_t width, int32_t height, uint32_t bits, uint32_t colour_count, uint64_t seed);

typedef struct recoded_file {
    stored_file stored;
    file_family family;
    byte_buffer model; /* as its chunk's data */
} recoded_file;

/* Stores an Ogg or a BMP with a model of its own, trained as if the song had `copies` times as much of its kind.
 * Returns whether the codec took it. */
bool recode_alone(byte_cursor original, double copies, recoded_file *file);
void recoded_free(recoded_file *file);

/* Writes a linear pack again, with a model for each file that can have one. */
void copy_with_models(const bpk_pack *pack, bpk_writer *writer);

#endif
