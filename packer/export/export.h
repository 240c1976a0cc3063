/* Getting a file out of a pack. */
#ifndef BPKI_EXPORT_H
#define BPKI_EXPORT_H

#include "runtime/media/restore.h"
#include "runtime/pack/pack.h"

byte_sink bpki_buffer_sink(byte_buffer *buffer);

/* NULL if the pack has the file's original bytes; else ".wav" or ".png", which is what it is exported as. */
const char *bpki_export_extension(const bpk_pack *pack, bpk_file_id file);

/* Sends the original, or where the pack has not kept that, a WAV or PNG file. */
bpk_result bpki_export_file(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error);

/* Sends a sound's S16 frames or an image's RGBA8 pixels. */
bpk_result bpki_export_decoded(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error);

bpk_result bpki_export_png(const uint8_t *rgba, uint32_t width, uint32_t height, byte_sink sink, bpk_error *error);

/* The header of a 16-bit WAV file. Fails with BPK_ERROR_LIMIT if the frames would not fit in one. */
bpk_result bpki_export_wav_header(uint32_t sample_rate, uint32_t channels, uint64_t frame_count, byte_sink sink,
                                  bpk_error *error);

#endif
