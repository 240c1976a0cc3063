#include "packer/build/spares.h"

#include "chunkspec/writer.h"
#include "runtime/pack/pack.h"

#include <assert.h>
#include <stdlib.h>

/* A header that one file uses is as much its own as its packets. A few such are cheap to copy all the same, but a song
 * may have a picture in the comment of every sound. */
#define MAX_UNSHARED_BYTES (16u << 10)

typedef struct spare_job {
    output_file *file;
    const bpk_pack *pack;
    const song_reporter *reporter;
    byte_buffer summary;
    chunk_payload index, headers;
    uint64_t unshared_bytes;
    bpk_error *error;
} spare_job;

static bpk_result append_from_pack(const spare_job *job, uint64_t offset, size_t size, byte_buffer *out) {
    uint8_t *room = buffer_extend(out, size);
    return room ? bpki_input_read(&job->pack->reader->input, offset, room, size, job->error) : FAIL_MEMORY(job->error);
}

static uint64_t greatest_alignment(const pack_index *index) {
    uint8_t log2 = 0;
    for (uint32_t i = 0; i < index->entry_count; i++) {
        if (index->entries[i].alignment_log2 > log2) {
            log2 = index->entries[i].alignment_log2;
        }
    }
    return (uint64_t)1 << log2;
}

/* The head and the index as they are now. The padding keeps what follows aligned once it has moved. */
static bpk_result copy_head_and_index(spare_job *job) {
    const bpk_reader *reader = job->pack->reader;
    byte_buffer copy = {0};
    bpk_result result = append_from_pack(job, 0, HEAD_SIZE, &copy);
    if (result == BPK_OK) {
        result = append_from_pack(job, reader->head.index_offset, stored_index_size(&reader->head), &copy);
    }
    uint64_t alignment = greatest_alignment(&reader->index);
    while ((CHUNK_HEADER_SIZE + copy.size) % alignment != 0 && !copy.failed) {
        put_u8(&copy, 0);
    }
    bpki_payload_add(&job->index, copy.data, copy.size, LEVEL_STORE);
    job->index.bytes.failed |= copy.failed;
    bpki_buffer_free(&copy);
    return result;
}

/* Gives malloc's memory: for each shared chunk of this kind, how many files need it. */
static uint32_t *count_users(const bpk_pack *pack, enum shared_kind kind, bpk_error *error) {
    uint32_t *users = bpki_allocate_zeroed(NULL, pack->shared[kind].count, sizeof *users, error);
    for (bpk_file_id id = 0; users && id < pack->summary->file_count; id++) {
        uint32_t number = shared_number(pack->files[pack->files[id].info.content].record, kind);
        if (number < pack->shared[kind].count) {
            users[number]++;
        }
    }
    return users;
}

static bpk_result copy_headers(spare_job *job, enum shared_kind kind) {
    const shared_chunks *headers = &job->pack->shared[kind];
    uint32_t *users = count_users(job->pack, kind, job->error);
    bpk_result result = users ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < headers->count && result == BPK_OK; i++) {
        const index_entry *entry = headers->items[i].entry;
        if (users[i] < 2) {
            job->unshared_bytes += entry->chunk.stored_size;
        }
        if (users[i] >= 2 || job->unshared_bytes <= MAX_UNSHARED_BYTES) {
            result = bpki_payload_load(job->pack->reader, entry, &job->headers, job->error);
        }
    }
    free(users);
    return result;
}

/* Moves the bytes from `start` to `end` up by `distance`, the last ones first. */
static bpk_result move_up(const spare_job *job, uint64_t start, uint64_t end, uint64_t distance) {
    byte_buffer piece = {0};
    bpk_result result = BPK_OK;
    while (end > start && result == BPK_OK) {
        size_t size = end - start < PAYLOAD_BLOCK_SIZE ? (size_t)(end - start) : PAYLOAD_BLOCK_SIZE;
        end -= size;
        piece.size = 0;
        result = append_from_pack(job, end, size, &piece);
        if (result == BPK_OK && !bpki_output_write(job->file, end + distance, piece.data, size)) {
            result = FAIL_IN(job->error, job->file->label, BPK_ERROR_IO, "cannot write");
        }
        if (result == BPK_OK) {
            result = check_for_cancel(job->reporter, job->error);
        }
    }
    bpki_buffer_free(&piece);
    return result;
}

/* Writes all but the contents, which are in place. */
static bpk_result write_around_contents(const spare_job *job, bpk_writer *writer) {
    bpk_result result = bpki_writer_set_summary(writer, buffer_cursor(&job->summary), job->error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_writer_add(writer, CHUNK_SPARE_INDEX, "", (byte_cursor){0}, &job->index, job->error);
    if (result != BPK_OK) {
        return result;
    }
    const bpk_chunk *summary = bpk_reader_first(job->pack->reader);
    assert(summary->type == CHUNK_SUMMARY);
    for (const bpk_chunk *chunk = summary->next_sibling; chunk; chunk = chunk->next_sibling) {
        bpki_writer_adopt(writer, chunk);
    }
    if (payload_block_count(&job->headers) > 0) {
        result = bpki_writer_add(writer, CHUNK_SPARE_HEADERS, "", (byte_cursor){0}, &job->headers, job->error);
    }
    bpki_writer_seal_index(writer);
    return result == BPK_OK ? bpk_writer_finish(writer, job->error) : result;
}

static bpk_result rewrite(const spare_job *job) {
    const pack_head *head = &job->pack->reader->head;
    uint64_t contents_offset = HEAD_SIZE + CHUNK_HEADER_SIZE + (uint64_t)head->summary_size;
    bpk_result result = move_up(job, contents_offset, head->index_offset, CHUNK_HEADER_SIZE + job->index.bytes.size);
    if (result != BPK_OK) {
        return result;
    }
    bpk_writer *writer;
    result = bpk_writer_open(bpki_output_write, job->file, NULL, &writer, job->error);
    if (result == BPK_OK) {
        result = write_around_contents(job, writer);
    }
    bpk_writer_close(writer);
    return result;
}

static bpk_result copy_spared_parts(spare_job *job) {
    const bpk_pack *pack = job->pack;
    bpk_result result =
        append_from_pack(job, HEAD_SIZE + CHUNK_HEADER_SIZE, pack->reader->head.summary_size, &job->summary);
    if (result != BPK_OK) {
        return result;
    }
    result = copy_head_and_index(job);
    for (enum shared_kind kind = 0; kind < SHARED_KINDS && result == BPK_OK; kind++) {
        result = copy_headers(job, kind);
    }
    return result;
}

bpk_result bpki_add_spares(output_file *file, const bpk_pack *pack, const song_reporter *reporter, bpk_error *error) {
    if (pack->reader->head.summary_size == 0) {
        return BPK_OK;
    }
    spare_job job = {.file = file, .pack = pack, .reporter = reporter, .error = error};
    bpk_result result = copy_spared_parts(&job);
    if (result == BPK_OK) {
        result = rewrite(&job);
    }
    bpki_buffer_free(&job.summary);
    bpki_payload_free(&job.index);
    bpki_payload_free(&job.headers);
    return result;
}
