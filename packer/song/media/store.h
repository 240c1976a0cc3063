/* Choosing how to store a file. Its contents decide; its name and its use in charts only say what to expect. */
#ifndef BPKI_STORE_H
#define BPKI_STORE_H

#include "packer/song/media/stored_file.h"

enum expectation { EXPECT_SOUND = 1, EXPECT_IMAGE = 2, EXPECT_VIDEO = 4, EXPECT_CHART = 8 };

/* The instant profile for a file that is thrown away once it has proved to decode: a sound's frames are not kept. */
#define PROFILE_TRIAL ((bpk_profile)(BPK_PROFILE_INSTANT + 1))
/* For a file that is about to be played. It stays in its own codec, unless judging it has decoded it anyway. */
#define PROFILE_PLAYED ((bpk_profile)(BPK_PROFILE_INSTANT + 2))
/* The same where its data is kept until it is played, so that an image does not stay decoded. */
#define PROFILE_HANDED_ON ((bpk_profile)(BPK_PROFILE_INSTANT + 3))

typedef struct store_job store_job;

typedef struct pcm_sound {
    byte_cursor samples; /* whole frames */
    uint32_t type, sample_rate, channels;
} pcm_sound;

/* What takes an encoder, or a library that a game may not want. Each may be NULL. */
typedef struct media_hooks {
    /* Decodes what the runtime cannot, such as MP3 or if `is_wav` a file of bpki_wav_rebuild(), to 16-bit frames in
     * `samples`, which `sound` then points into. Without it such a sound is undecodable. */
    bpk_result (*decode)(const store_job *job, byte_cursor stream, bool is_wav, byte_buffer *samples, pcm_sound *sound);
    /* Makes only the media blocks. Without it samples stay PCM. */
    bpk_result (*encode_lossless)(const pcm_sound *sound, stored_file *file, bpk_error *error);
    /* Fails with BPK_ERROR_SOURCE unless the file gives back exactly `original`. */
    bpk_result (*prove)(const stored_file *file, byte_cursor original, bpk_error *error);
    /* Replaces a sound or an image with its decoded form, as the instant profile stores it. If `only_tries`, a sound is
     * decoded and stays as it is. */
    bpk_result (*make_instant)(stored_file *file, bool only_tries, bpk_error *error);
} media_hooks;

/* The `decode` of the packer's hooks. Only a build with libsndfile and libmpg123 has it. */
bpk_result bpki_decode_through_libraries(const store_job *job, byte_cursor stream, bool is_wav, byte_buffer *samples,
                                         pcm_sound *sound);

/* What the file claims to be, by its first few kilobytes. Only a sound or an image may yet prove to be a plain file. */
uint16_t bpki_choose_type(byte_cursor bytes, unsigned expected);

/* If the file is not the sound or image that it should be, it is stored as plain bytes, the call succeeds, and `fault`
 * says what is wrong. Fails only for lack of memory, or if cancelled. `hooks` may be NULL. */
bpk_result bpki_store_with(const media_hooks *hooks, byte_cursor bytes, unsigned expected, bpk_profile profile,
                           stored_file *file, bpk_error *fault, bpk_error *error);

/* Decodes the file, and gives its chunk type: CHUNK_FILE if it cannot be decoded, or is a sound with no frames. Fails
 * only for lack of memory. */
bpk_result bpki_find_usable_type(const media_hooks *hooks, byte_cursor bytes, unsigned expected, uint16_t *type,
                                 bpk_error *error);

/* ---- The ways to store a file. Each fails with BPK_ERROR_SOURCE, _CORRUPT or _LIMIT for a file that it cannot
 * take. */

struct store_job {
    media_hooks hooks;
    byte_cursor original;
    bool is_draft; /* it is about to be decoded and thrown away, so size and reversibility do not matter */
    stored_file *file;
    bpk_error *error;
    bool only_tries, is_played, keeps_pixels;
};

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
bpk_result bpki_store_jpeg(const store_job *job);

/* Makes these bytes the media of an image that has been started, if they decode. */
bpk_result bpki_add_image_file(const store_job *job, byte_cursor bytes, int level);

/* Fills an empty buffer with a PNG as libpng reads it, or leaves it empty if the runtime reads the file so as it is. */
void bpki_mend_png(byte_cursor file, byte_buffer *copy);

/* These take apart a stream that lies inside the original, and keep its frames or packets as they are. */
bpk_result bpki_split_flac(const store_job *job, byte_cursor stream);
bpk_result bpki_split_vorbis(const store_job *job, byte_cursor stream);

/* FLAC frames on their way into a block. */
typedef struct frame_gatherer {
    stored_file *file;
    byte_buffer bytes;
    uint32_t frame_count;
} frame_gatherer;

void bpki_gather_frame(frame_gatherer *gatherer, const uint8_t *frame, size_t size, uint32_t frame_count);

/* Ends the last block, and frees the gatherer. */
void bpki_finish_frames(frame_gatherer *gatherer);

/* Past any ID3v2 tags, and the zeroes that some writers put after or in place of them. */
byte_cursor bpki_skip_leading_tags(byte_cursor bytes);

/* Whether bytes that follow some audio are a tag or padding, and so no damage. */
bool bpki_is_tag_or_padding(byte_cursor bytes);

/* An Ogg file may hold several streams side by side, and opens with the first page of each. Returns the file from the
 * Vorbis stream's on, or all of it if there is none. */
byte_cursor bpki_ogg_skip_to_vorbis(byte_cursor bytes);
bool bpki_ogg_has_theora(byte_cursor bytes);

#endif
