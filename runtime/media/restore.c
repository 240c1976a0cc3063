#include "runtime/media/restore.h"

#include "runtime/codecs/codec.h"

#include <inttypes.h>

#define FAIL_RESTORE(error) FAIL(error, BPK_ERROR_CORRUPT, "the stored data does not add up to the original file")

/* Stands before the caller's sink, and holds the output to the size that the index promises. */
typedef struct sized_sink {
    byte_sink next;
    uint64_t left;
} sized_sink;

static bpk_result take_sized(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    sized_sink *sink = user;
    if (size > sink->left) {
        return FAIL_RESTORE(error);
    }
    sink->left -= size;
    return size ? sink->next.take(sink->next.user, data, size, error) : BPK_OK;
}

static bpk_result send_blocks(const bpk_pack *pack, const pack_file *file, uint32_t first, uint32_t end, byte_sink sink,
                              bpk_error *error) {
    bpk_reader reader = *pack->reader;
    reader.input = without_mapping(reader.input);
    byte_buffer scratch = {.heap = &pack->heap};
    bpk_result result = BPK_OK;
    for (uint32_t i = first; i < end && result == BPK_OK; i++) {
        byte_cursor block;
        result = bpki_blocks_view(&reader, file->entry, i, 1, &scratch, &block, error);
        if (result == BPK_OK) {
            result = sink.take(sink.user, block.at, block.left, error);
        }
    }
    bpki_buffer_free(&scratch);
    return result;
}

static bpk_result send_body(const bpk_pack *pack, const pack_file *file, const file_wrapper *wrapper, byte_sink sink,
                            bpk_error *error) {
    const file_record *record = &file->record;
    if (record->restore == RESTORE_MEDIA) {
        return send_blocks(pack, file, 0, record->media_blocks, sink, error);
    }
    const codec_descriptor *codec;
    bpk_result result = bpki_codec_find(pack, file, &codec, error);
    if (result != BPK_OK) {
        return result;
    }
    if (codec->restore_method != record->restore) {
        return FAIL_NEWER_CODEC(error);
    }
    return codec->restore(pack, file, wrapper, sink, error);
}

static bpk_result send_wrapped(const bpk_pack *pack, const pack_file *file, byte_sink sink, bpk_error *error) {
    uint32_t first = file->record.media_blocks;
    byte_buffer scratch = {.heap = &pack->heap};
    byte_cursor tail;
    file_wrapper wrapper = {0};
    bpk_result result =
        bpki_blocks_view(pack->reader, file->entry, first, file->entry->block_count - first, &scratch, &tail, error);
    if (result == BPK_OK) {
        result = bpki_wrapper_decode(tail, &wrapper)
                     ? sink.take(sink.user, wrapper.prefix.at, wrapper.prefix.left, error)
                     : FAIL_RESTORE(error);
    }
    if (result == BPK_OK) {
        result = send_body(pack, file, &wrapper, sink, error);
    }
    if (result == BPK_OK) {
        result = sink.take(sink.user, wrapper.suffix.at, wrapper.suffix.left, error);
    }
    bpki_buffer_free(&scratch);
    return result;
}

bpk_result bpki_file_restore(const bpk_pack *pack, bpk_file_id id, byte_sink sink, bpk_error *error) {
    const pack_file *file;
    bpk_result result = bpki_pack_content(pack, id, &file, error);
    if (result != BPK_OK) {
        return result;
    }
    if (pack->supplier) {
        return pack->supplier->send_original(pack, id, sink, error);
    }
    sized_sink sized = {sink, file->info.size};
    sink = (byte_sink){take_sized, &sized};
    if (file->record.restore == RESTORE_NONE) {
        result = FAIL(error, BPK_ERROR_UNSUPPORTED, "an instant pack keeps this file decoded, not its original bytes");
    } else if (file->record.restore > RESTORE_NONE) {
        result = FAIL_NEWER_CODEC(error);
    } else if (file->record.restore == RESTORE_TAIL) {
        result = send_blocks(pack, file, file->record.media_blocks, file->entry->block_count, sink, error);
    } else {
        result = send_wrapped(pack, file, sink, error);
    }
    if (result == BPK_OK && sized.left > 0) {
        result = FAIL_RESTORE(error);
    }
    return blame_chunk(result, file->entry, error);
}

static bpk_result take_into_memory(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    (void)error;
    uint8_t **out = user;
    memcpy(*out, data, size);
    *out += size;
    return BPK_OK;
}

bpk_result bpk_file_read(const bpk_pack *pack, bpk_file_id file, void *buffer, size_t capacity, bpk_error *error) {
    const bpk_file_info *info = file < pack->summary->file_count ? &pack->files[file].info : NULL;
    /* Nothing in the pack bounds the size of an original that it lacks, so no caller is asked for that much room. */
    if (info && pack->files[info->content].record.restore < RESTORE_NONE && capacity < info->size) {
        return FAIL_IN(error, info->name, BPK_ERROR_ARGUMENT, "the buffer needs %" PRIu64 " bytes", info->size);
    }
    uint8_t *out = buffer;
    return bpki_file_restore(pack, file, (byte_sink){take_into_memory, &out}, error);
}
