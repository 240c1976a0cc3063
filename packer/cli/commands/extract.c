#include "packer/cli/console.h"
#include "packer/cli/operands.h"
#include "packer/cli/output.h"
#include "packer/os/folder.h"
#include "packer/song/base/path.h"

#include <stdlib.h>

typedef struct extraction {
    const bpk_pack *pack;
    bpk_file_id file;
    bool raw;
} extraction;

static bpk_result send_file(void *user, byte_sink sink, bpk_error *error) {
    const extraction *job = user;
    return bpk_export_file(job->pack, job->file, job->raw ? BPK_EXPORT_DECODED : 0, sink.take, sink.user, error);
}

static int extract_to(const command_line *line, extraction *job, const char *output) {
    if (!job->raw && bpk_export_extension(job->pack, job->file)) {
        print_diagnostic(line->operands[0], 0, "warning",
                         "an instant pack has no original sounds and images, so this is written as WAV or PNG");
    }
    return write_output(line, output, send_file, job);
}

static int extract_here(const command_line *line, extraction *job) {
    const char *name = bpki_base_name(bpk_file_get_info(job->pack, job->file)->name);
    char *output = bpki_valid_path(name, name_rules_at("."));
    os_status existing;
    int status = STATUS_FAILED;
    if (!output) {
        print_diagnostic("bmspack", 0, "error", "out of memory");
    } else if (!line->force && bpki_os_link_status(output, &existing) == 0) {
        /* A name that was not asked for in so many words must not cost a file. */
        print_diagnostic(output, 0, "error", "the file exists: name an output with -o, or overwrite it with --force");
    } else {
        if (strcmp(output, name) != 0) {
            print_diagnostic(output, 0, "warning", "this disk cannot hold the file's own name, so it gets this one");
        }
        status = extract_to(line, job, output);
    }
    free(output);
    return status;
}

static int run_extract(command_line *line) {
    if (line->raw && !line->output) {
        return usage_error(line, "--raw needs -o FILE, or -o - for standard output");
    }
    bpk_pack *pack = open_pack(line->operands[0]);
    if (!pack) {
        return STATUS_FAILED;
    }
    extraction job = {pack, bpk_export_find(pack, line->operands[1]), line->raw};
    int status;
    if (job.file == BPK_NO_FILE) {
        bpk_error error;
        bpk_result result = FAIL_HINTING(&error, BPK_HINT_LIST, line->operands[0], BPK_ERROR_NOT_FOUND,
                                         "the song has no file called %s", line->operands[1]);
        status = conclude(result, &error);
    } else {
        status = line->output ? extract_to(line, &job, line->output) : extract_here(line, &job);
    }
    bpk_pack_close(pack);
    return status;
}

const command extract_command = {
    .name = "extract",
    .operands = "PACK NAME",
    .summary = "Write one file of a pack",
    .details = "NAME is the file's path in the song, as `bmspack list` shows it.",
    .options = " output raw force ",
    .own_help = {{"output", "the file to write, or - for standard output (default: NAME without its folders)"},
                 {"force", "replace a file at the default output"}},
    .min_operands = 2,
    .max_operands = 2,
    .takes_names = true,
    .run = run_extract,
};
