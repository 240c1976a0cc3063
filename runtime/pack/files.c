/* The table of a song's files. Every size that a caller might allocate from is checked here, when the pack opens. */
#include "runtime/pack/pack.h"

static bool describe_sound(const index_entry *entry, const file_record *record, bpk_file_info *info) {
    if (record->channels - 1 >= MAX_SOUND_CHANNELS || record->sample_rate - 1 >= MAX_SAMPLE_RATE) {
        return false;
    }
    for (uint32_t i = 0; i < record->media_blocks; i++) {
        uint64_t samples = (uint64_t)frames_in_block(record, i) * record->channels;
        /* Frames that are thrown away take as long to decode as any others. */
        uint64_t skipped = i == 0 && record->codec == CODEC_VORBIS ? record->parameters.vorbis.skipped_frames : 0;
        const data_block *block = &entry->blocks[i];
        if (samples + skipped * record->channels > (uint64_t)block->stored_size * MAX_MEDIA_RATIO ||
            (record->codec == CODEC_PCM && samples * pcm_size(record->parameters.pcm_type) != block->size)) {
            return false;
        }
        info->frame_count += frames_in_block(record, i);
    }
    info->sample_rate = record->sample_rate;
    info->channels = record->channels;
    info->decoded_size = info->frame_count * info->channels * sizeof(int16_t);
    return info->frame_count <= MAX_SOUND_SAMPLES / info->channels &&
           (record->codec != CODEC_PCM || record->parameters.pcm_type - PCM_U8 <= PCM_F32 - PCM_U8);
}

static bool describe_image(const index_entry *entry, const file_record *record, bpk_file_info *info) {
    uint64_t pixels = (uint64_t)record->width * record->height;
    info->width = record->width;
    info->height = record->height;
    info->decoded_size = pixels * 4;
    return pixels > 0 && pixels <= MAX_IMAGE_PIXELS && pixels <= entry->chunk.stored_size * MAX_MEDIA_RATIO &&
           (record->codec != CODEC_RGBA || bpki_blocks_size(entry, 0, record->media_blocks) == info->decoded_size);
}

static bool describe_original(const index_entry *entry, const file_record *record, bpk_file_info *info) {
    info->size = record->size;
    uint32_t first = record->restore == RESTORE_TAIL ? record->media_blocks : 0, count = entry->block_count - first;
    if (record->restore == RESTORE_TAIL || (record->restore == RESTORE_MEDIA && record->media_blocks == count)) {
        if (bpki_blocks_are_plain(entry, first, count)) {
            info->offset = count ? entry->blocks[first].offset : entry->data_offset;
        }
        return bpki_blocks_size(entry, first, count) == record->size;
    }
    /* An empty Ogg page is 27 bytes from 3, and a comment header is shared, so the bound is loose on purpose. */
    return record->restore >= RESTORE_NONE ||
           record->size <= info->decoded_size * 2 + entry->chunk.size * 32 + (16u << 20);
}

static bool describe(pack_file *file) {
    const index_entry *entry = file->entry;
    const file_record *record = &file->record;
    return record->media_blocks <= entry->block_count &&
           (file->info.kind != BPK_FILE_SOUND || describe_sound(entry, record, &file->info)) &&
           (file->info.kind != BPK_FILE_IMAGE || describe_image(entry, record, &file->info)) &&
           describe_original(entry, record, &file->info);
}

static bool add_file(bpk_pack *pack, const index_entry *entry) {
    file_record record;
    uint32_t count = pack->summary->file_count;
    if (!bpki_file_record_decode(entry->attributes, entry->chunk.type, &record) || record.number >= count ||
        record.content >= count || pack->files[record.number].entry) {
        return false;
    }
    pack_file *file = &pack->files[record.number];
    bpk_file_kind kind = (bpk_file_kind)(entry->chunk.type - CHUNK_FILE);
    /* A copy follows the file that it copies. */
    const pack_file *holder = &pack->files[record.content];
    bool is_valid_copy = holder->entry && holder->info.content == record.content && holder->info.kind == kind;
    *file = (pack_file){.info = holder->info, .entry = entry, .record = record};
    file->info.name = entry->chunk.name;
    file->info.kind = kind;
    file->info.content = record.content;
    return holder == file ? describe(file) : is_valid_copy;
}

static shared_headers *headers_of_type(bpk_pack *pack, uint16_t type) {
    return type == CHUNK_VORBIS_SETUP ? &pack->setups : type == CHUNK_VORBIS_COMMENT ? &pack->comments : NULL;
}

static bool is_file(const bpk_chunk *chunk) {
    return chunk->type >= CHUNK_FILE && chunk->type <= CHUNK_VIDEO;
}

static bpk_result allocate_tables(bpk_pack *pack, bpk_error *error) {
    const pack_index *index = &pack->reader->index;
    uint32_t files = 0, setups = 0, comments = 0;
    for (uint32_t i = 0; i < index->entry_count; i++) {
        const bpk_chunk *chunk = &index->entries[i].chunk;
        files += is_file(chunk) && bpki_chunk_is_ours(chunk->parent);
        setups += chunk->type == CHUNK_VORBIS_SETUP;
        comments += chunk->type == CHUNK_VORBIS_COMMENT;
    }
    if (files != pack->summary->file_count) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the song summary and the index disagree on the number of files");
    }
    if (files > MAX_SONG_FILES) {
        return FAIL(error, BPK_ERROR_LIMIT, "the song passes the limit of %u files", MAX_SONG_FILES);
    }
    pack->files = bpki_allocate_zeroed(&pack->heap, files, sizeof *pack->files, error);
    pack->setups.items = bpki_allocate_zeroed(&pack->heap, setups, sizeof(shared_header), error);
    pack->comments.items = bpki_allocate_zeroed(&pack->heap, comments, sizeof(shared_header), error);
    return pack->files && pack->setups.items && pack->comments.items ? BPK_OK : BPK_ERROR_MEMORY;
}

bpk_result bpki_pack_list_files(bpk_pack *pack, bpk_error *error) {
    bpk_result result = allocate_tables(pack, error);
    const pack_index *index = &pack->reader->index;
    for (uint32_t i = 0; i < index->entry_count && result == BPK_OK; i++) {
        const index_entry *entry = &index->entries[i];
        if (!bpki_chunk_is_ours(entry->chunk.parent)) {
            continue;
        }
        shared_headers *headers = headers_of_type(pack, entry->chunk.type);
        if (headers) {
            headers->items[headers->count++].entry = entry;
        } else if (is_file(&entry->chunk) && !add_file(pack, entry)) {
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
    return file < pack->summary->file_count ? &pack->files[file].info : NULL;
}

bpk_result bpki_pack_content(const bpk_pack *pack, bpk_file_id id, const pack_file **file, bpk_error *error) {
    if (id >= pack->summary->file_count) {
        return FAIL(error, BPK_ERROR_NOT_FOUND, "the song has no such file");
    }
    *file = &pack->files[pack->files[id].info.content];
    return BPK_OK;
}

bpk_result bpki_pack_media(const bpk_pack *pack, bpk_file_id id, bpk_file_kind kind, const pack_file **file,
                           bpk_error *error) {
    bpk_result result = bpki_pack_content(pack, id, file, error);
    if (result == BPK_OK && (*file)->info.kind != kind) {
        return FAIL_CHUNK(error, pack->files[id].entry, BPK_ERROR_ARGUMENT, "the file is not %s that bmspack decodes",
                          kind == BPK_FILE_SOUND ? "a sound" : "an image");
    }
    return result;
}
