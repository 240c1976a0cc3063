#include "packer/encode/codecs.h"

#include "packer/song/os/files.h"
#include "runtime/codecs/samples.h"

#include <sndfile.h>
#include <stdio.h>

#define DECODED_PIECE_SAMPLES 8192u

bpk_result bpki_decoded_append(decoded_sound *decoded, const float *frames, size_t frame_count, bpk_error *error) {
    size_t count = frame_count * decoded->channels;
    uint64_t total = (uint64_t)decoded->samples->size / sizeof(int16_t) + count;
    if (total > MAX_SOUND_SAMPLES || total > (uint64_t)decoded->source_size * MAX_MEDIA_RATIO) {
        return FAIL(error, BPK_ERROR_LIMIT, "decoded, it passes the limit of 4 GiB, or of %u samples to a byte",
                    MAX_MEDIA_RATIO);
    }
    uint8_t *out = buffer_extend(decoded->samples, count * sizeof(int16_t));
    if (!out) {
        return FAIL_MEMORY(error);
    }
    sample_run run = {.pcm = (const uint8_t *)frames, .pcm_type = PCM_F32};
    bpki_samples_convert(&run, 0, frame_count, decoded->channels, BPK_SAMPLES_S16, out);
    return count_work(count * sizeof(int16_t), error);
}

/* ---- Decoding a sound in memory through libsndfile. */

typedef struct memory_file {
    byte_cursor bytes;
    sf_count_t position;
} memory_file;

static sf_count_t get_length(void *user) {
    return (sf_count_t)((memory_file *)user)->bytes.left;
}

static sf_count_t tell(void *user) {
    return ((memory_file *)user)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *user) {
    sf_count_t base = whence == SEEK_CUR ? tell(user) : whence == SEEK_END ? get_length(user) : 0;
    if (offset < -base || offset > INT64_MAX - base) {
        return -1;
    }
    return ((memory_file *)user)->position = base + offset;
}

static sf_count_t read_bytes(void *out, sf_count_t count, void *user) {
    memory_file *file = user;
    sf_count_t left = (sf_count_t)file->bytes.left - file->position;
    count = count < left ? count : left;
    if (count <= 0) {
        return 0;
    }
    memcpy(out, file->bytes.at + file->position, (size_t)count);
    file->position += count;
    return count;
}

/* Given what it does not know by its first bytes, libsndfile looks in the working folder for a Macintosh resource fork,
 * and then tries libmpg123, which it lets print. So it gets only these. */
static bool is_for_sndfile(byte_cursor stream) {
    static const char *const marks[][2] = {
        {"OggS", ""},     {"fLaC", ""}, {"RIFX", "WAVE"}, {"RF64", "WAVE"}, {"riff", ""},     {"FORM", ""},
        {"caff", "desc"}, {".snd", ""}, {"dns.", ""},     {"NIST", ""},     {"Creative", ""}, {"Extended", " Ins"},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (starts_with(stream, 0, marks[i][0]) && starts_with(stream, 8, marks[i][1])) {
            return true;
        }
    }
    return false;
}

/* Opening goes through libsndfile's globals, so only one thread may do it at a time. */
static bpk_result open_file(memory_file *file, SF_INFO *info, SNDFILE **sound, bpk_error *error) {
    /* libsndfile 1.2 crashes if it lacks the memory for its table of chunks. */
    if (!bpki_has_memory_to_spare()) {
        return FAIL_MEMORY(error);
    }
    SF_VIRTUAL_IO callbacks = {get_length, seek, read_bytes, NULL, tell};
    bpki_os_lock_globals();
    *sound = sf_open_virtual(&callbacks, SFM_READ, info, file);
    bpki_os_unlock_globals();
    return *sound ? BPK_OK : FAIL(error, BPK_ERROR_SOURCE, "it is damaged, or in a codec that cannot be read");
}

/* Floats, since the 16-bit reads wrap loud sounds and silence float ones. The stated frame count is not trusted. */
static bpk_result read_frames(SNDFILE *opened, decoded_sound *decoded, bpk_error *error) {
    float piece[DECODED_PIECE_SAMPLES];
    sf_count_t wanted = DECODED_PIECE_SAMPLES / decoded->channels;
    bpk_result result = BPK_OK;
    for (sf_count_t frames; result == BPK_OK && (frames = sf_readf_float(opened, piece, wanted)) > 0;) {
        result = bpki_decoded_append(decoded, piece, (size_t)frames, error);
    }
    if (result == BPK_OK && decoded->samples->size == 0 && sf_error(opened)) {
        return FAIL(error, BPK_ERROR_SOURCE, "its audio is damaged");
    }
    return result;
}

static bpk_result decode_with_sndfile(const store_job *job, byte_cursor stream, byte_buffer *samples,
                                      pcm_sound *sound) {
    memory_file file = {stream, 0};
    SF_INFO info = {0};
    SNDFILE *opened;
    bpk_result result = open_file(&file, &info, &opened, job->error);
    if (result != BPK_OK) {
        return result;
    }
    decoded_sound decoded = {samples, stream.left, (uint32_t)info.samplerate, (uint32_t)info.channels};
    result = read_frames(opened, &decoded, job->error);
    *sound = decoded_pcm(&decoded);
    sf_close(opened);
    return result;
}

/* MP3 has no mark at its start, so it is what remains. */
bpk_result bpki_decode_through_libraries(const store_job *job, byte_cursor stream, bool is_wav, byte_buffer *samples,
                                         pcm_sound *sound) {
    return (is_wav || is_for_sndfile(stream) ? decode_with_sndfile : bpki_decode_mp3)(job, stream, samples, sound);
}
