/* What a pack holds, and finding a file in it. */
#include <bmspack/export.h>

#include "packer/song/text/name_key.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

static const char *codec_name(const bpk_pack *pack, bpk_file_id file) {
    static const char *const names[] = {[CODEC_PCM] = "pcm",          [CODEC_FLAC] = "flac",
                                        [CODEC_VORBIS] = "vorbis",    [CODEC_RGBA] = "rgba",
                                        [CODEC_RASTER] = "raster",    [CODEC_IMAGE_FILE] = "image-file",
                                        [CODEC_LANES] = "lanes",      [CODEC_RECODED_VORBIS] = "recoded-vorbis",
                                        [CODEC_PALETTED] = "paletted"};
    uint32_t codec = pack->files[pack->files[file].info.content].record.codec;
    return codec < COUNT_OF(names) ? names[codec] : "unknown";
}

static bpk_listed_chunk describe(const bpk_pack *pack, const index_entry *entry) {
    const bpk_chunk *chunk = &entry->chunk;
    bpk_listed_chunk listed = {.chunk = chunk, .file = BPK_NO_FILE, .depth = entry->depth};
    if (bpki_chunk_is_ours(chunk)) {
        listed.type_name = bpki_type_name(chunk->type);
    }
    /* A chart's parts and a game's chunks may have a file's name too. */
    bpk_file_id namesake = bpk_file_find(pack, chunk->name);
    if (namesake != BPK_NO_FILE && pack->files[namesake].entry == entry) {
        listed.file = namesake;
        listed.codec = codec_name(pack, namesake);
    }
    return listed;
}

void bpk_export_list(const bpk_pack *pack, void (*visit)(void *user, const bpk_listed_chunk *listed), void *user) {
    const pack_head *head = &pack->reader->head;
    const pack_index *index = &pack->reader->index;
    /* The index has no entries for these two. */
    const index_entry first = {.chunk = {.name = "", .stored_size = head->size, .type = CHUNK_HEAD}};
    const index_entry last = {.chunk = {.name = "",
                                        .offset = head->index_offset,
                                        .stored_size = head->pack_size - head->index_offset,
                                        .type = CHUNK_INDEX}};
    bpk_listed_chunk listed = describe(pack, &first);
    visit(user, &listed);
    for (uint32_t i = 0; i < index->entry_count; i++) {
        listed = describe(pack, &index->entries[i]);
        visit(user, &listed);
    }
    listed = describe(pack, &last);
    visit(user, &listed);
}

bpk_file_id bpk_export_find(const bpk_pack *pack, const char *name) {
    bpk_file_id found = bpk_file_find(pack, name);
    if (found != BPK_NO_FILE || !name || !*name) {
        return found;
    }
    char *wanted = bpki_name_key(name);
    uint32_t match_count = 0;
    for (bpk_file_id id = 0; wanted && id < pack->summary->file_count; id++) {
        char *key = bpki_name_key(pack->files[id].info.name);
        if ((key && strcmp(key, wanted) == 0) || strcmp(pack->files[id].record.disk_name, name) == 0) {
            found = id;
            match_count++;
        }
        free(key);
    }
    free(wanted);
    return match_count == 1 ? found : BPK_NO_FILE;
}
