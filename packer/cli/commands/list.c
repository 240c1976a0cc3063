/* list. */
#include "packer/cli/console.h"
#include "packer/cli/json.h"
#include "packer/cli/subjects.h"

#include <inttypes.h>

static short_text type_of(const bpk_chunk *chunk) {
    short_text name;
    if (bpki_chunk_is_ours(chunk)) {
        (void)snprintf(name.text, sizeof name.text, "%s", bpki_type_name(chunk->type));
    } else {
        (void)snprintf(name.text, sizeof name.text, "%s 0x%04X", chunk->type & BPK_TYPE_GAME ? "game" : "unknown",
                       chunk->type);
    }
    return name;
}

static const char *codec_of(const pack_file *file) {
    static const char *const names[] = {NULL, "pcm", "flac", "vorbis", "rgba", "raster", "image-file"};
    return file->record.codec < COUNT_OF(names) ? names[file->record.codec] : "unknown";
}

static void print_file(const bpk_pack *pack, const pack_file *file) {
    const bpk_file_info *info = &file->info;
    if (info->content != file->record.number) {
        printf("  (same as ");
        print_escaped(stdout, pack->files[info->content].info.name);
        printf(")");
    } else if (info->kind == BPK_FILE_SOUND) {
        printf("  (%s, %" PRIu32 " Hz, %" PRIu32 " ch, %.2f s)", codec_of(file), info->sample_rate, info->channels,
               (double)info->frame_count / info->sample_rate);
    } else if (info->kind == BPK_FILE_IMAGE) {
        printf("  (%s, %" PRIu32 " x %" PRIu32 ")", codec_of(file), info->width, info->height);
    }
}

static void describe_file(json_writer *json, const bpk_pack *pack, const pack_file *file) {
    const bpk_file_info *info = &file->info;
    json_put_size(json, "file_size", info->size);
    json_put_size(json, "file_offset", info->offset);
    json_put_text(json, "same_as", info->content != file->record.number ? pack->files[info->content].info.name : NULL);
    json_put_text(json, "codec", codec_of(&pack->files[info->content]));
    json_put_size(json, "decoded_size", info->decoded_size);
    if (info->kind == BPK_FILE_SOUND) {
        json_put_integer(json, "sample_rate", info->sample_rate);
        json_put_integer(json, "channels", info->channels);
        json_put_size(json, "frame_count", info->frame_count);
    } else if (info->kind == BPK_FILE_IMAGE) {
        json_put_integer(json, "width", info->width);
        json_put_integer(json, "height", info->height);
    }
}

static void show_chunk(json_writer *json, const bpk_pack *pack, const index_entry *entry) {
    const bpk_chunk *chunk = &entry->chunk;
    bpk_file_id id = bpk_file_find(pack, chunk->name);
    const pack_file *file = id != BPK_NO_FILE && pack->files[id].entry == entry ? &pack->files[id] : NULL;
    if (!json) {
        printf("%10" PRIu64 " %10" PRIu64 "  %*s%s%s", chunk->offset, chunk->stored_size, 2 * entry->depth, "",
               type_of(chunk).text, *chunk->name ? "  " : "");
        print_escaped(stdout, chunk->name);
        if (file) {
            print_file(pack, file);
        }
        printf("\n");
        return;
    }
    json_open(json, NULL, '{');
    json_put_text(json, "name", chunk->name);
    json_put_integer(json, "type", chunk->type);
    json_put_text(json, "type_name", bpki_chunk_is_ours(chunk) ? bpki_type_name(chunk->type) : NULL);
    json_put_integer(json, "depth", entry->depth);
    json_put_size(json, "offset", chunk->offset);
    json_put_size(json, "stored_size", chunk->stored_size);
    if (file) {
        describe_file(json, pack, file);
    }
    json_close(json, '}');
}

static void show_chunks(json_writer *json, const bpk_pack *pack) {
    const pack_head *head = &pack->reader->head;
    show_chunk(json, pack, &(index_entry){.chunk = {.name = "", .stored_size = head->size, .type = CHUNK_HEAD}});
    for (uint32_t i = 0; i < pack->reader->index.entry_count; i++) {
        show_chunk(json, pack, &pack->reader->index.entries[i]);
    }
    bpk_chunk index = {.name = "",
                       .offset = head->index_offset,
                       .stored_size = head->pack_size - head->index_offset,
                       .type = CHUNK_INDEX};
    show_chunk(json, pack, &(index_entry){.chunk = index});
}

int run_list(command_line *line) {
    bpk_pack *pack = open_pack(line->operands[0]);
    if (!pack) {
        return STATUS_FAILED;
    }
    if (line->json) {
        json_writer json = {0};
        json_open(&json, NULL, '{');
        json_open(&json, "chunks", '[');
        show_chunks(&json, pack);
        json_close(&json, ']');
        json_close(&json, '}');
    } else {
        printf("%10s %10s  %s\n", "offset", "size", "chunk");
        show_chunks(NULL, pack);
    }
    bpk_pack_close(pack);
    return STATUS_OK;
}
