#include "runtime/codecs/codec.h"

/* What the build leaves out has only its name and kind. */
#ifndef BPK_HAVE_FLAC
const codec_descriptor bpki_flac_codec = {.name = "FLAC", .kind = BPK_FILE_SOUND};
#endif
#ifndef BPK_HAVE_VORBIS
const codec_descriptor bpki_vorbis_codec = {.name = "Vorbis", .kind = BPK_FILE_SOUND};
#endif
#ifndef BPK_HAVE_STB_IMAGE
const codec_descriptor bpki_image_file_codec = {.name = "PNG, JPEG, GIF or TGA", .kind = BPK_FILE_IMAGE};
#endif

static const codec_descriptor *const codecs[] = {
    [CODEC_PCM] = &bpki_pcm_codec,           [CODEC_FLAC] = &bpki_flac_codec,
    [CODEC_VORBIS] = &bpki_vorbis_codec,     [CODEC_RGBA] = &bpki_rgba_codec,
    [CODEC_RASTER] = &bpki_raster_codec,     [CODEC_IMAGE_FILE] = &bpki_image_file_codec,
    [CODEC_LANES] = &bpki_lanes_codec,       [CODEC_RECODED_VORBIS] = &bpki_vorbis_codec,
    [CODEC_PALETTED] = &bpki_paletted_codec,
};

bpk_result bpki_codec_find(const bpk_pack *pack, const pack_file *file, const codec_descriptor **codec,
                           bpk_error *error) {
    const codec_descriptor *found = file->record.codec < COUNT_OF(codecs) ? codecs[file->record.codec] : NULL;
    if (!found || found->kind != file->info.kind) {
        return FAIL_NEWER_CODEC(error);
    }
    if (!found->next_run && !found->decode) {
        return FAIL(error, BPK_ERROR_UNSUPPORTED, "this build of bmspack has no %s support: use an instant pack",
                    found->name);
    }
    if (found->validate && !found->validate(pack, file)) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the %s data is damaged", found->name);
    }
    *codec = found;
    return BPK_OK;
}
