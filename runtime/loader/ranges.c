/* The bytes of a pack that a stretch of play needs. */
#include "runtime/loader/needs.h"

#include <stdlib.h>

/* A request costs more than this many bytes do. */
#define LARGEST_MERGED_GAP 4095u

static void add_blocks(byte_buffer *ranges, const index_entry *entry, uint32_t first, uint32_t end) {
    if (first < end) {
        const data_block *last = &entry->blocks[end - 1];
        uint64_t offset = entry->blocks[first].offset;
        put_bytes(ranges, &(bpk_range){offset, last->offset + last->stored_size - offset}, sizeof(bpk_range));
    }
}

static void add_shared(byte_buffer *ranges, const bpk_pack *pack, const pack_file *file, enum shared_kind kind) {
    uint32_t number = shared_number(file->record, kind);
    if (number < pack->shared[kind].count) {
        const index_entry *entry = pack->shared[kind].items[number].entry;
        add_blocks(ranges, entry, 0, entry->block_count);
    }
}

static void add_sound(byte_buffer *ranges, const pack_file *file, const file_need *need) {
    const file_record *record = &file->record;
    uint32_t first = 0, end = 0;
    for (uint64_t frame = 0; end < record->media_blocks && frame < need->end_frame; end++) {
        frame += frames_in_block(record, end);
        if (frame <= need->first_frame) {
            first = end + 1;
        }
    }
    first -= is_vorbis(record) && first > 0; /* A block's first frames overlap the one before. */
    add_blocks(ranges, file->entry, first, end);
}

static void add_files(byte_buffer *ranges, const bpk_pack *pack, const chart_needs *needs) {
    for (uint32_t id = 0; id < pack->summary->file_count && !pack->supplier; id++) {
        const pack_file *file = &pack->files[id];
        const file_need *need = &needs->files[id];
        if (!need->is_needed || need->needed_us == NEEDED_LAST) {
            continue;
        }
        add_shared(ranges, pack, file, SHARED_SETUP);
        add_shared(ranges, pack, file, SHARED_MODEL);
        if (file->info.kind == BPK_FILE_SOUND) {
            add_sound(ranges, media_holder(pack, file), need);
        } else {
            add_blocks(ranges, file->entry, 0, file->record.media_blocks);
        }
    }
}

static int compare_offsets(const void *left, const void *right) {
    const bpk_range *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Of one or more ranges, returns how many are left. */
static size_t merge_ranges(bpk_range *ranges, size_t count) {
    qsort(ranges, count, sizeof *ranges, compare_offsets);
    bpk_range *last = ranges;
    for (const bpk_range *next = ranges + 1; next < ranges + count; next++) {
        if (next->offset <= last->offset + last->size + LARGEST_MERGED_GAP) {
            uint64_t size = next->offset + next->size - last->offset;
            last->size = size > last->size ? size : last->size;
        } else {
            *++last = *next;
        }
    }
    return (size_t)(last - ranges) + 1;
}

bpk_result bpki_needs_list_ranges(const bpk_pack *pack, const chart_needs *needs, bpk_range *ranges, size_t capacity,
                                  size_t *count, bpk_error *error) {
    byte_buffer found = {.heap = &pack->heap};
    add_files(&found, pack, needs);
    bpk_result result = buffer_result(&found, error);
    if (result == BPK_OK && found.data) {
        *count = merge_ranges(ITEMS(found, bpk_range), ITEM_COUNT(found, bpk_range));
        for (size_t i = 0; i < *count && i < capacity; i++) {
            ranges[i] = ITEMS(found, bpk_range)[i];
            ranges[i].offset += pack->reader->input.start;
        }
    }
    bpki_buffer_free(&found);
    return result;
}

bpk_result bpk_chart_ranges(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                            bpk_range *ranges, size_t capacity, size_t *count, bpk_error *error) {
    *count = 0;
    bpk_loader_options chosen;
    bpk_result result = bpki_loader_options_choose(options, &chosen, error);
    if (result != BPK_OK) {
        return result;
    }
    chart_needs needs;
    result = bpki_needs_find(pack, chart, &chosen, &needs, error);
    if (result == BPK_OK) {
        result = bpki_needs_list_ranges(pack, &needs, ranges, capacity, count, error);
    }
    bpki_needs_free(&needs);
    return result;
}
