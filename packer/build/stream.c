#include "packer/build/stream.h"

#include "chunkspec/writer.h"
#include "packer/encode/encode.h"
#include "packer/song/media/store.h"
#include "runtime/pack/pack.h"

#define MAX_HELD_SIZE (8u << 20)

static bool is_stored_in_a_later_way(const song_source *source, const source_file *file) {
    if (file->packed == BPK_NO_FILE) {
        return false;
    }
    const pack_file *packed = &source->pack->files[file->packed];
    const file_record *holder = &source->pack->files[packed->info.content].record;
    return record_is_from_later(holder) || holder->restore == RESTORE_NONE;
}

bpk_result bpki_choose_streamed_type(const song_source *source, const planned_file *planned, uint16_t *type,
                                     bpk_error *error) {
    const source_file *file = source_at(source, planned->number);
    *type = NOT_STREAMED;
    if (file->size <= MAX_HELD_SIZE || is_stored_in_a_later_way(source, file)) {
        return BPK_OK;
    }
    byte_buffer start = {0};
    bpk_result result = bpki_source_read_start(source, file, &start, error);
    uint16_t claimed = bpki_choose_type(buffer_cursor(&start), planned->expected);
    if (result == BPK_OK && (claimed == CHUNK_VIDEO || claimed == CHUNK_FILE)) {
        *type = claimed;
    }
    bpki_buffer_free(&start);
    return result;
}

bool bpki_has_twin_in_size(const song_source *source, const source_file *file) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (source_at(source, i)->size == file->size && source_at(source, i) != file) {
            return true;
        }
    }
    return false;
}

typedef struct block_stream {
    bpk_writer *writer;
    const streamed_file *streamed;
    byte_buffer waiting; /* less than a block */
    running_digest digest;
    uint32_t block_count;
    uint64_t size;
} block_stream;

static bpk_result write_block(block_stream *stream, bpk_error *error) {
    const streamed_file *streamed = stream->streamed;
    chunk_payload block = {.bytes.failed = stream->waiting.failed};
    bpki_payload_add(&block, stream->waiting.data, stream->waiting.size,
                     streamed->type == CHUNK_VIDEO ? LEVEL_STORE : LEVEL_DEFAULT);
    stream->block_count += payload_block_count(&block);
    stream->size += stream->waiting.size;
    stream->waiting.size = 0;
    bpk_result result = bpki_writer_extend_leaf(stream->writer, &block, error);
    bpki_payload_free(&block);
    if (result != BPK_OK) {
        return result;
    }
    return report_progress(streamed->reporter, streamed->bytes_done + stream->size, streamed->bytes_total, error);
}

static bpk_result take_piece(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    block_stream *stream = user;
    digest_add(&stream->digest, cursor_over(data, size));
    bpk_result result = BPK_OK;
    for (size_t done = 0; done < size && result == BPK_OK;) {
        size_t room = PAYLOAD_BLOCK_SIZE - stream->waiting.size;
        size_t part = size - done < room ? size - done : room;
        put_bytes(&stream->waiting, data + done, part);
        done += part;
        if (part == room) {
            result = write_block(stream, error);
        }
    }
    return result;
}

static bpk_result end_chunk(const block_stream *stream, bpk_error *error) {
    file_record record = stream->streamed->record;
    record.size = (uint32_t)stream->size;
    record.media_blocks = stream->block_count;
    byte_buffer attributes = {0};
    bpki_file_record_encode(&attributes, stream->streamed->type, &record);
    bpk_result result = attributes.failed ? FAIL_MEMORY(error)
                                          : bpki_writer_end_leaf(stream->writer, buffer_cursor(&attributes), error);
    bpki_buffer_free(&attributes);
    return result;
}

static bpk_result write_chunk(block_stream *stream, bpk_error *error) {
    const streamed_file *streamed = stream->streamed;
    bpk_result result = bpki_writer_start_leaf(stream->writer, streamed->type, streamed->file->name, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_source_send(streamed->source, streamed->file, (byte_sink){take_piece, stream}, error);
    if (result != BPK_OK) {
        return result;
    }
    result = write_block(stream, error);
    return result == BPK_OK ? end_chunk(stream, error) : result;
}

bpk_result bpki_stream_file(bpk_writer *writer, const streamed_file *streamed, file_digest *digest, bpk_error *error) {
    block_stream stream = {.writer = writer, .streamed = streamed, .digest = digest_start()};
    bpk_result result = write_chunk(&stream, error);
    digest_finish(&stream.digest, digest->bytes);
    bpki_buffer_free(&stream.waiting);
    return result;
}
