#include "packer/codecs/decoded.h"

#include "runtime/codecs/samples.h"

bpk_result bpki_decoded_append(decoded_sound *decoded, const float *frames, size_t frame_count, bpk_error *error) {
    size_t count = frame_count * decoded->channels;
    uint64_t total = (uint64_t)ITEM_COUNT(*decoded->samples, int16_t) + count;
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
    return BPK_OK;
}
