#include "packer/cli/describe.h"
#include "packer/cli/operands.h"
#include "packer/os/console.h"
#include "packer/song/base/path.h"
#include "packer/song/os/files.h"

typedef struct info_listing {
    const command_line *line;
    json_writer json;
} info_listing;

static void print_song(const char *path, const bpk_summary *song) {
    if (song->file_count == 0) {
        print_escaped(stdout, path);
        printf(": no song; %s\n", format_size(song->pack_size).text);
        return;
    }
    print_contents(path, song);
    if (is_packed(song)) {
        printf("\n  %s, %s; ", profile_name(song->profile), layout_name(song->layout));
        print_shrinkage(song->source_size, song->pack_size);
        printf("; %s decoded", format_size(song->decoded_size).text);
    } else {
        printf("\n  not packed; %s", format_size(song->source_size).text);
    }
    print_labelled("; cover ", song->cover);
    print_labelled("; preview ", song->preview);
    printf("\n");
    for (uint32_t i = 0; i < song->chart_count; i++) {
        print_chart_summary(bpk_summary_chart(song, i));
    }
}

/* Closes the summary. */
static int show_song(info_listing *listing, const char *path, bpk_summary *song) {
    if (listing->line->json) {
        json_open(&listing->json, NULL, '{');
        describe_song(&listing->json, path, song);
        json_close(&listing->json, '}');
    } else {
        print_song(path, song);
    }
    bpk_summary_close(song);
    return STATUS_OK;
}

static int show_pack(void *listing, const char *path) {
    bpk_summary *song;
    bpk_error error;
    if (bpk_summary_open_file(path, NULL, &song, &error) != BPK_OK) {
        return print_pack_error(path, &error);
    }
    return show_song(listing, path, song);
}

static bpk_result summarise(const command_line *line, const char *path, const char *name, bpk_summary **song,
                            bpk_error *error) {
    bpk_packer_options options = review_options(line, NEEDS_FILE_NAMES);
    bpk_review *review;
    bpk_result result = bpk_review_open(path, &options, &review, error);
    if (result == BPK_OK) {
        result = bpk_review_summary(review, name, song, error);
    }
    bpk_review_close(review);
    return result;
}

static bool note_first_pack(void *has_pack, const char *path, const bpk_error *failure) {
    (void)path;
    *(bool *)has_pack = !failure;
    return failure != NULL;
}

/* A folder with packs below it stands for those, even if it also holds a chart, as a library may. */
static bool stands_for_packs(const char *path) {
    bool has_pack = false;
    if (kind_at(path) == OS_FOLDER) {
        (void)bpk_packer_find_packs(path, note_first_pack, &has_pack, NULL);
        return has_pack;
    }
    return equals_in_any_case(bpki_extension(path), ".ck") ||
           bpk_packer_detect_pack(path, NULL) != BPK_ERROR_NOT_A_PACK;
}

static int show_operand(info_listing *listing, const char *path) {
    if (stands_for_packs(path)) {
        return for_each_pack(path, show_pack, listing);
    }
    bpk_summary *song;
    bpk_error error;
    if (summarise(listing->line, path, NULL, &song, &error) != BPK_OK) {
        return print_error(&error);
    }
    return show_song(listing, path, song);
}

/* Returns whether the operands are a SOURCE and a NAME. Otherwise they are two sources, of which one may be lost. */
static bool show_named_chart(info_listing *listing, int *status) {
    const command_line *line = listing->line;
    const char *name = line->operand_count == 2 ? line->operands[1] : NULL;
    if (!name || kind_at(name) != OS_NOTHING || equals_in_any_case(bpki_extension(name), ".ck")) {
        return false;
    }
    bpk_summary *song;
    bpk_error error;
    bpk_result result = summarise(line, line->operands[0], name, &song, &error);
    if (result == BPK_OK) {
        *status = show_song(listing, line->operands[0], song);
    } else if (result == BPK_ERROR_NOT_FOUND) {
        *status = print_error(&error);
    }
    return result == BPK_OK || result == BPK_ERROR_NOT_FOUND;
}

static int run_info(command_line *line) {
    info_listing listing = {.line = line};
    if (line->json) {
        json_open(&listing.json, NULL, '[');
    }
    int status = STATUS_OK;
    bool is_done = show_named_chart(&listing, &status);
    for (size_t i = 0; i < line->operand_count && !is_done && !os_is_interrupted(); i++) {
        if (show_operand(&listing, line->operands[i]) != STATUS_OK) {
            status = STATUS_FAILED;
        }
    }
    if (line->json) {
        json_close(&listing.json, ']');
    }
    return status;
}

const command info_command = {
    .name = "info",
    .operands = "SOURCE...",
    .summary = "Show the charts and sizes of songs",
    .details =
        "SOURCE is a pack, a song's folder or archive, or a chart file. A folder with packs below it stands for\n"
        "those. `info SOURCE NAME` shows only the chart that has NAME in its name.",
    .options = " encoding json ",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_info,
};
