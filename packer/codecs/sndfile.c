/* Decoding a sound in memory through libsndfile. */
#include "packer/codecs/store.h"
#include "packer/os/locks.h"
#include "runtime/codecs/samples.h"

#include <sndfile.h>
#include <stdio.h>

#define PIECE_SAMPLES 8192u
#define MP3_PIECE_FRAMES 64
#define XING_REACH 42u
#define XING_SIZE 16u
#define XING_HAS_COUNTS 3u
#define MP3_BIT_RATE_SPREAD 21
#define ID3V1_SIZE 128

typedef struct memory_file {
    byte_cursor bytes;
    sf_count_t length, position;
} memory_file;

/* The length to tell libsndfile. It ends an MP3 where the length and the first frame's bit rate suggest, which is too
 * soon if the rate then falls, so the length is overstated. If a Xing frame counts the frames there is no such guess,
 * but libmpg123 prints a complaint unless the length is the one in that frame. */
static sf_count_t apparent_length(byte_cursor bytes) {
    if (bytes.left < XING_REACH + XING_SIZE || bytes.at[0] != 0xFF || bytes.at[1] < 0xE0) {
        return (sf_count_t)bytes.left;
    }
    const uint8_t *xing = memmem(bytes.at, XING_REACH, "Xing", 4);
    xing = xing ? xing : memmem(bytes.at, XING_REACH, "Info", 4);
    if (xing && (xing[7] & XING_HAS_COUNTS) == XING_HAS_COUNTS &&
        (uint32_t)load_big_endian(xing + 12, 4) > ID3V1_SIZE) {
        return (uint32_t)load_big_endian(xing + 12, 4);
    }
    return (sf_count_t)bytes.left * MP3_BIT_RATE_SPREAD;
}

static sf_count_t get_length(void *user) {
    return ((memory_file *)user)->length;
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
    if (count == ID3V1_SIZE && count > left && file->position == file->length - count) {
        /* libmpg123 looks for a tag at the apparent end, and gives up on a file where it cannot. */
        memset(out, 0, ID3V1_SIZE);
        file->position += count;
        return count;
    }
    count = count < left ? count : left;
    if (count <= 0) {
        return 0;
    }
    memcpy(out, file->bytes.at + file->position, (size_t)count);
    file->position += count;
    return count;
}

/* Opening goes through libsndfile's globals, so only one thread may do it at a time. */
static bpk_result open_file(memory_file *file, SF_INFO *info, SNDFILE **sound, bpk_error *error) {
    SF_VIRTUAL_IO callbacks = {get_length, seek, read_bytes, NULL, tell};
    bpki_os_lock_globals();
    *sound = sf_open_virtual(&callbacks, SFM_READ, info, file);
    bpk_result result = BPK_OK;
    if (!*sound) {
        bool unknown = sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT;
        result = FAIL(error, BPK_ERROR_SOURCE, "%s",
                      unknown ? "it is not WAV, Ogg, FLAC or MP3" : "it is damaged, or in a codec that cannot be read");
    }
    bpki_os_unlock_globals();
    return result;
}

/* Floats, since the 16-bit reads wrap loud sounds and silence float ones. The stated frame count is not trusted. */
static bpk_result read_frames(SNDFILE *sound, const SF_INFO *info, uint64_t max_samples, byte_buffer *samples,
                              bpk_error *error) {
    uint32_t channels = (uint32_t)info->channels;
    /* A read that meets a broken MP3 frame gives nothing, not even the frames before it. */
    sf_count_t wanted =
        (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG ? MP3_PIECE_FRAMES : PIECE_SAMPLES / channels;
    float piece[PIECE_SAMPLES];
    for (sf_count_t frames; (frames = sf_readf_float(sound, piece, wanted)) > 0;) {
        size_t count = (size_t)frames * channels;
        if (ITEM_COUNT(*samples, int16_t) + count > max_samples) {
            return FAIL(error, BPK_ERROR_LIMIT, "decoded, it passes the limit of 4 GiB, or of %u samples to a byte",
                        MAX_MEDIA_RATIO);
        }
        uint8_t *out = buffer_extend(samples, count * sizeof(int16_t));
        if (!out) {
            return FAIL_MEMORY(error);
        }
        bpki_samples_convert(&(sample_run){.pcm = (const uint8_t *)piece, .pcm_type = PCM_F32}, 0, (size_t)frames,
                             channels, BPK_SAMPLES_S16, out);
    }
    return samples->size == 0 && sf_error(sound) ? FAIL(error, BPK_ERROR_SOURCE, "its audio is damaged") : BPK_OK;
}

bpk_result bpki_decode_with_sndfile(byte_cursor bytes, byte_buffer *samples, pcm_sound *sound, bpk_error *error) {
    memory_file file = {bytes, apparent_length(bytes), 0};
    SF_INFO info = {0};
    SNDFILE *opened;
    bpk_result result = open_file(&file, &info, &opened, error);
    if (result != BPK_OK) {
        return result;
    }
    *sound =
        (pcm_sound){.type = PCM_S16, .sample_rate = (uint32_t)info.samplerate, .channels = (uint32_t)info.channels};
    uint64_t max_samples = (uint64_t)bytes.left * MAX_MEDIA_RATIO;
    result =
        read_frames(opened, &info, max_samples < MAX_SOUND_SAMPLES ? max_samples : MAX_SOUND_SAMPLES, samples, error);
    sound->samples = buffer_cursor(samples);
    sf_close(opened);
    return result;
}
