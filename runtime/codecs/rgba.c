/* Pixels that are stored as they are handed out. */
#include "runtime/codecs/codec.h"

static bpk_result read_rgba(const bpk_pack *pack, const pack_file *file, uint8_t *pixels, bpk_error *error) {
    return bpki_blocks_read(pack->reader, file->entry, 0, file->record.media_blocks, pixels, error);
}

const codec_descriptor bpki_rgba_codec = {.name = "RGBA", .kind = BPK_FILE_IMAGE, .decode = read_rgba};
