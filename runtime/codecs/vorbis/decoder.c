#include "runtime/codecs/vorbis/decoder.h"

#include "runtime/codecs/processor.h"

extern const vorbis_path bpki_vorbis_plain_path, bpki_vorbis_vector_path, bpki_vorbis_avx2_path;

const vorbis_path *bpki_vorbis_path(size_t index) {
    const vorbis_path *paths[3];
    size_t count = 0;
#ifdef BPK_HAVE_AVX2
    if (processor_has_avx2()) {
        paths[count++] = &bpki_vorbis_avx2_path;
    }
#endif
    if (bpki_vorbis_vector_path.decode) {
        paths[count++] = &bpki_vorbis_vector_path;
    }
    paths[count++] = &bpki_vorbis_plain_path;
    return index < count ? paths[index] : NULL;
}

static bool make_buffers(vorbis_decoder *decoder, bpk_error *error) {
    const vorbis_format *format = &decoder->setup->format;
    size_t channels = format->channels, bin_count = format->block_sizes[1] / 2;
    size_t plane_size = bin_count + BUFFER_SLACK, tail_size = bin_count / 2;
    size_t scratch_size = (channels + 1) / 2 * plane_size, classes_size = channels * plane_size / sizeof(float);
    size_t total = channels * (plane_size + tail_size) + tail_size + scratch_size + classes_size;
    float *next = bpki_pool_take(&decoder->pool, total, sizeof *next, error);
    if (!next) {
        return false;
    }
    for (size_t channel = 0; channel < channels; channel++) {
        decoder->planes[channel] = next;
        decoder->tails[channel] = next + plane_size;
        next += plane_size + tail_size;
    }
    decoder->spare_tail = next;
    decoder->scratch = next + tail_size;
    decoder->classes = (uint8_t *)(next + tail_size + scratch_size);
    return true;
}

bpk_result bpki_vorbis_decoder_open(const memory_heap *heap, const vorbis_setup *setup, const vorbis_path *path,
                                    vorbis_decoder **decoder, bpk_error *error) {
    *decoder = NULL;
    table_pool pool = {.heap = heap};
    vorbis_decoder *opened =
        bpki_pool_take(&pool, 1, sizeof *opened + setup->format.channels * sizeof(channel_floor), error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    opened->pool = pool;
    opened->setup = setup;
    opened->path = setup->format.block_sizes[0] >= path->least_block_size ? path : &bpki_vorbis_plain_path;
    restart_vorbis_decoder(opened);
    if (!make_buffers(opened, error)) {
        bpki_vorbis_decoder_close(opened);
        return BPK_ERROR_MEMORY;
    }
    *decoder = opened;
    return BPK_OK;
}

void bpki_vorbis_decoder_close(vorbis_decoder *decoder) {
    if (decoder) {
        bpki_pool_free(&decoder->pool);
    }
}
