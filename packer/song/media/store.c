#include "packer/song/media/store.h"

#include "packer/song/os/files.h"

static bool looks_like_video(byte_cursor bytes) {
    bool is_mpeg = bytes.left > 4 && memcmp(bytes.at, "\0\0\1", 3) == 0 && (bytes.at[3] == 0xBA || bytes.at[3] == 0xB3);
    return is_mpeg || starts_with(bytes, 8, "AVI ") || starts_with(bytes, 4, "ftyp") || starts_with(bytes, 4, "moov") ||
           starts_with(bytes, 0, "\x30\x26\xB2\x75") || starts_with(bytes, 0, "\x1A\x45\xDF\xA3") ||
           starts_with(bytes, 0, "FLV\1") || bpki_ogg_has_theora(bytes);
}

uint16_t bpki_choose_type(byte_cursor bytes, unsigned expected) {
    if (expected & EXPECT_CHART) {
        return CHUNK_CHART_TEXT;
    }
    if (looks_like_video(bytes) && !(expected & EXPECT_SOUND)) {
        return CHUNK_VIDEO;
    }
    if (bpki_looks_like_sound(bytes) || bpki_looks_like_image(bytes)) {
        return bpki_looks_like_sound(bytes) ? CHUNK_SOUND : CHUNK_IMAGE;
    }
    return expected & EXPECT_VIDEO   ? CHUNK_VIDEO
           : expected & EXPECT_SOUND ? CHUNK_SOUND
           : expected & EXPECT_IMAGE ? CHUNK_IMAGE
                                     : CHUNK_FILE;
}

static bpk_result try_storing(const store_job *job, uint16_t type) {
    bool needs_no_tail = job->is_played || (job->is_draft && job->hooks.make_instant);
    job->file->needs_no_tail = needs_no_tail;
    bpk_result result = type == CHUNK_SOUND ? bpki_store_sound(job) : bpki_store_image(job);
    if (needs_no_tail) {
        job->file->record.restore = RESTORE_NONE;
    }
    if (result == BPK_OK && job->is_draft && job->hooks.make_instant) {
        result = job->hooks.make_instant(job->file, job->only_tries, job->error);
    }
    if (result == BPK_OK) {
        result = bpki_stored_check(job->file, job->error);
    }
    job->file->record.size = (uint32_t)job->original.left;
    if (result == BPK_OK && !bpki_stored_is_valid(job->file)) {
        return FAIL(job->error, BPK_ERROR_LIMIT, "it claims more than a pack may for so few bytes");
    }
    return result;
}

/* libsndfile, libmpg123, libFLAC and stb_image all take some lack of memory for damage, or for the end of a sound. */
static bpk_result store_media(const store_job *job, uint16_t type) {
    errno = 0;
    bpk_result result = try_storing(job, type);
    uint32_t restore = job->file->record.restore;
    bool is_proved_whole =
        result == BPK_OK && !job->file->mended && (restore == RESTORE_DECODED || restore == RESTORE_OGG);
    if (result == BPK_ERROR_MEMORY || is_proved_whole || errno != ENOMEM) {
        return result;
    }
    bpki_stored_free(job->file);
    return bpki_has_memory_to_spare() ? try_storing(job, type) : FAIL_MEMORY(job->error);
}

bpk_result bpki_store_with(const media_hooks *hooks, byte_cursor bytes, unsigned expected, bpk_profile profile,
                           stored_file *file, bpk_error *fault, bpk_error *error) {
    uint16_t type = bpki_choose_type(bytes, expected);
    bpk_result result = BPK_OK;
    if (type == CHUNK_SOUND || type == CHUNK_IMAGE) {
        store_job job = {.hooks = hooks ? *hooks : (media_hooks){0},
                         .original = bytes,
                         .is_draft = profile != BPK_PROFILE_COMPACT,
                         .file = file,
                         .error = fault,
                         .only_tries = profile == PROFILE_TRIAL,
                         .is_played = profile == PROFILE_PLAYED || profile == PROFILE_HANDED_ON,
                         .keeps_pixels = profile == PROFILE_PLAYED};
        job.hooks.make_instant = job.is_played ? NULL : job.hooks.make_instant;
        result = store_media(&job, type);
        if (result == BPK_ERROR_MEMORY) {
            return FAIL_MEMORY(error);
        }
        type = result == BPK_OK ? type : CHUNK_FILE;
    }
    fault->result = expected ? result : BPK_OK;
    if (type != CHUNK_SOUND && type != CHUNK_IMAGE) {
        bpki_stored_free(file);
        file->type = type;
        /* A video stays as it is, so that a game's decoder can read it from the pack. */
        bpki_buffer_reserve(&file->payload.bytes, bytes.left);
        bpki_add_media(file, bytes, type == CHUNK_VIDEO ? LEVEL_STORE : LEVEL_DEFAULT);
    }
    if (type == CHUNK_IMAGE && expected == EXPECT_SOUND) {
        file->mended = "it is an image, so it cannot be played as a sound";
    } else if (type == CHUNK_SOUND && expected == EXPECT_IMAGE) {
        file->mended = "it is a sound, so it cannot be shown as an image";
    }
    file->record.size = (uint32_t)bytes.left;
    return bpki_stored_check(file, error);
}

bpk_result bpki_find_usable_type(const media_hooks *hooks, byte_cursor bytes, unsigned expected, uint16_t *type,
                                 bpk_error *error) {
    stored_file file = {0};
    bpk_error fault;
    bpk_result result = bpki_store_with(hooks, bytes, expected, PROFILE_TRIAL, &file, &fault, error);
    bool is_empty = file.type == CHUNK_SOUND && file.decoded_size == 0;
    *type = is_empty ? CHUNK_FILE : file.type;
    bpki_stored_free(&file);
    return result;
}
