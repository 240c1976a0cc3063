#include "packer/input/salvage/salvage.h"

#include <bmspack/packer.h>

#include "chunkspec/records/summary.h"
#include "packer/input/salvage/lost_index.h"
#include "runtime/pack/pack.h"

static bpk_result make_up_summary(const bpk_reader *reader, bpk_summary **summary, bpk_error *error) {
    song_summary made_up = {.song = {.cover = "", .preview = ""}};
    for (uint32_t i = 0; i < reader->index.entry_count; i++) {
        const bpk_chunk *chunk = &reader->index.entries[i].chunk;
        made_up.song.file_count += is_file_type(chunk->type) && bpki_chunk_is_ours(chunk->parent);
    }
    return bpki_summary_copy(&made_up, summary, error);
}

/* The index has the summary's size and checksum, as the head does. */
static bpk_result salvage_summary(const bpk_reader *reader, bpk_summary **summary, bpk_error *error) {
    const index_entry *first = reader->index.entries;
    if (reader->index.entry_count > 0 && first->chunk.type == CHUNK_SUMMARY && first->block_count == 1) {
        pack_head head = {.size = HEAD_SIZE,
                          .pack_size = reader->head.pack_size,
                          .summary_size = first->blocks->stored_size,
                          .summary_crc = first->blocks->crc};
        bpk_result result = bpki_summary_read(&reader->input, &head, summary, error);
        if (!may_be_damage(result)) {
            return result;
        }
    }
    return make_up_summary(reader, summary, error);
}

static bpk_result salvage_tables(const pack_input *input, bpk_reader **reader, bpk_summary **summary,
                                 bpk_error *error) {
    bpk_result result = bpki_reader_open(input, reader, error);
    if (may_be_damage(result)) {
        result = bpki_recover_reader(input, reader, error);
    }
    return result == BPK_OK ? salvage_summary(*reader, summary, error) : result;
}

/* A spare is known by its checksum, so one that is stale is as good as any, or is not found. */
static const data_block *find_spare(const index_entry *spares, const data_block *block) {
    for (uint32_t i = 0; spares && i < spares->block_count; i++) {
        const data_block *spare = &spares->blocks[i];
        if (spare->crc == block->crc && spare->stored_size == block->stored_size && spare->size == block->size) {
            return spare;
        }
    }
    return NULL;
}

/* Points each damaged block of these headers at its spare. */
static void use_spare_headers(bpk_reader *reader, const shared_chunks *headers, bpk_error *damage) {
    const index_entry *spares = bpki_reader_find_ours(reader, CHUNK_SPARE_HEADERS, "");
    byte_buffer scratch = {0};
    for (uint32_t number = 0; spares && number < headers->count; number++) {
        const index_entry *entry = headers->items[number].entry;
        data_block *blocks = reader->index.blocks + (entry->blocks - reader->index.blocks);
        for (uint32_t i = 0; i < entry->block_count; i++) {
            bpk_error fault;
            bool is_damaged = may_be_damage(bpki_blocks_view(reader, entry, i, 1, &scratch, &(byte_cursor){0}, &fault));
            const data_block *spare = is_damaged ? find_spare(spares, &blocks[i]) : NULL;
            if (spare) {
                blocks[i].offset = spare->offset;
                *damage = damage->result == BPK_OK ? fault : *damage;
            }
        }
    }
    bpki_buffer_free(&scratch);
}

bpk_result bpki_pack_salvage(const char *path, bpk_pack **pack, bpk_error *damage, bpk_error *error) {
    *damage = (bpk_error){0};
    bpk_result result = bpk_pack_open_file(path, NULL, pack, damage);
    if (may_be_damage(result)) {
        bpk_result salvaged = bpki_pack_open_file_with(path, salvage_tables, pack, error);
        if (salvaged == BPK_ERROR_MEMORY) {
            return salvaged;
        }
    }
    if (!*pack) {
        if (error) {
            *error = *damage;
        }
        return result;
    }
    for (size_t kind = 0; kind < SHARED_KINDS; kind++) {
        use_spare_headers((*pack)->reader, &(*pack)->shared[kind], damage);
    }
    return BPK_OK;
}

bpk_result bpk_packer_detect_pack(const char *path, bpk_error *error) {
    bpk_summary *summary;
    bpk_result result = bpk_summary_open_file(path, NULL, &summary, error);
    bpk_summary_close(summary);
    if (result == BPK_ERROR_NOT_A_PACK) {
        bpk_pack *pack;
        result = bpki_pack_salvage(path, &pack, &(bpk_error){0}, error);
        bpk_pack_close(pack);
    }
    if (result == BPK_ERROR_NOT_A_PACK || result == BPK_ERROR_IO || result == BPK_ERROR_MEMORY) {
        bpki_error_locate(error, path, 0);
        return result;
    }
    return BPK_OK;
}
