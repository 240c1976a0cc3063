#ifndef BPKI_PNG_WRITER_H
#define BPKI_PNG_WRITER_H

#include "chunkspec/base/sink.h"

bpk_result bpki_send_png(const uint8_t *rgba, uint32_t width, uint32_t height, byte_sink sink, bpk_error *error);

#endif
