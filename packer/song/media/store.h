/* Choosing how to store a file. Its contents decide; its name and its use in charts only say what to expect. */
#ifndef BPKI_STORE_H
#define BPKI_STORE_H

#include "packer/song/media/stored_file.h"

enum expectation { EXPECT_SOUND = 1, EXPECT_IMAGE = 2, EXPECT_VIDEO = 4, EXPECT_CHART = 8 };

/* If the file is not the sound or image that it should be, it is stored as plain bytes, the call succeeds, and `fault`
 * says what is wrong. Fails only for lack of memory. */
bpk_result bpki_store_file(byte_cursor bytes, unsigned expected, bpk_profile profile, stored_file *file,
                           bpk_error *fault, bpk_error *error);

/* Decodes the file, and gives its chunk type: CHUNK_FILE if it cannot be decoded, or is a sound with no frames. Fails
 * only for lack of memory. */
bpk_result bpki_find_usable_type(byte_cursor bytes, unsigned expected, uint16_t *type, bpk_error *error);

/* ---- The ways to store a file. Each fails with BPK_ERROR_SOURCE, _CORRUPT or _LIMIT for a file that it cannot
 * take. */

typedef struct store_job {
    byte_cursor original;
    bool is_draft; /* it is about to be decoded and thrown away, so size and reversibility do not matter */
    stored_file *file;
    bpk_error *error;
} store_job;

static inline int job_level(const store_job *job) {
    return job->is_draft ? LEVEL_STORE : LEVEL_DEFAULT;
}

static inline bool starts_with(byte_cursor bytes, size_t offset, const char *mark) {
    size_t size = strlen(mark);
    return bytes.left >= offset + size && memcmp(bytes.at + offset, mark, size) == 0;
}

bool bpki_looks_like_sound(byte_cursor bytes);
bpk_result bpki_store_sound(const store_job *job);

bool bpki_looks_like_image(byte_cursor bytes);
bpk_result bpki_store_image(const store_job *job);
bpk_result bpki_store_bmp(const store_job *job);

/* Both go on from bpki_start_image(). The second is for a file of which bpki_is_misread_tga() is true. */
bpk_result bpki_store_jpeg(const store_job *job);
bpk_result bpki_store_misread_tga(const store_job *job);
bool bpki_is_misread_tga(byte_cursor file);

typedef struct pcm_sound {
    byte_cursor samples; /* whole frames */
    uint32_t type, sample_rate, channels;
} pcm_sound;

/* These make only the media blocks. */
bpk_result bpki_store_flac(const pcm_sound *sound, stored_file *file, bpk_error *error);

/* Decodes a stream to 16-bit frames in `samples`, which `sound` then points into. */
typedef bpk_result (*sound_decoder)(const store_job *job, byte_cursor stream, byte_buffer *samples, pcm_sound *sound);

/* Also takes layers I and II. */
bpk_result bpki_decode_mp3(const store_job *job, byte_cursor stream, byte_buffer *samples, pcm_sound *sound);

/* Takes a WAV file that bpki_wav_rebuild() made, and what bpki_is_for_sndfile() accepts. */
bpk_result bpki_decode_with_sndfile(const store_job *job, byte_cursor stream, byte_buffer *samples, pcm_sound *sound);
bool bpki_is_for_sndfile(byte_cursor stream);

/* These take apart a stream that lies inside the original, and keep its frames or packets as they are. */
bpk_result bpki_split_flac(const store_job *job, byte_cursor stream);
bpk_result bpki_split_vorbis(const store_job *job, byte_cursor stream);

#endif
