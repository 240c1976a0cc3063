#include "runtime/media/view.h"

#include <bmspack/media.h>

const uint8_t *bpki_media_in_place(const bpk_pack *pack, const pack_file *file) {
    const pack_input *input = &pack->reader->input;
    const file_record *record = &file->record;
    if (!input->memory) {
        return NULL;
    }
    bool decoded = file->info.kind == BPK_FILE_SOUND
                       ? record->codec == CODEC_PCM && record->parameters.pcm_type == PCM_S16
                       : file->info.kind == BPK_FILE_IMAGE && record->codec == CODEC_RGBA;
    if (!decoded || file->entry->alignment_log2 < MEDIA_ALIGNMENT_LOG2 ||
        !bpki_blocks_are_plain(file->entry, 0, record->media_blocks)) {
        return NULL;
    }
    const uint8_t *data = input->memory + input->start + file->entry->data_offset;
    return (uintptr_t)data % sizeof(int16_t) == 0 ? data : NULL;
}

bpk_result bpk_media_view(const bpk_pack *pack, bpk_file_id file, const void **data, bpk_error *error) {
    *data = NULL;
    const pack_file *holder;
    bpk_result result = bpki_pack_content(pack, file, &holder, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!bpki_media_in_place(pack, holder)) {
        return FAIL_CHUNK(error, holder->entry, BPK_ERROR_UNSUPPORTED,
                          "only the sounds and images of an instant pack in a file or in memory can be used in place");
    }
    byte_cursor view;
    result = bpki_blocks_view(pack->reader, holder->entry, 0, holder->record.media_blocks, NULL, &view, error);
    *data = result == BPK_OK ? view.at : NULL;
    return result;
}
