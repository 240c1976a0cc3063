/* Finds the audio inside a sound file, and picks the way to store it. */
#include "packer/song/media/store.h"
#include "packer/song/media/wav.h"

#include <assert.h>

#define PCM_BLOCK_SIZE (1u << 17)
#define LEVEL_QUICK 1

static bool is_wav(byte_cursor bytes) {
    return starts_with(bytes, 0, "RIFF") && (starts_with(bytes, 8, "WAVE") || starts_with(bytes, 8, "RMP3"));
}

bool bpki_looks_like_sound(byte_cursor bytes) {
    bool has_tag = starts_with(bytes, 0, "ID3");
    return has_tag || is_wav(bytes) || starts_with(bytes, 0, "OggS") || starts_with(bytes, 0, "fLaC");
}

static bpk_result store_pcm(const pcm_sound *sound, int level, stored_file *file, bpk_error *error) {
    bpk_result result = bpki_start_sound(file, CODEC_PCM, sound->sample_rate, sound->channels, error);
    if (result != BPK_OK) {
        return result;
    }
    file->record.parameters.pcm_type = sound->type;
    bpki_buffer_reserve(&file->payload.bytes, level == LEVEL_STORE ? sound->samples.left : 0);
    size_t frame_size = (size_t)sound->channels * pcm_size(sound->type);
    assert(frame_size > 0);
    size_t block_size = PCM_BLOCK_SIZE / frame_size * frame_size;
    for (byte_cursor rest = sound->samples; rest.left > 0 && !bpki_is_cancelled(block_size);) {
        size_t size = rest.left < block_size ? rest.left : block_size;
        bpki_add_sound_block(file, take_part(&rest, size), (uint32_t)(size / frame_size), level);
    }
    return bpki_stored_check(file, error);
}

static void keep_smaller(stored_file *kept, stored_file *other) {
    if (other->payload.bytes.size < kept->payload.bytes.size) {
        stored_file larger = *kept;
        *kept = *other;
        kept->mended = larger.mended;
        *other = larger;
    }
}

/* Prediction nearly always wins, but not on 8-bit sound or on waveforms that repeat exactly. A quick deflate of the
 * start tells whether a proper one of the whole is worth trying. */
static bpk_result try_deflate_instead(const pcm_sound *sound, stored_file *file, bpk_error *error) {
    pcm_sound start = *sound;
    size_t frame_size = (size_t)sound->channels * pcm_size(sound->type),
           most = PCM_BLOCK_SIZE / 2 / frame_size * frame_size;
    start.samples.left = start.samples.left < most ? start.samples.left : most;
    stored_file deflated = {0};
    bpk_result result = store_pcm(&start, LEVEL_QUICK, &deflated, error);
    double share = (double)start.samples.left / (double)sound->samples.left;
    if (result == BPK_OK && (sound->type == PCM_U8 ||
                             (double)deflated.payload.bytes.size < 1.15 * share * (double)file->payload.bytes.size)) {
        result = store_pcm(sound, LEVEL_DEFAULT, &deflated, error);
        if (result == BPK_OK) {
            keep_smaller(file, &deflated);
        }
    }
    bpki_stored_free(&deflated);
    return result;
}

static bpk_result compress_pcm(const store_job *job, const pcm_sound *sound) {
    bool is_encoded = job->hooks.encode_lossless && !job->is_draft && sound->type <= PCM_S24 && sound->samples.left > 0;
    bpk_result result = is_encoded ? job->hooks.encode_lossless(sound, job->file, job->error) : BPK_ERROR_SOURCE;
    if (result == BPK_ERROR_SOURCE) {
        return store_pcm(sound, job_level(job), job->file, job->error);
    }
    return result == BPK_OK ? try_deflate_instead(sound, job->file, job->error) : result;
}

static bpk_result prove(const store_job *job, bpk_result result) {
    bool needs_proof = result == BPK_OK && !job->is_draft && job->hooks.prove;
    return needs_proof ? job->hooks.prove(job->file, job->original, job->error) : result;
}

static bpk_result store_plain_wav(const store_job *job, const wav_file *wav) {
    pcm_sound sound = {wav->data, bpki_wav_pcm_type(wav), wav->sample_rate, wav->channels};
    sound.samples.left -= wav->channels ? sound.samples.left % ((size_t)wav->channels * pcm_size(sound.type)) : 0;
    bpk_result result = compress_pcm(job, &sound);
    if (result == BPK_OK && job->file->record.codec != CODEC_PCM) {
        bpki_add_wrapper(job->file, RESTORE_DECODED, job->original, sound.samples, (byte_cursor){0});
        result = prove(job, result);
        if (result != BPK_ERROR_SOURCE) {
            return result;
        }
        result = store_pcm(&sound, job_level(job), job->file, job->error);
    }
    if (result == BPK_OK) {
        bpki_add_wrapper(job->file, RESTORE_MEDIA, job->original, sound.samples, (byte_cursor){0});
    }
    return result;
}

/* For a codec that the runtime lacks: the decoded sound, and the original beside it. */
static bpk_result store_beside_original(const store_job *job, const pcm_sound *sound) {
    bpk_result result = compress_pcm(job, sound);
    if (result == BPK_OK) {
        bpki_add_original(job->file, job->original, job_level(job));
    }
    return result;
}

static bpk_result store_decoded(const store_job *job, byte_cursor stream, bool is_rebuilt_wav) {
    if (!job->hooks.decode) {
        bool has_mp3_frame = stream.left >= 2 && stream.at[0] == 0xFF && stream.at[1] >= 0xE0;
        return FAIL(job->error, BPK_ERROR_SOURCE, "%s that this build has no decoder for%s",
                    has_mp3_frame ? "it is an MP3" : "it is damaged, or in a rare codec",
                    has_mp3_frame ? "; the song's pack plays it" : "");
    }
    byte_buffer samples = {0};
    pcm_sound sound;
    bpk_result result = job->hooks.decode(job, stream, is_rebuilt_wav, &samples, &sound);
    result = result == BPK_OK ? store_beside_original(job, &sound) : result;
    bpki_buffer_free(&samples);
    return result;
}

/* Whether the original can be rebuilt must not decide how it sounds, since a game that reads the file proves nothing.
 */
static bpk_result split_stream(const store_job *job, byte_cursor stream, bool is_ogg) {
    bpk_result result = is_ogg ? bpki_split_vorbis(job, stream) : bpki_split_flac(job, stream);
    if (result != BPK_OK) {
        return result;
    }
    result = prove(job, result);
    if (result != BPK_ERROR_SOURCE) {
        return result;
    }
    bpki_add_original(job->file, job->original, job_level(job));
    return BPK_OK;
}

static bpk_result store_stream(const store_job *job, byte_cursor stream) {
    bool is_ogg = starts_with(stream, 0, "OggS");
    bpk_result result = BPK_ERROR_SOURCE;
    if (is_ogg) {
        stream = bpki_ogg_skip_to_vorbis(stream);
    }
    if (is_ogg || starts_with(stream, 0, "fLaC")) {
        const char *mended = job->file->mended;
        result = split_stream(job, stream, is_ogg);
        job->file->mended = job->file->mended ? job->file->mended : mended;
    }
    return result == BPK_ERROR_SOURCE ? store_decoded(job, stream, false) : result;
}

static bpk_result store_wav(const store_job *job, byte_cursor stream) {
    wav_file wav;
    bpk_result result = bpki_wav_parse(stream, &wav, job->error);
    if (result != BPK_OK) {
        return result;
    }
    job->file->mended = wav.mended;
    if (bpki_wav_pcm_type(&wav)) {
        return store_plain_wav(job, &wav);
    }
    if (wav.format == WAV_MP3 || wav.format == WAV_MPEG || starts_with(wav.data, 0, "OggS") ||
        starts_with(wav.data, 0, "fLaC")) {
        return store_stream(job, bpki_skip_leading_tags(wav.data));
    }
    byte_buffer made = {0};
    if (bpki_wav_has_own_codec(&wav)) {
        result = bpki_wav_decode(&wav, &made, job->error);
        pcm_sound sound = {buffer_cursor(&made), PCM_S16, wav.sample_rate, wav.channels};
        result = result == BPK_OK ? store_beside_original(job, &sound) : result;
    } else {
        bpki_wav_rebuild(&wav, &made);
        result = made.failed ? FAIL_MEMORY(job->error) : store_decoded(job, buffer_cursor(&made), true);
    }
    bpki_buffer_free(&made);
    return result;
}

bpk_result bpki_store_sound(const store_job *job) {
    if (job->original.left == 0) {
        job->file->mended = "the file is empty, so it plays as silence";
        return store_pcm(&(pcm_sound){.type = PCM_S16, .sample_rate = 44100, .channels = 1}, LEVEL_STORE, job->file,
                         job->error);
    }
    byte_cursor stream = bpki_skip_leading_tags(job->original);
    return is_wav(stream) ? store_wav(job, stream) : store_stream(job, stream);
}

#define ID3V2_HEADER_SIZE 10u
#define ID3V2_HAS_FOOTER 0x10u

byte_cursor bpki_skip_leading_tags(byte_cursor bytes) {
    for (;;) {
        while (bytes.left > 0 && bytes.at[0] == 0) {
            take_u8(&bytes);
        }
        if (!starts_with(bytes, 0, "ID3") || bytes.left < ID3V2_HEADER_SIZE) {
            return bytes;
        }
        uint64_t size = 0;
        for (size_t i = 6; i < ID3V2_HEADER_SIZE; i++) {
            size = size << 7 | (bytes.at[i] & 0x7F);
        }
        take_bytes(&bytes, size + ID3V2_HEADER_SIZE + (bytes.at[5] & ID3V2_HAS_FOOTER ? ID3V2_HEADER_SIZE : 0));
    }
}

bool bpki_is_tag_or_padding(byte_cursor bytes) {
    bytes = bpki_skip_leading_tags(bytes);
    return bytes.left == 0 || starts_with(bytes, 0, "TAG") || starts_with(bytes, 0, "APETAGEX") ||
           starts_with(bytes, 0, "LYRICSBEGIN");
}
