/* Opening a pack whose bytes JavaScript holds, and saying which of them a chart or a file needs. */
#include "runtime/pack/pack.h"

#include <bmspack/loader.h>

#include "chunkspec/records/chart.h"
#include "runtime/bindings/web/wasm/host.h"

FROM_HOST("read") bool host_read(void *user, uint64_t offset, void *buffer, size_t size);
FROM_HOST("hasArrived") bool host_has_arrived(void *user, uint64_t offset, size_t size);

static const bpk_open_options open_options = {.struct_size = sizeof open_options, .has_arrived = host_has_arrived};

bpk_result bpkw_summary_open(uint64_t size, bpk_summary **summary, bpk_error *error) {
    return bpk_summary_open_callback(host_read, NULL, size, &open_options, summary, error);
}

bpk_result bpkw_pack_open(uint64_t size, bpk_pack **pack, bpk_error *error) {
    return bpk_pack_open_callback(host_read, NULL, size, &open_options, pack, error);
}

/* Sets `range` to the chunk that holds a file's data, with a model that follows it, as a cover's does. It is empty if
 * there is no such file. */
void bpkw_file_range(const bpk_pack *pack, bpk_file_id id, bpk_range *range) {
    const pack_file *file;
    *range = (bpk_range){0};
    if (bpki_pack_content(pack, id, &file, NULL) == BPK_OK) {
        const bpk_chunk *chunk = &file->entry->chunk, *next = chunk->next_sibling;
        uint64_t model_size = next && next->type == CHUNK_MODEL ? next->stored_size : 0;
        *range = (bpk_range){chunk->offset, chunk->stored_size + model_size};
    }
}

/* Sets `range` to what lies from a chart's first part to its last. It is empty if there is no such chart. */
void bpkw_chart_range(const bpk_pack *pack, const char *name, bpk_range *range) {
    const index_entry *first = bpki_reader_find_ours(pack->reader, CHUNK_BRANCHES, name);
    const index_entry *last = bpki_reader_find_ours(pack->reader, CHUNK_BRANCHES + PART_COUNT - 1, name);
    *range = (bpk_range){0};
    if (first && last && first->chunk.offset < last->chunk.offset) {
        *range = (bpk_range){first->chunk.offset, last->chunk.offset + last->chunk.stored_size - first->chunk.offset};
    }
}
