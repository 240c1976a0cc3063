/* The table of a song's files. Every size that a caller might allocate from is checked here, when the pack opens. */
#include "chunkspec/records/file_check.h"
#include "runtime/pack/pack.h"

static uint64_t offset_of_original(const pack_file *file) {
    const index_entry *entry = file->entry;
    uint32_t first;
    if (!original_is_blocks(&file->record, entry->block_count, &first) ||
        !bpki_blocks_are_plain(entry, first, entry->block_count - first)) {
        return 0;
    }
    return first < entry->block_count ? entry->blocks[first].offset : entry->data_offset;
}

static bool describe_holder(pack_file *file) {
    const file_record *record = &file->record;
    file_chunk chunk = chunk_of_entry(file->entry);
    media_extent extent;
    file_verdict verdict = bpki_file_check(record, &chunk, &extent);
    if (verdict == FILE_INVALID) {
        return false;
    }
    file->info = (bpk_file_info){.size = record->size, .offset = offset_of_original(file), .kind = BPK_FILE_OTHER};
    if (verdict != FILE_OVERDENSE_AND_CUT) {
        file->info.kind = (bpk_file_kind)(chunk.type - CHUNK_FILE);
        file->info.decoded_size = extent.decoded_size;
        file->info.frame_count = extent.frame_count;
        file->info.sample_rate = record->sample_rate;
        file->info.channels = record->channels;
        file->info.width = record->width;
        file->info.height = record->height;
    }
    return true;
}

/* A copy follows the file that it copies. */
static bool describe_copy(pack_file *file, const pack_file *holder) {
    file->info = holder->info;
    return holder->entry && holder->record.content == holder->record.number &&
           holder->entry->chunk.type == file->entry->chunk.type;
}

/* A sound follows the one that lends it its blocks. It is judged as if it had them, and were as long. */
static bool describe_borrower(const bpk_pack *pack, pack_file *file) {
    const file_record *record = &file->record;
    if (record->parameters.vorbis.lender > pack->summary->file_count || record->media_blocks > 0) {
        return false;
    }
    const pack_file *lender = media_holder(pack, file);
    const file_record *lent = &lender->record;
    if (!lender->entry || lent->codec != CODEC_RECODED_VORBIS || borrows_media(lent) ||
        lender->info.kind != BPK_FILE_SOUND || file->entry->chunk.type != CHUNK_SOUND ||
        record->restore != RESTORE_OGG || record->sample_rate != lent->sample_rate ||
        record->channels != lent->channels || record->parameters.vorbis.setup != lent->parameters.vorbis.setup ||
        record->parameters.vorbis.model != lent->parameters.vorbis.model ||
        record->parameters.vorbis.skipped_frames != lent->parameters.vorbis.skipped_frames) {
        return false;
    }
    file->info = lender->info;
    file->info.size = record->size;
    file->info.offset = 0;
    uint64_t block_bytes = bpki_blocks_size(lender->entry, 0, lent->media_blocks) +
                           bpki_blocks_size(file->entry, 0, file->entry->block_count);
    return record->size <= largest_original(lender->info.decoded_size, block_bytes);
}

static bool add_file(bpk_pack *pack, const index_entry *entry) {
    file_record record;
    uint32_t count = pack->summary->file_count;
    if (!bpki_file_record_decode(entry->attributes, entry->chunk.type, &record) || record.number >= count ||
        record.content >= count || pack->files[record.number].entry) {
        return false;
    }
    pack_file *file = &pack->files[record.number];
    const pack_file *holder = &pack->files[record.content];
    file->entry = entry;
    file->record = record;
    bool is_valid = holder != file           ? describe_copy(file, holder)
                    : borrows_media(&record) ? describe_borrower(pack, file)
                                             : describe_holder(file);
    file->info.name = entry->chunk.name;
    file->info.content = record.content;
    return is_valid;
}

static bpk_result allocate_tables(bpk_pack *pack, bpk_error *error) {
    const pack_index *index = &pack->reader->index;
    uint32_t files = 0, shared[SHARED_KINDS] = {0};
    for (uint32_t i = 0; i < index->entry_count; i++) {
        const bpk_chunk *chunk = &index->entries[i].chunk;
        files += is_file_type(chunk->type) && bpki_chunk_is_ours(chunk->parent);
        if (is_shared_type(chunk->type)) {
            shared[chunk->type - CHUNK_VORBIS_SETUP]++;
        }
    }
    if (files != pack->summary->file_count) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the song summary and the index disagree on the number of files");
    }
    if (files > MAX_SONG_FILES) {
        return FAIL(error, BPK_ERROR_LIMIT, "the song passes the limit of %u files", MAX_SONG_FILES);
    }
    for (size_t kind = 0; kind < SHARED_KINDS; kind++) {
        pack->shared[kind].items = bpki_allocate_zeroed(&pack->heap, shared[kind], sizeof(shared_chunk), error);
        if (!pack->shared[kind].items) {
            return BPK_ERROR_MEMORY;
        }
    }
    pack->files = bpki_allocate_zeroed(&pack->heap, files, sizeof *pack->files, error);
    return pack->files ? BPK_OK : BPK_ERROR_MEMORY;
}

bpk_result bpki_pack_list_files(bpk_pack *pack, bpk_error *error) {
    bpk_result result = allocate_tables(pack, error);
    const pack_index *index = &pack->reader->index;
    for (uint32_t i = 0; i < index->entry_count && result == BPK_OK; i++) {
        const index_entry *entry = &index->entries[i];
        if (!bpki_chunk_is_ours(entry->chunk.parent)) {
            continue;
        }
        if (is_shared_type(entry->chunk.type)) {
            shared_chunks *chunks = &pack->shared[entry->chunk.type - CHUNK_VORBIS_SETUP];
            chunks->items[chunks->count++].entry = entry;
        } else if (is_file_type(entry->chunk.type) && !add_file(pack, entry)) {
            result = FAIL_CHUNK(error, entry, BPK_ERROR_CORRUPT, "the file's entry in the index makes no sense");
        }
    }
    for (uint32_t i = 1; i < pack->summary->file_count && result == BPK_OK; i++) {
        if (strcmp(pack->files[i - 1].info.name, pack->files[i].info.name) >= 0) {
            result = FAIL_CHUNK(error, pack->files[i].entry, BPK_ERROR_CORRUPT, "the files are not numbered by name");
        }
    }
    return result;
}

bpk_file_id bpk_file_find(const bpk_pack *pack, const char *name) {
    for (uint32_t low = 0, high = name ? pack->summary->file_count : 0; low < high;) {
        uint32_t middle = (low + high) / 2;
        int order = strcmp(name, pack->files[middle].info.name);
        if (order == 0) {
            return middle;
        }
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return BPK_NO_FILE;
}

const bpk_file_info *bpk_file_get_info(const bpk_pack *pack, bpk_file_id file) {
    bool is_unread = file < pack->summary->file_count && pack->files[file].is_unread;
    return is_unread ? pack->supplier->describe(pack, file) : known_info(pack, file);
}

bpk_result bpki_pack_content(const bpk_pack *pack, bpk_file_id id, const pack_file **file, bpk_error *error) {
    if (id >= pack->summary->file_count) {
        return FAIL(error, BPK_ERROR_NOT_FOUND, "the song has no such file");
    }
    *file = &pack->files[pack->files[id].info.content];
    return BPK_OK;
}

bpk_result bpki_media_open(const bpk_pack *pack, bpk_file_id id, bpk_file_kind kind, open_media *media,
                           bpk_error *error) {
    *media = (open_media){.pack = pack};
    const pack_file *file;
    bpk_result result = bpki_pack_content(pack, id, &file, error);
    if (result == BPK_OK && file->is_unread) {
        result = pack->supplier->read(pack, id, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    if (file->info.kind != kind) {
        return FAIL_CHUNK(error, pack->files[id].entry, BPK_ERROR_ARGUMENT, "the file is not %s that bmspack decodes",
                          kind == BPK_FILE_SOUND ? "a sound" : "an image");
    }
    if (!pack->supplier) {
        media->file = media_holder(pack, file);
        return BPK_OK;
    }
    result = pack->supplier->open_media(pack, id, &media->single, error);
    if (result == BPK_OK) {
        media->pack = media->single;
        media->file = media->single->files;
    }
    return result;
}

bpk_result bpki_pack_next_chart(const bpk_pack *pack, uint32_t *place, const char **name, bpk_error *error) {
    if (pack->supplier) {
        return pack->supplier->next_chart(pack, place, name, error);
    }
    const bpk_chart_summary *chart = bpk_summary_chart(pack->summary, (*place)++);
    *name = chart ? chart->name : NULL;
    return BPK_OK;
}
