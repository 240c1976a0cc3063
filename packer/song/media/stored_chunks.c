#include "packer/song/media/stored_chunks.h"

#include "chunkspec/reader.h"
#include "chunkspec/writer.h"

#include <sha2.h>

static const byte_buffer *header_of(const stored_file *file, enum shared_kind kind) {
    return kind == SHARED_SETUP ? &file->vorbis_setup : &file->vorbis_comment;
}

static bpk_result write_shared(bpk_writer *writer, const stored_file *file, enum shared_kind kind, int level,
                               bpk_error *error) {
    chunk_payload own = {0};
    const chunk_payload *payload = &own;
    bpk_result result = BPK_OK;
    if (kind != SHARED_MODEL) {
        bpki_payload_add(&own, header_of(file, kind)->data, header_of(file, kind)->size, level);
    } else if (file->model.trained) {
        payload = file->model.trained;
    } else {
        result = bpki_payload_load(file->model.reader, file->model.entry, &own, error);
    }
    if (result == BPK_OK) {
        result = bpki_writer_add(writer, (uint16_t)(CHUNK_VORBIS_SETUP + kind), "", (byte_cursor){0}, payload, error);
    }
    bpki_payload_free(&own);
    return result;
}

/* Returns whether the chunk is yet to be written. */
static bool number_shared(const stored_file *file, enum shared_kind kind, lookup_table *written, uint32_t *number) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    byte_cursor key = cursor_over(&file->model, sizeof file->model);
    if (kind != SHARED_MODEL) {
        SHA2_CTX running;
        SHA256Init(&running);
        SHA256Update(&running, header_of(file, kind)->data, header_of(file, kind)->size);
        SHA256Final(digest, &running);
        key = cursor_over(digest, sizeof digest);
    }
    uint32_t next = (uint32_t)written->count;
    *number = bpki_table_add(written, key.at, key.left, next);
    return *number == next;
}

/* A model follows the first file that uses it. That is often the cover, so a game that streams the song gets both in
 * one request, or passes over the cover and finds the model with what it does fetch. */
bpk_result bpki_stored_write(bpk_writer *writer, const char *name, const stored_file *file, written_headers *headers,
                             bpk_error *error) {
    file_record record = file->record;
    record.block_frames = buffer_cursor(&file->block_frames);
    int level = headers->is_trial ? LEVEL_STORE : LEVEL_DEFAULT;
    bool is_new[SHARED_KINDS];
    for (enum shared_kind kind = 0; kind < SHARED_KINDS; kind++) {
        uint32_t *number = bpki_shared_parameter(&record, kind);
        is_new[kind] = number && number_shared(file, kind, &headers->of_kind[kind], number);
        if (headers->of_kind[kind].failed) {
            return FAIL_MEMORY(error);
        }
        bpk_result result =
            is_new[kind] && kind != SHARED_MODEL ? write_shared(writer, file, kind, level, error) : BPK_OK;
        if (result != BPK_OK) {
            return result;
        }
    }
    byte_buffer attributes = {0};
    bpki_file_record_encode(&attributes, file->type, &record);
    bpk_result result = attributes.failed ? FAIL_MEMORY(error)
                                          : bpki_writer_add(writer, file->type, name, buffer_cursor(&attributes),
                                                            &file->payload, error);
    bpki_buffer_free(&attributes);
    return result == BPK_OK && is_new[SHARED_MODEL] ? write_shared(writer, file, SHARED_MODEL, level, error) : result;
}

void bpki_written_headers_free(written_headers *headers) {
    for (size_t kind = 0; kind < SHARED_KINDS; kind++) {
        bpki_table_free(&headers->of_kind[kind]);
    }
}
