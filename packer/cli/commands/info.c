/* info. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/describe.h"
#include "packer/cli/operands.h"

static void print_song(const char *path, const bpk_summary *song) {
    if (song->file_count == 0) {
        print_escaped(stdout, path);
        printf(": no song; %s\n", format_size(song->pack_size).text);
        return;
    }
    print_contents(path, song);
    printf("\n  %s, %s; ", profile_name(song->profile), layout_name(song->layout));
    print_shrinkage(song->source_size, song->pack_size);
    printf("; %s decoded", format_size(song->decoded_size).text);
    print_labelled("; cover ", song->cover);
    print_labelled("; preview ", song->preview);
    printf("\n");
    for (uint32_t i = 0; i < song->chart_count; i++) {
        print_chart_summary(bpk_summary_chart(song, i));
    }
}

static int show_pack(void *json, const char *path) {
    bpk_summary *song;
    bpk_error error;
    if (bpk_summary_open_file(path, NULL, &song, &error) != BPK_OK) {
        return print_pack_error(path, &error);
    }
    if (json) {
        json_open(json, NULL, '{');
        describe_song(json, path, song);
        json_close(json, '}');
    } else {
        print_song(path, song);
    }
    bpk_summary_close(song);
    return STATUS_OK;
}

static int run_info(command_line *line) {
    if (!line->json) {
        return for_each_pack(line, show_pack, NULL);
    }
    json_writer json = {0};
    json_open(&json, NULL, '[');
    int status = for_each_pack(line, show_pack, &json);
    json_close(&json, ']');
    return status;
}

const command info_command = {
    .name = "info",
    .operands = "PACK...",
    .summary = "Show the charts and sizes of packs",
    .details = "For a folder, shows every pack below it.",
    .options = " json ",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_info,
};
