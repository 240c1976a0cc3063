/* PCM blocks: whole interleaved frames, as in WAV. */
#include "runtime/codecs/codec.h"

static bpk_result start_pcm_block(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error) {
    (void)in_sequence;
    return load_sound_block(source, block, error);
}

/* The whole block: the stream cuts a run down to the frames that the block has. */
static bpk_result next_pcm_run(sound_source *source, sample_run *run, bpk_error *error) {
    (void)error;
    *run = (sample_run){
        .pcm = source->block.at, .pcm_type = source->file->record.parameters.pcm_type, .frame_count = UINT32_MAX};
    return BPK_OK;
}

const codec_descriptor bpki_pcm_codec = {
    .name = "PCM", .kind = BPK_FILE_SOUND, .start_block = start_pcm_block, .next_run = next_pcm_run};
