#ifndef BPKI_LOST_INDEX_H
#define BPKI_LOST_INDEX_H

#include "chunkspec/reader.h"

/* Opens a reader on a pack that bpki_reader_open() takes for damaged or for no pack, from whatever index can still be
 * believed. Fails with BPK_ERROR_CORRUPT if there is none. The reader's head is fit only for reading chunks. */
bpk_result bpki_recover_reader(const pack_input *input, bpk_reader **reader, bpk_error *error);

#endif
