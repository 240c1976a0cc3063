#include <bmspack/library.h>

#include "packer/cli/describe.h"
#include "packer/cli/output.h"
#include "packer/cli/watch.h"
#include "packer/song/os/files.h"
#include "packer/song/os/paths.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct unpacked_counts {
    uint64_t whole, failed;
} unpacked_counts;

static void count_song(void *user, const char *pack, const char *output, const bpk_error *failure) {
    (void)pack;
    (void)output;
    unpacked_counts *counts = user;
    if (failure) {
        print_error(failure);
        counts->failed++;
    } else {
        counts->whole++;
    }
}

static int unpack_library(command_line *line) {
    if (!line->output) {
        return usage_error(line, "--recursive needs -o FOLDER, for the songs");
    }
    watch_work(line, "songs");
    unpacked_counts counts = {0};
    line->packer.user = &counts;
    bpk_error error;
    bpk_result result = bpk_library_unpack(line->operands[0], line->output, &line->packer, count_song, &error);
    stop_watching();
    if (!line->quiet && counts.whole + counts.failed > 0) {
        print_escaped(stdout, line->output);
        printf(": %" PRIu64 " song%s unpacked, %" PRIu64 " failed\n", counts.whole, plural(counts.whole),
               counts.failed);
    }
    return conclude_run(line, result, &error, counts.failed, 0);
}

/* Returns malloc's memory, or NULL. A zip that is to go into a folder is named after its pack. */
static char *choose_output(const command_line *line) {
    bool is_zip = line->packer.flags & BPK_PACKER_ZIP;
    if (line->output && !(is_zip && kind_at(line->output) == OS_FOLDER)) {
        return bpki_copy_text(line->output);
    }
    char *stem = bpki_disk_stem(line->operands[0]);
    char *name = stem ? bpki_format("%s%s", stem, is_zip ? ".zip" : "") : NULL;
    char *output = name ? bpki_disk_join(line->output ? line->output : "", name) : NULL;
    free(name);
    free(stem);
    return output;
}

static void print_unpacked(const char *pack, const char *output) {
    bpk_summary *song;
    if (bpk_summary_open_file(pack, NULL, &song, NULL) != BPK_OK) {
        print_finding(stdout, output, 0, "", "every file was saved");
        return;
    }
    print_contents(output, song);
    printf("\n");
    bpk_summary_close(song);
}

static int run_unpack(command_line *line) {
    const char *pack = line->operands[0];
    line->packer.flags |= line->force ? BPK_PACKER_OVERWRITE : 0;
    if (line->output && is_standard_output(line->output)) {
        return usage_error(line, "unpack cannot write to standard output");
    }
    if (line->recursive) {
        return unpack_library(line);
    }
    if (kind_at(pack) == OS_FOLDER) {
        print_diagnostic(pack, 0, "error", "this is a folder: use --recursive to unpack every pack below it");
        return STATUS_FAILED;
    }
    static const char *const extensions[] = {".zip", NULL};
    if ((line->packer.flags & BPK_PACKER_ZIP) && line->output &&
        !check_extension(line, line->output, extensions, "a zip (.zip)")) {
        return STATUS_FAILED;
    }
    watch_work(line, NULL);
    char *output = choose_output(line);
    bpk_error error;
    bpk_result result = output ? bpk_packer_unpack(pack, output, &line->packer, &error) : FAIL_MEMORY(&error);
    stop_watching();
    if (result == BPK_OK && !line->quiet) {
        print_unpacked(pack, output);
    }
    free(output);
    return conclude(result, &error);
}

const command unpack_command = {
    .name = "unpack",
    .operands = "PACK|LIBRARY",
    .summary = "Write a pack's files into a folder or a zip",
    .details =
        "A compact pack gives back every file byte for byte. An instant pack gives its sounds and images as WAV and\n"
        "PNG. If a file is in the way, nothing of that song is written. A damaged pack gives what it can prove.",
    .options = " output recursive zip jobs force quiet ",
    .own_help = {{"output", "the folder or zip to write (default: named after PACK)"},
                 {"force", "replace files that are in the way"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_unpack,
};
