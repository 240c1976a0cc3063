/* Writing the WAV, Ogg and PNG files that bmspack makes itself. Each carries a mark in its format's own metadata:
 * "bmspack" and a CRC-32 of the file. Editors tend to keep metadata, so it is the checksum that tells an output, which
 * can be made again, from what a person has made of one. */
#ifndef BPKI_MARKED_FILE_H
#define BPKI_MARKED_FILE_H

#include "chunkspec/base/sink.h"

#define PIECE_FRAMES 1024u
/* With room for the header and the mark. */
#define MAX_WAV_FRAMES ((UINT32_MAX - 128u) / (2 * sizeof(int16_t)))

typedef struct stereo_sound {
    uint32_t sample_rate;
    uint64_t frame_count;
    const char *title, *artist;
    /* Goes back to the first frame. It comes before each pass, and every pass gives the same. */
    bpk_result (*start)(void *user, bpk_error *error);
    /* Gives the frames that follow the first `done`, and returns how many. */
    size_t (*mix)(void *user, uint64_t done, float piece[2 * PIECE_FRAMES]);
    void *user;
} stereo_sound;

bpk_result bpki_send_marked_wav(const stereo_sound *sound, byte_sink sink, bpk_error *error);

/* Sends nothing until all is encoded, since the mark comes first. */
bpk_result bpki_send_marked_ogg(const stereo_sound *sound, byte_sink sink, bpk_error *error);

bpk_result bpki_send_marked_png(const uint8_t *rgba, uint32_t width, uint32_t height, byte_sink sink, bpk_error *error);

#endif
