/* What the library in use can do, which may be less than these headers say if it is older or was built with less.
 *
 * The runtime's calls ignore flags that they do not know. Before you rely on one, ask:
 *
 *     if (bpk_feature(BPK_FEATURE_LOADER_FLAGS) & BPK_LOADER_TRANSPARENT_LAYERS) ... */
#ifndef BMSPACK_FEATURES_H
#define BMSPACK_FEATURES_H

#include <bmspack/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum bpk_feature_id {
    BPK_FEATURE_VERSION = 0,        /* its BPK_VERSION_NUMBER */
    BPK_FEATURE_FORMAT_VERSION = 1, /* the highest that it reads */
    BPK_FEATURE_CODECS = 2,         /* the BPK_CODEC_ bits of those that it decodes */
    /* All the flags that it knows with this start: BPK_OPEN_, BPK_WRITE_ and so on. */
    BPK_FEATURE_OPEN_FLAGS = 3,
    BPK_FEATURE_WRITE_FLAGS = 4,
    BPK_FEATURE_IMAGE_FLAGS = 5,
    BPK_FEATURE_LOADER_FLAGS = 6,
    BPK_FEATURE_MIXER_FLAGS = 7
} bpk_feature_id;

/* The codecs that a build may leave out. An instant pack needs none of them. */
#define BPK_CODEC_FLAC 1u
#define BPK_CODEC_VORBIS 2u
#define BPK_CODEC_IMAGE_FILES 4u /* PNG, JPEG, GIF and TGA */

/* Gives 0 for a feature that the library has never heard of. Safe from any thread. */
BPK_API uint64_t bpk_feature(bpk_feature_id feature);

#ifdef __cplusplus
}
#endif
#endif
