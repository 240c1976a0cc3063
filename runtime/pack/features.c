#include <bmspack/bmspack.h>

static uint64_t built_codecs(void) {
    uint64_t codecs = 0;
#ifdef BPK_HAVE_FLAC
    codecs |= BPK_CODEC_FLAC;
#endif
#ifdef BPK_HAVE_VORBIS
    codecs |= BPK_CODEC_VORBIS;
#endif
#ifdef BPK_HAVE_STB_IMAGE
    codecs |= BPK_CODEC_IMAGE_FILES;
#endif
    return codecs;
}

uint64_t bpk_feature(bpk_feature_id feature) {
    const uint64_t answers[] = {
        [BPK_FEATURE_VERSION] = BPK_VERSION_NUMBER,
        [BPK_FEATURE_FORMAT_VERSION] = BPK_FORMAT_VERSION,
        [BPK_FEATURE_CODECS] = built_codecs(),
        [BPK_FEATURE_OPEN_FLAGS] = BPK_OPEN_SKIP_CHECKSUMS,
        [BPK_FEATURE_WRITE_FLAGS] = BPK_WRITE_DEFLATE,
        [BPK_FEATURE_IMAGE_FLAGS] = BPK_IMAGE_BLACK_TRANSPARENT,
        [BPK_FEATURE_LOADER_FLAGS] = BPK_LOADER_NO_THREADS | BPK_LOADER_NO_IMAGES | BPK_LOADER_TRANSPARENT_LAYERS,
        [BPK_FEATURE_MIXER_FLAGS] = BPK_MIXER_AUTOPLAY | BPK_MIXER_LIMIT | BPK_MIXER_DECLICK,
    };
    return (size_t)feature < sizeof answers / sizeof *answers ? answers[feature] : 0;
}
