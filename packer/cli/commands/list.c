#include "packer/cli/console.h"
#include "packer/cli/json.h"
#include "packer/cli/operands.h"

#include <inttypes.h>

typedef struct chunk_listing {
    const bpk_pack *pack;
    json_writer json;
} chunk_listing;

static short_text type_of(const bpk_listed_chunk *listed) {
    uint16_t type = listed->chunk->type;
    short_text name;
    if (listed->type_name) {
        (void)snprintf(name.text, sizeof name.text, "%s", listed->type_name);
    } else {
        (void)snprintf(name.text, sizeof name.text, "%s 0x%04X", type & BPK_TYPE_GAME ? "game" : "unknown", type);
    }
    return name;
}

/* The name of the other file that holds this one's bytes, or NULL. */
static const char *holder_of(const bpk_pack *pack, bpk_file_id file) {
    bpk_file_id content = bpk_file_get_info(pack, file)->content;
    return content == file ? NULL : bpk_file_get_info(pack, content)->name;
}

static void print_file(const bpk_pack *pack, const bpk_listed_chunk *listed) {
    const bpk_file_info *info = bpk_file_get_info(pack, listed->file);
    const char *holder = holder_of(pack, listed->file);
    if (holder) {
        printf("  (same as ");
        print_escaped(stdout, holder);
        printf(")");
    } else if (info->kind == BPK_FILE_SOUND) {
        printf("  (%s, %" PRIu32 " Hz, %" PRIu32 " ch, %.2f s)", listed->codec, info->sample_rate, info->channels,
               (double)info->frame_count / info->sample_rate);
    } else if (info->kind == BPK_FILE_IMAGE) {
        printf("  (%s, %" PRIu32 " x %" PRIu32 ")", listed->codec, info->width, info->height);
    }
}

static void print_chunk(void *user, const bpk_listed_chunk *listed) {
    const chunk_listing *listing = user;
    const bpk_chunk *chunk = listed->chunk;
    printf("%10" PRIu64 " %10" PRIu64 "  %*s%s%s", chunk->offset, chunk->stored_size, 2 * (int)listed->depth, "",
           type_of(listed).text, *chunk->name ? "  " : "");
    print_escaped(stdout, chunk->name);
    if (listed->file != BPK_NO_FILE) {
        print_file(listing->pack, listed);
    }
    printf("\n");
}

static void describe_file(json_writer *json, const bpk_pack *pack, const bpk_listed_chunk *listed) {
    const bpk_file_info *info = bpk_file_get_info(pack, listed->file);
    json_put_size(json, "file_size", info->size);
    json_put_size(json, "file_offset", info->offset);
    json_put_text(json, "same_as", holder_of(pack, listed->file));
    json_put_text(json, "codec", listed->codec);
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

static void describe_chunk(void *user, const bpk_listed_chunk *listed) {
    chunk_listing *listing = user;
    json_writer *json = &listing->json;
    json_open(json, NULL, '{');
    json_put_text(json, "name", listed->chunk->name);
    json_put_integer(json, "type", listed->chunk->type);
    json_put_text(json, "type_name", listed->type_name);
    json_put_integer(json, "depth", listed->depth);
    json_put_size(json, "offset", listed->chunk->offset);
    json_put_size(json, "stored_size", listed->chunk->stored_size);
    if (listed->file != BPK_NO_FILE) {
        describe_file(json, listing->pack, listed);
    }
    json_close(json, '}');
}

static int run_list(command_line *line) {
    bpk_pack *pack = open_pack(line->operands[0]);
    if (!pack) {
        return STATUS_FAILED;
    }
    chunk_listing listing = {.pack = pack};
    if (line->json) {
        json_open(&listing.json, NULL, '{');
        json_open(&listing.json, "chunks", '[');
        bpk_export_list(pack, describe_chunk, &listing);
        json_close(&listing.json, ']');
        json_close(&listing.json, '}');
    } else {
        printf("%10s %10s  %s\n", "offset", "size", "chunk");
        bpk_export_list(pack, print_chunk, &listing);
    }
    bpk_pack_close(pack);
    return STATUS_OK;
}

const command list_command = {
    .name = "list",
    .operands = "PACK",
    .summary = "Show a pack's chunks",
    .details = "Shows each chunk's offset, stored size, type and name, and what a file decodes to.",
    .options = " json ",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_list,
};
