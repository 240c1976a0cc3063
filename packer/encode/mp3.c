/* Decoding MPEG audio through libmpg123. It is fed as a stream, so no guess at its length can cut it short.
 *
 * A file may be several joined end to end. The decoder stops at the end of each part, which its Xing frame gives or a
 * change of format shows, and is started again on what follows, so that each part loses its own padding. */
#include "packer/encode/codecs.h"

#include <mpg123.h>

#define FEED_SIZE 4096u
#define HEADER_SIZE 4u
/* Any bytes hold a frame's header now and then, but hardly this many frames in a row. */
#define CONVINCING_RUN 3u

typedef struct mp3_part {
    byte_cursor bytes, unfed; /* both run to the end of the file */
    size_t end;               /* of the last frame so far */
    size_t framed_size;
    uint32_t run, longest_run; /* of frames with nothing between them */
    bool has_hole, lacks_frames;
} mp3_part;

static bool starts_with_frame(byte_cursor bytes) {
    if (bytes.left < HEADER_SIZE) {
        return false;
    }
    uint64_t header = load_big_endian(bytes.at, HEADER_SIZE);
    uint64_t sync = header >> 21, version = header >> 19 & 3, layer = header >> 17 & 3;
    uint64_t bit_rate = header >> 12 & 15, sample_rate = header >> 10 & 3;
    /* Each field has one value that is reserved. */
    return sync == 0x7FF && version != 1 && layer != 0 && bit_rate != 15 && sample_rate != 3;
}

/* Once the sound has begun, later parts are converted to its rate and channels. */
static bool start_part(mpg123_handle *decoder, byte_cursor bytes, const decoded_sound *decoded) {
    /* Gapless drops the encoder's delay, as players do. */
    long flags = MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_NO_FRANKENSTEIN;
    if (decoded->channels > 0) {
        flags |= decoded->channels == 1 ? MPG123_MONO_MIX : MPG123_FORCE_STEREO;
        /* It may be a last frame that the Xing frame did not count, with no next one to vouch for it. */
        flags |= starts_with_frame(bytes) ? MPG123_NO_READAHEAD : 0;
    }
    return mpg123_param(decoder, MPG123_FLAGS, flags, 0) == MPG123_OK &&
           mpg123_param(decoder, MPG123_FORCE_RATE, (long)decoded->sample_rate, 0) == MPG123_OK &&
           mpg123_open_feed(decoder) == MPG123_OK;
}

/* Each returns the decoder's status. */
static int feed(mpg123_handle *decoder, mp3_part *part) {
    size_t size = part->unfed.left < FEED_SIZE ? part->unfed.left : FEED_SIZE;
    return size > 0 ? mpg123_feed(decoder, take_bytes(&part->unfed, size), size) : MPG123_DONE;
}

static int take_format(mpg123_handle *decoder, decoded_sound *decoded) {
    long sample_rate = 0;
    int channels = 0, encoding = 0;
    if (mpg123_getformat(decoder, &sample_rate, &channels, &encoding) != MPG123_OK || encoding != MPG123_ENC_FLOAT_32) {
        return MPG123_ERR;
    }
    if (decoded->channels == 0) {
        decoded->sample_rate = (uint32_t)sample_rate;
        decoded->channels = (uint32_t)channels;
    }
    bool is_same = decoded->sample_rate == (uint32_t)sample_rate && decoded->channels == (uint32_t)channels;
    return is_same ? MPG123_OK : MPG123_ERR;
}

/* Notes where the frame that was just decoded lies. */
static void note_frame(mpg123_handle *decoder, mp3_part *part) {
    struct mpg123_frameinfo frame;
    size_t start = (size_t)mpg123_framepos(decoder);
    if (mpg123_info(decoder, &frame) != MPG123_OK || start < part->end || start > part->bytes.left ||
        (size_t)frame.framesize > part->bytes.left - start) {
        return;
    }
    if (start > part->end && part->end > 0) {
        part->has_hole |= !bpki_is_tag_or_padding(cursor_over(part->bytes.at + part->end, start - part->end));
        part->run = 0;
    }
    /* A frame with no stated bit rate ends wherever its header comes again, which proves nothing. */
    bool is_free_format = part->bytes.at[start + 2] >> 4 == 0;
    part->run += !is_free_format;
    part->longest_run = part->run > part->longest_run ? part->run : part->longest_run;
    part->framed_size += (size_t)frame.framesize;
    part->end = start + (size_t)frame.framesize;
}

static bpk_result decode_part(mpg123_handle *decoder, mp3_part *part, decoded_sound *decoded, bpk_error *error) {
    bpk_result result = BPK_OK;
    int status = start_part(decoder, part->bytes, decoded) ? MPG123_OK : MPG123_ERR;
    off_t frame_number = 0;
    while (status == MPG123_OK && result == BPK_OK) {
        unsigned char *audio = NULL;
        size_t size = 0;
        status = mpg123_decode_frame(decoder, &frame_number, &audio, &size);
        if (status == MPG123_NEED_MORE) {
            status = feed(decoder, part);
        } else if (status == MPG123_NEW_FORMAT) {
            status = take_format(decoder, decoded);
        } else if (status == MPG123_OK && decoded->channels > 0) {
            note_frame(decoder, part);
            result = bpki_decoded_append(decoded, (const float *)(void *)audio,
                                         size / sizeof(float) / decoded->channels, error);
        }
    }
    /* Some encoders count the Xing frame too. */
    part->lacks_frames = mpg123_framelength(decoder) > frame_number + 2;
    return mpg123_errcode(decoder) == MPG123_OUT_OF_MEM ? FAIL_MEMORY(error) : result;
}

typedef struct mp3_findings {
    size_t framed_size;
    bool has_hole, is_cut_short;
} mp3_findings;

static bpk_result decode_parts(mpg123_handle *decoder, byte_cursor rest, decoded_sound *decoded, mp3_findings *findings,
                               bpk_error *error) {
    byte_cursor after_audio = rest;
    bpk_result result = BPK_OK;
    while (rest.left > 0 && result == BPK_OK) {
        mp3_part part = {.bytes = rest, .unfed = rest};
        decoded_sound before = *decoded;
        size_t size_before = decoded->samples->size;
        result = decode_part(decoder, &part, decoded, error);
        bool is_in_place = rest.at == after_audio.at && starts_with_frame(bpki_skip_leading_tags(rest));
        bool is_audio = part.end > 0 && (is_in_place || part.longest_run >= CONVINCING_RUN);
        take_bytes(&rest, part.end > 0 ? part.end : rest.left);
        if (!is_audio) {
            *decoded = before;
            decoded->samples->size = size_before;
            continue;
        }
        bool follows_junk = findings->framed_size > 0 && !is_in_place && !bpki_is_tag_or_padding(after_audio);
        findings->has_hole |= part.has_hole || follows_junk || findings->is_cut_short;
        findings->is_cut_short = part.lacks_frames;
        findings->framed_size += part.framed_size;
        after_audio = rest;
    }
    /* No part followed, so this is a frame that is not whole. */
    findings->is_cut_short |= starts_with_frame(after_audio);
    return result;
}

bpk_result bpki_decode_mp3(const store_job *job, byte_cursor stream, byte_buffer *samples, pcm_sound *sound) {
    mpg123_handle *decoder = mpg123_new(NULL, NULL);
    if (!decoder) {
        return FAIL_MEMORY(job->error);
    }
    decoded_sound decoded = {.samples = samples, .source_size = stream.left};
    mp3_findings findings = {0};
    bpk_result result = decode_parts(decoder, stream, &decoded, &findings, job->error);
    mpg123_delete(decoder);
    *sound = decoded_pcm(&decoded);
    if (result != BPK_OK) {
        return result;
    }
    /* A video, for one, has MPEG audio here and there. */
    if (!starts_with_frame(stream) && findings.framed_size <= stream.left / 2) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "it is not WAV, Ogg, FLAC or MP3");
    }
    if (findings.framed_size == 0) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "its MP3 data is damaged or cut short");
    }
    if (findings.has_hole) {
        job->file->mended = "its MP3 data is damaged in the middle; the rest of it is used";
    } else if (findings.is_cut_short) {
        job->file->mended = "its MP3 data is cut short; what there is of it is used";
    } else if (!starts_with_frame(stream)) {
        job->file->mended = "its MP3 data does not start with a frame; it plays from the first whole one";
    }
    return BPK_OK;
}
