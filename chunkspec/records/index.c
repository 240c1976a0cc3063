#include "chunkspec/records/index.h"

#define MIN_ENTRY_SIZE 5u
#define MIN_BLOCK_RECORD_SIZE 6u
#define FAIL_INDEX(error, head) FAIL_AT(error, "", (head)->index_offset, BPK_ERROR_CORRUPT, "the index makes no sense")

void bpki_index_entry_encode(byte_buffer *entries, const index_entry *entry) {
    byte_buffer out = {.heap = entries->heap};
    put_u16(&out, entry->chunk.type);
    put_u8(&out, entry->depth);
    put_text(&out, entry->chunk.name);
    if (!(entry->chunk.type & BPK_TYPE_CONTAINER)) {
        put_u8(&out, entry->alignment_log2);
        put_blob(&out, entry->attributes.at, entry->attributes.left);
        put_varint(&out, entry->block_count);
        for (uint32_t i = 0; i < entry->block_count; i++) {
            put_varint(&out, entry->blocks[i].stored_size);
            put_varint(&out, entry->blocks[i].size - entry->blocks[i].stored_size);
            put_u32(&out, entry->blocks[i].crc);
        }
    }
    move_blob(entries, &out);
}

void bpki_index_encode(byte_buffer *out, const byte_buffer *entries, uint32_t entry_count, uint32_t block_count) {
    put_varint(out, entry_count);
    put_varint(out, block_count);
    put_buffer(out, entries);
}

typedef struct index_walk {
    uint64_t offset;
    data_block *next_block;
    uint32_t blocks_left;
    uint32_t open_count;                    /* containers around the next chunk, at most */
    index_entry *last[MAX_CHUNK_DEPTH + 1]; /* the latest chunk at each depth */
} index_walk;

static void decode_leaf(byte_cursor *in, index_walk *walk, index_entry *entry) {
    entry->alignment_log2 = (uint8_t)take_varint_to(in, MAX_ALIGNMENT_LOG2);
    entry->attributes = take_blob(in);
    entry->block_count = take_varint_to(in, walk->blocks_left);
    entry->blocks = walk->next_block;
    entry->data_offset = walk->offset = aligned_data_offset(entry->chunk.offset, entry->alignment_log2);
    walk->blocks_left -= entry->block_count;
    for (uint32_t i = 0; i < entry->block_count && !in->failed; i++) {
        data_block *block = walk->next_block++;
        block->offset = walk->offset;
        block->stored_size = take_varint32(in);
        block->size = block->stored_size + take_varint_to(in, UINT32_MAX - block->stored_size);
        block->crc = take_u32(in);
        cursor_require(in, block_is_valid(block));
        walk->offset += block->stored_size;
        entry->chunk.size += block->size;
    }
}

/* Links the entry into the tree, and grows it and its containers to the walk's offset. */
static bool place_entry(index_walk *walk, index_entry *entry) {
    uint32_t depth = entry->depth;
    index_entry *parent = depth ? walk->last[depth - 1] : NULL;
    entry->chunk.parent = parent ? &parent->chunk : NULL;
    if (walk->last[depth]) {
        walk->last[depth]->chunk.next_sibling = &entry->chunk;
    } else if (parent) {
        parent->chunk.first_child = &entry->chunk;
    }
    walk->last[depth] = entry;
    walk->last[depth + 1] = NULL;
    walk->open_count = depth + ((entry->chunk.type & BPK_TYPE_CONTAINER) != 0);
    for (uint32_t level = 0; level <= depth; level++) {
        walk->last[level]->chunk.stored_size = walk->offset - walk->last[level]->chunk.offset;
        walk->last[level]->descendant_count += level < depth;
    }
    return walk->last[0]->chunk.stored_size <= MAX_CHUNK_SIZE;
}

bpk_result bpki_index_decode(byte_cursor in, const pack_head *head, const memory_heap *heap, pack_index *index,
                             bpk_error *error) {
    index->entry_count = take_count(&in, MIN_ENTRY_SIZE);
    uint32_t block_count = take_count(&in, MIN_BLOCK_RECORD_SIZE);
    if (in.failed || (uint64_t)index->entry_count * CHUNK_HEADER_SIZE + block_count > head->index_offset) {
        return FAIL_INDEX(error, head);
    }
    index->entries = bpki_allocate_zeroed(heap, index->entry_count, sizeof *index->entries, error);
    index->blocks = index->entries ? bpki_allocate(heap, block_count, sizeof *index->blocks, error) : NULL;
    if (!index->blocks) {
        return BPK_ERROR_MEMORY;
    }
    index_walk walk = {.offset = head->size, .next_block = index->blocks, .blocks_left = block_count};
    for (uint32_t i = 0; i < index->entry_count; i++) {
        index_entry *entry = &index->entries[i];
        byte_cursor fields = take_blob(&in);
        entry->chunk.type = take_u16(&fields);
        entry->depth = take_u8(&fields);
        entry->chunk.name = take_text(&fields);
        entry->chunk.offset = walk.offset;
        entry->data_offset = walk.offset += CHUNK_HEADER_SIZE;
        if (!(entry->chunk.type & BPK_TYPE_CONTAINER)) {
            decode_leaf(&fields, &walk, entry);
        }
        if (fields.failed || entry->depth > walk.open_count || walk.offset > head->index_offset) {
            return FAIL_INDEX(error, head);
        }
        if (entry->depth >= MAX_CHUNK_DEPTH) {
            return FAIL_AT(error, entry->chunk.name, entry->chunk.offset, BPK_ERROR_LIMIT,
                           "chunk nesting is deeper than the limit of %u", MAX_CHUNK_DEPTH);
        }
        if (!place_entry(&walk, entry)) {
            return FAIL_INDEX(error, head);
        }
    }
    return walk.offset == head->index_offset ? BPK_OK : FAIL_INDEX(error, head);
}

void bpki_index_seal(byte_buffer *index) {
    put_u32(index, bpki_crc32(0, index->data, index->size));
}

index_seal bpki_index_check_seal(byte_cursor in) {
    const uint8_t *start = in.at;
    uint32_t entry_count = take_count(&in, MIN_ENTRY_SIZE);
    take_varint(&in);
    for (uint32_t i = 0; i < entry_count; i++) {
        take_blob(&in);
    }
    if (in.left == 0) {
        return in.failed ? SEAL_BROKEN : SEAL_ABSENT;
    }
    uint32_t crc = bpki_crc32(0, start, (size_t)(in.at - start));
    return take_u32(&in) == crc && !in.failed ? SEAL_WHOLE : SEAL_BROKEN;
}
