#include "runtime/codecs/shared.h"

/* Of each kind. Songs have a handful; the bound is for packs that have one for each sound. */
#define MAX_KEPT 32u

/* A chunk is read outside the lock. Of two threads that read the same one, the slower keeps its copy to itself. */
bpk_result bpki_shared_use(const bpk_pack *pack, enum shared_kind kind, uint32_t number, const shared_parser *parser,
                           shared_use *use, bpk_error *error) {
    bpk_pack *keeper = (bpk_pack *)pack;
    shared_chunks *chunks = &keeper->shared[kind];
    shared_chunk *chunk = &chunks->items[number];
    bpki_os_lock(&keeper->lock);
    *use = (shared_use){.parsed = chunk->parsed};
    bpki_os_unlock(&keeper->lock);
    if (use->parsed) {
        return BPK_OK;
    }
    byte_buffer scratch = {.heap = &pack->heap};
    byte_cursor data;
    bpk_result result =
        bpki_blocks_view(pack->reader, chunk->entry, 0, chunk->entry->block_count, &scratch, &data, error);
    if (result == BPK_OK) {
        result = parser->parse(pack, data, &use->parsed, error);
    }
    bpki_buffer_free(&scratch);
    if (result != BPK_OK) {
        return result;
    }
    bpki_os_lock(&keeper->lock);
    if (!chunk->parsed && chunks->parsed_count < MAX_KEPT) {
        chunk->parsed = use->parsed;
        chunk->free_parsed = parser->free;
        chunks->parsed_count++;
    } else {
        use->free = parser->free;
    }
    bpki_os_unlock(&keeper->lock);
    return BPK_OK;
}
